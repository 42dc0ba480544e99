//! A panorama's light, against the integrals of a sun and of a graded sky.

use std::f64::consts::PI;

use super::{assert_near, outputs};

/// A panorama, from a formula of the direction's `x`, `y` and `z`.
fn panorama(radiance: &str) -> String {
    let (longitude, latitude) = ("tau * (position.x - 0.5)", "tau * (position.y - 0.25)");
    format!(
        r#"Formula("grid(({radiance}) * (1, 1, 1, 1), (256, 128))", (x: Formula("sin({longitude}) * cos({latitude})"),
            y: Formula("sin({latitude})"), z: Formula("-cos({longitude}) * cos({latitude})")))"#
    )
}

#[test]
fn level_ground_gets_a_panoramas_irradiance() {
    // A sun 0.2 in angular radius, at 53° up, in a sky that is brighter overhead.
    let picture = panorama("1 + 0.5 * y + 200 * (0.6 * x + 0.8 * y > cos(0.2))");
    let expected = PI * (1.0 + 0.5 * 2.0 / 3.0) + 200.0 * PI * 0.2_f64.sin().powi(2) * 0.8;
    for method in ["fast", "traced"] {
        let stage = format!(
            r#"stage(density: grid(size: (8, 8, 8)), lights: environment(picture: {picture}), ground: (1, 1, 1), size: (8, 8),
                projection: "orthographic", elevation: 90, zoom: 100, method: "{method}")"#
        );
        let [linear] = outputs(&stage, ["linear"]);
        let found = linear.values.chunks(4).map(|pixel| PI * f64::from(pixel[0])).sum::<f64>() / 64.0;
        assert_near(&[found / expected], &[1.0], 0.03, method);
    }
}

#[test]
fn a_turned_panorama_is_seen_and_shines_from_the_same_side() {
    // Its middle lies along −z. A quarter turn anticlockwise takes that to −x, which a camera at +x faces.
    let picture = panorama("0.5 * (-z > cos(0.3))");
    let from = |azimuth: i32| {
        let stage = format!(
            r#"stage(density: grid(size: (8, 8, 8)), lights: environment(picture: {picture}, turn: 90, is_seen: true), floor: "none",
                solid: sphere(radius: 0.2), solid_colour: (1, 1, 1), size: (9, 9), projection: "orthographic", azimuth: {azimuth},
                elevation: 0, bloom: 0, tone_curve: "exponential")"#
        );
        let [linear, image] = outputs(&stage, ["linear", "image"]);
        [linear.values[4 * 40], image.values[0]].map(f64::from)
    };
    assert_near(&from(90), &[0.0, 1.0 - (-0.5_f64).exp()], 0.005, "against the light");
    assert_near(&from(-90), &[0.5 * 0.3_f64.sin().powi(2), 0.0], 0.005, "with it");
}
