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
