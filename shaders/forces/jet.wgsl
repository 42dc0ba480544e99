const SLOWING_CELLS = 4.0;
// A disc this many times heavier than the air keeps 97% of its speed through a projection.
const HEAVIEST = 30.0;

fn value(cell: Cell, in: Inputs) -> vec3f {
    let goal = dot(in.blowing, in.blowing);
    // A feeble jet can't stop a strong flow.
    let lack = clamp(goal - dot(in.velocity, in.blowing), -2.0 * goal, 2.0 * goal) / max(goal, 1e-30);
    let hold = 1.0 - exp(-sqrt(goal) * in.step / (SLOWING_CELLS * cell.size));
    let inside = smoothstep(0.25, 0.45, in.mask);
    if in.measure == MEASURE_MOBILITY {
        return vec3f(1.0 / (1.0 + HEAVIEST * inside * saturate(max(lack, hold))));
    }
    return vec3f(inside * max(lack, hold * lack));
}
