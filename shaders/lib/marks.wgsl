// The shapes that points leave in a picture, as each pixel's filter sees them. All lengths are in pixels.
//
// The filter is a quadratic B-spline. Its copies on a row of pixels add up to 1 everywhere, so a mark of any size gives the same
// total wherever it lies.

const FILTER_REACH = 1.5;
const FILTER_VARIANCE = 0.25;
// Between these radii, a mark goes from a box of the right area to its true outline.
const RESOLVED = vec2f(1.6, 2.6);

// Each end of a mark is its x, y, depth and radius. One that can't be seen has a radius below zero.
struct Mark {
    head: vec4f,
    tail: vec4f,
}

// The pixels that a mark may touch, cut into square tiles.
struct Footprint {
    first: vec2i,
    last: vec2i,
    tiles: vec2i,
    // How far it reaches from the line between the ends.
    margin: f32,
}

// A mark that is well under a pixel is drawn as if it had no width, which touches 3 × 3 pixels and not 4 × 4.
fn drawn_width(half_width: f32) -> f32 {
    return half_width * saturate(5.0 * half_width - 2.5);
}

// `reach` is in radii.
fn footprint_of(mark: Mark, reach: f32, tile: i32, pixels: vec2f) -> Footprint {
    let margin = drawn_width(reach * max(mark.head.w, mark.tail.w)) + FILTER_REACH;
    let first = max(ceil(min(mark.head.xy, mark.tail.xy) - margin - 0.5), vec2f(0.0));
    let last = min(floor(max(mark.head.xy, mark.tail.xy) + margin - 0.5), pixels - 1.0);
    let is_seen = min(mark.head.w, mark.tail.w) >= 0.0 && mark.head.w + mark.tail.w > 0.0 && all(first <= last);
    return Footprint(vec2i(first), vec2i(last), select(vec2i(0), vec2i(last - first) / tile + 1, is_seen), margin);
}

// How far from the head to the tail the nearest point lies, from 0 to 1.
fn nearest_along(mark: Mark, pixel: vec2f) -> f32 {
    let line = mark.tail.xy - mark.head.xy;
    return saturate(dot(pixel - mark.head.xy, line) / max(dot(line, line), 1e-30));
}

fn offset_from(mark: Mark, pixel: vec2f) -> vec2f {
    return pixel - mix(mark.head.xy, mark.tail.xy, nearest_along(mark, pixel));
}

// The share of the filter that lies below `x`.
fn filter_below(x: f32) -> f32 {
    let outer = max(FILTER_REACH - abs(x), 0.0);
    let inner = max(outer - 1.0, 0.0);
    let beyond = (outer * outer * outer - 3.0 * inner * inner * inner) / 6.0;
    return select(beyond, 1.0 - beyond, x > 0.0);
}

// A very thin band is scaled from a thicker one, since the difference would be lost to rounding.
fn band_cover(offset: f32, half_width: f32) -> f32 {
    let half = max(drawn_width(half_width), 0.01);
    return (filter_below(half - abs(offset)) - filter_below(-half - abs(offset))) * (half_width / half);
}

// `offset` as a mark that points along `heading` has it.
fn turned_into(offset: vec2f, heading: vec2f) -> vec2f {
    return vec2f(dot(offset, heading), offset.y * heading.x - offset.x * heading.y);
}

// The filter turns with the box, and then its weights only nearly add up to 1. So a box that is drawn with no size isn't turned.
fn box_cover(offset: vec2f, heading: vec2f, half_size: vec2f) -> f32 {
    let turned = select(offset, turned_into(offset, heading), drawn_width(max(half_size.x, half_size.y)) > 0.0);
    return band_cover(turned.x, half_size.x) * band_cover(turned.y, half_size.y);
}

// A blurred edge adds π times its variance to a disc's area, so the disc is made that much smaller.
fn disc_cover(distance: f32, radius: f32, softness: f32) -> f32 {
    let blur = max(softness * radius / sqrt(FILTER_REACH * FILTER_REACH + FILTER_VARIANCE), 1.0);
    return filter_below((sqrt(max(radius * radius - FILTER_VARIANCE * blur * blur, 0.0)) - distance) / blur);
}

fn capsule_cover(mark: Mark, pixel: vec2f, radius: f32, softness: f32) -> f32 {
    let line = mark.tail.xy - mark.head.xy;
    let span = length(line);
    let heading = select(vec2f(1.0, 0.0), line / span, span > 0.01);
    var cover = box_cover(pixel - mark.head.xy - 0.5 * line, heading, vec2f(0.5 * span + 0.25 * PI * radius, radius));
    if radius > RESOLVED.x {
        let round = disc_cover(length(offset_from(mark, pixel)), radius, softness);
        cover = mix(cover, round, smoothstep(RESOLVED.x, RESOLVED.y, radius));
    }
    return cover;
}

// The normal of a ball, in the camera's axes. A pixel that sees all sides of it gets a short one.
fn ball_normal(offset: vec2f, radius: f32) -> vec3f {
    let across = offset / max(radius, length(offset) + 1e-6);
    return vec3f(across, sqrt(saturate(1.0 - dot(across, across)))) * saturate(radius / RESOLVED.y);
}
