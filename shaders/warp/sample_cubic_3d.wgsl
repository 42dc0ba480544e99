fn row(x: vec2f, y: f32, z: f32, share: f32) -> T {
    return mix(field_at(vec3f(x.x, y, z)), field_at(vec3f(x.y, y, z)), share);
}

// One filtered read weighs a pair of cells as the spline does (Sigg and Hadwiger 2005).
fn value(cell: Cell, in: Inputs) -> T {
    let grid = field_grid();
    let t = fract((in.position - grid.origin) * grid.cells_per_unit - 0.5);
    let s = 1.0 - t;
    let share = (4.0 + s * s * (3.0 * s - 6.0) + t * t * t) / 6.0;
    let low = in.position - (t + s * s * s / (6.0 - 6.0 * share)) * grid.cell_size;
    let high = in.position + (s + t * t * t / (6.0 * share)) * grid.cell_size;
    let x = vec2f(low.x, high.x);
    let back = mix(row(x, low.y, low.z, share.x), row(x, high.y, low.z, share.x), share.y);
    let front = mix(row(x, low.y, high.z, share.x), row(x, high.y, high.z, share.x), share.y);
    return mix(back, front, share.z);
}
