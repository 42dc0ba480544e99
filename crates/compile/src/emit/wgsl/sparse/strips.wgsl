// A sparse scalar with four cells of a row in each texel. As for a dense one, cells are counted from the strip that is
// being written, so that four cells are seen to want the same few texels.

fn strip_of(index: vec3i) -> vec3i {
    let step = index - strip_start;
    return vec3i(strip_start.x >> 2u, strip_start.yz) + vec3i(step.x >> 2u, step.yz);
}

fn at_index(index: vec3i) -> vec4f {
    let lattice = own_lattice();
    let last = lattice.last;
    let strip = strip_of(index);
    let held = clamp(strip, vec3i(0), vec3i(last.x >> 2u, last.yz));
    let tile = find(lattice, held * vec3i(4, 1, 1), step_to(index));
    let texels = vec3i(lattice.side >> 2u, lattice.side, lattice.side);
    let within = clamp(held - tile.place * texels, vec3i(0), texels - 1);
    let cells = texel(tile.slot * texels + within);
    let over = strip.x - (tile.place.x * texels.x + within.x);
    let value = select(select(cells[(index - strip_start).x & 3], cells.w, over > 0), cells.x, over < 0);
    return beyond(past_edge(vec4f(value), tile, 1.0, 2.0), vec3f(index - clamp(index, vec3i(0), last)), CENTRE, 2.0);
}

fn fetch(index: vec3i) -> vec4f {
    return at_index(index);
}

fn at_face(index: vec3i, face: i32) -> vec4f {
    return 0.5 * (at_index(index - unit(face)) + at_index(index));
}
