// The side of the empty tile that a place lies in, or of the empty page of tiles; and 0 in a live tile.
fn gap(position: vec3f) -> f32 {
    let index = clamp(vec3i((position - gap_grid().origin) * gap_grid().cells_per_unit), vec3i(0), gap_grid().resolution - 1);
    let sides = vec2i(gap_sides().xy);
    let is_empty = vec2f(tile_table(place_of_cell(index, sides.x)).x, page_table(place_of_cell(index, sides.y)).x) == vec2f(0.0);
    return gap_grid().cell_size * f32(select(select(0, sides.x, is_empty.x), sides.y, is_empty.y));
}
