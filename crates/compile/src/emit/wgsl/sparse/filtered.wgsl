// A sampler has 256 steps to a texel. Landing on one keeps the atlas's size out of the result.
fn interpolate(corner: vec3i, within: vec3f, side: i32) -> vec4f {
    return filtered(vec3f(corner) + round(256.0 * within) / 256.0);
}
