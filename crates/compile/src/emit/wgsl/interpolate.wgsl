// Linear interpolation by hand, at `x` samples from the first.

fn interpolate_plane(low: vec3i, high: vec3i, z: i32, share: vec2f) -> vec4f {
    let below = mix(fetch(vec3i(low.x, low.y, z)), fetch(vec3i(high.x, low.y, z)), share.x);
    let above = mix(fetch(vec3i(low.x, high.y, z)), fetch(vec3i(high.x, high.y, z)), share.x);
    return mix(below, above, share.y);
}

fn interpolate(x: vec3f, face: i32) -> vec4f {
    let last = resolution() - 1 + unit(face);
    let period = select(vec3i(0), resolution(), REPEATS);
    let before = vec3i(floor(x));
    let share = x - floor(x);
    let low = clamp(select(before, before + period, before < vec3i(0)), vec3i(0), last);
    let high = clamp(select(before + 1, before + 1 - period, before + 1 >= period), vec3i(0), last);
    let back = interpolate_plane(low, high, low.z, share.xy);
    if AXES == 2 {
        return back;
    }
    return mix(back, interpolate_plane(low, high, high.z, share.xy), share.z);
}
