// A box is cut down to this many cells on each side of its end, so that no point can hold a pass up.
const FURTHEST = 16.0;

fn run(thread: Thread, in: Inputs) {
    let grid = output_grid();
    let end = floor((in.position - grid.origin) * grid.cells_per_unit);
    let low = floor((min(in.start, in.position) - in.radius - grid.origin) * grid.cells_per_unit);
    let high = floor((max(in.start, in.position) + in.radius - grid.origin) * grid.cells_per_unit);
    let first = max(max(low, end - FURTHEST), vec3f(0.0));
    let size = vec3i(max(min(min(high, end + FURTHEST) + 1.0, vec3f(grid.resolution)) - first, vec3f(0.0)));
    let is_wanted = thread.cell.index.x < i32(in.count) && in.radius >= 0.0;
    for (var entry = 0; entry < select(0, size.x * size.y * size.z, is_wanted); entry++) {
        store(vec3i(first) + entry / vec3i(1, size.x, size.x * size.y) % size, 1.0);
    }
}
