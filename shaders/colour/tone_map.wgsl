// Each matrix is written by rows, and so goes on the right.

// From Rec. 709 to Blender's AgX primaries, which are inset from Rec. 2020's, and back by a smaller outset.
const TO_AGX = mat3x3f(0.544815, 0.373787, 0.081398, 0.140417, 0.754138, 0.105445, 0.088810, 0.178872, 0.732318);
const FROM_AGX = mat3x3f(1.964887, -0.855989, -0.108899, -0.299313, 1.326398, -0.027084, -0.164353, -0.238184, 1.402537);

const TO_AP0 = mat3x3f(0.439633, 0.382989, 0.177378, 0.089776, 0.813439, 0.096784, 0.017541, 0.111547, 0.870912);
const AP0_TO_AP1 = mat3x3f(1.451439, -0.236511, -0.214929, -0.076554, 1.176230, -0.099676, 0.008316, -0.006032, 0.997716);
const FROM_AP1 = mat3x3f(1.705051, -0.621792, -0.083259, -0.130256, 1.140805, -0.010548, -0.024003, -0.128969, 1.152972);
const AP1_LUMINANCE = vec3f(0.272229, 0.674082, 0.053689);

// The least channel and the largest.
fn extremes(light: vec3f) -> vec2f {
    return vec2f(min(light.r, min(light.g, light.b)), max(light.r, max(light.g, light.b)));
}

// The exponential curve on the largest channel alone, which keeps hue and saturation until the light burns out to white.
fn vivid(light: vec3f) -> vec3f {
    let peak = max(extremes(light).y, 1e-10);
    let hue = light / peak;
    let shown = 1.0 - exp(-peak);
    // An orange that kept its hue would pale to salmon. The eye expects it to turn yellow, as it does channel by channel.
    let fieriness = saturate(12.0 * (hue.g - hue.b)) * saturate(6.0 * (hue.r - hue.g));
    // As in a camera, a strong green leaks into the blue, so that yellow goes on to cream and not to lemon.
    let leak = vec3f(0.0, 0.0, 0.06 * light.g * min(light.g, 10.0));
    let tinted = mix(shown * hue, 1.0 - exp(-light - leak), fieriness);
    // It is half way to white at a mean of 7.
    let glare = min(dot(light, vec3f(1.0 / 21.0)), 1e4);
    let cube = glare * glare * glare;
    return mix(tinted, vec3f(shown), cube / (1.0 + cube));
}

// Sobotka's sigmoid, which keeps mid grey and runs from 10 stops under it to 6.5 over.
fn agx_curve(light: vec3f) -> vec3f {
    let grey = pow(0.18, 1.0 / 2.4);
    let slope = 2.4 / 16.5;
    let line = slope * clamp(log2(max(light, vec3f(1e-10)) / 0.18), vec3f(-10.0), vec3f(6.5));
    // The toe bends just enough to end at 0, and the shoulder at 1.
    let toe = pow(grey, -1.5) - pow(10.0 * slope, -1.5);
    let shoulder = pow(1.0 - grey, -1.5) - pow(6.5 * slope, -1.5);
    let bend = select(vec3f(toe), vec3f(shoulder), line > vec3f(0.0)) * abs(line) * sqrt(abs(line));
    return pow(max(grey + line * pow(1.0 + bend, vec3f(-1.0 / 1.5)), vec3f(1e-10)), vec3f(2.4));
}

fn agx(light: vec3f) -> vec3f {
    let inset = max(light * TO_AGX, vec3f(0.0));
    let curved = agx_curve(inset);
    // Only 40% of the curve's shift in hue is kept.
    let before = extremes(inset);
    let after = extremes(curved);
    let unshifted = mix(vec3f(after.x), vec3f(after.y), (inset - before.x) / max(before.y - before.x, 1e-10));
    return mix(unshifted, curved, 0.4) * FROM_AGX;
}

// The glow and the red modifier of ACES 1's reference rendering transform, in AP0.
fn sweetened(light: vec3f) -> vec3f {
    let ends = extremes(light);
    let saturation = (max(ends.y, 1e-10) - max(ends.x, 1e-10)) / max(ends.y, 1e-2);
    let to_red = light.r - 0.5 * (light.g + light.b);
    let chroma = length(vec2f(to_red, sqrt(0.75) * (light.g - light.b)));
    let brightness = (light.r + light.g + light.b + 1.75 * chroma) / 3.0;
    let vividness = clamp(saturation / 0.4 - 1.0, -1.0, 1.0);
    let gain = 0.025 * (1.0 + vividness * (2.0 - abs(vividness))) * saturate(0.08 / max(brightness, 1e-10) - 0.5);
    let glowing = light * (1.0 + gain);

    // A cubic B-spline of the hue, 135 degrees wide.
    let from_red = degrees(acos(clamp(to_red / max(chroma, 1e-10), -1.0, 1.0))) / 33.75;
    let rises = max(vec2f(2.0, 1.0) - from_red, vec2f(0.0));
    let redness = dot(rises * rises * rises, vec2f(0.25, -1.0));
    return vec3f(mix(glowing.r, 0.03, 0.18 * redness * saturation), glowing.gb);
}

