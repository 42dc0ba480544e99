// Nothing is seen of a light from behind this much.
const BLACK = 64.0;

fn depth_along(ray: Ray, in: Inputs) -> f32 {
    let crossing = clamp(box_crossing(ray, in.low, max(in.high - in.low, vec3f(0.0))), vec2f(0.0), vec2f(in.reach));
    var depth = 0.0;
    var reached = crossing.x;
    while reached < crossing.y && depth < BLACK {
        let stride = min(field_grid().cell_size, crossing.y - reached);
        let gap = field_gap(along_ray(ray, reached));
        depth += stride * field_at(along_ray(ray, reached + 0.5 * stride));
        reached = max(reached + field_grid().cell_size, select(0.0, block_along(ray, at_least(field_grid(), gap), reached).beyond, gap > 0.0));
    }
    return depth;
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let spread = f32(in.is_soft) * min(in.spread, 1.0);
    var sum = no_rays();
    while sum.rays < select(1.0, PENUMBRA_RAYS, in.is_soft == 1) {
        sum = with_ray(sum, depth_along(Ray(cell.position, towards_disc(-direction_of(in.light), spread, sum.rays, 0.0)), in));
    }
    return mean_depth(sum);
}
