// An atlas has a slot for each live tile, in rows and then in layers. A slot may be a texel longer than its tile
// on each axis. That apron holds the first cells of the next tiles, so that a sample never spans two slots.

// A tile as a reader finds it: its place in the box and its slot in the atlas, both counted in tiles.
struct Tile {
    place: vec3i,
    slot: vec3i,
    is_live: bool,
    // Whether it stands in for one that isn't live.
    is_edge: bool,
}

fn slot_of(number: i32) -> vec3i {
    return vec3i(vec3u(u32(number)) / vec3u(1u, ACROSS, ACROSS * ACROSS) % vec3u(ACROSS, ACROSS, 1u << 16u));
}

fn place_of_cell(index: vec3i, side: i32) -> vec3i {
    return vec3i((vec3f(index) + 0.5) * (1.0 / f32(side)));
}

// The tile at a place, from that place's entry in the table.
fn tile_at(place: vec3i, entry: f32) -> Tile {
    return Tile(place, slot_of(max(i32(entry) - 1, 0)), entry > 0.0, false);
}
