// A squared distance, a triangle's number from 1, and the weights of its second and third corners.
alias Found = vec4f;

fn squared(way: vec3f) -> f32 {
    return dot(way, way);
}

fn to_box(low: vec4f, high: vec4f, point: vec3f) -> f32 {
    return squared(point - clamp(point, low.xyz, high.xyz));
}

fn nearer(a: Found, b: Found) -> Found {
    return select(a, b, b.x < a.x);
}

fn along(edge: vec3f, way: vec3f) -> f32 {
    return saturate(dot(way, edge) / max(squared(edge), 1e-30));
}

// The nearest point is on an edge, or straight below.
fn to_triangle(sections: Sections, triangle: i32, point: vec3f) -> Found {
    let row = sections.first_triangle + 3 * triangle;
    let corner = scene_row(row).xyz;
    let sides = mat2x3f(scene_row(row + 1).xyz - corner, scene_row(row + 2).xyz - corner);
    let way = point - corner;
    let normal = cross(sides[0], sides[1]);
    let below = vec2f(dot(cross(way, sides[1]), normal), dot(cross(sides[0], way), normal)) / max(squared(normal), 1e-30);
    let third = along(sides[1] - sides[0], way - sides[0]);
    let is_over = min(below.x, below.y) >= 0.0 && below.x + below.y <= 1.0;
    let weights = mat4x2f(
        vec2f(along(sides[0], way), 0.0),
        vec2f(0.0, along(sides[1], way)),
        vec2f(1.0 - third, third),
        select(vec2f(), below, is_over),
    );
    let number = f32(triangle + 1);
    return nearer(
        nearer(Found(squared(way - sides * weights[0]), number, weights[0]), Found(squared(way - sides * weights[1]), number, weights[1])),
        nearer(Found(squared(way - sides * weights[2]), number, weights[2]), Found(squared(way - sides * weights[3]), number, weights[3])),
    );
}

// Going down to the nearer child each time gives a close bound, which spares the search most of the hierarchy.
fn first_guess(sections: Sections, point: vec3f) -> Found {
    var node = 0;
    var leaf = scene_row(HIGH_AND_LEAF).w;
    while leaf == 0.0 {
        let low = scene_row(4 * node + 4 + LOW_AND_SKIP);
        let high = scene_row(4 * node + 4 + HIGH_AND_LEAF);
        let second = i32(low.w);
        let other_low = scene_row(4 * second + LOW_AND_SKIP);
        let other_high = scene_row(4 * second + HIGH_AND_LEAF);
        // Where both boxes hold the point, the one whose middle is nearer wins.
        let lean = squared(0.5 * (low + high).xyz - point) - squared(0.5 * (other_low + other_high).xyz - point);
        let is_second = to_box(low, high, point) + 1e-3 * lean > to_box(other_low, other_high, point);
        node = select(node + 1, second, is_second);
        leaf = select(high.w, other_high.w, is_second);
    }
    return to_triangle(sections, triangles_in(leaf).x, point);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let sections = sections_of(scene_row(0));
    if sections.nodes == 0 {
        return vec4f(in.reach, 0.0, 0.0, 0.0);
    }
    var best = first_guess(sections, in.position);
    best.x = min(best.x, in.reach * in.reach);
    var node = 0;
    while node < sections.nodes {
        let low = scene_row(4 * node + LOW_AND_SKIP);
        let high = scene_row(4 * node + HIGH_AND_LEAF);
        let is_near = to_box(low, high, in.position) < best.x;
        let triangles = triangles_in(select(0.0, high.w, is_near));
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            best = nearer(best, to_triangle(sections, triangle, in.position));
        }
        node = select(i32(low.w), node + 1, is_near);
    }
    return vec4f(sqrt(best.x), best.yzw);
}
