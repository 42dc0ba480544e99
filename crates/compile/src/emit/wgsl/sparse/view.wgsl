// Reads a sparse grid under its boundary rule. `face` picks the centres or one component's faces, as it does for a dense one.

fn read(lattice: Lattice, held: vec3i, step: vec3i) -> vec4f {
    let tile = find(lattice, held, step);
    let within = clamp(held - tile.place * lattice.side, vec3i(0), vec3i(lattice.side + APRON - 1));
    return past_edge(texel(tile.slot * (lattice.side + APRON) + within), tile, 1.0, 2.0);
}

fn fetch(index: vec3i) -> vec4f {
    return read(own_lattice(), index, step_to(index));
}

fn at_own_face(index: vec3i, face: i32) -> vec4f {
    return fetch(index);
}

fn load(index: vec3i, face: i32, is_inside: bool) -> vec4f {
    let lattice = own_lattice();
    let held = select(clamp(index, vec3i(0), lattice.last + unit(face)), index, is_inside);
    return beyond(read(lattice, held, step_to(index)), vec3f(index - held), face, 2.0);
}

// A sample is taken in the tile of its lowest corner, or of one that it misses only by rounding.
fn sample(position: vec3f, face: i32) -> vec4f {
    let box = grid();
    let lattice = own_lattice();
    let across = unit(face);
    let x = (position - box.origin) * box.cells_per_unit - 0.5 + 0.5 * vec3f(across);
    let held = clamp(x, vec3f(0.0), vec3f(lattice.last + across));
    let tile = find(lattice, vec3i(held + 1.0 / 512.0), vec3i(-1));
    let within = held - vec3f(tile.place * lattice.side);
    let kept = clamp(within, vec3f(0.0), vec3f(f32(lattice.side)));
    let value = interpolate(tile.slot * (lattice.side + APRON), kept, lattice.side);
    return beyond(past_edge(value, tile, largest(abs(within - kept)), 1.0), x - held, face, 1.0);
}
