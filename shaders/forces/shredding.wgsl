// Cayley's form of a rotation keeps the speed exactly, however long the step is.
fn value(cell: Cell, in: Inputs) -> vec3f {
    let spin = select(in.turning, vec3f(0.0, 0.0, in.turning.x), AXES == 2);
    let half_turn = 0.5 * in.step * spin;
    let aside = cross(spin, in.velocity);
    return (aside + cross(half_turn, aside)) / (1.0 + dot(half_turn, half_turn));
}
