var<private> scale: f32;
var<private> first_entry: i32;

// Sizes compare as their bits do, and that way a NaN is the largest. `share` is how far through the pass this cell is.
fn start_adding(cell: Cell, bounds: vec4f, share: f32) {
    first_entry = start_of(min(i32(share * f32(TALLIES)), TALLIES - 1));
    let bits = bitcast<vec4u>(bounds);
    let bound = max(max(bits.x, bits.y), max(bits.z, bits.w));
    scale = ldexp(1.0, shift_for(bitcast<f32>(bound)));
    if all(cell.index == vec3i(0)) {
        atomicStore(&SUMS[word_of(entry_of_bound(), 0)], bound);
    }
}

fn add_number(word: i32, number: f32) {
    let size = abs(number) * scale;
    let unsigned = vec2u(u32(fract(size) * 0x1p32), u32(size));
    let words = select(unsigned, negated(unsigned), number < 0.0);
    if any(words != vec2u(0u)) {
        let before = atomicAdd(&SUMS[word], words.x);
        let high = words.y + u32(before + words.x < before);
        if high != 0u {
            atomicAdd(&SUMS[word + 1], high);
        }
    }
}

fn write_texel(index: vec3i, texel: vec4f) {
    for (var channel = 0; channel < CHANNELS; channel++) {
        add_number(word_of(first_entry + entry_for(index), channel), texel[channel]);
    }
}
