fn corners(middle: vec3f, reach: f32) -> T {
    let rising = vec3f(reach, reach, 0.0);
    let falling = vec3f(reach, -reach, 0.0);
    return 0.25 * (field_at(middle + rising) + field_at(middle - rising) + field_at(middle + falling) + field_at(middle - falling));
}

fn value(cell: Cell, in: Inputs) -> T {
    // A filtered sample this far out weighs two cells as 3 to 1.
    let reach = 0.75 * field_grid().cell_size;
    if AXES == 2 {
        return corners(cell.position, reach);
    }
    let depth = vec3f(0.0, 0.0, reach);
    return 0.5 * (corners(cell.position + depth, reach) + corners(cell.position - depth, reach));
}
