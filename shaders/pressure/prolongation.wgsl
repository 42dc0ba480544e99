// A cell lies a quarter of the way from its parent to the one beyond its outer face.
fn lean(cell: Cell, axis: i32) -> f32 {
    let parent = cell.index >> vec3u(1u);
    let is_high = cell.index[axis] & 1;
    let rise = field_load(parent + (2 * is_high - 1) * unit(axis)) - field_load(parent);
    return 0.25 * open_near(cell, is_high * unit(axis))[axis] * rise;
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let in_plane = field_load(cell.index >> vec3u(1u)) + (lean(cell, 0) + lean(cell, 1));
    if AXES == 2 {
        return in_plane;
    }
    return in_plane + lean(cell, 2);
}
