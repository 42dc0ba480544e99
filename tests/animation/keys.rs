//! The values that keys and modulators give.

use std::f64::consts::TAU;

use eddyline_graph::{Animation, Channel, End, Keyframes, Numbers};
use proptest::prelude::*;

use super::{animation, any_keyframes, automatic_keys};
use crate::harness::seeded;

#[track_caller]
fn assert_values(text: &str, expected: &[(f64, f64)]) {
    for (time, expected) in expected {
        let found = animation(text).at(*time, 0.0, None)[0];
        assert!((found - expected).abs() < 1e-9, "{text} gives {found} at {time}, not {expected}");
    }
}

#[test]
fn each_stretch_eases_its_own_way_and_the_ends_hold() {
    // Smoothstep at a quarter is 5/32.
    let expected = [(-5.0, 0.0), (0.5, 1.0), (3.0, 9.0), (6.9, 36.0), (7.0, -1.0), (99.0, -1.0)];
    assert_values(r#"Keys([(0, 0), (2, 4, "smooth"), (6, 36, "hold"), (7, -1)])"#, &expected);
    assert_values(r#"Keys([(2, 4, "flat"), (6, 36, "flat")])"#, &[(3.0, 9.0)]);
}

#[test]
fn slopes_make_the_cubic_that_has_them() {
    assert_values("Keys([(-1, -1, (slope: 3)), (2, 8, (slope: 12))])", &[(0.0, 0.0), (0.5, 0.125), (1.5, 3.375)]);
}

#[test]
fn automatic_keys_follow_a_parabola_and_a_line_without_stopping() {
    let squares = r#"Keys([(1, 1, "auto"), (2, 4, "auto"), (4, 16, "auto"), (4.5, 20.25, "auto")])"#;
    assert_values(squares, &[(2.5, 6.25), (3.0, 9.0)]);
    let line = r#"Keys([(0, 0, "auto"), (1, 2, "auto"), (5, 10, "auto")], "continue")"#;
    assert_values(line, &[(-3.0, -6.0), (0.1, 0.2), (1.1, 2.2), (9.0, 18.0)]);
}

#[test]
fn each_component_keeps_its_own_time() {
    let keys = animation(r#"Keys([(0, 0), (2, 4)], 7, [(1, (0, 8)), (2, (1, 0))], "hold", "offset")"#);
    assert_eq!(*keys.keyed_at(0.5), [1.0, 7.0, 0.0, 8.0]);
    assert_eq!(*keys.keyed_at(3.5), [4.0, 7.0, 2.5, -12.0]);
}

/// From `FCurve.evaluate`, with free handles in the same places, and its extrapolation or its Cycles modifier.
#[test]
fn weighted_tangents_and_ends_agree_with_blenders() {
    let keys = "[(0, 1, (slope: 2)), (1, 3, (slope: -1, weight: (0.7, 0.1))),
        (2.5, 0, (slope: (-4, 5), weight: (0.2, 0.9))), (3, 2, (slope: 1, weight: 0.8))]";
    let times = [-4.3, -0.4, 0.3, 0.8, 1.4, 2.2, 2.6, 2.9, 3.7, 8.8];
    for (end, values) in [
        ("hold", [1.0000, 1.0000, 2.2221, 3.1356, 2.4039, 0.8617, 0.5223, 1.9067, 2.0000, 2.0000]),
        ("continue", [-7.6000, 0.2000, 2.2221, 3.1356, 2.4039, 0.8617, 0.5223, 1.9067, 2.7000, 7.8000]),
        ("cycle", [1.8823, 0.5223, 2.2221, 3.1356, 2.4039, 0.8617, 0.5223, 1.9067, 3.1399, 1.8159]),
        ("offset", [-0.1177, -0.4777, 2.2221, 3.1356, 2.4039, 0.8617, 0.5223, 1.9067, 4.1399, 3.8159]),
        ("ping_pong", [1.8823, 2.6572, 2.2221, 3.1356, 2.4039, 0.8617, 0.5223, 1.9067, 0.6159, 1.8159]),
    ] {
        let curve = animation(&format!("Keys({keys}, {end:?})"));
        for (time, expected) in times.into_iter().zip(values) {
            let found = curve.keyed_at(time)[0];
            assert!((found - expected).abs() < 1e-4, "{end} gives {found} at {time}, not {expected}");
        }
    }
}

#[test]
fn waves_and_bursts_have_their_shapes() {
    for (shape, [early, late]) in [
        ("sine", [0.5_f64.sqrt(), -0.5_f64.sqrt()]),
        ("triangle", [0.5, -0.5]),
        ("square", [1.0, -1.0]),
        ("saw", [0.25, -0.75]),
    ] {
        let wave = format!("Modulated(5, Wave(amount: 2, frequency: 0.5, shape: {shape:?}, phase: 0.125))");
        assert_values(&wave, &[(0.0, 5.0 + 2.0 * early), (1.0, 5.0 + 2.0 * late), (-2.0, 5.0 + 2.0 * early)]);
    }
    let burst = "Keys([(0, 0), (8, 8)], Burst(amount: 2, start: 1, attack: 2, hold: 1, decay: 4, scales: true))";
    assert_values(burst, &[(0.5, 0.0), (2.0, 2.0), (3.5, 7.0), (6.0, 3.0), (8.0, 0.0)]);
    assert_values("Modulated(4, Wave(amount: 0.5, frequency: 1, scales: true))", &[(0.25, 6.0), (0.75, 2.0)]);
}

#[test]
fn noise_has_the_spread_of_a_b_spline_and_a_pattern_for_each_seed_and_component() {
    let samples = |seed: u32, graph_seed: f64, component: usize| {
        let noise = animation(&format!("Modulated((0, 0), Noise(amount: 1, frequency: 1, seed: {seed}))"));
        Vec::from_iter((-3000..3000).map(|step| noise.at(0.7 * f64::from(step), graph_seed, None)[component]))
    };
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64;
    let first = samples(0, 0.0, 0);
    // Uniform values have a variance of 1/3, and the square of the cubic B-spline has an integral of 151/315.
    assert!((product(&first, &first) - 151.0 / 945.0).abs() < 0.01 && first.iter().all(|value| value.abs() <= 1.0));
    for other in [samples(1, 0.0, 0), samples(0, 1.0, 0), samples(0, 0.0, 1)] {
        assert!(product(&first, &other).abs() < 0.012);
    }
    // Its second derivative is a second difference of values within ±1.
    let noise = animation("Modulated(0, Noise(amount: 1, frequency: 1))");
    let fine = Vec::from_iter((-900..900).map(|step| noise.at(0.01 * f64::from(step), 0.0, None)[0]));
    assert!(fine.windows(3).all(|near| (near[0] - 2.0 * near[1] + near[2]).abs() <= 4e-4));
}

#[test]
fn a_recording_is_thinned_to_few_keys_and_leaves_the_rest_alone() {
    let old = animation("Keys([(0, (0, 0, 1)), (2, (9, 9, 2)), (5, (3, 3, 3))])");
    let circle = |time: f64| (time, Numbers::new(&[(TAU * time / 3.0).cos(), (TAU * time / 3.0).sin(), 0.0]).unwrap());
    let samples = Vec::from_iter((60..=240).map(|frame| circle(f64::from(frame) / 60.0)));
    let new = old.with_recording(&samples, 0.01, |component| component < 2);
    for (time, value) in &samples {
        assert!((0..2).all(|component| (new.keyed_at(*time)[component] - value[component]).abs() <= 0.01));
    }
    assert!(new.channels()[0].keys().len() <= 20, "{new:?}");
    assert_eq!((new.keyed_at(0.0), new.keyed_at(5.0)), (old.keyed_at(0.0), old.keyed_at(5.0)));
    assert_eq!(new.channels()[2], old.channels()[2]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_curve_passes_through_its_keys(curve in any_keyframes()) {
        for key in curve.keys() {
            prop_assert!((curve.at(key.time) - key.value).abs() < 1e-12);
        }
    }

    #[test]
    fn automatic_keys_never_overshoot(keys in automatic_keys(), end in prop::sample::select(&super::ENDS[..])) {
        let curve = Keyframes::new(keys.clone(), [end; 2]).unwrap();
        for (from, to) in keys.iter().zip(&keys[1..]) {
            let values = (0..=20).map(|step| curve.at(from.time + f64::from(step) / 20.001 * (to.time - from.time)));
            let rising = Vec::from_iter(values.chain([to.value]).map(|value| value * (to.value - from.value).signum()));
            prop_assert!(rising.is_sorted_by(|a, b| *a <= b + 1e-12), "{rising:?}");
        }
    }

    #[test]
    fn automatic_keys_have_no_corner_and_stop_only_to_turn_back(keys in automatic_keys()) {
        let curve = Keyframes::new(keys.clone(), [End::Offset; 2]).unwrap();
        let speeds = |time: f64| [-1e-9, 1e-9].map(|step| (curve.at(time + step) - curve.at(time)) / step);
        for [before, after] in keys.iter().map(|key| speeds(key.time)) {
            prop_assert!((before - after).abs() < 1e-2, "{before} and {after}");
        }
        for near in keys.windows(3).filter(|near| (near[1].value - near[0].value) * (near[2].value - near[1].value) > 0.0) {
            prop_assert!(speeds(near[1].time)[1] * (near[2].value - near[0].value) > 0.0);
        }
    }

    #[test]
    fn cycles_repeat(mut curve in any_keyframes(), share in 0.01..0.99_f64, round in -9..9_i32) {
        let (first, last) = (curve.keys()[0], curve.keys()[curve.keys().len() - 1]);
        let (span, rounds) = (last.time - first.time, f64::from(round));
        let mirrored = if round % 2 == 0 { share } else { 1.0 - share };
        for (end, share_then, offset) in
            [(End::Cycle, share, 0.0), (End::Offset, share, last.value - first.value), (End::PingPong, mirrored, 0.0)]
        {
            curve.ends = [end; 2];
            let expected = curve.at(first.time + share_then * span) + rounds * offset;
            prop_assert!((curve.at(first.time + (share + rounds) * span) - expected).abs() < 1e-7);
        }
    }

    #[test]
    fn a_key_that_is_set_is_met_and_can_be_taken_away(curve in any_keyframes(), time in -3.0..9.0_f64, value in -9.0..9.0_f64) {
        let old = Animation::new(vec![Channel::Keyed(curve)], Vec::new()).unwrap();
        let new = old.with_value(time, Numbers::from(value), false);
        prop_assert!((new.keyed_at(time)[0] - value).abs() < 1e-12);
        prop_assert_eq!(new.without_key(time), old);
    }
}
