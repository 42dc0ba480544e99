// Reads a sparse grid under its boundary rule. `face` picks the lattice, as it does for a dense one.

fn read(held: vec3i, step: vec3i, face: i32) -> vec4f {
    let tile = find(held, step);
    let within = clamp(held - tile.place * side(), vec3i(0), vec3i(side() + APRON - 1));
    return past_edge(texel(tile.slot * (side() + APRON) + within), tile, 1.0, face, 2.0);
}

fn fetch(index: vec3i) -> vec4f {
    return read(index, step_to(index), CENTRE);
}

fn load(index: vec3i, face: i32) -> vec4f {
    let held = clamp(index, vec3i(0), grid().resolution - 1 + unit(face));
    return beyond(read(held, step_to(index), face), vec3f(index - held), face, 2.0);
}

// A sample is taken in the tile of its lowest corner, or of one that it misses only by rounding.
fn sample(position: vec3f, face: i32) -> vec4f {
    let x = (position - grid().origin) * grid().cells_per_unit - 0.5 + 0.5 * vec3f(unit(face));
    let held = clamp(x, vec3f(0.0), vec3f(grid().resolution - 1 + unit(face)));
    let tile = find(vec3i(held + 1.0 / 512.0), vec3i(-1));
    let within = held - vec3f(tile.place * side());
    let kept = clamp(within, vec3f(0.0), vec3f(f32(side())));
    let value = past_edge(interpolate(tile.slot * (side() + APRON), kept), tile, largest(abs(within - kept)), face, 1.0);
    return beyond(value, x - held, face, 1.0);
}
