// The pixels that the smallest mark reaches over.
const SLACK = 1.5;

fn solid_depth(pixel: vec2i) -> f32 {
    let last = output_grid().resolution.xy - 1;
    return veil_load(veil_texel(clamp(pixel, vec2i(0), last), 2, veil_grid())).w;
}

// At an outline, the gentler of the two slopes is the surface's own. A sliver with none behind it has no slope.
fn slope_along(pixel: vec2i, axis: vec2i, depth: f32) -> f32 {
    let sides = vec2f(solid_depth(pixel - axis), solid_depth(pixel + axis)) - depth;
    return select(0.0, min(abs(sides.x), abs(sides.y)), sign(sides.x) != sign(sides.y));
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let pixel = cell.index.xy;
    let depth = solid_depth(pixel);
    return depth + SLACK * (slope_along(pixel, X.xy, depth) + slope_along(pixel, Y.xy, depth));
}
