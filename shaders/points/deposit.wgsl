// The weights are those of a sample at the point. A flat grid takes no notice of z.
fn run(thread: Thread, in: Inputs) {
    let grid = output_grid();
    let is_flat = AXES == 2 || grid.resolution.z == 1;
    let place = (in.position - grid.origin) * grid.cells_per_unit * vec3f(1.0, 1.0, f32(!is_flat));
    if thread.cell.index.x >= i32(in.count) || !all(place >= vec3f(0.0)) || any(place > vec3f(grid.resolution)) {
        return;
    }
    let between = clamp(place - 0.5, vec3f(0.0), vec3f(grid.resolution - 1));
    let low = vec3i(between);
    let share = fract(between);
    add_square(low, share.xy, (1.0 - share.z) * in.field);
    if !is_flat {
        add_square(low + Z, share.xy, share.z * in.field);
    }
}

fn add_square(low: vec3i, share: vec2f, value: T) {
    add(low, (1.0 - share.x) * (1.0 - share.y) * value);
    add(low + X, share.x * (1.0 - share.y) * value);
    add(low + Y, (1.0 - share.x) * share.y * value);
    add(low + X + Y, share.x * share.y * value);
}
