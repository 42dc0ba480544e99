fn square(first: vec3i, cutoff: f32) -> vec4f {
    let cells = vec4f(density_load(first), density_load(first + X), density_load(first + Y), density_load(first + X + Y));
    return max(cells - cutoff, vec4f(0.0));
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let back = square(2 * cell.index, in.cutoff);
    let front = square(2 * cell.index + Z, in.cutoff);
    if in.measure == MEASURE_MEAN {
        return dot(back + front, vec4f(0.125));
    }
    let most = max(back, front);
    let least = min(back, front);
    return max(largest(most.xyz), most.w) - min(smallest(least.xyz), least.w);
}
