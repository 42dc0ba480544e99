// A vector on faces. Texel (i, j, k) holds the flows through the three low faces of that cell.

fn component(index: vec3i, axis: i32, is_inside: bool) -> f32 {
    return select(0.0, load(index, axis, is_inside)[axis], axis < AXES);
}

fn at_index(index: vec3i) -> vec4f {
    return vec4f(component(index, 0, false), component(index, 1, false), component(index, 2, false), 0.0);
}

// A cell's own six faces are all in the texture, so reading them needs no boundary rule.
fn component_near(index: vec3i, offset: vec3i, axis: i32) -> f32 {
    return component(index + offset, axis, all(offset == vec3i(0)) | all(offset == unit(axis)));
}

fn near_centre(index: vec3i, offset: vec3i) -> vec4f {
    return vec4f(component_near(index, offset, 0), component_near(index, offset, 1), component_near(index, offset, 2), 0.0);
}

fn at_position(position: vec3f) -> vec4f {
    var vector = vec4f(sample(position, 0).x, sample(position, 1).y, 0.0, 0.0);
    if AXES == 3 {
        vector.z = sample(position, 2).z;
    }
    return vector;
}

fn across_cell(index: vec3i, axis: i32) -> f32 {
    return 0.5 * (component(index, axis, false) + component(index + unit(axis), axis, false));
}

fn at_centre(index: vec3i) -> vec4f {
    let low = vec3f(at_own_face(index, 0).x, at_own_face(index, 1).y, 0.0);
    let flat = 0.5 * (low + vec3f(at_own_face(index + X, 0).x, at_own_face(index + Y, 1).y, 0.0));
    if AXES == 2 {
        return vec4f(flat, 0.0);
    }
    return vec4f(flat.xy, 0.5 * (at_own_face(index, 2).z + at_own_face(index + Z, 2).z), 0.0);
}

// A face's own component is exact, and the others are the means of the four faces around it.
fn around_face(index: vec3i, face: i32, axis: i32) -> f32 {
    if axis == face {
        return at_own_face(index, axis)[axis];
    }
    return 0.5 * (across_cell(index - unit(face), axis) + across_cell(index, axis));
}

fn at_face(index: vec3i, face: i32) -> vec4f {
    return vec4f(around_face(index, face, 0), around_face(index, face, 1), around_face(index, face, 2), 0.0);
}
