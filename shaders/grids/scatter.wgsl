// A value is shared among the cells around its position, as a sample there would weigh them.
fn run(thread: Thread, in: Inputs) {
    let grid = output_grid();
    let space = vec3i(1, 1, AXES - 2);
    let place = (in.position - grid.origin) * grid.cells_per_unit;
    if any(thread.cell.index >= field_grid().resolution) || !all(place >= vec3f(0.0)) || any(place > vec3f(grid.resolution)) {
        return;
    }
    let between = clamp(place - 0.5, vec3f(0.0), vec3f(grid.resolution - 1));
    for (var corner = 0; corner < 1 << u32(AXES); corner++) {
        let offset = (vec3i(corner) >> vec3u(0u, 1u, 2u)) & space;
        let shares = select(1.0 - fract(between), fract(between), offset == vec3i(1));
        add(vec3i(between) + offset, shares.x * shares.y * shares.z * in.field);
    }
}
