fn value(cell: Cell, in: Inputs) -> vec4f {
    let grid = owed_grid();
    // From the parent's middle, a filtered sample leans outwards by that much.
    let outwards = vec3f(2 * (cell.index & vec3i(1)) - 1);
    let position = cell.position + outwards * cell.size * (2.0 * lean(grid, cell.index, in.open) - 0.5);
    let own = share_paid(in.owed, in.room, grid);
    return own + (1.0 - abs(own)) * parents_at(position);
}
