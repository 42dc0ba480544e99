// Draws a value towards that of the side that it lies past, along one axis. A side's pull is how far it has drawn
// it one cell out: 1 for a constant, and 2 for a wall, whose value holds half a cell out.
fn beyond_axis(value: vec4f, past: f32, is_across: bool, most: f32, pulls: vec2f, low: vec4f, high: vec4f) -> vec4f {
    let pull = select(pulls.y, pulls.x, past < 0.0);
    let weight = select(min(pull * min(abs(past), 1.0), most), 0.0, is_across && pull == 2.0);
    return mix(value, select(high, low, past < 0.0), weight);
}
