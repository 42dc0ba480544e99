//! Motion blur. A smear is a box of the length speed × shutter, which adds a twelfth of its square to a blob's variance.

use eddyline_io::Array;

use super::{assert_near, outputs, pixels};

const BALL: &str = "grid(field: sphere(radius: 0.08, softness: 0.04), size: (32, 32, 32))";

/// The sum of a picture's red, and its variance along a direction and across it.
fn moments(picture: &Array, [cos, sin]: [f64; 2]) -> [f64; 3] {
    let sum = |of: &dyn Fn(f64, f64) -> f64| {
        pixels(picture).map(|([x, y, _], pixel)| pixel[0] * of(cos * x + sin * y, cos * y - sin * x)).sum::<f64>()
    };
    let total = sum(&|_, _| 1.0);
    let [along, across] = [sum(&|along, _| along) / total, sum(&|_, across| across) / total];
    [total, sum(&|u, _| (u - along).powi(2)) / total, sum(&|_, v| (v - across).powi(2)) / total]
}

/// `stage` is all of a call but its last bracket.
#[track_caller]
fn assert_smeared(stage: &str, way: [f64; 2], speed: f64) {
    let shutter = 0.12 / speed;
    let [sharp, blurred] = [0.0, shutter].map(|shutter| {
        let [light] = outputs(&format!("{stage}, size: (96, 96), transparent: true, shutter: {shutter})"), ["linear"]);
        moments(&light, way)
    });
    assert_near(&[blurred[0] / sharp[0]], &[1.0], 0.015, "the light");
    assert_near(&[(12.0 * (blurred[1] - sharp[1])).sqrt()], &[speed * shutter], 0.005, "the smear's length");
    assert_near(&[blurred[2].sqrt()], &[sharp[2].sqrt()], 0.001, "its width");
}

#[test]
fn a_flat_flame_is_smeared_by_its_speed_times_the_shutter_and_keeps_its_light() {
    let flame = "multiply(a: grid(field: sphere(radius: 0.05, softness: 0.02), size: (96, 96)), b: (2, 1, 0.5, 0))";
    let stage = format!("stage_2d(density: grid(size: (96, 96)), emission: {flame}, velocity: (-3, 4)");
    assert_smeared(&stage, [-0.6, 0.8], 5.0);
}

#[test]
fn so_is_a_point() {
    let moving = r#"Record(position: Formula("points(1, 2) + (0.5, 0.5)"), velocity: (4, 0))"#;
    let disc = format!("discs(points: {moving}, radius: 0.03, opacity: 0, emission: (2, 1, 0.5, 0))");
    assert_smeared(&format!("stage_2d(density: grid(size: (96, 96)), points: [{disc}]"), [1.0, 0.0], 4.0);
}

#[test]
fn in_a_volume_the_cameras_speed_counts_against_the_flames() {
    let camera = r#"free_camera(position: Expr("(0.5 + 3 * time, 0.5, 3)"), aim: Expr("(0.5 + 3 * time, 0.5, 0)"),
        projection: "orthographic", width: 1)"#;
    let flame = format!("emission: multiply(a: {BALL}, b: (20, 10, 5, 0)), velocity: (0, 4, 0)");
    assert_smeared(&format!("stage(density: grid(size: (32, 32, 32)), {flame}, camera: {camera}"), [-0.6, 0.8], 5.0);
}

#[test]
fn what_is_still_stays_sharp_beside_and_in_front_of_what_moves() {
    // Stripes race along behind the right half of the picture, which is still.
    let stripes =
        r#"grid(field: Formula("(1, 1, 1, 0) * (sin(16 * tau * position.x) > 0) + (0, 0, 0, 1)"), size: (64, 8))"#;
    let still = r#"grid(field: Formula("pack(0, 0, position.x > 0.5)"), size: (64, 8))"#;
    let blur = format!("motion_blur(image: {stripes}, motion: {still}, behind: (8, 0), shutter: 0.015625)");
    let [picture] = outputs(&blur, ["image"]);
    for ([x, ..], pixel) in pixels(&picture).filter(|([x, ..], _)| (0.1..0.4).contains(x) || *x > 0.5) {
        let stripe = f64::from((16.0 * x).fract() < 0.5);
        assert_near(&[pixel[0], pixel[3]], &[if x > 0.5 { stripe } else { 0.5 }, 1.0], 1e-3, x);
    }
}
