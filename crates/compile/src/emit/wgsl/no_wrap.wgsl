// No side repeats or mirrors.
fn wrap(position: vec3f) -> vec3f {
    return position;
}

fn wrap_index(index: vec3i, face: i32) -> vec3i {
    return index;
}

fn at_own_face(index: vec3i, face: i32) -> vec4f {
    return fetch(index);
}
