const TAPS = 4;
// What four stages of four taps span.
const STRIDES = 256.0;

fn depth_along(cell: Cell, in: Inputs, direction: vec3f) -> f32 {
    let grid = field_grid();
    let ray = Ray(cell.position, direction);
    let reach = min(in.reach, box_crossing(ray, grid.origin, grid.extent).y);
    let stride = max(cell.size, length(grid.extent) / STRIDES) * f32(1 << u32(2 * in.stage));
    var depth = select(in.field, 0.0, in.stage == 0);
    for (var tap = i32(in.stage > 0); tap < TAPS && f32(tap) * stride < reach; tap++) {
        let start = f32(tap) * stride;
        // The first stage integrates by midpoints. The others join its pieces end to end.
        let piece = min(stride, reach - start);
        let sample = field_at(along_ray(ray, start + select(0.0, 0.5 * piece, in.stage == 0)));
        depth += sample * select(1.0, piece, in.stage == 0);
    }
    return depth;
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let towards = -direction_of(in.light);
    if in.is_soft == 0 || in.stage == 0 {
        return depth_along(cell, in, towards);
    }
    var sum = no_rays();
    while sum.rays < PENUMBRA_RAYS {
        sum = with_ray(sum, depth_along(cell, in, towards_disc(towards, STAGED_WIDENING * min(in.spread, 1.0), sum.rays, f32(in.stage))));
    }
    return mean_depth(sum);
}
