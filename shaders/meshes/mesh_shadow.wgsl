// A ray starts off the surface by this share of the scene's size, so that flat faces don't shade their smooth normals.
const CLEARANCE = 0.002;
const GOLDEN_ANGLE = 2.39996323;

fn is_blocked(sections: Sections, probe: Probe, reach: f32) -> bool {
    var blocked = false;
    var node = 0;
    while node < sections.nodes && !blocked {
        let low = scene_row(4 * node + LOW_AND_SKIP);
        let high = scene_row(4 * node + HIGH_AND_LEAF);
        let is_crossed = crosses_box(probe, low.xyz, high.xyz, reach);
        let triangles = triangles_in(select(0.0, high.w, is_crossed));
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let row = sections.first_triangle + 3 * triangle;
            let distance = meet_triangle(probe, scene_row(row).xyz, scene_row(row + 1).xyz, scene_row(row + 2).xyz).x;
            blocked = blocked || (distance > 0.0 && distance < reach && mask_at(probe.origin + distance * probe.direction) >= 0.5);
        }
        node = select(i32(low.w), node + 1, is_crossed);
    }
    return blocked;
}

// Any square of 4 × 4 pixels shares out one spiral over the unit disc (Keller and Heidrich 2001).
fn on_disc(pixel: vec2i, ray: i32, rays: i32) -> vec2f {
    let number = f32(16 * ray + 4 * (pixel.y & 3) + (pixel.x & 3));
    return sqrt((number + 0.5) / f32(16 * rays)) * vec2f(wrapped_sin(GOLDEN_ANGLE * number), wrapped_sin(GOLDEN_ANGLE * number + 0.5 * PI));
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let sections = sections_of(scene_row(0));
    let towards = -direction_of(light_at(in.point));
    let is_sky = all(towards == vec3f(0.0));
    let axis = select(towards, in.normal, is_sky);
    let distance = reach_at(in.point);
    let size = length(scene_row(HIGH_AND_LEAF).xyz - scene_row(LOW_AND_SKIP).xyz);
    let origin = in.point + CLEARANCE * min(size, length(in.point) + 1.0) * in.normal;
    var clear = 0.0;
    for (var ray = 0; ray < in.rays; ray++) {
        let spot = on_disc(cell.index.xy, ray, in.rays);
        // Raising a disc to a hemisphere weights the sky by its cosine.
        let lean = select(vec2f(in.radius / max(distance, 1e-20), 1.0), vec2f(1.0, sqrt(saturate(1.0 - dot(spot, spot)))), is_sky);
        let direction = direction_of(axes_across(axis) * spot * lean.x + axis * lean.y);
        clear += f32(!is_blocked(sections, probe_along(origin, direction), distance - in.radius));
    }
    return clear / f32(in.rays);
}
