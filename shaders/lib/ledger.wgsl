// What the levels of `conserve` share.

// Along each axis, the share that a cell has in the parent beyond its outer face. It has none through a wall. On an
// odd side the last cell has none beyond the box, so neither has the first.
fn lean(grid: Grid, cell: vec3i, open: vec3f) -> vec3f {
    let is_first_of_odd = (cell == vec3i(0)) & ((grid.resolution & vec3i(1)) == vec3i(1));
    return select(vec3f(0.25), vec3f(0.0), is_first_of_odd | (open < vec3f(0.01)));
}
