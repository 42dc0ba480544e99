fn value(cell: Cell, in: Inputs) -> f32 {
    var low = 0;
    var high = i32(in.count) - 1;
    while low < high {
        let middle = (low + high) >> 1u;
        let is_past = totals_load(X * middle) > in.wanted;
        high = select(high, middle, is_past);
        low = select(middle + 1, low, is_past);
    }
    return f32(low);
}
