// In cells. A thinner sheet may be missed.
const SHORTEST_STRIDE = 0.5;
const HALVINGS = 7;

fn nearer(in: Inputs, place: vec3f) -> f32 {
    if in.has_glass == 0 {
        return level_at(place);
    }
    return min(level_at(place), glass_at(place));
}

fn crossing_between(in: Inputs, ray: Ray, span: vec2f, is_inside: bool) -> f32 {
    var ends = span;
    for (var halving = 0; halving < HALVINGS; halving++) {
        let middle = 0.5 * (ends.x + ends.y);
        ends = select(vec2f(ends.x, middle), vec2f(middle, ends.y), (nearer(in, along_ray(ray, middle)) < 0.0) == is_inside);
    }
    return ends.y;
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let box = level_grid();
    let whole = Ray(in.start.xyz, in.direction.xyz);
    let crossing = clamp(box_crossing(whole, box.origin, box.extent), vec2f(0.0), vec2f(in.most));
    if !(crossing.x < crossing.y) {
        return in.most;
    }
    // Distances are from where it comes in, which keeps them fine however far off the camera is.
    let ray = Ray(along_ray(whole, crossing.x), whole.direction);
    let span = crossing.y - crossing.x;
    var level = nearer(in, ray.origin);
    let is_inside = level < 0.0;
    if is_inside && crossing.x > 0.0 {
        return crossing.x;
    }
    var passed = vec2f(0.0);
    while (level < 0.0) == is_inside && passed.y < span {
        let passage = block_along(ray, blocks_grid(), passed.y);
        let stride = max(0.7 * abs(level), SHORTEST_STRIDE * box.cell_size);
        let skipped = select(passed.y, max(passage.beyond - stride, passed.y), blocks_load(passage.block) == 0.0);
        passed = min(vec2f(skipped, skipped + stride), vec2f(span));
        level = nearer(in, along_ray(ray, passed.y));
    }
    if (level < 0.0) == is_inside {
        // A floor under the box is no way out.
        return select(in.most, crossing.y, is_inside && crossing.y < in.most - 0.02 * box.cell_size);
    }
    return crossing.x + crossing_between(in, ray, passed, is_inside);
}
