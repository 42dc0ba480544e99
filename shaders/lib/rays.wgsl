struct Ray {
    origin: vec3f,
    direction: vec3f,
}

fn along_ray(ray: Ray, distance: f32) -> vec3f {
    return ray.origin + distance * ray.direction;
}

// How far along it a ray enters a box and leaves it. If it misses, it leaves first.
fn box_crossing(ray: Ray, low: vec3f, extent: vec3f) -> vec2f {
    let pace = 1.0 / select(ray.direction, vec3f(1e-12), abs(ray.direction) < vec3f(1e-12));
    let to_low = (low - ray.origin) * pace;
    let to_high = (low + extent - ray.origin) * pace;
    return vec2f(largest(min(to_low, to_high)), smallest(max(to_low, to_high)));
}

// Right, up and back, for a camera that is tilted up and then panned to the left, in radians.
fn camera_axes(tilt: f32, pan: f32) -> mat3x3f {
    let right = vec3f(cos(pan), 0.0, -sin(pan));
    let back = cross(right, vec3f(Y)) * cos(tilt) - vec3f(Y) * sin(tilt);
    return mat3x3f(right, cross(back, right), back);
}

// A camera that orbits `focus`. At the focus, the frame reaches `half_frame` from its middle.
struct Camera {
    focus: vec3f,
    half_frame: vec2f,
    // In radians. With no field of view it is orthographic.
    azimuth: f32,
    elevation: f32,
    field_of_view: f32,
}

// `screen` runs from −1 to 1. An orthographic ray starts `clearance` before the focus.
fn camera_ray(camera: Camera, screen: vec2f, clearance: f32) -> Ray {
    let axes = camera_axes(-camera.elevation, camera.azimuth);
    let back = axes[2];
    let aim = camera.focus + axes * vec3f(screen * camera.half_frame, 0.0);
    if camera.field_of_view == 0.0 {
        return Ray(aim + clearance * back, -back);
    }
    let eye = camera.focus + back * camera.half_frame.y / tan(0.5 * camera.field_of_view);
    return Ray(eye, normalize(aim - eye));
}

// `cosine` is of the angle between the way that light travels before it scatters and after.
fn henyey_greenstein(g: f32, cosine: f32) -> f32 {
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

// Blue noise from 0 to 1, with no pattern in it. The quarters of each square of pixels take a quarter of the range
// each, in an order of that square's own (Ahmed and Wonka 2020). So 2 × 2 rays for one pixel are evenly staggered.
fn pixel_jitter(pixel: vec2i) -> f32 {
    var digits = 0u;
    for (var level = 0u; level < 5u; level++) {
        let square = vec2u(pixel) >> vec2u(level + 1u);
        var order = square.x * 0x9e3779b1u + square.y * 0x85ebca77u + level * 0x27d4eb2fu;
        order = (order ^ (order >> 15u)) * 0x2c1b3c6du;
        order = (order ^ (order >> 13u)) * 0x297a2d39u;
        let quarter = ((vec2u(pixel) >> vec2u(level)) ^ (vec2u(order) >> vec2u(28u, 29u))) & vec2u(1u);
        digits = 4u * digits + 2u * (quarter.x ^ quarter.y) + quarter.x;
    }
    return (f32(digits) + 0.5) / 1024.0;
}

// The share of a light that reaches this optical depth in smoke of albedo 0.9, straight or after up to three bounces.
// Each bounce is taken as light that went through half as much smoke (Wrenninge, Kulla and Lundqvist 2013).
fn reaching_white_smoke(depth: f32) -> f32 {
    let weights = vec4f(1.0, 0.45, 0.2025, 0.091125);
    return dot(weights, exp(-depth * vec4f(1.0, 0.5, 0.25, 0.125))) / dot(weights, vec4f(1.0));
}

// An input's grid; or if it has none, a box that no ray leaves, with cells of this size.
fn or_everywhere(grid: Grid, cell_size: f32) -> Grid {
    let has_grid = any(grid.resolution > vec3i(1));
    let size = select(cell_size, grid.cell_size, has_grid);
    return Grid(grid.resolution, select(vec3f(-1e9), grid.origin, has_grid), select(vec3f(2e9), grid.extent, has_grid), size, grid.cells_per_unit);
}
