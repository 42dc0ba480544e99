// The viewport: a picture of the scene, and over it the ground's grid and lines, each dimmed by what lies in front of it.
// Colours are sRGB codes multiplied by alpha, as egui has them.

struct Scenery {
    // From a place to the pixel that shows it, times w; its depth; and w.
    to_screen: mat4x4f,
    // The same for the camera that took the picture and the veil, in their widths from the middle.
    to_shot: mat4x4f,
    // From a pixel to the start of its ray, and to its direction.
    starts: mat3x3f,
    directions: mat3x3f,
    // The grid's two axes, their colours, and the ball in which it shows.
    axes: array<vec4f, 2>,
    axis_colours: array<vec4f, 2>,
    ball: vec4f,
    size: vec2f,
    pixels_per_point: f32,
    is_orthographic: f32,
    // The picture stands at this depth before its camera, so that it follows the view until the next one comes.
    picture_depth: f32,
    picture_opacity: f32,
    grid_opacity: f32,
    // The shot's widths that a unit spans, or zero if there is no veil.
    shot_scale: f32,
}

@group(0) @binding(0) var<uniform> scenery: Scenery;
@group(0) @binding(1) var veil: texture_2d<f32>;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;

// The optical depths at which `march_veil` notes how far a ray has come.
const LEVELS = mat3x4f(vec4f(0.0, 0.1, 0.25, 0.5), vec4f(0.9, 1.5, 2.3, 3.5), vec4f(5.5, 1e30, 1e30, 1e30));
// A line on a surface is seen if it lies no more than this many of the veil's pixels behind it.
const SLACK = 3.0;
const NEAR = 1e-4;

fn veil_part(pixel: vec2i, part: i32, size: vec2i) -> vec4f {
    return textureLoad(veil, clamp(pixel, vec2i(0), size - 1) + vec2i(0, part * size.y), 0);
}

// The optical depth gained before `depth` in four stretches, each from one knot to the next.
fn gained(depth: f32, total: f32, knots: vec4f, last_knot: f32, levels: vec4f, last_level: f32) -> f32 {
    let passed = saturate((depth - knots) / max(vec4f(knots.yzw, last_knot) - knots, vec4f(1e-20)));
    return dot(passed, min(vec4f(levels.yzw, last_level), vec4f(total)) - min(levels, vec4f(total)));
}

// The share of the light from a place that gets to the camera.
fn transmittance(place: vec3f) -> f32 {
    let seen = scenery.to_shot * vec4f(place, 1.0);
    let size = vec2i(textureDimensions(veil)) / vec2i(1, 3);
    let at = 0.5 * vec2f(size) + vec2f(1.0, -1.0) * f32(size.x) * seen.xy / seen.w;
    if scenery.shot_scale == 0.0 || seen.w <= 0.0 || any(abs(at / vec2f(size) - 0.5) > vec2f(0.51)) {
        return 1.0;
    }
    let pixel = vec2i(at);
    let near = veil_part(pixel, 0, size);
    let middle = veil_part(pixel, 1, size);
    let far = veil_part(pixel, 2, size);
    let smoke = gained(seen.z, far.z, near, middle.x, LEVELS[0], LEVELS[1].x)
        + gained(seen.z, far.z, middle, far.x, LEVELS[1], LEVELS[2].x)
        + gained(seen.z, far.z, far.xyyy, far.y, LEVELS[2], LEVELS[2].w);
    var surface = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        surface = max(surface, veil_part(vec2i(at - 0.5) + vec2i(corner & 1, corner >> 1u), 2, size).w);
    }
    let slack = SLACK * seen.w / (scenery.shot_scale * f32(size.x));
    return exp(-smoke) * saturate(2.0 - (seen.z - min(surface, 1e20)) / slack);
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(vec2(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
}

fn pictured(start: vec3f, direction: vec3f) -> vec4f {
    let from_shot = scenery.to_shot * vec4f(start, 1.0);
    let along = scenery.to_shot * vec4f(direction, 0.0);
    let distance = (scenery.picture_depth - from_shot.z) / along.z;
    let seen = from_shot + distance * along;
    let size = vec2f(textureDimensions(picture));
    let at = 0.5 + seen.xy / seen.w * size.x / size;
    let is_inside = all(abs(at - 0.5) < vec2f(0.502)) && (distance > 0.0 || scenery.is_orthographic > 0.0);
    return select(vec4f(0.0), scenery.picture_opacity * textureSampleLevel(picture, linear, at, 0.0), is_inside);
}

// How much of a pixel is covered by a line one point wide, so many pixels away.
fn line_cover(distance: vec2f) -> vec2f {
    return saturate(0.5 + 0.5 * scenery.pixels_per_point - abs(distance));
}

// Lines at every power of ten, each of which fades as its neighbours close in.
fn ruled(at: vec2f, pixel: vec2f) -> vec4f {
    let finest = pow(10.0, ceil(log2(5.0 * scenery.pixels_per_point * max(pixel.x, pixel.y)) / log2(10.0)));
    var strength = 0.0;
    for (var spacing = finest; spacing < 200.0 * finest; spacing *= 10.0) {
        let gap = spacing / (max(pixel.x, pixel.y) * scenery.pixels_per_point);
        let lines = line_cover((fract(at / spacing + 0.5) - 0.5) * spacing / pixel);
        strength = max(strength, max(lines.x, lines.y) * saturate(log2(gap / 5.0) / log2(50.0)));
    }
    let axes = line_cover(at.yx / pixel.yx);
    let grey = 0.4 * strength * vec4f(0.62, 0.65, 0.7, 1.0);
    return mix(mix(grey, scenery.axis_colours[0], axes.x), scenery.axis_colours[1], axes.y);
}

@fragment
fn backdrop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let start = scenery.starts * vec3f(pixel.xy, 1.0);
    let direction = scenery.directions * vec3f(pixel.xy, 1.0);
    let normal = cross(scenery.axes[0].xyz, scenery.axes[1].xyz);
    let distance = -dot(start, normal) / dot(direction, normal);
    let place = start + distance * direction;
    let at = vec2f(dot(place, scenery.axes[0].xyz), dot(place, scenery.axes[1].xyz));
    let footprint = sqrt(dpdx(at) * dpdx(at) + dpdy(at) * dpdy(at));

    let behind = pictured(start, direction);
    let out = select(length(place - scenery.ball.xyz) / scenery.ball.w, 0.0, scenery.is_orthographic > 0.0);
    let slant = abs(dot(normalize(direction), normal));
    if scenery.grid_opacity == 0.0 || slant < 1e-4 || out > 1.0 || (distance < 0.0 && scenery.is_orthographic == 0.0) {
        return behind;
    }
    // Flames hide nothing, but outshine it.
    let dark = 1.0 - max(behind.r, max(behind.g, behind.b));
    let fade = smoothstep(0.0, 0.12, slant) * (1.0 - out) * dark;
    let grid = scenery.grid_opacity * fade * ruled(at, max(footprint, vec2f(1e-12)));
    if grid.a == 0.0 {
        return behind;
    }
    let seen = grid * transmittance(place);
    return seen + (1.0 - seen.a) * behind;
}

