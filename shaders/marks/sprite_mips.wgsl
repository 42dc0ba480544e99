const FINEST = 128;
const MOST_TAPS = 128;

fn value(cell: Cell, in: Inputs) -> vec4f {
    let whole = output_grid().resolution.xy;
    let frames = whole / vec2i(2 * FINEST, FINEST);
    // Each level takes half of the width that is left.
    let left = (whole.x - 1 - cell.index.x) / frames.x;
    let side = select(0, 1 << u32(firstLeadingBit(left)), left > 0);
    let texel = cell.index.xy - vec2i(whole.x - 2 * side * frames.x, 0);
    let texels = side * frames;
    if texel.y >= texels.y {
        return vec4f(0.0);
    }
    let sheet = texture_grid();
    let taps = min((sheet.resolution.xy + texels - 1) / texels, vec2i(MOST_TAPS));
    let inset = 0.5 / vec2f(sheet.resolution.xy);
    let frame = vec2f(texel / side) / vec2f(frames);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < taps.x * taps.y; tap++) {
        let uv = (vec2f(texel) + (vec2f(vec2i(tap % taps.x, tap / taps.x)) + 0.5) / vec2f(taps)) / vec2f(texels);
        sum += texture_at(position_in(sheet, vec3f(clamp(uv, frame + inset, frame + 1.0 / vec2f(frames) - inset), 0.0)));
    }
    return sum / f32(taps.x * taps.y);
}
