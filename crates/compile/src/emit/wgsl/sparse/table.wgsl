// Looks a sparse grid's tiles up. A driver inlines all this at every read, so what a read needs is fetched once and handed down.

// The last cell of the box, and the side of a tile.
struct Lattice {
    last: vec3i,
    side: i32,
}

fn look_up(lattice: Lattice, index: vec3i) -> Tile {
    let place = place_of_cell(clamp(index, vec3i(0), lattice.last), lattice.side);
    return tile_at(place, table(place).x);
}

// What the top side's rule makes of a value that is read so many cells past the edge of the live tiles.
fn past_edge(value: vec4f, tile: Tile, past: f32, most: f32) -> vec4f {
    let weight = min(TOP_PULL * min(select(0.0, past, tile.is_edge), 1.0), most);
    return select(vec4f(0.0), mix(value, top_value(), weight), tile.is_live);
}
