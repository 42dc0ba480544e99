fn extent() -> vec3i {
    return strip_texels(output_grid().resolution);
}

fn lane(number: i32) -> Results {
    let index = strip_start + number * X;
    return results(cell_of(index, CENTRE), index.x < output_grid().resolution.x);
}

// Past the end of a row, a lane repeats the one before it.
fn strip(lanes: vec4f) -> vec4f {
    let left = output_grid().resolution.x - strip_start.x;
    let y = select(lanes.x, lanes.y, left > 1);
    let z = select(y, lanes.z, left > 2);
    return vec4f(lanes.x, y, z, select(z, lanes.w, left > 3));
}
