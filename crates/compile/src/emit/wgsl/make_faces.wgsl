fn extent() -> vec3i {
    return output_grid().resolution + SPACE;
}

// With no branch around them, a cell's three faces share the texels that they read.
fn face(place: vec3i, axis: i32) -> Results {
    if SPACE[axis] == 0 {
        return Results();
    }
    return results(cell_of(place, axis), true);
}

// The last texels along each axis have a face across that axis only.
fn faces(place: vec3i, flows: vec3f) -> vec4f {
    let is_cell = place < output_grid().resolution;
    return vec4f(select(vec3f(), flows, is_cell.yzx & is_cell.zxy), 0.0);
}
