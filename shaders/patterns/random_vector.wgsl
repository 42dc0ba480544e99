fn value(cell: Cell, in: Inputs) -> vec3f {
    let key = hash3(vec3u(bitcast<vec2u>(vec2f(in.seed, in.graph_seed)), u32(in.inside + 1)));
    let shares = hash_to_unit(hash3(bitcast<vec3u>(cell.index) + key));
    if in.inside == INSIDE_BOX {
        return 2.0 * shares - 1.0;
    }
    // Slices of a sphere that are equally thick have equal areas.
    let z = (2.0 * shares.z - 1.0) * f32(AXES - 2);
    let angle = TAU * shares.x - PI;
    let direction = vec3f(sqrt(1.0 - z * z) * vec2f(cos(angle), sin(angle)), z);
    return direction * pow(max(shares.y, 1e-9), 1.0 / f32(AXES));
}
