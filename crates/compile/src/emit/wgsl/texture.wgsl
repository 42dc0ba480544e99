// Reads one texture under its boundary rule. `face` picks the lattice: that of the cell centres, or
// that of one component's faces, which has one more sample along its own axis.

// Folds a position, in cells, back over the sides that repeat or mirror.
fn wrap(position: vec3f) -> vec3f {
    let n = vec3f(grid().resolution);
    let folded = abs(position - 2.0 * n * round(position / (2.0 * n)));
    var x = select(position, position - n * floor(position / n), REPEATS);
    x = select(x, folded, LOW_MIRRORS & HIGH_MIRRORS);
    x = select(x, abs(x), LOW_MIRRORS);
    return select(x, n - abs(n - x), HIGH_MIRRORS);
}

fn load(index: vec3i, face: i32) -> vec4f {
    var wrapped = index;
    if WRAPS {
        let first = 0.5 - 0.5 * vec3f(unit(face));
        wrapped = vec3i(round(wrap(vec3f(index) + first) - first));
    }
    let held = clamp(wrapped, vec3i(0), grid().resolution - 1 + unit(face));
    return beyond(fetch(held), vec3f(wrapped - held), face, 2.0);
}

// Past a wall, a sample keeps the wall's value, where a neighbour is a ghost that mirrors it.
fn sample(position: vec3f, face: i32) -> vec4f {
    nearest_met = min(nearest_met, largest(abs(position - grid().origin - 0.5 * grid().extent) - 0.5 * grid().extent));
    var x = (position - grid().origin) * grid().cells_per_unit;
    if WRAPS {
        x = wrap(x);
    }
    x -= 0.5 - 0.5 * vec3f(unit(face));
    let held = select(clamp(x, vec3f(0.0), vec3f(grid().resolution - 1 + unit(face))), x, REPEATS);
    return beyond(interpolate(held, face), x - held, face, 1.0);
}
