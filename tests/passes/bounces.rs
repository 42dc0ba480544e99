//! Multiple scattering and firelight, fast and traced, against the conservation of energy and closed forms.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::{assert_near, outputs, pixels};

/// Parallel rays along −z, and along −y, that frame the unit cube.
const FRONT: &str = r#"projection: "orthographic", elevation: 0, zoom: 1, transparent: true"#;
const ABOVE: &str = r#"projection: "orthographic", elevation: 90, zoom: 1"#;
const BALL: &str = "grid(field: sphere(radius: 0.35, softness: 0.06), size: (32, 32, 32))";
const FAST: &str = r#"method: "fast""#;
const TRACED: &str = r#"method: "traced", samples: 64"#;

fn look(inputs: &str) -> Array {
    let [linear] = outputs(&format!("stage({inputs}, size: (24, 24))"), ["linear"]);
    linear
}

fn total(picture: &Array, channel: usize) -> f64 {
    pixels(picture).map(|(_, pixel)| pixel[channel]).sum()
}

/// What was found over what is true. It is printed, for the table in the manual.
#[track_caller]
fn assert_ratio(ratio: f64, tolerance: f64, case: impl std::fmt::Debug) {
    println!("{ratio:.3} for {case:?}");
    assert_near(&[ratio], &[1.0], tolerance, case);
}

