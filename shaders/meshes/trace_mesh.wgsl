fn value(cell: Cell, in: Inputs) -> vec4f {
    let sections = sections_of(scene_row(0));
    let probe = probe_along(in.origin, in.direction);
    var hit = vec4f(in.reach, 0.0, 0.0, 0.0);
    var node = 0;
    while node < sections.nodes {
        let low = scene_row(4 * node + LOW_AND_SKIP);
        let high = scene_row(4 * node + HIGH_AND_LEAF);
        let is_crossed = crosses_box(probe, low.xyz, high.xyz, hit.x);
        let triangles = triangles_in(select(0.0, high.w, is_crossed));
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let row = sections.first_triangle + 3 * triangle;
            let found = meet_triangle(probe, scene_row(row).xyz, scene_row(row + 1).xyz, scene_row(row + 2).xyz);
            if found.x > 0.0 && found.x < hit.x && mask_at(probe.origin + found.x * probe.direction) >= 0.5 {
                hit = vec4f(found.x, f32(triangle + 1), found.yz);
            }
        }
        node = select(i32(low.w), node + 1, is_crossed);
    }
    return hit;
}
