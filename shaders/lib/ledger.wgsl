// What the levels of `conserve` share. In `owed`, xyz are the amounts that are missing, and w is the length below
// which they can't be told from the flow's own transport. Beyond an open side, both fields are negated.

// The share of a cell's room that goes to what it owes, from −1 to 1. The last level pays all that it can.
fn share_paid(owed: vec4f, room: vec4f, grid: Grid) -> vec4f {
    let unsure = min(abs(owed.w) * grid.cells_per_unit, 1e4);
    let doubt = unsure * unsure;
    let trust = select(1.0 / (1.0 + doubt * doubt * doubt * doubt), 1.0, all(grid.resolution == vec3i(1)));
    let most = abs(room.xyz);
    return vec4f(clamp(trust * owed.xyz * sign(room.xyz), -most, most) / max(most, vec3f(1e-30)), 0.0);
}

// Along each axis, the share that a cell has in the parent beyond its outer face. It has none through a wall. On an
// odd side the last cell has none beyond the box, so neither has the first.
fn lean(grid: Grid, cell: vec3i, open: vec3f) -> vec3f {
    let is_first_of_odd = (cell == vec3i(0)) & ((grid.resolution & vec3i(1)) == vec3i(1));
    return select(vec3f(0.25), vec3f(0.0), is_first_of_odd | (open < vec3f(0.01)));
}
