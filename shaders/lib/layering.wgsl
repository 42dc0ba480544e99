// What lies in front of what, with no sorting. Each pixel adds up its layers' optical depths, and the first two moments of where
// they lie (after Münstermann et al. 2018). That is exact for two layers, and for a cloud that is evenly spread.

// No layer is quite opaque, so that its optical depth is finite.
const MOST_OPAQUE = 0.9995;
// A deeper pile is thinned to this, which keeps its front within the range of the sums.
const DEEPEST = 20.0;
// More than rounding leaves in the variance of depths from 0 to 1.
const LEAST_VARIANCE = 2e-7;

fn optical_depth_of(opacity: f32) -> f32 {
    return select(-log(1.0 - min(opacity, MOST_OPAQUE)), opacity * (1.0 + 0.5 * opacity), opacity < 0.01);
}

fn moments_of(opacity: f32, depth: f32) -> vec3f {
    return optical_depth_of(opacity) * vec3f(1.0, depth, depth * depth);
}

// The transmittance to a layer: the best guess for one that is among the moments, and the most that it can be. Light that hides
// nothing takes the second, so that it is never put out by what is behind it.
fn transmittances(moments: vec3f, opacity: f32, depth: f32) -> vec2f {
    if moments.x <= 0.0 {
        return vec2f(1.0);
    }
    let mean = moments.y / moments.x;
    let deviations = (depth - mean) / sqrt(max(moments.z / moments.x - mean * mean, 0.0) + LEAST_VARIANCE);
    let own = optical_depth_of(opacity) / moments.x;
    // Cantelli's inequality bounds the share that is in front.
    let beyond = 1.0 / (1.0 + deviations * deviations);
    let least = select(0.0, 1.0 - beyond, deviations > 0.0);
    let most = max(select(beyond, 1.0, deviations > 0.0) - own, least);
    let evenly = saturate(0.5 + deviations / sqrt(12.0)) - 0.5 * own;
    return exp(-min(moments.x, DEEPEST) * vec2f(clamp(evenly, least, most), least));
}
