const STRIDE = 0.7;
// Nothing is seen past this optical depth, and a step with less than the second counts as clear.
const OPAQUE = 12.0;
const FAINT = 1e-4;

// How far along it a ray leaves the block that it is in, if that is empty.
fn past_empty(ray: Ray, distance: f32) -> f32 {
    let blocks = occupancy_grid();
    let passage = block_along(ray, blocks, distance);
    return select(distance, passage.exit, occupancy_load(passage.block) * blocks.cell_size < FAINT);
}

fn run(thread: Thread, in: Inputs) {
    let pixel = thread.cell.index.xy;
    let pixels = end_grid().resolution.xy;
    if any(pixel >= pixels) {
        return;
    }
    let box = extinction_grid();
    let middle = position_in(box, vec3f(0.5));
    let span = length(box.extent);
    let steps = mat3x4f(camera_at(middle + span * vec3f(X)), camera_at(middle + span * vec3f(Y)), camera_at(middle + span * vec3f(Z)));
    let ray = pixel_ray(view_around(middle, span, camera_at(middle), steps), pixel, pixels);
    let start = depth_at(ray.origin);
    let pace = (depth_at(along_ray(ray, span)) - start) / span;
    let crossing = clamp(box_crossing(ray, box.origin, box.extent), vec2f(0.0), vec2f(max(in.end - start, 0.0) / pace));

    var knots = mat3x4f();
    var total = 0.0;
    var limit = in.end;
    var solid = 0.0;
    var reached = crossing.x;
    let stride = STRIDE * box.cell_size;
    for (var left = crossing.y - reached; left > 0.01 * stride && total < OPAQUE; left = crossing.y - reached) {
        let stretch = min(stride, left);
        let point = along_ray(ray, reached + 0.5 * stretch);
        let mask = solid_at(point);
        if mask > 0.5 {
            limit = start + pace * (reached + stretch * ((0.5 - solid) / (mask - solid) - 0.5));
            break;
        }
        let gained = extinction_at(point) * stretch;
        if gained > FAINT {
            for (var part = 0; part < 3; part++) {
                let share = (LEVELS[part] - total) / gained;
                knots[part] = select(knots[part], start + pace * (reached + stretch * min(share, vec4f(1.0))), share >= vec4f(0.0));
            }
            total += gained;
        }
        solid = mask;
        reached = max(reached + stretch, past_empty(ray, reached + 0.5 * stretch));
    }
    knots[2] = vec4f(knots[2].xy, total, limit);
    for (var part = 0; part < 3; part++) {
        store(veil_texel(pixel, part, output_grid()), knots[part]);
    }
}
