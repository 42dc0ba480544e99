// Where a kernel that writes any cell puts it: its entry among those of all the live tiles, or −1 if it is in none.
fn live_entry(index: vec3i) -> i32 {
    let place = place_of_cell(index, written_side());
    let tile = tile_at(place, written_table(place).x);
    let within = entry_of(index - place * written_side(), vec3i(written_side()));
    return select(-1, number_in(tile.slot) * written_side() * written_side() * written_side() + within, tile.is_live);
}

fn live_texel(index: vec3i) -> vec3i {
    let place = place_of_cell(index, written_side());
    return (tile_at(place, written_table(place).x).slot - place) * written_side() + index;
}
