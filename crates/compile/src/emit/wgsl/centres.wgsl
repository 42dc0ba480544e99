// A field at cell centres.

fn at_index(index: vec3i) -> vec4f {
    return load(index, CENTRE, false);
}

fn at_position(position: vec3f) -> vec4f {
    return sample(position, CENTRE);
}

fn at_face(index: vec3i, face: i32) -> vec4f {
    return 0.5 * (at_index(index - unit(face)) + at_index(index));
}
