fn value(cell: Cell, in: Inputs) -> vec3f {
    let box = volume_grid();
    let half_frame = 0.5 * vec2f(in.aspect, 1.0) * max(box.extent.x / in.aspect, box.extent.y) / in.zoom;
    let focus = box.origin + 0.5 * box.extent + in.pan;
    let camera = Camera(focus, half_frame, radians(in.azimuth), radians(in.elevation), radians(in.field_of_view));
    let sight = camera_ray(camera, vec2f(0.0), 0.0);
    let right = vec3f(cos(camera.azimuth), 0.0, -sin(camera.azimuth));
    let offset = in.point - sight.origin;
    let depth = dot(offset, sight.direction);
    let across = vec2f(dot(offset, right), dot(offset, cross(right, sight.direction)));
    let growth = select(1.0, distance(focus, sight.origin) / max(depth, 1e-6), in.projection == PROJECTION_PERSPECTIVE);
    let screen = across * growth / half_frame;
    return vec3f(0.5 * (screen + 1.0) / vec2f(1.0, in.aspect), depth);
}
