fn value(cell: Cell, in: Inputs) -> f32 {
    return in.texel[in.channel];
}
