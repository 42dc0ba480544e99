//! Sparks, against the statistics of a ball and the closed form of a flight with drag.

use crate::harness::{graph_with, run};
use crate::lattice::{Point, along, length};

struct Spark {
    head: Point,
    tail: Point,
    light: f32,
}

/// Sparks at some time, in air that is still unless the inputs say otherwise.
fn sparks(inputs: &str, fps: u32, seconds: f64) -> Vec<Spark> {
    let nodes = format!(r#""it": sparks({inputs}, flutter: 0)"#);
    let text = graph_with(&format!("fps: {fps},"), &nodes, &["it.head", "it.tail", "it.light"]);
    let frame = run(&text).frame((seconds * f64::from(fps)).round() as u64);
    let axes = frame[0].shape[1];
    let point = |output: usize, spark: usize| {
        std::array::from_fn(|axis| if axis < axes { frame[output].values[spark * axes + axis].into() } else { 0.0 })
    };
    let spark =
        |(index, light): (usize, &[f32])| Spark { head: point(0, index), tail: point(1, index), light: light[0] };
    frame[2].values.chunks(4).enumerate().map(spark).collect()
}

fn share(sparks: &[Spark], test: impl Fn(&Spark) -> bool) -> f64 {
    sparks.iter().filter(|spark| test(spark)).count() as f64 / sparks.len() as f64
}

#[test]
fn a_burst_fills_a_ball_evenly() {
    // Within 30° of an axis lie a sixth of a circle, and (1 − cos 30°) / 2 of a sphere.
    for (count, axes, near_axis) in [("(64, 64)", 2, 1.0 / 6.0), ("(16, 16, 16)", 3, 0.067)] {
        let burst = sparks(&format!("burst: true, count: {count}, centre: 0, throw: 4, grip: 0"), 8, 0.25);
        assert_eq!(share(&burst, |spark| length(spark.head) < 1.0001), 1.0);
        let inner = share(&burst, |spark| length(spark.head) < 0.7);
        assert!((inner - 0.7_f64.powi(axes)).abs() < 0.025, "{inner} are within 0.7 in {axes}D");
        for (axis, sign) in (0..axes as usize).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let found = share(&burst, |spark| sign * spark.head[axis] > 0.866 * length(spark.head));
            assert!((found - near_axis).abs() < 0.02, "{found} fly along axis {axis} in {axes}D");
        }
    }
}

#[test]
fn a_burst_starts_in_its_box_with_no_streak_from_before_it_was_thrown() {
    let burst = sparks("burst: true, count: (32, 32), centre: (1, 2), extent: (0.4, 0.2), life: 0.002", 24, 0.0);
    let within = |reach: f64| {
        share(&burst, |Spark { head: [x, y, _], .. }| (x - 1.0).abs() <= reach * 0.2 && (y - 2.0).abs() <= reach * 0.1)
    };
    assert!(within(1.001) == 1.0 && (within(0.5) - 0.25).abs() < 0.04);
    assert_eq!(share(&burst, |spark| spark.tail == spark.head && spark.light > 0.0), 1.0);
}

#[test]
fn drag_and_gravity_are_exact_at_any_frame_rate() {
    for (grip, fps) in [(0.0, 4), (0.3_f64, 4), (20.0, 4), (20.0, 240)] {
        let inputs = format!("burst: true, centre: 0, throw: 0, velocity: (2, 0), gravity: 10, grip: {grip}");
        let lagging = if grip == 0.0 { 0.125 } else { (0.5 - (1.0 - (-0.5 * grip).exp()) / grip) / grip };
        let expected = [2.0 * grip * lagging, -10.0 * lagging, 0.0];
        let found = sparks(&inputs, fps, 0.5)[0].head;
        assert!(length(along(found, expected, -1.0)) < 1e-4, "{found:?} is not {expected:?} at {fps} fps");
    }
}

#[test]
fn each_is_thrown_from_where_the_source_is_at_that_moment_at_any_frame_rate() {
    let source = r#"centre: Expr("(10 * time, 1)"), extent: 0, throw: 0, grip: 0, life: 0.1, count: (32, 32)"#;
    let [slow, fast] = [4, 120].map(|fps| sparks(source, fps, 0.5));
    assert!(
        slow.len().abs_diff(1024) < 30 && slow.len().abs_diff(fast.len()) <= 1,
        "{} and {}",
        slow.len(),
        fast.len()
    );
    for (slow, fast) in slow.iter().zip(&fast) {
        // None is older than the longest life, which is 0.14 s.
        assert!((3.6..=5.0).contains(&slow.head[0]), "{:?}", slow.head);
        assert!((slow.head[0] - fast.head[0]).abs() < 1e-3 && (slow.light - fast.light).abs() < 0.05);
    }
    // A tenth of them were born in the last tenth of a mean life.
    assert!((share(&slow, |spark| spark.head[0] > 4.9) - 0.1).abs() < 0.005);
    assert!(share(&slow, |spark| spark.light > 0.0) > 0.99, "lives shorter than a frame still shine");
}

#[test]
fn a_source_that_jumps_leaves_none_on_the_way() {
    let source = r#"centre: Keys([(0, (0, 1), "hold"), (0.47, (5, 1))]), extent: 0, throw: 0, grip: 0, life: 0.2"#;
    let found = sparks(&format!("{source}, count: (32, 32)"), 10, 0.5);
    let at = |x: f64| share(&found, |spark| (spark.head[0] - x).abs() < 1e-4);
    assert!(at(0.0) + at(5.0) == 1.0 && (at(5.0) - 0.15).abs() < 0.01, "{} and {}", at(0.0), at(5.0));
}

#[test]
fn they_go_out_below_the_ground() {
    for spark in sparks("burst: true, centre: (0, -3), ground: -3, throw: 1, grip: 0", 10, 0.1) {
        assert_eq!(spark.light > 0.0, spark.head[1] >= -3.0);
    }
}
