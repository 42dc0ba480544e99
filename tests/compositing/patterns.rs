//! Patterns that tile and loop, gradients, and trails.

use std::f64::consts::TAU;

use eddyline_io::Array;

use super::graph_of_each;
use crate::harness::{assert_close, largest_difference, run};
use crate::lattice::{Lattice, Point};

fn root_mean_square(values: &[f32]) -> f32 {
    (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt()
}

#[test]
fn tiled_noise_repeats_to_the_bit_and_is_as_smooth_across_a_seam_as_anywhere() {
    for (size, further) in [("(256, 256)", "(-2, 1.5)"), ("(256, 2, 2)", "(4, -0.5, 3)")] {
        let tile = |origin| {
            let noise = r#"noise(wavelength: 0.3, tiling: "on", tile: (2, 0.5, 1))"#;
            format!("grid(field: {noise}, size: {size}, origin: {origin})")
        };
        // The seam at x = 0 runs between the two middle columns.
        let found = run(&graph_of_each("", &[tile("(0, 0, 0)"), tile(further), tile("(-0.5, -0.25, 0)")])).frame(0);
        assert_close(&found[1], &found[0], 0.0, "a tile further on");
        let step = |column: usize| {
            found[2].values.chunks(256).map(|row| (row[column] - row[column - 1]).abs()).fold(0.0, f32::max)
        };
        let elsewhere = (1..256).filter(|&column| column != 128).map(step).fold(0.0, f32::max);
        assert!(step(128) <= elsewhere, "the seam steps by {}, and the rest by {elsewhere}", step(128));
    }
}

#[test]
fn tiled_noise_is_as_strong_as_any_other_and_repeats_only_where_it_is_asked_to() {
    let on_grid =
        |inputs, origin| format!("grid(field: noise(wavelength: 0.05, {inputs}), size: (96, 96), origin: {origin})");
    let strip = r#"tiling: "on", tile: (1, 0)"#;
    let found =
        run(&graph_of_each("", &[on_grid("", "(0, 0)"), on_grid(strip, "(0, 0)"), on_grid(strip, "(0, 1)")])).frame(0);
    let ratio = root_mean_square(&found[1].values) / root_mean_square(&found[0].values);
    assert!((ratio - 1.0).abs() < 0.1, "it is {ratio} times as strong");
    assert!(largest_difference(&found[1].values, &found[2].values) > 1.0);
}

#[test]
fn tiled_curl_noise_has_no_divergence_even_when_it_is_squeezed_to_fit() {
    let header = r#"nodes: {"flow": grid(
        field: curl_noise(wavelength: 0.7, tiling: "on", tile: (1, 0.5)), size: (128, 64), location: "faces", edges: "repeat",
    )},"#;
    let found =
        run(&graph_of_each(header, &[r#"divergence(field: From("flow"))"#, r#"curl(field: From("flow"))"#])).frame(9);
    let [outflow, spin] = [0, 1].map(|output| root_mean_square(&found[output].values));
    assert!(outflow < 0.01 * spin, "the divergence is {outflow}, and the curl {spin}");
}

#[test]
fn patterns_loop_to_the_bit_with_no_jump_at_the_end() {
    let patterns = [
        "noise(speed: 0.7, period: 2)",
        r#"noise(speed: 0.1, period: 2, tiling: "on")"#,
        "curl_noise(period: 2)",
        "cells(wander: 0.7, period: 2)",
        "heat_haze(image: grid(field: noise(), size: (24, 24)), period: 2, strength: 0.05, softness: 0)",
    ];
    let mut looping = run(&graph_of_each("", &patterns.map(|node| format!("grid(field: {node}, size: (24, 24))"))));
    let frames = [0, 1, 119, 120, 120 * 1_000_000].map(|frame| looping.frame(frame));
    for (index, node) in patterns.into_iter().enumerate() {
        let from_first = |frame: usize| {
            let changes = frames[frame][index].values.iter().zip(&frames[0][index].values).map(|(a, b)| a - b);
            root_mean_square(&changes.collect::<Vec<_>>())
        };
        assert_eq!([from_first(3), from_first(4)], [0.0; 2], "{node}");
        assert!(from_first(1) > 1e-3 && from_first(2) < 1.3 * from_first(1), "{node} stands still, or jumps");
    }
}

#[test]
fn gradients_follow_their_formulas() {
    type Gradient = fn(Point) -> f64;
    let cases: [(_, Gradient); 4] = [
        (r#"start: (0.2, 0), end: (0.5, 0.4)"#, |[x, y, _]| ((0.3 * (x - 0.2) + 0.4 * y) / 0.25).clamp(0.0, 1.0)),
        (r#"shape: "radial", end: (0, 0.4), beyond: "repeat", shift: 3.25"#, |[x, y, _]| {
            (x.hypot(y) / 0.4 + 0.75).fract()
        }),
        (r#"shape: "square", end: (0.5, 0), beyond: "mirror""#, |[x, y, _]| 1.0 - (2.0 * x.max(y) - 1.0).abs()),
        (r#"shape: "angular", start: (0.5, 0.5), end: (0, 0.5)"#, |[x, y, _]| 0.5 + (y - 0.5).atan2(x - 0.5) / TAU),
    ];
    let nodes = cases.map(|(inputs, _)| format!("grid(field: gradient_fill({inputs}), size: (12, 12))"));
    for ((inputs, formula), found) in cases.into_iter().zip(run(&graph_of_each("", &nodes)).frame(0)) {
        assert_close(&found, &Lattice::new(&[12, 12]).scalars(formula), 1e-3, inputs);
    }
}

#[test]
fn a_trail_halves_in_its_half_life_at_any_frame_rate() {
    // A cell is lit as a front passes it, at one unit a second. It has just reached the last.
    let lit = r#"grid(field: box(centre: Expr("(time, 0)"), extent: (0.002, 1), softness: 0), size: (10, 1), origin: (-0.05, 0))"#;
    let expected =
        Array { shape: vec![1, 10], values: (0..10).map(|cell| 0.5_f32.powf((9 - cell) as f32 / 2.0)).collect() };
    for fps in [10, 30, 120] {
        let node = format!("trails(field: {lit}, half_life: 0.2)");
        let found = run(&graph_of_each(&format!("fps: {fps},"), &[node])).first(fps * 9 / 10);
        assert_close(&found, &expected, 1e-4, &format!("the trail at {fps} frames a second"));
    }
}

#[test]
fn a_trail_leaves_what_is_below_zero_as_it_is() {
    let field = "trails(field: grid(field: (-2, 3), size: (1, 1)))";
    assert_eq!(run(&graph_of_each("", &[field])).first(2).values, [-2.0, 3.0]);
}

#[test]
fn a_simulations_trail_is_no_older_than_it_is() {
    let clock = r#""clock": simulation(state: {"it": (initial: grid(size: (1, 1)), next: add(a: From("clock"), b: Expr("dt")))})"#;
    let trail =
        r#"trails(field: remap(field: From("clock"), start: 0.251, end: 0.252, low: 1, high: 0), half_life: 0.25)"#;
    for fps in [4, 24] {
        let found = run(&graph_of_each(&format!("fps: {fps}, nodes: {{{clock}}},"), &[trail])).numbers(fps / 2)[0];
        assert!((found - 0.5).abs() < 1e-4, "{found} at {fps} fps");
    }
}

#[test]
fn haze_that_barely_rises_ripples_as_haze_that_stands_still() {
    let haze = |rise| {
        format!("heat_haze(image: grid(field: noise(), size: (16, 16)), strength: 0.05, wavelength: 0.3, rise: {rise})")
    };
    let found = run(&graph_of_each("", &[haze(0.0), haze(0.001)])).frame(0);
    assert_close(&found[1], &found[0], 1e-3, "the haze");
}
