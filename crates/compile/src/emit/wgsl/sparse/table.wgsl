// Looks a sparse grid's tiles up.

fn look_up(index: vec3i) -> Tile {
    let place = place_of_cell(clamp(index, vec3i(0), grid().resolution - 1), side());
    return tile_at(place, table(place).x);
}

// What the top side's rule makes of a value that is read so many cells past the edge of the live tiles.
fn past_edge(value: vec4f, tile: Tile, past: f32, face: i32, most: f32) -> vec4f {
    return select(vec4f(0.0), beyond(value, vec3f(0.0, select(0.0, past, tile.is_edge), 0.0), face, most), tile.is_live);
}
