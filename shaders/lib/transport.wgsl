// What the marches, the path tracer and the solve for bounced light agree on.

// The mean of exp(−x) from 0 to `depth`, which keeps thick smoke the same at any step.
fn mean_transmittance(depth: f32) -> f32 {
    return select((1.0 - exp(-depth)) / depth, 1.0 - 0.5 * depth, depth < 0.01);
}

// The share of scattered light that is taken to stay in its beam.
fn forward_share(anisotropy: f32) -> f32 {
    return max(anisotropy, 0.0);
}

// How fast a beam fades, for each unit of optical depth, if what scatters forward stays in it: the transport
// approximation. `absorbed` is what each channel loses besides.
fn beam_fading(albedo: vec3f, anisotropy: f32, absorbed: vec3f) -> vec3f {
    return 1.0 + absorbed - forward_share(anisotropy) * albedo;
}

// Two axes at right angles to a unit vector (Duff et al. 2017).
fn axes_across(axis: vec3f) -> mat2x3f {
    let side = select(-1.0, 1.0, axis.z >= 0.0);
    let shear = -axis.xy / (side + axis.z);
    return mat2x3f(vec3f(1.0 + side * axis.x * shear.x, side * axis.x * shear.y, -side * axis.x), vec3f(axis.x * shear.y, side + axis.y * shear.y, -axis.y));
}
