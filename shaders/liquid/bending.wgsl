fn twist(cell: Cell, a: vec3i, b: vec3i) -> f32 {
    return 0.25 * (field_near(cell, a + b) + field_near(cell, -a - b) - field_near(cell, a - b) - field_near(cell, b - a));
}

// Only the second derivatives along the surface count, so the ridge in the middle of a flat sheet has no curvature.
fn value(cell: Cell, in: Inputs) -> vec4f {
    let below = vec3f(field_near(cell, -X), field_near(cell, -Y), field_near(cell, -Z));
    let above = vec3f(field_near(cell, X), field_near(cell, Y), field_near(cell, Z));
    let slope = 0.5 * (above - below);
    let bend = above + below - 2.0 * field_near(cell, vec3i(0));
    let twists = vec3f(twist(cell, Y, Z), twist(cell, Z, X), twist(cell, X, Y));
    let square = dot(slope, slope);
    let across = dot(bend, square - slope * slope) - 2.0 * dot(twists, slope.yzx * slope.zxy);
    return vec4f(-across * inverseSqrt(max(square, 1e-12)) / cell.size, square, 0.0, 0.0);
}
