//! A stage's own picture: free of patterns, and the same on any grid.

use std::f64::consts::{PI, TAU};

use super::{MIDDLE, PIXELS, STRAIGHT, VIEWS, View, assert_near, outputs, pixels};
use crate::harness::{assert_close, graph_of, run};
use crate::lattice::along;

const SIDE: usize = 48;

/// How bright a slanting sheet looks in each pixel. Its light is a Gaussian of this many cells' deviation,
/// of which each ray gathers 1.
fn sheet(deviation: f64) -> Vec<f64> {
    let deviation = deviation / 16.0;
    let offset = format!("divide(a: subtract(a: dot(a: position(), b: (0.2, 0.1, 1)), b: 0.65), b: {deviation})");
    let light = format!("exponential(field: multiply(a: {offset}, b: {offset}), rate: -0.5)");
    let view = format!(
        r#"ray_march(density: grid(size: (16, 16, 16)), occupancy: grid(field: 1, size: (1, 1, 1)), step: 0.7,
            emission: multiply(a: {light}, b: {}), size: ({SIDE}, {SIDE}), projection: "orthographic")"#,
        1.0 / (deviation * (2.0 * PI).sqrt())
    );
    pixels(&run(&graph_of(&view)).first(0)).map(|(_, pixel)| pixel[0]).collect()
}

#[test]
fn a_sheet_of_flame_thinner_than_a_step_is_even() {
    // Whole steps would be out by 2·exp(−2π²·(0.12 / 0.7)²), which is over 100%.
    assert_near(&sheet(0.12), &[1.0; SIDE * SIDE], 0.02, "the light");
}

#[test]
fn what_is_too_thin_for_any_step_leaves_no_weave() {
    let light = sheet(0.01);
    let mean = light.iter().sum::<f64>() / light.len() as f64;
    let total: f64 = light.iter().map(|value| (value - mean).powi(2)).sum();
    let phase = |wave: usize, pixel: usize| (wave % SIDE * (pixel % SIDE) + wave / SIDE * (pixel / SIDE)) % SIDE;
    let turn: Vec<_> = (0..SIDE).map(|step| (TAU * step as f64 / SIDE as f64).sin_cos()).collect();
    for wave in 1..=SIDE * SIDE / 2 {
        let (mut sines, mut cosines) = (0.0, 0.0);
        for (pixel, value) in light.iter().enumerate() {
            let (sine, cosine) = turn[phase(wave, pixel)];
            (sines, cosines) = (sines + value * sine, cosines + value * cosine);
        }
        // By Parseval's theorem, the shares of all the waves add up to 1. An ordered jitter puts most in a few.
        let share = (sines * sines + cosines * cosines) / (total * light.len() as f64);
        assert!(share < 0.015, "wave {wave} has {share} of the noise");
    }
}

#[test]
fn faint_smoke_hides_by_beers_law_though_steps_through_it_are_long() {
    // A Gaussian of deviation 0.1 along the rays, through which they gather 0.1 · √τ.
    let offset = "subtract(a: dot(a: position(), b: (0.1, 0.05, 1)), b: 0.575)";
    let smoke = format!("exponential(field: multiply(a: {offset}, b: {offset}), rate: -50)");
    let inputs = format!("density: grid(field: {smoke}, size: (48, 48, 48)), thickness: 2");
    let [linear] = outputs(&STRAIGHT.stage(&inputs), ["linear"]);
    for (point, pixel) in STRAIGHT.on_ball(&linear) {
        assert_near(&[pixel[3]], &[1.0 - (-2.0 * 0.1 * TAU.sqrt()).exp()], 0.002, point);
    }
}

#[test]
fn near_and_far_shadows_add_up_to_beers_law() {
    // So little scatters that the bounces don't count.
    let (thickness, whiteness, key) = (4.0, 0.001, 4.0 * PI / 0.001);
    let inputs = format!(
        "density: grid(field: 1, size: (32, 32, 32)), thickness: {thickness}, whiteness: {whiteness}, anisotropy: 0,
        shadows: 1, light: (0, -1, 0), key: {key}, sky: 0, rim: 0"
    );
    let [linear] = outputs(&STRAIGHT.stage(&inputs), ["linear"]);
    for ([x, y, _], pixel) in pixels(&linear).filter(|([x, ..], _)| (0.15..0.85).contains(x)) {
        let expected = (1.0 - f64::exp(-thickness)) * (-thickness * (1.0 - y * View::WIDTH)).exp();
        assert_near(&[pixel[0] / expected], &[1.0], 0.01, (x, y));
    }
}

