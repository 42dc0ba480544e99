// For any other pass that reads faces. The high faces of the last live cells lie only in their tiles' aprons.
fn find(lattice: Lattice, index: vec3i, step: vec3i) -> Tile {
    var found = look_up(lattice, index);
    for (var axis = 0; axis < 3 && step.x == 0; axis++) {
        let lower = look_up(lattice, index - unit(axis));
        let place = select(lower.place, found.place, found.is_live);
        found = Tile(place, select(lower.slot, found.slot, found.is_live), found.is_live || lower.is_live, false);
    }
    return found;
}

fn step_to(index: vec3i) -> vec3i {
    return vec3i(0);
}
