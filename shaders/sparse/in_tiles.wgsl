// The compiler has the result already, so this never runs.
fn value(cell: Cell, in: Inputs) -> T {
    return T(0.0);
}
