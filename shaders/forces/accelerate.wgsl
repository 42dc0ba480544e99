fn value(cell: Cell, in: Inputs) -> vec3f {
    // The mean of exp(−drag·t) over the step, by its series where the formula would cancel.
    let x = in.drag * in.step;
    let mean = select((1.0 - exp(-x)) / x, 1.0 - x * (0.5 - x / 6.0), abs(x) < 0.02);
    return in.velocity + in.step * mean * (in.force + in.drag * (in.wind - in.velocity));
}
