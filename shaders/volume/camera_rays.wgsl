fn value(cell: Cell, in: Inputs) -> vec4f {
    let steps = mat3x4f(
        camera_at(in.middle + in.span * vec3f(X)),
        camera_at(in.middle + in.span * vec3f(Y)),
        camera_at(in.middle + in.span * vec3f(Z)),
    );
    let view = view_around(in.middle, in.span, camera_at(in.middle), steps);
    let pixels = output_grid().resolution.xy;
    let ray = pixel_ray(view, cell.index.xy, pixels);
    let cone = picture_cone(view) / f32(pixels.x);
    return select(vec4f(ray.direction, cone.y), vec4f(ray.origin, cone.x), in.gives == GIVES_START);
}
