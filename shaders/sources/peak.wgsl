fn value(cell: Cell, in: Inputs) -> f32 {
    return in.field;
}
