// The smoke along a pixel's ray, as a deep shadow map (Lokovic and Veach 2000) from the camera. Its twelve numbers are the ten
// depths at which the optical depth passes these levels or stops growing, the optical depth in all, and the depth of the first solid.
// They lie in three pictures, one above another.

const LEVELS = mat3x4f(vec4f(0.0, 0.1, 0.25, 0.5), vec4f(0.9, 1.5, 2.3, 3.5), vec4f(5.5, 1e30, 1e30, 1e30));

fn veil_texel(pixel: vec2i, part: i32, veil: Grid) -> vec3i {
    return vec3i(pixel.x, pixel.y + part * (veil.resolution.y / 3), 0);
}
