fn value(cell: Cell, in: Inputs) -> f32 {
    return f32(cell.index.x);
}
