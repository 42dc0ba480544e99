fn value(cell: Cell, in: Inputs) -> f32 {
    return length(in.field);
}
