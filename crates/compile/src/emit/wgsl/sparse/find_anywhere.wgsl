// For any other pass.
fn find(lattice: Lattice, index: vec3i, step: vec3i) -> Tile {
    return look_up(lattice, index);
}

fn step_to(index: vec3i) -> vec3i {
    return vec3i(0);
}
