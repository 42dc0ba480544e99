fn value(cell: Cell, in: Inputs) -> vec4f {
    if in.cover <= 0.0 {
        return in.image;
    }
    let clear = max(1.0 - in.front.a, 1e-6);
    let opacity = min(in.cover / clear, 1.0);
    return mix(in.image, in.front + clear * vec4f(in.colour.rgb, 1.0), opacity);
}
