// The compiler has the count already, so this never runs.
fn value(cell: Cell, in: Inputs) -> f32 {
    return 0.0;
}
