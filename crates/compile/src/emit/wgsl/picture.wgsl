// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(corner) == vec2u(1u, 2u)), 0.0, 1.0);
}

// A picture has its top row first, and a grid its bottom row.
@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let index = vec3i(i32(pixel.x), output_grid().resolution.y - 1 - i32(pixel.y), 0);
    return results(cell_of(index, CENTRE), true).made_0;
}
