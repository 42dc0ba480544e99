fn value(cell: Cell, in: Inputs) -> Output {
    return Output(0.0);
}
