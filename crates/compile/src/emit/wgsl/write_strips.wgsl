// Past the end of a row, a lane repeats the one before it.
fn next_lane(index: vec3i, before: f32) -> f32 {
    return select(before, result(cell_of(index, CENTRE)).x, index.x < output_grid().resolution.x);
}

fn output_texels() -> vec3i {
    return strip_texels(output_grid().resolution, SPACE.z == 1);
}

fn output_texel(place: vec3i) -> vec4f {
    var strip = place;
    if SPACE.z == 1 {
        let across = strips_across(output_grid().resolution);
        let row = row_of(place.x, across);
        strip = vec3i(place.x - row * across, row, place.y);
    }
    let first = vec3i(4 * strip.x, strip.yz);
    strip_start = first;
    let x = result(cell_of(first, CENTRE)).x;
    let y = next_lane(first + X, x);
    let z = next_lane(first + 2 * X, y);
    return vec4f(x, y, z, next_lane(first + 3 * X, z));
}
