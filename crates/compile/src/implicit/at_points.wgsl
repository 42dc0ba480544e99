fn value(cell: Cell, in: Inputs) -> T {
    return field_at(in.position);
}
