fn value(cell: Cell, in: Inputs) -> vec4f {
    let box = or_everywhere(shadow_grid(), 0.0);
    let to_light = Ray(in.point, -direction_of(light_at(in.point)));
    let crossing = clamp(box_crossing(to_light, box.origin, box.extent), vec2f(0.0), vec2f(reach_at(in.point)));
    let depth = select(0.0, shadow_at(along_ray(to_light, crossing.x)), crossing.x < crossing.y);
    let facing = max(dot(in.normal, to_light.direction), 0.0) + in.fuzz * saturate(1.0 - length(in.normal));
    return vec4f(irradiance_at(in.point).rgb * facing * exp(-depth), 0.0);
}
