fn value(cell: Cell, in: Inputs) -> f32 {
    let gaps = min(ceil(length(in.travel) / cell.size), 1024.0);
    var most = 0.0;
    for (var passed = 0.0; passed <= gaps; passed += 1.0) {
        most = max(most, field_at(cell.position - in.offset + in.travel * passed / max(gaps, 1.0)));
    }
    return most;
}
