// The points of the grid that this pass writes. SPACE is 1 along each axis that it has.

// The first cell of the strip that is being written, if it writes strips.
var<private> strip_start: vec3i;

fn strips_across(cells: vec3i) -> i32 {
    return (cells.x + 3) >> 2u;
}

// The size of a texture of strips. A volume has a whole slice in each line of a flat one.
fn strip_texels(cells: vec3i, is_volume: bool) -> vec3i {
    let across = strips_across(cells);
    return select(vec3i(across, cells.y, 1), vec3i(across * cells.y, cells.z, 1), is_volume);
}

// A CPU divides floats eight at a time, and integers one by one. This is exact for `count` up to 2²².
fn row_of(count: i32, across: i32) -> i32 {
    return i32((f32(count) + 0.5) / f32(across));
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
