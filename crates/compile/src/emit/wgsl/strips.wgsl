// A scalar with four cells of a row in each texel. The lanes past a row's end repeat its last cell.
//
// Cells are counted from the strip that is being written. The step to a neighbour is then a constant,
// so the driver sees that the four cells want the same few texels, and reads each once.

fn strip_of(index: vec3i) -> vec3i {
    let step = index - strip_start;
    return vec3i(strip_start.x >> 2u, strip_start.yz) + vec3i(step.x >> 2u, step.yz);
}

fn lane(index: vec3i) -> i32 {
    return (index - strip_start).x & 3;
}

fn at_index(index: vec3i) -> vec4f {
    let last = resolution() - 1;
    let last_strip = vec3i(last.x >> 2u, last.yz);
    let strip = strip_of(index);
    let cells = texel(clamp(strip, vec3i(0), last_strip));
    let value = select(select(cells[lane(index)], cells.w, strip.x > last_strip.x), cells.x, strip.x < 0);
    return beyond(vec4f(value), vec3f(index - clamp(index, vec3i(0), last)), CENTRE, 2.0);
}

fn fetch(index: vec3i) -> vec4f {
    return vec4f(texel(strip_of(index))[lane(index)]);
}

fn at_face(index: vec3i, face: i32) -> vec4f {
    return 0.5 * (at_index(index - unit(face)) + at_index(index));
}
