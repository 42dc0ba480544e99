// Looking straight up or down, or at its own position, it has x to its right.
fn aimed_axes(in: Inputs) -> mat3x3f {
    let back = select(direction_of(in.position - in.aim), vec3f(Z), all(in.position == in.aim));
    let right = select(direction_of(cross(vec3f(Y), back)), vec3f(X), all(back.xz == vec2f(0.0)));
    return mat3x3f(right, cross(back, right), back);
}

// z is 0 and w is 1 at the distance where a picture in perspective is `width` wide.
fn value(cell: Cell, in: Inputs) -> vec4f {
    var axes = aimed_axes(in);
    var roll = radians(in.roll);
    if in.pointing == POINTING_ROTATION {
        axes = camera_axes(radians(in.rotation.x), radians(in.rotation.y));
        roll += radians(in.rotation.z);
    }
    let place = (in.point - in.position) * axes / in.width;
    let focal_length = in.lens / in.sensor;
    let w = select(1.0, -place.z / focal_length, in.projection == PROJECTION_PERSPECTIVE);
    let rolled = place.xy * mat2x2f(cos(roll), sin(roll), -sin(roll), cos(roll));
    return vec4f(rolled - w * in.shift.xy, place.z + focal_length, w);
}
