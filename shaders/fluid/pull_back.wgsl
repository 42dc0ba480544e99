// A linear sample errs by t(1 − t)/2 of the second difference along each axis, where t is its place between two faces.
fn cubic(position: vec3f) -> vec3f {
    let grid = field_grid();
    let place = (position - grid.origin) * grid.cells_per_unit;
    let straight = field_at(position);
    var flow = straight;
    for (var axis = 0; axis < AXES; axis++) {
        let along = vec3f(unit(axis));
        let t = fract(place[axis] - 0.5 * (1.0 - along));
        let bend = field_at(position + grid.cell_size * along) + field_at(position - grid.cell_size * along) - 2.0 * straight;
        flow -= 0.5 * t * (1.0 - t) * bend;
    }
    return flow;
}

// The line between the two cells of a face is mapped to another. The flow along that one is the flow through the face.
fn value(cell: Cell, in: Inputs) -> vec3f {
    let low = map_near(cell, -unit(cell.face)).xyz;
    let high = map_near(cell, vec3i(0)).xyz;
    let middle = cell.position + 0.5 * (low + high);
    let span = vec3f(unit(cell.face)) + (high - low) / cell.size;
    if in.sampling == SAMPLING_CUBIC {
        return vec3f(dot(span, cubic(middle)));
    }
    return vec3f(dot(span, field_at(middle)));
}
