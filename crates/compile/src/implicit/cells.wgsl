fn value(cell: Cell, in: Inputs) -> f32 {
    return in.tiles * in.side * in.side * in.side;
}
