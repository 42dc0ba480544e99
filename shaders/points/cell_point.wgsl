fn value(cell: Cell, in: Inputs) -> vec3f {
    let grid = like_grid();
    let place = grid.origin + (vec3f(like_cell(i32(in.number))) + in.shares) * grid.cell_size;
    return select(place, flatten(place), grid.resolution.z == 1);
}
