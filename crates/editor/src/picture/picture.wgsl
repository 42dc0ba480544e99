// From a value's numbers to the colours that show them, and to the few numbers that the window reads.

struct Form {
    colour_map: array<vec4f, 9>,
    channels: u32,
    is_vector: u32,
    has_alpha: u32,
    is_flowing: u32,
}

// Every `stride`th cell from `first`.
struct Cells {
    first: vec2u,
    count: vec2u,
    stride: u32,
    channels: u32,
}

struct Excerpt {
    range: vec2f,
    values: array<f32>,
}

@group(0) @binding(0) var values: texture_2d<f32>;
@group(0) @binding(1) var<uniform> form: Form;
// How far the amounts go below zero, and above it.
@group(0) @binding(2) var<uniform> extremes: vec2f;
// The same, while they are being found. Floats that aren't negative are in the order of their bits.
@group(0) @binding(3) var<storage, read_write> extreme_bits: array<atomic<u32>, 2>;
@group(0) @binding(4) var<uniform> cells: Cells;
@group(0) @binding(5) var<storage, read_write> excerpt: Excerpt;

const NOT_FINITE = vec4f(1, 0, 1, 1);

// By the exponent's bits, since a driver may take it that `x != x` is false.
fn is_finite(value: vec4f) -> bool {
    const EXPONENT = vec4(0x7f800000u);
    return all((bitcast<vec4u>(value) & EXPONENT) != EXPONENT);
}

fn value_in(cell: vec2u) -> vec4f {
    return select(vec4f(), textureLoad(values, cell, 0), vec4u(0, 1, 2, 3) < vec4(form.channels));
}

fn value_under(pixel: vec4f) -> vec4f {
    return value_in(vec2(u32(pixel.x), textureDimensions(values).y - 1 - u32(pixel.y)));
}

// What the colour map is of: a vector's length, or else the first channel.
fn amount(value: vec4f) -> f32 {
    let vector = vec3(value.xy, select(value.z, 0.0, bool(form.is_flowing)));
    return select(value.x, length(vector), bool(form.is_vector));
}

// What the ends of the colour map stand for. A value with both signs has zero in the middle.
fn range() -> vec2f {
    if bool(form.is_flowing) {
        return vec2(0, max(extremes.y, 1));
    }
    if extremes.x > 0.01 * extremes.y {
        return vec2f(-1, 1) * max(extremes.x, extremes.y);
    }
    return vec2(0, select(1.0, extremes.y, extremes.y > 0));
}

// A workgroup covers 64×64 cells.
@compute @workgroup_size(8, 8)
fn measure(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let last = textureDimensions(values) - 1;
    var found = vec2f();
    for (var index = 0u; index < 64; index++) {
        let here = amount(value_in(min(64 * group.xy + 8 * vec2(index % 8, index / 8) + local.xy, last)));
        found = select(found, max(found, vec2(-here, here)), is_finite(vec4(here)));
    }
    // A maximum of zeros may be the negative one.
    let bits = bitcast<vec2u>(found) & vec2(0x7fffffffu);
    atomicMax(&extreme_bits[0], bits.x);
    atomicMax(&extreme_bits[1], bits.y);
}

@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= cells.count) {
        return;
    }
    let value = textureLoad(values, cells.first + cells.stride * id.xy, 0);
    let start = (id.y * cells.count.x + id.x) * cells.channels;
    for (var channel = 0u; channel < cells.channels; channel++) {
        excerpt.values[start + channel] = value[channel];
    }
    if start == 0 {
        excerpt.range = range();
    }
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(4 * vec2f(vec2(corner & 1, corner >> 1)) - 1, 0, 1);
}

// As a PNG has it: alpha is raised to cover the light.
@fragment
fn light(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let value = value_under(pixel);
    let own_alpha = select(1.0, value.a, bool(form.has_alpha));
    let alpha = clamp(max(max(value.r, value.g), max(value.b, own_alpha)), 1e-9, 1);
    let straight = saturate(value.rgb / alpha);
    let codes = select(1.055 * pow(straight, vec3(1 / 2.4)) - 0.055, 12.92 * straight, straight < vec3(0.0031308));
    return select(NOT_FINITE, alpha * vec4(codes, 1), is_finite(value));
}

fn mapped(value: vec4f) -> vec4f {
    let along = 4 + 4 * clamp(amount(value) / range().y, -1, 1);
    let below = min(u32(along), 7);
    let colour = mix(form.colour_map[below], form.colour_map[below + 1], along - f32(below));
    return select(NOT_FINITE, colour, is_finite(value));
}

@fragment
fn map(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return mapped(value_under(pixel));
}

// Points: their mean, the share of them that aren't finite, and in the last channel, their cover.
@fragment
fn dots(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let value = value_under(pixel);
    return value.w * select(mapped(value), NOT_FINITE, value.y > 0);
}

// A flow, as water that is bluer where it is faster. The third channel is its ripples.
@fragment
fn water(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let value = value_under(pixel);
    let ripple = saturate(0.4 + 0.8 * value.z);
    let still = mix(vec3f(26, 30, 38), vec3f(62, 68, 80), ripple);
    let fast = mix(vec3f(8, 58, 112), vec3f(130, 214, 240), ripple);
    let codes = mix(still, fast, sqrt(amount(value) / range().y));
    return select(NOT_FINITE, vec4(codes / 255, 1), is_finite(value));
}
