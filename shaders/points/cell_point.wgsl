fn value(cell: Cell, in: Inputs) -> vec3f {
    let grid = like_grid();
    let size = grid.resolution;
    let index = i32(in.number) / vec3i(1, size.x, size.x * size.y) % size;
    let place = grid.origin + (vec3f(index) + in.shares) * grid.cell_size;
    return select(place, flatten(place), size.z == 1);
}
