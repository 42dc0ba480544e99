fn rise(place: vec3f, way: vec3f) -> f32 {
    return level_at(place + way) - level_at(place - way);
}

fn glass_rise(place: vec3f, way: vec3f) -> f32 {
    return glass_at(place + way) - glass_at(place - way);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let box = level_grid();
    let place = in.point.xyz;
    let reach = box.cell_size;
    var slope = vec3f(rise(place, reach * vec3f(X)), rise(place, reach * vec3f(Y)), rise(place, reach * vec3f(Z)));
    if in.has_glass == 1 && glass_at(place) < level_at(place) {
        let near = 0.2 * reach;
        slope = vec3f(glass_rise(place, near * vec3f(X)), glass_rise(place, near * vec3f(Y)), glass_rise(place, near * vec3f(Z)));
    }
    let offset = place - position_in(box, vec3f(0.5));
    let side = select(vec3f(0.0), sign(offset), abs(offset) > 0.5 * box.extent - 0.01 * reach);
    return vec4f(direction_of(select(slope, side, any(side != vec3f(0.0)))), 0.0);
}