#[test]
fn white_smoke_under_an_even_sky_is_as_bright_as_the_sky() {
    for (method, tolerance) in [(FAST, 0.002), (TRACED, 0.02)] {
        for thickness in [2, 40] {
            let smoke = format!("density: {BALL}, thickness: {thickness}, whiteness: 1, anisotropy: 0.5");
            let picture = look(&format!(r#"{smoke}, lights: light(kind: "sky", strength: 1), {method}, {FRONT}"#));
            assert_ratio(total(&picture, 1) / total(&picture, 3), tolerance, (method, thickness));
        }
    }
}

#[test]
fn a_white_ball_sends_out_all_the_sunlight_that_it_stops() {
    // By symmetry, turning the light stands for going round the ball. These are Gauss's four cosines and weights.
    let rule = [(-0.861_136, 0.347_855), (-0.339_981, 0.652_145), (0.339_981, 0.652_145), (0.861_136, 0.347_855_f64)];
    for (method, thickness, anisotropy) in [(FAST, 3, 0.0), (FAST, 30, 0.6), (TRACED, 10, 0.3)] {
        let share = |(cosine, weight): (f64, f64)| {
            let sine = (1.0 - cosine * cosine).sqrt();
            let sun = format!("light(direction: ({}, {}, {cosine}), strength: 1)", 0.8 * sine, 0.6 * sine);
            let smoke = format!("density: {BALL}, thickness: {thickness}, whiteness: 1, anisotropy: {anisotropy}");
            let picture = look(&format!("{smoke}, lights: {sun}, {method}, {FRONT}"));
            2.0 * PI * weight * total(&picture, 1) / total(&picture, 3)
        };
        assert_ratio(rule.map(share).iter().sum(), 0.04, (method, thickness));
    }
}

#[test]
fn a_deep_bank_of_smoke_reflects_as_chandrasekhar_found() {
    // Lit and seen square on, its radiance is albedo · H(1)² / 8π. His table has H(1) for each albedo.
    let bank = r#"density: Formula("grid(position.z < 0.75, (64, 64, 64))"), thickness: 40, anisotropy: 0"#;
    // A hard face along the sides of thick cells is the worst case for the coarse grid.
    for (method, tolerance) in [(FAST, 0.45), (TRACED, 0.03)] {
        for (albedo, h) in [(0.5, 1.251_26_f64), (0.9, 1.850_10)] {
            let sun = "light(direction: (0, 0, -1), strength: 1)";
            let picture = look(&format!("{bank}, whiteness: {albedo}, lights: {sun}, {method}, {FRONT}"));
            let middle = pixels(&picture).filter(|([x, y, _], _)| (x - 0.5).abs().max((y - 0.5).abs()) < 0.25);
            let found = middle.map(|(_, pixel)| pixel[0]).sum::<f64>() / 144.0;
            assert_ratio(found / (albedo * h * h / (8.0 * PI)), tolerance, (method, albedo));
        }
    }
}

/// White ground's irradiance at each pixel's x and z. The ground fades with its distance from the middle.
fn on_ground(inputs: &str) -> Vec<([f64; 2], Vec<f64>)> {
    let [light] = outputs(&format!("stage({inputs}, ground: (1, 1, 1), size: (24, 24), {ABOVE})"), ["scattering"]);
    let irradiance = |([x, y, _], pixel): ([f64; 3], Vec<f64>)| {
        let albedo = (-1.6 * ((x - 0.5).powi(2) + (y - 0.5).powi(2)) / 3.0).exp();
        ([x, 1.0 - y], pixel[..3].iter().map(|channel| PI * channel / albedo).collect())
    };
    pixels(&light).map(irradiance).collect()
}

#[test]
fn a_ball_of_fire_lights_the_ground_by_what_gets_out_of_its_soot() {
    let ball = "grid(field: sphere(centre: (0.5, 0.7, 0.5), radius: 0.15), size: (64, 64, 64))";
    let dark = r#"lights: light(kind: "sky", strength: 0), whiteness: 0"#;
    for (method, tolerance) in [(FAST, 0.12), (TRACED, 0.05)] {
        for thickness in [0.001, 15.0] {
            let fire = format!("density: {ball}, emission: multiply(a: {ball}, b: (10, 10, 10, 0))");
            let lit = on_ground(&format!("{fire}, thickness: {thickness}, {dark}, {method}"));
            // The share of a glowing sphere's light that gets out (Osterbrock, appendix 2).
            let depth: f64 = f64::max(0.15 * thickness, 0.01);
            let escaping =
                0.75 / depth * (1.0 - 0.5 / depth.powi(2) + (1.0 / depth + 0.5 / depth.powi(2)) * (-2.0 * depth).exp());
            let intensity = 10.0 * 4.0 / 3.0 * PI * 0.15_f64.powi(3) * escaping;
            let beside = lit.iter().filter(|([x, z], _)| (x - 0.5).hypot(z - 0.5) > 0.25);
            let sums = beside.fold([0.0; 2], |[found, expected], ([x, z], light)| {
                let distance = (x - 0.5).hypot(z - 0.5).hypot(0.7);
                [found + light[0], expected + intensity * 0.7 / distance.powi(3)]
            });
            assert_ratio(sums[0] / sums[1], tolerance, (method, thickness));
        }
    }
}

#[test]
fn a_wide_light_casts_the_penumbra_of_its_disc() {
    // A black roof over the left half, 0.8 up, is seen edge on from a camera beneath it.
    let roof = r#"density: Formula("grid((position.x < 0.5) * (abs(position.y - 0.8) < 0.03), (64, 64, 64))")"#;
    let sun = "light(direction: (0, -1, 0), strength: 1, angle: 40)";
    let radius = 0.8 * 20_f64.to_radians().tan();
    for method in [FAST, TRACED] {
        let lit = on_ground(&format!("{roof}, thickness: 300, whiteness: 0, lights: {sun}, {method}"));
        for column in [13.5, 15.5, 17.5, 21.5] {
            let x = column / 24.0;
            let strip = lit.iter().filter(|(place, _)| (place[0] - x).abs() < 0.01 && (place[1] - 0.5).abs() < 0.2);
            let found = strip.map(|(_, light)| light[0]).sum::<f64>() / 10.0;
            let edge = ((x - 0.5) / radius).min(1.0);
            let uncovered = 0.5 + (edge.asin() + edge * (1.0 - edge * edge).sqrt()) / PI;
            assert_near(&[found], &[uncovered], 0.1, (method, x));
        }
    }
}

#[test]
fn transmission_tinges_each_channel_by_beers_law_on_the_way_down_and_back() {
    let sheet = r#"density: Formula("grid(abs(position.y - 0.5) < 0.25, (16, 16, 16))"), thickness: 0.8, whiteness: 0"#;
    let sun = "light(direction: (0, -1, 0), strength: 1)";
    for method in [FAST, TRACED] {
        let lit = on_ground(&format!("{sheet}, transmission: (1, 0.6, 0.2), lights: {sun}, {method}"));
        let found = [0, 1, 2].map(|channel| lit.iter().map(|(_, light)| light[channel]).sum::<f64>() / 576.0);
        assert_near(&found, &[1.0, 0.6, 0.2_f64].map(|kept| (kept / 1_f64.exp()).powf(0.8)), 0.01, method);
    }
}

#[test]
fn a_traced_frame_is_the_same_each_time() {
    let render = || look(&format!(r#"density: {BALL}, lights: light(kind: "sky", strength: 1), {TRACED}, {FRONT}"#));
    assert_eq!(render().values, render().values);
}
