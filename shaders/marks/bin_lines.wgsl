// A bin is taken to be a little larger than it is, against rounding.
const HALF = 0.51;

fn value(cell: Cell, in: Inputs) -> f32 {
    let words = max(words_for(in.count), 1);
    let bin = i32(in.word) / words;
    let first = WORD * (i32(in.word) % words);
    let middle = vec2f(vec2i(bin % BINS, bin / BINS)) + 0.5;
    var bits = 0u;
    for (var bit = 0; bit < min(WORD, i32(in.count) - first); bit++) {
        let ends = ends_load((first + bit) * X);
        let half_line = 0.5 * (in_bins(ends.zw, in.box) - in_bins(ends.xy, in.box));
        let offset = in_bins(ends.xy, in.box) + half_line - middle;
        let is_beside = abs(offset.x * half_line.y - offset.y * half_line.x) > HALF * (abs(half_line.x) + abs(half_line.y));
        bits |= u32(all(abs(offset) <= abs(half_line) + HALF) && !is_beside) << u32(bit);
    }
    return f32(bits);
}
