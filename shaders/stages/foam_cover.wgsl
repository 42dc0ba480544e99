// Each mapping leaves (1 − foam)^weight clear, so between them they leave 1 − foam at every moment of
// the cross-fade. Threads thin away in one as they grow in the other, where a mix would show both as ghosts.
fn clear_until(mapping: vec4f) -> f32 {
    let left = max(1.0 - saturate(pattern_at(vec3f(mapping.xy, 0.0))), 1e-9);
    return 1.0 - pow(left, 1.0 / max(mapping.w, 1e-6));
}

// How far up the pattern foam must reach for its mean, soft edge and all, to be `share`. That is the quantile of the sum
// of two even spreads, whose density is a trapezium.
fn reach(share: f32, softness: f32) -> f32 {
    let nearer = min(share, 1.0 - share);
    let is_on_slope = 2.0 * nearer < min(softness, 1.0 / softness);
    let from_end = select(nearer * max(softness, 1.0) + 0.5 * min(softness, 1.0), sqrt(2.0 * softness * nearer), is_on_slope);
    return select(from_end, 1.0 + softness - from_end, share > 0.5);
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let softness = max(in.softness, 1e-6);
    return saturate((reach(saturate(in.foam), softness) - min(clear_until(in.first), clear_until(in.second))) / softness);
}
