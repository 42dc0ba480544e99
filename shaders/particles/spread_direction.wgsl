fn value(cell: Cell, in: Inputs) -> vec3f {
    let is_aimed = in.pattern != PATTERN_SPHERE && any(in.direction != vec3f());
    let axis = select(vec3f(Y), direction_of(in.direction), is_aimed);
    let spread = radians(clamp(in.spread, 0.0, 180.0));

    // The least and the greatest angle from the axis.
    var angles = vec2f(0.0, select(PI, spread, is_aimed));
    if is_aimed && in.pattern == PATTERN_DISC {
        angles = 0.5 * PI + vec2f(-1.0, 1.0) * min(spread, 0.5 * PI);
    }
    if AXES == 2 {
        let angle = mix(angles.x, angles.y, in.shares.x) * select(-1.0, 1.0, in.shares.y < 0.5);
        return axis * cos(angle) + vec3f(-axis.y, axis.x, 0.0) * sin(angle);
    }

    // Slices of a sphere that are equally thick have equal areas. Depths from its pole keep a narrow cone's digits.
    let halves = sin(0.5 * angles);
    let depth = 2.0 * mix(halves.x * halves.x, halves.y * halves.y, in.shares.x);
    let across = normalize(cross(axis, select(vec3f(X), vec3f(Y), abs(axis.x) > 0.5)));
    let turn = TAU * in.shares.y - PI;
    return axis * (1.0 - depth) + (across * cos(turn) + cross(axis, across) * sin(turn)) * sqrt(max(depth * (2.0 - depth), 0.0));
}
