fn on_circle(turns: f32) -> vec2f {
    return vec2f(sin(TAU * (fract(turns) - 0.5)), cos(TAU * (fract(turns) - 0.5)));
}

// The orientation is evenly spread (Shoemake 1992).
fn value(cell: Cell, in: Inputs) -> vec4f {
    let key = hash3(vec3u(select(u32(in.id), u32(cell.index.x), in.id < 0.0), bitcast<u32>(in.graph_seed), 0u));
    let picks = mat2x3f(hash_to_unit(key), hash_to_unit(hash3(key)));
    let start = vec4f(sqrt(1.0 - picks[0].x) * on_circle(picks[0].y), sqrt(picks[0].x) * on_circle(picks[0].z));
    let height = 2.0 * picks[1].x - 1.0;
    let half = on_circle(0.5 * in.angle / TAU);
    let turn = vec4f(half.x * vec3f(sqrt(1.0 - height * height) * on_circle(picks[1].y), height), half.y);
    return vec4f(start.w * turn.xyz + turn.w * start.xyz + cross(start.xyz, turn.xyz), start.w * turn.w - dot(start.xyz, turn.xyz));
}
