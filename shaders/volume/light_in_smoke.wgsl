// Light that has been scattered forward has spread, so its anisotropy is less by this factor.
const BLUNTED = 0.7;

fn depth_along(in: Inputs, to_light: Ray) -> f32 {
    if in.near_shadow <= 0.0 {
        return shadow_at(to_light.origin);
    }
    let box = density_grid();
    let end = clamp(box_crossing(to_light, box.origin, box.extent).y, 0.0, in.reach);
    // The coarser grid has no centres in the box's last cell, so the near smoke takes that in.
    let is_all_near = end < (NEAR_CELLS + 1.0) * box.cell_size;
    let near = select(NEAR_CELLS * box.cell_size, end, is_all_near);
    var smoke = 0.0;
    for (var tap = 0.5; tap < NEAR_CELLS; tap += 1.0) {
        smoke += max(fine_at(along_ray(to_light, near * tap / NEAR_CELLS)) - in.cutoff, 0.0);
    }
    return in.near_shadow * near / NEAR_CELLS * smoke + select(shadow_at(along_ray(to_light, near)), 0.0, is_all_near);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    if all(in.irradiance.rgb == vec3f(0.0)) {
        return vec4f(0.0);
    }
    let travel = direction_of(in.light);
    let cosine = dot(travel, in.to_camera);
    let depth = depth_along(in, Ray(cell.position, -travel));
    let irradiance = in.irradiance.rgb * exp(-depth * in.absorbed.rgb);
    if in.keeps_forward == 1 {
        let straight = exp(-depth);
        let forward = exp(-depth * beam_fading(in.albedo * hue_of(in.colour), in.anisotropy, vec3f(0.0))) - straight;
        let turned = straight * henyey_greenstein(in.anisotropy, cosine) + forward * henyey_greenstein(BLUNTED * in.anisotropy, cosine);
        return vec4f(irradiance * turned, 0.0);
    }
    let turned = scattered(scattering_shares(in.albedo, in.anisotropy, cosine, in.bounces), in.bounces, hue_of(in.colour), depth);
    return vec4f(irradiance * turned.light, dot(irradiance, turned.unless_thin));
}
