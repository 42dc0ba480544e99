// A line that crosses several bins counts in the one that holds its nearest point.
fn light_of(in: Inputs, line: i32, bin: vec2i, reach: f32) -> vec3f {
    let ends = ends_load(line * X);
    let span = ends.zw - ends.xy;
    let offset = in.position.xy - ends.xy;
    let along = saturate(dot(offset, span) / max(dot(span, span), 1e-30));
    let distance = length(offset - along * span);
    if distance < reach && all(bin_at(ends.xy + along * span, in.box) == bin) {
        return light_load(line * X).rgb * (1.0 - 0.8 * along) * (1.0 - smoothstep(0.0, reach, distance));
    }
    return vec3f(0.0);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let reach = max(2.0 * in.radius, 1.2 * cell.size);
    let words = words_for(in.count);
    if words == 0 || any(in.position.xy + reach < in.box.xy) || any(in.position.xy - reach > in.box.zw) {
        return vec4f(0.0);
    }
    let low = bin_at(in.position.xy - reach, in.box);
    let high = bin_at(in.position.xy + reach, in.box);
    var light = vec3f(0.0);
    for (var row = low.y; row <= high.y; row++) {
        // A row's bins follow one another in the list.
        let before = (row * BINS + low.x) * words - 1;
        let end = i32(totals_load(((row * BINS + high.x + 1) * words - 1) * X));
        for (var entry = select(i32(totals_load(max(before, 0) * X)), 0, before < 0); entry < end; entry++) {
            let word = vec2i(words_load(entry * X).xy);
            for (var bits = word.y; bits != 0; bits &= bits - 1) {
                light += light_of(in, WORD * (word.x % words) + firstTrailingBit(bits), vec2i(word.x / words % BINS, row), reach);
            }
        }
    }
    return vec4f(light * 2.0 * in.radius / reach, 0.0);
}
