fn first_along(ray: Ray, in: Inputs) -> f32 {
    let grid = field_grid();
    let crossing = clamp(box_crossing(ray, grid.origin, grid.extent), vec2f(0.0), vec2f(in.reach));
    // A sample lies in the tile that is half a cell lower on each axis, so that is the one which must be live.
    let lower = Ray(ray.origin - 0.5 * grid.cell_size, ray.direction);
    var reached = crossing.x;
    loop {
        let gap = field_gap(along_ray(lower, reached));
        reached = select(reached, block_along(lower, at_least(grid, gap), reached).beyond, gap > 0.0);
        if !(gap > 0.0 && reached < crossing.y) {
            break;
        }
    }
    return select(0.0, field_at(along_ray(ray, reached)), reached < crossing.y);
}

// In a live tile, every ray would give the same.
fn value(cell: Cell, in: Inputs) -> f32 {
    let spread = f32(in.is_soft) * STAGED_WIDENING * min(in.spread, 1.0);
    let is_wide = in.is_soft == 1 && field_gap(cell.position - 0.5 * field_grid().cell_size) > 0.0;
    var sum = no_rays();
    while sum.rays < select(1.0, PENUMBRA_RAYS, is_wide) {
        sum = with_ray(sum, first_along(Ray(cell.position, towards_disc(-direction_of(in.light), spread, sum.rays, 1.0)), in));
    }
    return mean_depth(sum);
}
