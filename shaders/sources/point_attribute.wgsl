fn value(cell: Cell, in: Inputs) -> Output {
    return in.file;
}
