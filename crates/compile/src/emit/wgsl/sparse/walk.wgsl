// The tile that this invocation is in, the first cell that it makes, and where in the atlas that goes.
var<private> own_tile: Tile;
var<private> own_index: vec3i;
var<private> own_texel: vec3i;

fn slot_texels() -> vec3i {
    return vec3i(own_side() + APRON) / TEXEL;
}

fn slot_entries() -> i32 {
    return slot_texels().x * slot_texels().y * slot_texels().z;
}

// Goes to one texel of a tile, and gives its place in the grid; or else the grid's extent, which goes nowhere.
// An apron that is past the box repeats the box's last cells.
fn enter_tile(number: i32, entry: i32) -> vec3i {
    let within = index_of(entry, slot_texels());
    own_tile = Tile(vec3i(listed_tile(X * number).xyz), slot_of(number), true, false);
    own_texel = own_tile.slot * slot_texels() + within;
    var place = own_tile.place * (own_side() / TEXEL) + within;
    if APRON == 1 {
        place = min(place, extent() - 1);
    }
    return select(extent(), place, number < i32(live_tiles(vec3i(0)).x));
}
