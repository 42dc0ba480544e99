// The rows of a `Scene` input: a header, a hierarchy of boxes listed depth first, the triangles and their vertices.
//
// A node's first child is the next node. Its `skip` is the node after all that are under it, so a search needs no stack.

struct Sections {
    nodes: i32,
    first_triangle: i32,
    first_vertex: i32,
    triangles: i32,
}

// The rows of a node.
const LOW_AND_SKIP = 1;
const HIGH_AND_LEAF = 2;
const MIDDLE_AND_RADIUS = 3;
const NORMAL_AND_SKIP = 4;

// The rows of a vertex.
const VELOCITY_AND_U = 0;
const NORMAL_AND_V = 1;
const VERTEX_COLOUR = 2;

fn sections_of(header: vec4f) -> Sections {
    return Sections(i32(header.x), i32(header.y), 4 * i32(header.z), i32(header.w));
}

// A leaf's first triangle, and the one after its last. Any other node has none.
fn triangles_in(leaf: f32) -> vec2i {
    let first = i32(leaf) >> 3u;
    return vec2i(first, first + (i32(leaf) & 7));
}

// Triangles and boxes are this share larger, so that no ray slips between two.
const OVERLAP = 1e-5;

// A ray, with the reciprocal of its direction.
struct Probe {
    origin: vec3f,
    direction: vec3f,
    slowness: vec3f,
}

fn probe_along(origin: vec3f, direction: vec3f) -> Probe {
    return Probe(origin, direction, 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20)));
}

fn crosses_box(probe: Probe, low: vec3f, high: vec3f, reach: f32) -> bool {
    let slack = OVERLAP * largest(high - low);
    let ends = mat2x3f((low - slack - probe.origin) * probe.slowness, (high + slack - probe.origin) * probe.slowness);
    return max(largest(min(ends[0], ends[1])), 0.0) <= min(smallest(max(ends[0], ends[1])), reach) * (1.0 + OVERLAP);
}

// The distance, which is above zero only if it hits, and the weights of `b` and `c` (Möller and Trumbore 1997).
fn meet_triangle(probe: Probe, a: vec3f, b: vec3f, c: vec3f) -> vec3f {
    let way = probe.origin - a;
    let across = cross(probe.direction, c - a);
    let up = cross(way, b - a);
    let facing = dot(b - a, across);
    let found = vec3f(dot(c - a, up), dot(way, across), dot(probe.direction, up)) / select(facing, 1.0, facing == 0.0);
    let is_inside = facing != 0.0 && min(found.y, found.z) >= -OVERLAP && found.y + found.z <= 1.0 + OVERLAP;
    return select(vec3f(0.0), found, is_inside);
}
