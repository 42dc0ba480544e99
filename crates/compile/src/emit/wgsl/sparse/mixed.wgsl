fn interpolate_plane(low: vec3i, share: vec2f) -> vec4f {
    return mix(mix(texel(low), texel(low + X), share.x), mix(texel(low + Y), texel(low + X + Y), share.x), share.y);
}

fn interpolate(corner: vec3i, within: vec3f) -> vec4f {
    let low = min(vec3i(within), vec3i(side() - 1));
    let share = within - vec3f(low);
    return mix(interpolate_plane(corner + low, share.xy), interpolate_plane(corner + low + Z, share.xy), share.z);
}
