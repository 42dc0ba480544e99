const LARGEST_RADIUS = 8.0;

// A dot's edge is one cell soft.
fn run(thread: Thread, in: Inputs) {
    let grid = output_grid();
    let middle = (in.position - grid.origin).xy * grid.cells_per_unit - 0.5;
    let reach = min(in.radius, LARGEST_RADIUS) + 0.5;
    let is_in_sight = all(middle > vec2f(-reach)) && all(middle < vec2f(grid.resolution.xy) + reach);
    if f32(thread.cell.index.x) >= in.count || !is_in_sight {
        return;
    }
    let first = vec2i(ceil(middle - reach));
    let last = vec2i(floor(middle + reach));
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let cover = min(reach - distance(vec2f(vec2(x, y)), middle), 1.0);
            if cover > 0.0 {
                add(vec3i(x, y, 0), cover * in.field);
            }
        }
    }
}
