fn interpolate(corner: vec3i, within: vec3f, side: i32) -> vec4f {
    let low = min(vec3i(within), vec3i(side - 1));
    let share = within - vec3f(low);
    var sum = vec4f(0.0);
    for (var taken = 0u; taken < 8u; taken++) {
        let offset = (vec3u(taken) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let weights = select(1.0 - share, share, offset == vec3u(1u));
        sum += weights.x * weights.y * weights.z * texel(corner + low + vec3i(offset));
    }
    return sum;
}
