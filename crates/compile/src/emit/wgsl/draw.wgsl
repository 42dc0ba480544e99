// Draws a mesh. The node places each corner, and each cell gets the nearest triangle over it.
struct Corner {
    @builtin(position) place: vec4f,
    @location(0) weights: vec3f,
    @location(1) @interpolate(flat) triangle: i32,
}

// A target has its top row first, and a grid its bottom row.
@vertex
fn vertex(@builtin(vertex_index) number: u32) -> Corner {
    let index = vec3i(i32(number / 3u), i32(number % 3u), 0);
    let place = results(cell_of(index, CENTRE), true).made_0;
    return Corner(place * vec4f(1.0, -1.0, 1.0, 1.0), vec3f(unit(index.y)), index.x);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.weights, f32(corner.triangle + 1));
}
