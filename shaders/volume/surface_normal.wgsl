fn value(cell: Cell, in: Inputs) -> vec3f {
    if cell.position.y < volume_grid().origin.y + 0.01 * volume_grid().cell_size {
        return vec3f(Y);
    }
    let reach = 0.25 * select(cell.size, solid_grid().cell_size, solid_grid().resolution.x > 1);
    var slope = vec3f(0.0);
    for (var axis = 0; axis < 3; axis++) {
        let offset = reach * vec3f(unit(axis));
        slope[axis] = solid_at(cell.position + offset) - solid_at(cell.position - offset);
    }
    return -direction_of(slope);
}
