//! A stage's list of lights, against Lambert's, Beer's and the inverse-square law.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::{VIEWS, assert_near, outputs, pixels};
use crate::harness::assert_close;

const CLEAR: &str = "density: grid(size: (16, 16, 16))";

/// The unit square of the floor from straight above. Right is x, and up is −z.
fn from_above(inputs: &str) -> Array {
    let view = r#"size: (24, 24), projection: "orthographic", elevation: 90, zoom: 1"#;
    let [linear] = outputs(&format!("stage({inputs}, {view})"), ["linear"]);
    linear
}

/// The irradiance on white ground at each pixel's x and z. The ground fades with its distance from the middle.
fn on_ground(inputs: &str) -> Vec<([f64; 2], f64)> {
    let picture = from_above(&format!("{inputs}, ground: (1, 1, 1)"));
    let irradiance = |([x, y, _], pixel): ([f64; 3], Vec<f64>)| {
        let albedo = (-1.6 * ((x - 0.5).powi(2) + (y - 0.5).powi(2)) / 3.0).exp();
        ([x, 1.0 - y], PI * pixel[0] / albedo)
    };
    pixels(&picture).map(irradiance).collect()
}

#[test]
fn a_point_light_falls_on_the_ground_by_the_cosine_over_the_distance_squared() {
    for ([x, z], found) in
        on_ground(&format!(r#"{CLEAR}, lights: light(kind: "point", position: (0.3, 0.4, 0.6), strength: 2)"#))
    {
        let distance = ((x - 0.3).powi(2) + 0.16 + (z - 0.6).powi(2)).sqrt();
        assert_near(&[found], &[2.0 * 0.4 / distance.powi(3)], 0.01, (x, z));
    }
}

#[test]
fn a_spot_is_a_point_light_within_its_cone_and_fades_to_nothing_at_its_edge() {
    let spot = r#"light(kind: "spot", position: (0.5, 0.5, 0.5), direction: (0, -1, 0), cone: 80, softness: 0.5, strength: 1)"#;
    let [outer, inner] = [40_f64, 20.0].map(|angle| angle.to_radians().cos());
    for ([x, z], found) in on_ground(&format!("{CLEAR}, lights: [{spot}]")) {
        let distance = ((x - 0.5).powi(2) + 0.25 + (z - 0.5).powi(2)).sqrt();
        let cosine = 0.5 / distance;
        let inside = ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0);
        assert_near(&[found], &[inside * inside * (3.0 - 2.0 * inside) * cosine / distance.powi(2)], 0.01, (x, z));
    }
}

#[test]
fn each_light_casts_its_own_shadow_and_they_add() {
    // A roof at a height of 0.5 over x from 0.375 to 0.625. The lights slant by 0.6, one to each side.
    let roof = "solid: box(centre: (0.5, 0.5, 0.5), extent: (0.25, 0.125, 4), softness: 0)";
    let lights = "light(direction: (0.6, -1, 0), strength: 1), light(direction: (-0.6, -1, 0), strength: 2),
        light(direction: (0.6, -1, 0), strength: 4, shadows: false)";
    let cosine = 1.0 / 1.36_f64.sqrt();
    for ([x, z], found) in on_ground(&format!("density: grid(size: (64, 64, 64)), {roof}, lights: [{lights}]")) {
        for (middle, strength) in [(0.8, 6.0), (0.2, 5.0)] {
            if (x - middle).abs() < 0.06 {
                assert_near(&[found / cosine], &[strength], 0.1, (x, z));
            }
        }
    }
}

#[test]
fn thin_smoke_shows_a_bulb_by_the_inverse_square_law() {
    let lamp = r#"light(kind: "point", position: (0.5, 0.5, -0.2), strength: 100)"#;
    let haze = "density: grid(field: 1, size: (32, 32, 32)), thickness: 0.01, shadows: 0, whiteness: 1, anisotropy: 0";
    for ([x, y, _], pixel) in pixels(&from_above(&format!("{haze}, transparent: true, lights: {lamp}"))) {
        // The integral of 1 / (miss² + t²) for t from −0.5 to 0.5.
        let miss = (x - 0.5).hypot(1.2 - y);
        let expected = 2.0 * (0.5 / miss).atan() / miss / (4.0 * PI);
        assert_near(&pixel[..1], &[expected], 0.02 * expected, (x, y));
    }
}

#[test]
fn a_directional_light_and_a_sky_in_the_list_light_everything_as_the_key_and_the_sky_do() {
    let scene =
        "density: grid(field: sphere(centre: (0.4, 0.6, 0.5), radius: 0.25, softness: 0.2), size: (32, 32, 32)),
        solid: sphere(centre: (0.7, 0.25, 0.6), radius: 0.2), solid_colour: (0.1, 0.05, 0.02), gloss: 0.05";
    let lights = r#"[light(direction: (0.5, -0.6, -0.3), colour: (1, 0.8, 0.6), strength: 10), light(kind: "sky", strength: 0.1)]"#;
    let look = |inputs: &str| outputs(&VIEWS[2].stage(&format!("{scene}, {inputs}")), ["linear"]);
    let [keyed] = look("light: (0.5, -0.6, -0.3), key: (10, 8, 6), sky: 0.1, rim: (0, 0, 0, 0)");
    assert!(pixels(&keyed).any(|(_, pixel)| pixel[0] > 0.4));
    let bare_view = r#"camera: Formula("camera(grid(0, (1, 1, 1)), 1.25, azimuth: -60, elevation: -20)"),"#;
    for camera in ["", bare_view] {
        let [listed] = look(&format!("{camera} lights: {lights}"));
        assert_close(&listed, &keyed, 3e-3, camera);
    }
}
