// Runge and Kutta's fourth order. The midpoint rule spirals outwards, which would tighten every vortex.

fn halfway(position: vec3f) -> vec3f {
    return 0.5 * (first_at(position) + last_at(position));
}

fn rates(velocity: vec3f) -> vec4f {
    return vec4f(velocity, 0.5 * dot(velocity, velocity));
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let start = cell.position + in.map.xyz;
    let a = first_at(start);
    let b = halfway(start + 0.5 * in.step * a);
    let c = halfway(start + 0.5 * in.step * b);
    let d = last_at(start + in.step * c);
    return in.map + in.step / 6.0 * (rates(a) + 2.0 * (rates(b) + rates(c)) + rates(d));
}
