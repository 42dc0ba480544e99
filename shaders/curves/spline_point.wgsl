fn value(cell: Cell, in: Inputs) -> vec4f {
    let pieces = spline_row(0).x;
    let is_closed = spline_row(0).z > 0.0;
    let reached = pieces * select(saturate(in.share), fract(in.share), is_closed);
    let piece = min(floor(reached), pieces - 1.0);
    let row = 1 + 3 * i32(piece) + in.part;
    let blend = mix(spline_row(row), spline_row(row + 3), reached - piece);
    return select(vec4f(direction_of(blend.xyz), 0.0), blend, in.part == PART_POSITION);
}
