// Fuel catches over this span of heat, but never while it is cold.
const KINDLING = 0.02;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let fuel = max(in.gas.z, 0.0);
    let alight = saturate((in.gas.y - in.ignition) / clamp(0.5 * in.ignition, 1e-9, KINDLING) + 1.0);
    let left = max(fuel - alight * in.rate * in.step, 0.0);
    return vec4f(in.gas.xy + vec2f(in.soot, in.heat) * (fuel - left), left, alight * left);
}
