var<private> is_any_mask_open: bool;

// Stands for a masked node, which is zero if its mask is closed.
fn probed(mask: f32) -> f32 {
    is_any_mask_open |= mask > 0.0;
    return 0.0;
}
