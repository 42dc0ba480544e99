// Rays from a camera's view, which gives each point the x, y, z and w of `camera_space`. It needs `rays`.

// A view is linear in position, so its value at one point and its slopes are all of it.
struct View {
    middle: vec3f,
    // The size of what is looked at.
    span: f32,
    seen: vec4f,
    // How much x, y, z and w each grow in a span.
    slopes: mat4x3f,
}

// `steps` holds the view a span from the middle along each axis.
fn view_around(middle: vec3f, span: f32, seen: vec4f, steps: mat3x4f) -> View {
    return View(middle, span, seen, transpose(steps - mat3x4f(seen, seen, seen)));
}

// It lies where two planes meet: those on which x / w and y / w are the pixel's. It starts at the eye, or if the view is
// orthographic, more than a span before the middle.
fn pixel_ray(view: View, index: vec2i, resolution: vec2i) -> Ray {
    let pixel = (vec2f(index) + 0.5 - 0.5 * vec2f(resolution)) / f32(resolution.x);
    let across = view.slopes[0] - pixel.x * view.slopes[3];
    let up = view.slopes[1] - pixel.y * view.slopes[3];
    let back = cross(across, up);
    let miss = pixel * view.seen.w - view.seen.xy;
    // In spans, from the middle to the ray's nearest point, and from there back to the eye, where w is zero.
    let nearest = (miss.x * cross(up, back) + miss.y * cross(back, across)) / dot(back, back);
    let direction = -normalize(back);
    let widening = dot(view.slopes[3], direction);
    let to_eye = select((view.seen.w + dot(view.slopes[3], nearest)) / widening, 1.0 + length(nearest), widening == 0.0);
    return Ray(view.middle + view.span * (nearest - to_eye * direction), direction);
}

// The picture's width in the world where rays start, and how much that grows in a unit.
fn picture_cone(view: View) -> vec2f {
    let widening = length(view.slopes[3]);
    return vec2f(select(0.0, view.span, widening == 0.0), widening) / length(view.slopes[2]);
}
