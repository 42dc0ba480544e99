// Folds a position, in cells, back over the sides that repeat or mirror.
fn wrap(position: vec3f) -> vec3f {
    let n = vec3f(resolution());
    let folded = abs(position - 2.0 * n * round(position / (2.0 * n)));
    var x = select(position, position - n * floor(position / n), REPEATS);
    x = select(x, folded, LOW_MIRRORS & HIGH_MIRRORS);
    x = select(x, abs(x), LOW_MIRRORS);
    return select(x, n - abs(n - x), HIGH_MIRRORS);
}

fn wrap_index(index: vec3i, face: i32) -> vec3i {
    let first = 0.5 - 0.5 * vec3f(unit(face));
    return vec3i(round(wrap(vec3f(index) + first) - first));
}

// Where a side repeats, the last face is read from the first.
fn at_own_face(index: vec3i, face: i32) -> vec4f {
    return load(index, face, false);
}
