// Reads one texture under its boundary rule. `face` picks the lattice: that of the cell centres, or
// that of one component's faces, which has one more sample along its own axis.

// `is_inside` is a constant, so what is known to need no rule costs no more than a fetch.
fn load(index: vec3i, face: i32, is_inside: bool) -> vec4f {
    let wrapped = wrap_index(index, face);
    let held = select(clamp(wrapped, vec3i(0), resolution() - 1 + unit(face)), wrapped, is_inside);
    return beyond(fetch(held), vec3f(wrapped - held), face, 2.0);
}

// Past a wall, a sample keeps the wall's value, where a neighbour is a ghost that mirrors it.
fn sample(position: vec3f, face: i32) -> vec4f {
    let box = grid();
    let across = unit(face);
    nearest_met = min(nearest_met, largest(abs(position - box.origin - 0.5 * box.extent) - 0.5 * box.extent));
    let x = wrap((position - box.origin) * box.cells_per_unit) - (0.5 - 0.5 * vec3f(across));
    let held = select(clamp(x, vec3f(0.0), vec3f(box.resolution - 1 + across)), x, REPEATS);
    return beyond(interpolate(held, face), x - held, face, 1.0);
}
