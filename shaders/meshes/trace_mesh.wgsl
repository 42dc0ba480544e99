// Triangles and boxes are this share larger, so that no ray slips between two.
const OVERLAP = 1e-5;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let sections = sections_of(scene_row(0));
    let slowness = 1.0 / select(in.direction, vec3f(1e-20), abs(in.direction) < vec3f(1e-20));
    var hit = vec4f(in.reach, 0.0, 0.0, 0.0);
    var node = 0;
    while node < sections.nodes {
        let low = scene_row(4 * node + LOW_AND_SKIP);
        let high = scene_row(4 * node + HIGH_AND_LEAF);
        let slack = OVERLAP * largest(high.xyz - low.xyz);
        let ends = mat2x3f((low.xyz - slack - in.origin) * slowness, (high.xyz + slack - in.origin) * slowness);
        let is_crossed = max(largest(min(ends[0], ends[1])), 0.0) <= min(smallest(max(ends[0], ends[1])), hit.x) * (1.0 + OVERLAP);
        let triangles = triangles_in(select(0.0, high.w, is_crossed));
        // Möller and Trumbore 1997.
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let row = sections.first_triangle + 3 * triangle;
            let corner = scene_row(row).xyz;
            let sides = mat2x3f(scene_row(row + 1).xyz - corner, scene_row(row + 2).xyz - corner);
            let way = in.origin - corner;
            let across = cross(in.direction, sides[1]);
            let up = cross(way, sides[0]);
            let facing = dot(sides[0], across);
            let found = vec3f(dot(sides[1], up), dot(way, across), dot(in.direction, up)) / select(facing, 1.0, facing == 0.0);
            let is_inside = facing != 0.0 && min(found.y, found.z) >= -OVERLAP && found.y + found.z <= 1.0 + OVERLAP;
            hit = select(hit, vec4f(found.x, f32(triangle + 1), found.yz), is_inside && found.x > 0.0 && found.x < hit.x);
        }
        node = select(i32(low.w), node + 1, is_crossed);
    }
    return hit;
}
