// The shadow is read this many of its cells off the surface, so that a solid doesn't shade itself.
const CLEARANCE = 1.5;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let box = or_everywhere(shadow_grid(), in.cell);
    let to_light = Ray(in.point + CLEARANCE * box.cell_size * in.normal, -direction_of(light_at(in.point)));
    let crossing = clamp(box_crossing(to_light, box.origin, box.extent), vec2f(0.0), vec2f(reach_at(in.point)));
    let depth = select(0.0, shadow_at(along_ray(to_light, crossing.x)), crossing.x < crossing.y);
    let lobe = select(1.0, highlight_lobe(in.normal, to_light.direction, to_camera_at(in.point)), in.gives == GIVES_HIGHLIGHT);
    return vec4f(irradiance_at(in.point).rgb * saturate(dot(in.normal, to_light.direction)) * exp(-depth * (1.0 + in.absorbed.rgb)) * lobe, 0.0);
}
