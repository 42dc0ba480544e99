// Each sum is a 64-bit integer in two words, the low one first. Integers add to the same sum in any order.
// Each tally has a sum for every cell. One more entry holds the bound, which comes to between 2⁶⁰ and 2⁶¹.

fn word_of(entry: i32, channel: i32) -> i32 {
    return 2 * (CHANNELS * entry + channel);
}

fn start_of(tally: i32) -> i32 {
    let size = written_grid().resolution;
    return tally * size.x * size.y * size.z;
}

// The power of two that takes a value to units of the high word.
fn shift_for(bound: f32) -> i32 {
    return 29 - max(frexp(bound).exp, -90);
}

fn negated(words: vec2u) -> vec2u {
    return vec2u(0u - words.x, ~words.y + u32(words.x == 0u));
}
