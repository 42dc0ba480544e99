fn value(cell: Cell, in: Inputs) -> T {
    return in.field;
}
