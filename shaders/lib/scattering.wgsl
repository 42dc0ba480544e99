// How smoke and surfaces turn a light towards the camera. It needs `rays`.

// The smoke within this many cells towards a light is read from its own grid, and the rest from a coarser one.
const NEAR_CELLS = 3.0;
// The higher, the smaller a highlight.
const POLISH = 24.0;

// The albedo in a colour that is premultiplied by a density. Smoke that carries none is white.
fn hue_of(colour: vec4f) -> vec3f {
    let some = max(colour, vec4f(0.0)) + 1e-9;
    return min(some.rgb / some.a, vec3f(1.0));
}

// The share that smoke turns towards the camera, at once and after each of up to eight bounces.
struct Shares {
    after: array<f32, 9>,
}

// Each bounce is taken as light that went through half as much smoke and has half forgotten its direction
// (Wrenninge, Kulla and Lundqvist 2013).
fn scattering_shares(albedo: f32, anisotropy: f32, cosine: f32, bounces: i32) -> Shares {
    var shares = Shares();
    var weight = 1.0;
    var g = anisotropy;
    for (var bounce = 0; bounce <= bounces; bounce++) {
        shares.after[bounce] = weight * henyey_greenstein(g, cosine);
        weight *= 0.5 * albedo;
        g *= 0.5;
    }
    return shares;
}

// Thin smoke can't scatter twice. So of `light`, the part `unless_thin` is lost, times the square root of the
// transmittance to the camera.
struct Scattered {
    light: vec3f,
    unless_thin: vec3f,
}

// `depth` is the optical depth to the light.
fn scattered(shares: Shares, bounces: i32, hue: vec3f, depth: f32) -> Scattered {
    var arriving = exp(-depth / f32(1 << u32(bounces)));
    var bounced = vec3f(0.0);
    for (var bounce = bounces; bounce > 0; bounce--) {
        bounced = hue * (bounced + shares.after[bounce] * arriving);
        arriving *= arriving;
    }
    return Scattered(shares.after[0] * arriving + bounced, bounced * sqrt(arriving));
}

// Normalised Blinn–Phong, against a matt white surface.
fn highlight_lobe(normal: vec3f, to_light: vec3f, to_camera: vec3f) -> f32 {
    return (POLISH + 2.0) / 8.0 * pow(max(dot(normal, direction_of(to_light + to_camera)), 1e-3), POLISH);
}
