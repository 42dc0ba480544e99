// Lines, binned by where they run. A box is cut into bins, and each bin has a word of bits for each run of lines in their list.

const BINS = 32;
// As many as an f32 holds.
const WORD = 24;

fn words_for(lines: f32) -> i32 {
    return (i32(lines) + WORD - 1) / WORD;
}

// A position in bins. `box` is the low corner and the high one.
fn in_bins(position: vec2f, box: vec4f) -> vec2f {
    return (position - box.xy) / max(box.zw - box.xy, vec2f(1e-20)) * f32(BINS);
}

fn bin_at(position: vec2f, box: vec4f) -> vec2i {
    return vec2i(clamp(in_bins(position, box), vec2f(0.0), vec2f(f32(BINS - 1))));
}
