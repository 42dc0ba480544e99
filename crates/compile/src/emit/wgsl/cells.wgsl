// The points of the grid that this pass writes. SPACE is 1 along each axis that it has.

// The first cell of the strip that is being written, if it writes strips.
var<private> strip_start: vec3i;

fn strip_texels(cells: vec3i) -> vec3i {
    return vec3i((cells.x + 3) >> 2u, cells.yz);
}

fn cell_of(index: vec3i, face: i32) -> Cell {
    let grid = output_grid();
    let in_cells = vec3f(index) + 0.5 * vec3f(SPACE - unit(face));
    return Cell(index, grid.origin + in_cells * grid.cell_size, grid.cell_size, face);
}

fn cell_around(position: vec3f) -> Cell {
    let grid = output_grid();
    return Cell(vec3i(floor((position - grid.origin) * grid.cells_per_unit)), position, grid.cell_size, CENTRE);
}
