fn value(cell: Cell, in: Inputs) -> T {
    let blocks = share_grid();
    return in.field + in.room * share_load(vec3i((cell.position - blocks.origin) * blocks.cells_per_unit));
}
