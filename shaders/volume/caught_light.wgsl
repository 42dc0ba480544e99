// The beam is integrated across the cell, so that a cell takes no more than all of it however thick it is.
fn value(cell: Cell, in: Inputs) -> vec4f {
    let depth = in.extinction * cell.size;
    let fading = beam_fading(in.albedo.rgb, in.anisotropy, in.absorbed.rgb);
    let arriving = in.irradiance.rgb * exp(-fading * max(in.shadow - 0.5 * in.shadows * depth, 0.0));
    let across = fading * in.shadows * depth;
    let mean = vec3f(mean_transmittance(across.r), mean_transmittance(across.g), mean_transmittance(across.b));
    return vec4f(arriving * mean * depth * (1.0 - forward_share(in.anisotropy)) / (4.0 * PI), 0.0);
}
