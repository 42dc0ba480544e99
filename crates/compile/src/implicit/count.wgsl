// A NaN is kept, for the runtime to report.
fn value(cell: Cell, in: Inputs) -> f32 {
    return select(floor(in.count), 0.0, in.count < 0.0);
}
