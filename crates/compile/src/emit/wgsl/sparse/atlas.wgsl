// An atlas has a slot for each live tile. A slot may be a texel longer than its tile on each axis.
// That apron holds the first cells of the next tiles, so that a sample never spans two slots.

// A tile as a reader finds it: its place in the box and its slot in the atlas, both counted in tiles.
struct Tile {
    place: vec3i,
    slot: vec3i,
    is_live: bool,
    // Whether it stands in for one that isn't live.
    is_edge: bool,
}

// Rows of slots are stacked in square shells over y and z. So an atlas can grow by a little, and no tile moves.
fn slot_of(number: i32) -> vec3i {
    let row = i32(u32(number) / ACROSS);
    let shell = i32(sqrt(f32(row) + 0.5));
    let along = row - shell * shell;
    return vec3i(number - row * ACROSS, select(vec2i(along - shell, shell), vec2i(shell, along), along < shell));
}

fn number_in(slot: vec3i) -> i32 {
    return slot.x + ACROSS * select(slot.z * slot.z + slot.z + slot.y, slot.y * slot.y + slot.z, slot.z < slot.y);
}

// A table's entry is zero, or one more than the bits of a slot.
fn entry_for_slot(slot: vec3i) -> f32 {
    return f32(1 + (slot.x | (slot.y << 4u) | (slot.z << 14u)));
}

fn tile_at(place: vec3i, entry: f32) -> Tile {
    return Tile(place, (vec3i(max(i32(entry) - 1, 0)) >> vec3u(0u, 4u, 14u)) & vec3i(15, 1023, 1023), entry > 0.0, false);
}

fn place_of_cell(index: vec3i, side: i32) -> vec3i {
    return vec3i((vec3f(index) + 0.5) * (1.0 / f32(side)));
}
