// For any other pass. The high faces of the last live cells lie only in their tiles' aprons.
fn find(index: vec3i, step: vec3i) -> Tile {
    var found = look_up(index);
    if ON_FACES && step.x == 0 {
        found = either(either(found, look_up(index - X)), either(look_up(index - Y), look_up(index - Z)));
    }
    return found;
}

fn either(a: Tile, b: Tile) -> Tile {
    return Tile(select(b.place, a.place, a.is_live), select(b.slot, a.slot, a.is_live), a.is_live || b.is_live, false);
}

fn step_to(index: vec3i) -> vec3i {
    return vec3i(0);
}
