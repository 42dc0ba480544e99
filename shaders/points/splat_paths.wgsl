const WIDEST = select(32.0, 8.0, AXES == 3);
// A CPU driver ends an invocation's loops at about 65,000 runs.
const MOST_CELLS = 40000;

// The share of a stamp that lies below each offset, in radii. Its slope is a parabola, which spreads as widely as a solid
// ball does. A cell's share is a difference of two of these, so the shares add up to 1 wherever the stamp falls.
fn share_below(offset: vec3f) -> vec3f {
    return smoothstep(vec3f(-1.0), vec3f(1.0), offset);
}

// The shares of a path at which it enters a box, and leaves it.
fn part_inside(start: vec3f, way: vec3f, low: vec3f, high: vec3f) -> vec2f {
    let slowness = 1.0 / select(way, vec3f(1e-20), abs(way) < vec3f(1e-20));
    let ends = mat2x3f((low - start) * slowness, (high - start) * slowness);
    return saturate(vec2f(largest(min(ends[0], ends[1])), smallest(max(ends[0], ends[1]))));
}

// Stamps lie half a radius apart. All lengths are in cells.
fn run(thread: Thread, in: Inputs) {
    let grid = output_grid();
    let is_axis = vec3(true, true, AXES == 3);
    let radius = clamp(in.radius * grid.cells_per_unit, 1.0, WIDEST);
    let start = select(vec3f(0.5), (in.start - grid.origin) * grid.cells_per_unit, is_axis);
    let way = select(vec3f(0.0), (in.end - in.start) * grid.cells_per_unit, is_axis);
    let inside = part_inside(start, way, vec3f(-radius), vec3f(grid.resolution) + radius);
    let span = inside.y - inside.x;
    if thread.cell.index.x >= i32(in.count) || !(span > 0.0) || all(in.field == T(0.0)) {
        return;
    }

    let side = i32(ceil(2.0 * radius)) + 1;
    let cells = side * side * select(1, side, AXES == 3);
    let stamps = clamp(i32(ceil(2.0 * span * length(way) / radius)), 1, MOST_CELLS / cells);
    for (var done = 0; done < stamps * cells; done++) {
        let centre = start + way * (inside.x + span * (f32(done / cells) + 0.5) / f32(stamps));
        let offset = vec3i(done, done / side, done / (side * side)) % side;
        let index = select(vec3i(0), vec3i(floor(centre - radius)) + offset, is_axis);
        let low = vec3f(index) - centre;
        let shares = select(vec3f(1.0), share_below((low + 1.0) / radius) - share_below(low / radius), is_axis);
        add(index, shares.x * shares.y * shares.z * span / f32(stamps) * in.field);
    }
}
