// Two pixels on a streak trade equal shares of their light. So the total is kept, an even colour stays even, and what moves
// both hides what it passes and shows what lay beside it. The streak that counts is that of the one in front, or else of the
// faster. Other pixels' streaks are looked for along the longest nearby, as in McGuire, Hennessy, Bukowski and Osman, "A
// reconstruction filter for plausible motion blur" (2012).

const MOST_STEPS = 64;

// How far the other pixel's streak counts in place of this one's.
fn yielding(own: vec4f, other: vec4f) -> f32 {
    let nearer = other.z - own.z;
    let faster = smoothstep(1.25, 2.0, length(other.xy) / max(length(own.xy), 1e-9));
    return mix(faster, step(0.0, nearer), smoothstep(0.25, 0.75, abs(nearer)));
}

// The share of a streak of some span that lies in a stride, whose middle is at a distance from its own.
fn share(span: f32, apart: f32, stride: f32) -> f32 {
    return clamp(0.5 * span - (apart - 0.5 * stride), 0.0, stride) / max(span, 1e-9);
}

struct Trade {
    gain: vec4f,
    weight: f32,
}

// It goes a column or a row at a time, and takes the two pixels beside the line one by one, as in Wu's lines. Filtering them
// together would mix a spark's light with the streak of the sky behind it.
fn trade_along(travel: vec2f, is_own: bool, cell: Cell, in: Inputs) -> Trade {
    let span = length(travel);
    let way = travel / max(span, 1e-9);
    let major = max(max(abs(way.x), abs(way.y)), 0.5);
    let skip = max(ceil(0.5 * span * major / (cell.size * MOST_STEPS)), 1.0);
    let stride = skip * cell.size / major;
    let minor = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), abs(way.x) >= abs(way.y));
    var trade = Trade(vec4f(0.0), 0.0);
    for (var tap = 0; tap < 4 * clamp(i32(0.5 * span / stride + 0.5), 0, MOST_STEPS); tap++) {
        let steps = f32(tap / 4 + 1);
        let on_line = way / major * skip * select(steps, -steps, tap % 4 >= 2);
        let offset = select(round(on_line), floor(on_line) + f32(tap % 2), minor > vec2f(0.0));
        let there = cell.index + vec3i(vec2i(offset), 0);
        let other = streaks_load(there);
        let yielded = yielding(in.streaks, other);
        let theirs = yielded * share(abs(dot(other.xy, way)), steps * stride, stride);
        let ours = (1.0 - yielded) * share(span, steps * stride, stride);
        let weight = select(theirs, ours, is_own) * (1.0 - abs(dot(offset - on_line, minor)));
        trade.gain += weight * (image_load(there) - in.image);
        trade.weight += weight;
    }
    return trade;
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let blocks = passing_grid();
    let block = min(vec2i((cell.position - blocks.origin).xy * blocks.cells_per_unit), blocks.resolution.xy - 1);
    let own = trade_along(in.streaks.xy, true, cell, in);
    let passing = trade_along(passing_load(vec3i(block, 0)).xy, false, cell, in);
    // A pixel can't give away more than it has.
    return in.image + (own.gain + passing.gain) / max(own.weight + passing.weight, 1.0);
}