#[test]
fn one_cell_of_smoke_fire_or_solid_is_seen_wherever_it_lies() {
    // The rays go through the cells' centres, and these cover each place in a block that rays may skip.
    for cell in 12..16 {
        let centre = (f64::from(cell) + 0.5) / 32.0;
        let speck = format!("box(centre: {centre}, extent: 0.03, softness: 0)");
        let on_grid = format!("grid(field: {speck}, size: (32, 32, 32))");
        let clear = "density: grid(size: (32, 32, 32))";
        for (inputs, channel, expected) in [
            (format!("density: {on_grid}, thickness: 32"), 3, 1.0 - f64::exp(-1.0)),
            (format!("{clear}, emission: multiply(a: {on_grid}, b: (32, 0, 0, 0))"), 0, 1.0),
            (format!("{clear}, solid: {speck}"), 3, 1.0),
        ] {
            let [linear] = outputs(&STRAIGHT.stage(&inputs), ["linear"]);
            let most = pixels(&linear).map(|(_, pixel)| pixel[channel]).fold(0.0, f64::max);
            assert_near(&[most], &[expected], 0.03, &inputs);
        }
    }
}

#[test]
fn haze_shadows_and_firelight_reach_as_far_on_a_coarser_grid() {
    let [coarse, fine] = [128, 512].map(|cells| {
        let disc = |y: f64| {
            format!("grid(field: sphere(centre: (0.5, {y}), radius: 0.15, softness: 0.2), size: ({cells}, {cells}))")
        };
        let light = format!("burning_light(flame: {}, heat: 0.5, brightness: 4, core: 1)", disc(0.25));
        let [linear] =
            outputs(&format!("stage_2d(density: {}, emission: {light}, size: (32, 32))", disc(0.65)), ["linear"]);
        linear
    });
    let sum =
        |of: &dyn Fn(f32, f32) -> f32| coarse.values.iter().zip(&fine.values).map(|(a, b)| of(*a, *b)).sum::<f32>();
    let error = sum(&|coarse, fine| (coarse - fine).abs()) / sum(&|_, fine| fine);
    assert!(error < 0.03, "they differ by {error}");
}

#[test]
fn a_fires_light_hides_nothing_in_a_flat_picture() {
    let stage = "stage_2d(density: grid(size: (8, 8)), emission: (2, 1, 0.5), size: (8, 8), transparent: true)";
    let [linear] = outputs(stage, ["linear"]);
    pixels(&linear).for_each(|(place, pixel)| assert_near(&pixel, &[2.0, 1.0, 0.5, 0.0], 1e-5, place));
}

#[test]
fn a_streak_is_drawn_alike_in_a_box_of_any_size() {
    let [small, large] = [0.1, 100.0].map(|width| {
        let end = |x: f64, y: f64| format!("grid(field: ({}, {}), size: (1, 1))", width * (x - 0.5), width * y);
        let streak = format!("streaks(head: {}, tail: {}, radius: {})", end(0.2, 0.1), end(0.8, 0.4), 0.002 * width);
        let smoke = format!("grid(size: (8, 4), width: {width}, origin: ({}, 0))", -0.5 * width);
        let [linear] = outputs(&format!("stage_2d(density: {smoke}, overlay: {streak}, size: (30, 20))"), ["linear"]);
        linear
    });
    assert_close(&small, &large, 1e-3, "the streak");
    // It is thinner than a pixel, so it is dimmed, and crosses every column between its ends.
    let lit = pixels(&large).filter(|(_, pixel)| pixel[0] > 0.005).map(|([x, ..], _)| (30.0 * x) as usize);
    let columns: std::collections::BTreeSet<_> = lit.collect();
    assert!((6..24).all(|column| columns.contains(&column)) && columns.len() <= 20, "{columns:?}");
}

#[test]
fn a_point_shows_in_the_picture_where_either_kind_of_camera_sees_it() {
    let point @ [x, y, z] = along(MIDDLE, [0.2, -0.3, 0.35], 1.0);
    for view @ View { azimuth, elevation, is_perspective } in VIEWS {
        let projection = if is_perspective { "perspective" } else { "orthographic" };
        let place = format!(
            r#"to_picture(point: grid(field: ({x}, {y}, {z}), size: (1, 1, 1)), volume: grid(size: (2, 2, 2)),
                aspect: {}, azimuth: {azimuth}, elevation: {elevation}, projection: "{projection}")"#,
            PIXELS[0] as f64 / PIXELS[1] as f64
        );
        let found = run(&graph_of(&place)).first(0).values;
        assert_near(&[found[0].into(), found[1].into()], &view.place_in_picture(point), 1e-4, view);
    }
}
