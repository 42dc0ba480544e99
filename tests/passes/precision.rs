//! What the stages keep as f16 loses nothing that shows, and what they hand on is f32.

use std::f64::consts::E;

use eddyline_io::Array;

use super::{STRAIGHT, assert_near, ball, outputs, pixels};
use crate::harness::{assert_close, filter_error, graph, graph_of, graph_with, run};

/// The most that storing a number as f16 changes it, as a share of itself. Drivers may round towards zero.
const ROUNDING: f64 = 1.0 / 1024.0;

#[test]
fn a_half_holds_what_is_beyond_its_range_at_the_largest_number() {
    let stored = run(&graph_of("store_half(field: grid(field: (1e9, -1e9, 0.25, 65504), size: (1, 1)))")).first(0);
    assert_eq!(stored.values, [65504.0, -65504.0, 0.25, 65504.0]);
}

#[test]
fn a_picture_is_developed_as_in_f32_however_bright_or_faint_its_light() {
    for stops in [-40, 0, 40] {
        let nodes = format!(
            r#""glow": exponential(field: multiply(a: noise(wavelength: 0.3), b: 8)),
            "light": grid(field: exposure(image: From("glow"), stops: {}), size: (37, 23)),
            "half": develop(image: From("light"), exposure: {stops}, bloom: 0.1),
            "whole": tone_map(image: bloom(image: From("light"), amount: 0.1, quick: true), exposure: {stops})"#,
            -stops
        );
        let found = run(&graph(&nodes, &["half", "whole"])).frame(0);
        assert_close(&found[0], &found[1], 0.5 / 255.0, &format!("the picture at {stops} stops"));
    }
}

#[test]
fn a_spark_too_bright_for_f16_is_white_and_leaves_the_rest_finite() {
    let spark = "grid(field: multiply(a: sphere(radius: 0.05), b: (1e12, 1e12, 1e12, 0)), size: (33, 33))";
    let picture = run(&graph_of(&format!("develop(image: {spark})"))).first(0);
    assert!(picture.values.iter().all(|value| (0.0..=1.0).contains(value)));
    assert_eq!(picture.values[4 * (16 * 33 + 16)], 1.0);
}

#[test]
fn linear_light_keeps_its_accuracy_far_outside_the_range_of_f16() {
    for light in [1.234_567e-3, 1.234_567e7] {
        let inputs = format!("density: grid(size: (8, 8, 8)), emission: ({light}, 0, 0, 0)");
        let [linear, _] = outputs(&STRAIGHT.stage(&format!("{inputs}, bloom: 0.1")), ["linear", "image"]);
        // Each of these rays goes through the whole unit cube.
        for (point, pixel) in STRAIGHT.on_ball(&linear) {
            assert_near(&[pixel[0] / light], &[1.0], 1e-5, point);
        }
    }
}

#[test]
fn a_slow_trail_behind_a_stages_picture_does_not_stall() {
    let nodes = r#""picture": stage_2d(density: grid(size: (4, 4)), size: (4, 4), backdrop: Expr("if(time > 0, 0, 1)")),
        "trail": trails(field: From("picture"), half_life: 400)"#;
    // A frame takes away 1 / 17000 of it, which is an eighth of a step of f16.
    let mut trails = run(&graph_with("fps: 30,", nodes, &["trail"]));
    let start = f64::from(trails.first(0).values[0]);
    assert_near(&[start], &[1.0 - 1.0 / E], ROUNDING, "the first frame");
    let left = 0.5_f64.powf(2.0 / 400.0);
    pixels(&trails.first(60)).for_each(|(place, pixel)| assert_near(&[pixel[0] / start], &[left], 1e-4, place));
}

#[test]
fn a_shadow_in_f16_lets_through_the_same_light_however_thick_the_smoke() {
    let light = |extinction: f64, precision: &str| {
        let inputs = format!(r#"extinction: {extinction}, light: (0.6, -0.7, 0.3), precision: "{precision}""#);
        let depth = format!("optical_depth(density: {}, {inputs})", ball());
        let depths = run(&graph_of(&depth)).first(0);
        assert!(depths.values.iter().all(|depth| depth.is_finite()), "at an extinction of {extinction}");
        Array { values: depths.values.iter().map(|depth| (-depth).exp()).collect(), ..depths }
    };
    for extinction in [0.01, 8.0] {
        // Each of four stages rounds the depth, and depth · exp(−depth) is at most 1 / e.
        let tolerance = 4.0 * ROUNDING / E + filter_error();
        assert_close(&light(extinction, "f16"), &light(extinction, "f32"), tolerance, "the light");
    }
    assert_eq!(light(1e9, "f16").values[24 * (1 + 48 + 48 * 48)], 0.0, "the middle of the ball is dark");
}

#[test]
fn a_natural_flame_is_blue_while_fresh_then_orange_and_white_at_its_hottest() {
    let light = |heat: f64, colours: &str| {
        let [flame, heat] = [0.1, heat].map(|value| format!("grid(field: {value}, size: (8, 8))"));
        let burning = format!(r#"burning_light(flame: {flame}, heat: {heat}, body: 0, colours: "{colours}")"#);
        run(&graph_of(&format!("grid(field: {burning}, size: (1, 1))"))).first(0).values
    };
    let (fresh, hottest) = (light(0.09, "natural"), light(2.2, "natural"));
    assert!(fresh[2] > 1.5 * fresh[0].max(fresh[1]), "{fresh:?}");
    assert!(hottest[2] > 0.3 * hottest[0], "{hottest:?}");
    // Half of white heat is 1550 K, where a black body has about a seventh as much green as red, and no blue.
    let grown = light(1.0, "natural");
    assert!((grown[1] / grown[0] - 0.14).abs() < 0.02 && grown[2] < 1e-3 * grown[0], "{grown:?}");
}

#[test]
fn a_flame_in_f16_gives_the_light_of_a_black_body_at_its_heat() {
    for heat in [0.37, 1.13, 1e9] {
        let even = |value| format!("grid(field: {value}, size: (8, 8))");
        let nodes = format!(
            r#""burning": grid(field: burning_light(flame: {}, heat: {}, body: 0, brightness: 1), size: (2, 2)),
            "exact": grid(field: flame(heat: {}, brightness: 1, coolest: 1100, hottest: 2700), size: (2, 2))"#,
            even(0.1),
            even(heat),
            f64::min(heat / 2.0, 1.1)
        );
        let found = run(&graph(&nodes, &["burning", "exact"])).frame(0);
        // It goes as the fourth power of the heat, and its hue shifts a little too.
        let tolerance = 5.0 * ROUNDING * f64::from(found[1].values[0]);
        assert_close(&found[0], &found[1], tolerance, &format!("the light at a heat of {heat}"));
    }
}
