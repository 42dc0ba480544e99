fn value(cell: Cell, in: Inputs) -> f32 {
    let grid = field_grid();
    let ray = Ray(cell.position, -direction_of(in.light));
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
