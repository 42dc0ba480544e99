// What every node can use.

const PI = 3.14159265358979;
const TAU = 6.28318530717959;

// One cell along each axis.
const X = vec3i(1, 0, 0);
const Y = vec3i(0, 1, 0);
const Z = vec3i(0, 0, 1);

// The `face` of a point that is on none.
const CENTRE: i32 = -1;

// The point that a node is worked out for. In 2D, z is zero.
struct Cell {
    index: vec3i,
    position: vec3f,
    // The length of the cell's side, in world units.
    size: f32,
    // The axis whose low face of the cell the point lies on, or CENTRE.
    face: i32,
}

struct Grid {
    resolution: vec3i,
    // The low corner and the size of its box, in world units.
    origin: vec3f,
    extent: vec3f,
    cell_size: f32,
    cells_per_unit: f32,
}

// A corner of one of a mesh's triangles.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    // How u and v change along the surface.
    u_gradient: vec3f,
    v_gradient: vec3f,
}

// The least distance to any shape or grid that has been read since this was last set. A search goes by it.
var<private> nearest_met: f32;

// One cell along `axis`, or nothing for CENTRE.
fn unit(axis: i32) -> vec3i {
    return vec3i(vec3i(axis) == vec3i(0, 1, 2));
}

// UV runs from 0 to 1 across a grid's box.
fn uv_in(grid: Grid, position: vec3f) -> vec3f {
    return (position - grid.origin) / grid.extent;
}

fn position_in(grid: Grid, uv: vec3f) -> vec3f {
    return grid.origin + uv * grid.extent;
}

fn flatten(v: vec3f) -> vec3f {
    return vec3f(v.xy, 0.0);
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

// Zero stays zero, where `normalize` would give NaN.
fn direction_of(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

// GPUs promise an accurate sine only within half a turn of zero.
fn wrapped_sin(angle: f32) -> f32 {
    return sin(angle - TAU * round(angle / TAU));
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}

fn from_srgb(code: vec3f) -> vec3f {
    return select(pow((max(code, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), code / 12.92, code <= vec3f(0.04045));
}
