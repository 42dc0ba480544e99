fn output_texels() -> vec3i {
    return output_grid().resolution;
}

fn output_texel(place: vec3i) -> vec4f {
    return result(cell_of(place, CENTRE));
}
