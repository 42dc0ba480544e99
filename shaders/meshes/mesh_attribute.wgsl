fn value(cell: Cell, in: Inputs) -> vec4f {
    let sections = sections_of(scene_row(0));
    let triangle = i32(in.hits.y) - 1;
    if triangle < 0 || triangle >= sections.triangles {
        return vec4f();
    }
    let row = sections.first_triangle + 3 * triangle;
    let corners = mat3x4f(scene_row(row), scene_row(row + 1), scene_row(row + 2));
    let weights = vec3f(1.0 - in.hits.z - in.hits.w, in.hits.zw);
    let face = direction_of(cross(corners[1].xyz - corners[0].xyz, corners[2].xyz - corners[0].xyz));
    switch in.read {
        case READ_POSITION: { return vec4f((corners * weights).xyz, 1.0); }
        case READ_FACE_NORMAL: { return vec4f(face, 1.0); }
        case READ_VELOCITY: { return vec4f(blended(sections, corners, weights, VELOCITY_AND_U).xyz, 1.0); }
        case READ_COLOUR: { return blended(sections, corners, weights, VERTEX_COLOUR); }
        case READ_UV: {
            return vec4f(blended(sections, corners, weights, VELOCITY_AND_U).w, blended(sections, corners, weights, NORMAL_AND_V).w, 0.0, 1.0);
        }
        default: {
            let given = direction_of(blended(sections, corners, weights, NORMAL_AND_V).xyz);
            let agreement = dot(given, face);
            return vec4f(select(given * sign(agreement), face, agreement == 0.0), 1.0);
        }
    }
}

fn blended(sections: Sections, corners: mat3x4f, weights: vec3f, offset: i32) -> vec4f {
    let rows = sections.first_vertex + 3 * vec3i(vec3f(corners[0].w, corners[1].w, corners[2].w)) + offset;
    return mat3x4f(scene_row(rows.x), scene_row(rows.y), scene_row(rows.z)) * weights;
}
