fn value(cell: Cell, in: Inputs) -> vec3f {
    return select(mesh_grid().extent, position_in(mesh_grid(), vec3f(0.5)), in.measure == MEASURE_MIDDLE);
}
