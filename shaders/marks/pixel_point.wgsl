const FAR_BEHIND = -1e4;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let steps = mat3x4f(camera_at(in.span * vec3f(X)), camera_at(in.span * vec3f(Y)), camera_at(in.span * vec3f(Z)));
    let ray = pixel_ray(view_around(vec3f(0.0), in.span, camera_at(vec3f(0.0)), steps), cell.index.xy, output_grid().resolution.xy);
    let start = depth_at(ray.origin);
    let spans = (in.field - start) / (depth_at(along_ray(ray, in.span)) - start);
    return vec4f(along_ray(ray, in.span * select(FAR_BEHIND, spans, in.cover > 0.0)), 1.0);
}
