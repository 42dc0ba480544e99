// The maximum is read at both ends of each gap, and the mean at its middle.
fn value(cell: Cell, in: Inputs) -> f32 {
    let is_mean = in.operation == OPERATION_MEAN;
    let gaps = min(ceil(length(in.travel) / cell.size), 1024.0);
    let count = max(gaps, 1.0);
    var found = 0.0;
    for (var passed = select(0.0, 0.5, is_mean); passed <= select(gaps, count, is_mean); passed += 1.0) {
        let mask = field_at(cell.position - in.offset + in.travel * passed / count);
        found = select(max(found, mask), found + mask / count, is_mean);
    }
    return found;
}