fn desaturated(light: vec3f, kept: f32) -> vec3f {
    return mix(vec3f(dot(light, AP1_LUMINANCE)), light, kept);
}

// A quadratic B-spline of five coefficients, whose three segments start at 0. It is a sum of smooth steps, one to each
// coefficient from the last, since looking them up by index is far slower to compile.
fn spline(place: f32, first: f32, rest: vec4f) -> f32 {
    let along = clamp(place - vec4f(0.0, 1.0, 2.0, 3.0), vec4f(-1.0), vec4f(1.0));
    return first + dot(rest - vec4f(first, rest.xyz), 0.5 + along - 0.5 * along * abs(along));
}

// The same with nine coefficients and seven segments.
fn long_spline(place: f32, first: f32, early: vec4f, late: vec4f) -> f32 {
    return spline(place, first, early) + spline(place - 4.0, early.w, late) - early.w;
}

// How far a number is from the first of three knots to the second, and from the second to the third.
fn between_knots(x: f32, knots: vec3f) -> vec2f {
    return saturate((x - knots.xy) / (knots.yz - knots.xy));
}

// The tone scale of ACES 1's rendering transform, between logarithms to base 10. Its halves meet at mid grey.
fn rendering_scale(x: f32) -> f32 {
    let place = 3.0 * between_knots(x, vec3f(-5.260177, -0.744727, 4.673812));
    let low = spline(place.x, -4.0, vec4f(-4.0, -3.157377, -0.485250, 1.847732));
    let high = spline(place.y, -0.718548, vec4f(2.081031, 3.668124, 4.0, 4.0));
    return select(low, high, place.y > 0.0);
}

// That of its output transform, which ends in a cinema's 0.02 to 48 nits.
fn output_scale(x: f32) -> f32 {
    let knots = vec3f(-2.540624, 0.681241, 3.002477);
    let place = 7.0 * between_knots(x, knots);
    let low = long_spline(place.x, -1.69897, vec4f(-1.69897, -1.4779, -1.2291, -0.8648), vec4f(-0.448, 0.00518, 0.451108, 0.911374));
    let high = long_spline(place.y, 0.515439, vec4f(0.847044, 1.1358, 1.3802, 1.5197), vec4f(1.5985, 1.6467, 1.674609, 1.687873));
    return select(low, high + 0.04 * max(x - knots.z, 0.0), place.y > 0.0);
}

fn aces_curve(light: f32) -> f32 {
    let nits = pow(10.0, output_scale(rendering_scale(log(max(light, 1e-10)) / log(10.0))));
    return (nits - 0.02) / (48.0 - 0.02);
}

// ACES 1's output transform for an sRGB display in a dim room.
fn aces(light: vec3f) -> vec3f {
    let ap0 = clamp(light * TO_AP0, vec3f(0.0), vec3f(65504.0));
    let ap1 = desaturated(max(sweetened(ap0) * AP0_TO_AP1, vec3f(0.0)), 0.96);
    let in_the_dark = vec3f(aces_curve(ap1.r), aces_curve(ap1.g), aces_curve(ap1.b));
    let in_dim_light = in_the_dark * pow(max(dot(in_the_dark, AP1_LUMINANCE), 1e-10), 0.9811 - 1.0);
    return desaturated(in_dim_light, 0.93) * FROM_AP1;
}

fn compressed(exposed: vec3f, curve: i32) -> vec3f {
    let light = max(exposed, vec3f(0.0));
    switch curve {
        // These two work in wider primaries, where a colour beyond Rec. 709 needn't be clipped first.
        case CURVE_AGX: { return saturate(agx(exposed)); }
        case CURVE_ACES: { return saturate(aces(exposed)); }
        // Narkowicz's fit to the ACES curve.
        case CURVE_FILMIC: { return saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14)); }
        case CURVE_EXPONENTIAL: { return 1.0 - exp(-light); }
        case CURVE_REINHARD: { return light / (1.0 + light); }
        default: { return vivid(light); }
    }
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    return vec4f(compressed(in.image.rgb * exp2(in.exposure), in.curve), in.image.a);
}