struct Stroke {
    @builtin(position) position: vec4f,
    @location(0) place: vec3f,
    // In pixels from the line's middle, or the dot's.
    @location(1) @interpolate(linear) offset: vec2f,
    @location(2) @interpolate(flat) colour: vec4f,
    // Its radius, and how much of it shows when it is hidden.
    @location(3) @interpolate(flat) style: vec2f,
}

// The shares of the way along a segment at which it comes on to the screen, and leaves it.
fn on_screen(first: vec4f, last: vec4f) -> vec2f {
    let high = scenery.size + 16.0;
    var sides = array(vec4f(1, 0, 0, 16), vec4f(0, 1, 0, 16), vec4f(-1, 0, 0, high.x), vec4f(0, -1, 0, high.y), vec4f(0, 0, 0, 1));
    var span = vec2f(0.0, 1.0);
    for (var side = 0; side < 5; side++) {
        let inside = vec2f(dot(first, sides[side]), dot(last, sides[side])) - NEAR;
        let crossing = inside.x / (inside.x - inside.y);
        span.x = select(span.x, max(span.x, select(crossing, 2.0, inside.y < 0.0)), inside.x < 0.0);
        span.y = select(span.y, min(span.y, crossing), inside.y < 0.0 && inside.x >= 0.0);
    }
    return span;
}

// A segment's first four corners are its dark fringe, which keeps it in sight over a flame, and the next four are itself.
@vertex
fn segment(@builtin(vertex_index) corner: u32, @location(0) start: vec4f, @location(1) end: vec4f, @location(2) colour: vec4f) -> Stroke {
    let span = on_screen(scenery.to_screen * vec4f(start.xyz, 1.0), scenery.to_screen * vec4f(end.xyz, 1.0));
    let first = scenery.to_screen * vec4f(mix(start.xyz, end.xyz, span.x), 1.0);
    let last = scenery.to_screen * vec4f(mix(start.xyz, end.xyz, span.y), 1.0);
    let run = last.xy / last.w - first.xy / first.w;
    let along = select(vec2f(1.0, 0.0), normalize(run), dot(run, run) > 1e-8);

    let is_fringe = corner < 4u;
    let radius = scenery.pixels_per_point * (0.5 * start.w + select(0.0, 0.9, is_fringe));
    let signs = 2.0 * vec2f(vec2(corner & 1u, (corner >> 1u) & 1u)) - 1.0;
    let offset = (radius + 0.5) * signs * vec2f(f32(all(start.xyz == end.xyz)), 1.0);
    let own = select(first, last, signs.x > 0.0);
    let pixel = own.xy / own.w + offset.x * along + offset.y * vec2f(-along.y, along.x);
    let position = own.w * vec4f((2.0 * pixel / scenery.size - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
    return Stroke(
        select(vec4f(2.0, 2.0, 2.0, 1.0), position, span.x <= span.y),
        mix(start.xyz, end.xyz, select(span.x, span.y, signs.x > 0.0)),
        offset,
        select(colour, vec4f(0.0, 0.0, 0.0, 0.3 * colour.a), is_fringe),
        vec2f(radius, end.w),
    );
}

@fragment
fn stroke(in: Stroke) -> @location(0) vec4f {
    return in.colour * saturate(in.style.x + 0.5 - length(in.offset)) * mix(in.style.y, 1.0, transmittance(in.place));
}
