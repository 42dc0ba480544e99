fn either_side(cell: Cell, step: vec3i) -> vec4f {
    return field_near(cell, -step) + field_near(cell, step);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    var around = either_side(cell, X) + either_side(cell, Y);
    if AXES == 3 {
        around += either_side(cell, Z);
    }
    let own = field_near(cell, vec3i(0));
    return select(around / max(around.w, 1.0), own, own.w > 0.0);
}
