fn value(cell: Cell, in: Inputs) -> vec4f {
    let normal = direction_of(in.normal);
    let height = dot(in.origin - in.point, normal);
    let fall = -dot(in.travel, normal);
    if fall <= height {
        return vec4f();
    }
    return vec4f(normal, 1.0 - select(height, height / fall, height > 0.0));
}
