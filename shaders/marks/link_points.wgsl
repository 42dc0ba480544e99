fn neighbour(in: Inputs, own: i32, step: i32, most: i32) -> f32 {
    for (var gap = 1; gap <= min(most, in.search); gap++) {
        if strand_load((own + gap * step) * X) == in.strand {
            return f32(own + gap * step);
        }
    }
    return f32(own);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let own = cell.index.x;
    return vec4f(neighbour(in, own, -1, own), neighbour(in, own, 1, i32(in.count) - 1 - own), 0.0, 0.0);
}
