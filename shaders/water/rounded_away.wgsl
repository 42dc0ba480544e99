// Kahan 1965. The `max` does nothing but stop a driver from regrouping the sum.
fn value(cell: Cell, in: Inputs) -> f32 {
    return select(0.0, in.change - max(in.after - in.before, -3e38), in.after > 0.0);
}
