fn value(cell: Cell, in: Inputs) -> f32 {
    return dot(in.a, in.b);
}
