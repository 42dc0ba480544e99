// For a pass over the same tiles. The edge of those is an open side: a cell just past it is read from the reader's own tile.
//
// The step to a node's own cell or face is a constant, so the driver sees that it needs no table.
fn find(lattice: Lattice, index: vec3i, step: vec3i) -> Tile {
    let found = look_up(lattice, index);
    let is_own = all((step >= vec3i(0)) & (step < OWN_REACH + TEXEL));
    let is_edge = !(is_own | found.is_live) & all(abs(found.place - own_tile.place) <= vec3i(1));
    let stays = is_own | is_edge;
    return Tile(select(found.place, own_tile.place, stays), select(found.slot, own_tile.slot, stays), stays | found.is_live, is_edge);
}

fn step_to(index: vec3i) -> vec3i {
    return index - own_index;
}
