fn value(cell: Cell, in: Inputs) -> vec4f {
    let key = hash3(vec3u(bitcast<vec2u>(vec2f(in.seed, in.graph_seed)), u32(in.stream)));
    return vec4f(hash_to_unit(hash3(hash3(key ^ vec3u(bitcast<u32>(in.id), 0u, 0u)))), 0.0);
}
