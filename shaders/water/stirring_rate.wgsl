fn beyond(cell: Cell, way: vec3i) -> f32 {
    let other = (cell.index + way).xy;
    let is_past = any(other < vec2i(0)) || any(other >= output_grid().resolution.xy);
    return select(0.0, outside_near(cell, way), is_past);
}

// Each is one over the time in which what it starts would cross a cell.
fn value(cell: Cell, in: Inputs) -> f32 {
    let sea = max(max(beyond(cell, X), beyond(cell, -X)), max(beyond(cell, Y), beyond(cell, -Y)));
    let by_sea = sqrt(2.0 * in.gravity * sea) / cell.size;
    let by_supply = pow(max(2.0 * in.gravity * in.supply / (cell.size * cell.size), 1e-30), 1.0 / 3.0);
    let by_push = sqrt(length(in.push) / cell.size);
    return max(by_sea, max(by_supply, by_push));
}
