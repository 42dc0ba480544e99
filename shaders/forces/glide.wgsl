// The acceleration at the start fades as exp(−grip·t), and is integrated once or twice.
fn value(cell: Cell, in: Inputs) -> vec3f {
    let acceleration = in.pull + in.grip * (in.air - in.velocity);
    let x = in.grip * in.duration;
    // The closed forms lose their digits as x nears zero, where their series take over.
    let is_small = abs(x) < 0.1;
    let series = (1.0 - x / 3.0 * (1.0 - x / 4.0 * (1.0 - x / 5.0))) / 2.0;
    let once = select((1.0 - exp(-x)) / x, 1.0 - x * series, is_small);
    let twice = select((1.0 - once) / x, series, is_small);
    if in.measure == MEASURE_TRAVEL {
        return (in.velocity + acceleration * in.duration * twice) * in.duration;
    }
    return in.velocity + acceleration * in.duration * once;
}
