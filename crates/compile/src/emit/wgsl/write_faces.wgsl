// The last texels along each axis have a face across that axis only. With no branch around them, the
// three faces share the texels that they read.
fn face_result(index: vec3i, face: i32) -> f32 {
    if SPACE[face] == 0 {
        return 0.0;
    }
    return select(0.0, result(cell_of(index, face))[face], all(index < output_grid().resolution + unit(face)));
}

fn output_texels() -> vec3i {
    return output_grid().resolution + SPACE;
}

fn output_texel(place: vec3i) -> vec4f {
    return vec4f(face_result(place, 0), face_result(place, 1), face_result(place, 2), 0.0);
}
