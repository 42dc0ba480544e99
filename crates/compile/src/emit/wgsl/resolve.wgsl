fn extent() -> vec3i {
    return output_grid().resolution;
}

// A bound that isn't finite makes every sum so, and the fault is seen.
fn work(place: vec3i) {
    let bound = SUMS[word_of(entry_of_bound(), 0)];
    var texel = vec4f();
    for (var channel = 0; channel < CHANNELS; channel++) {
        var words = vec2u();
        for (var tally = 0; tally < TALLIES; tally++) {
            let word = word_of(start_of(tally) + entry_for(place), channel);
            let low = SUMS[word];
            words += vec2u(low, SUMS[word + 1] + u32(words.x + low < low));
        }
        let is_negative = words.y >= 0x80000000u;
        let size = vec2f(select(words, negated(words), is_negative));
        texel[channel] = ldexp(size.y + ldexp(size.x, -32), -shift_for(bitcast<f32>(bound))) * select(1.0, -1.0, is_negative);
    }
    store(place, select(texel, vec4f(bitcast<f32>(bound)), (bound & 0x7f800000u) == 0x7f800000u));
}

