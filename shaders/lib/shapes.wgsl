// What a shape gives for a signed distance: that itself, or a mask that is a half on its surface.
fn shape_value(distance: f32, softness: f32, is_mask: bool) -> f32 {
    nearest_met = min(nearest_met, distance - 0.5 * softness);
    let soft = smoothstep(-0.5, 0.5, -distance / max(softness, 1e-20));
    return select(distance, soft, is_mask);
}
