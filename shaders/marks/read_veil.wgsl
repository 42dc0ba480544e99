// The optical depth gained before `depth` in four stretches, each from one knot to the next.
fn gained(depth: f32, total: f32, knots: mat2x4f, levels: mat2x4f) -> f32 {
    let passed = saturate((depth - knots[0]) / max(knots[1] - knots[0], vec4f(1e-20)));
    return dot(passed, min(levels[1], vec4f(total)) - min(levels[0], vec4f(total)));
}

fn stretches(four: vec4f, next: f32) -> mat2x4f {
    return mat2x4f(four, vec4f(four.yzw, next));
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let pixel = vec2i(cell.position.xy);
    let far = veil_load(veil_texel(pixel, 2, veil_grid()));
    let total = far.z;
    if total == 0.0 {
        return 1.0;
    }
    let near = veil_load(veil_texel(pixel, 0, veil_grid()));
    let middle = veil_load(veil_texel(pixel, 1, veil_grid()));
    let depth = cell.position.z;
    return exp(
        -gained(depth, total, stretches(near, middle.x), stretches(LEVELS[0], LEVELS[1].x))
            - gained(depth, total, stretches(middle, far.x), stretches(LEVELS[1], LEVELS[2].x))
            - gained(depth, total, stretches(far.xyyy, far.y), stretches(LEVELS[2], LEVELS[2].w))
    );
}
