// A picture has its top row first, and a grid its bottom row.
fn output_texel(place: vec3i) -> vec4f {
    return result(cell_of(vec3i(place.x, output_grid().resolution.y - 1 - place.y, 0), CENTRE));
}
