//! What a simulation's steps see of keys and modulators.

use eddyline_graph::{Clock, Diagnostic, Expr, Names};

use super::animation;
use crate::harness::{graph_with, run};

/// `x` is this animation.
struct X<'a>(&'a str);

impl Names for X<'_> {
    fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
        (name == "x").then(|| Ok(Expr::animated(animation(self.0), 0.0)))
    }

    fn all(&self) -> Vec<&str> {
        vec!["x"]
    }
}

fn of(x: &str, text: &str) -> Expr {
    Expr::parse(text, &X(x)).unwrap()
}

fn frame(frame: u32, fps: u32) -> Clock {
    let (frame, fps) = (f64::from(frame), f64::from(fps));
    Clock { time: frame / fps, dt: 1.0 / fps, frame, ..Clock::default() }
}

#[test]
fn no_seam_of_a_cycle_or_a_wave_is_read_as_speed() {
    for (x, expected) in [
        (r#"Keys([(0, 0), (0.25, 1)], "cycle")"#, 4.0),
        (r#"Keys([(0.1, 0, (slope: 2)), (0.4, 0.6, (slope: 2))], "cycle")"#, 2.0),
        (r#"Keys([(0, 0, "hold"), (0.3, 1)], "offset")"#, 0.0),
        (r#"Modulated(0, Wave(amount: 1, frequency: 3, shape: "saw"))"#, 6.0),
        (r#"Modulated(0, Wave(amount: 1, frequency: 3, shape: "square"))"#, 0.0),
        ("Modulated(0, Burst(amount: 1, start: 0.5, hold: 0.31))", 0.0),
    ] {
        let speed = of(x, "(x - previous(x)) / dt");
        for (fps, number) in [7, 24].into_iter().flat_map(|fps| (0..2 * fps).map(move |number| (fps, number))) {
            let found = speed.evaluate(&frame(number, fps))[0];
            assert!((found - expected).abs() < 1e-5, "{x} moves at {found} in frame {number} of {fps}");
        }
    }
}

#[test]
fn peak_finds_the_top_of_what_is_far_shorter_than_a_step() {
    for (x, top) in [
        // A parabola, and then 3u(1 − u)(1 − 2u), which has two turns.
        ("Keys([(0.3, 0, (slope: 4000)), (0.301, 0, (slope: -4000))])", 1.0),
        ("Keys([(0.3, 0, (slope: 3000)), (0.301, 0, (slope: 3000))])", 3_f64.sqrt() / 6.0),
        ("Modulated(0, Burst(amount: 2, start: 0.3, attack: 0.001, decay: 0.001))", 2.0),
        ("Modulated(0, Wave(amount: 3, frequency: 16.3, phase: 0.1))", 3.0),
    ] {
        let found = of(x, "peak(x)").evaluate(&frame(2, 4))[0];
        assert!((found - top).abs() < 1e-6, "{x} reaches {found}");
    }
}

#[test]
fn means_add_up_to_the_integral_at_any_frame_rate() {
    for (x, integral) in [
        ("Keys([(0, 0, (slope: 0)), (2, 8, (slope: 12))])", 4.0),
        // By symmetry, whatever the weight.
        ("Keys([(0, 0, (slope: 0, weight: 0.6)), (2, 1, (slope: 0, weight: 0.6))])", 1.0),
        (r#"Keys([(0, 0), (0.4, 1)], "offset")"#, 5.0),
        (r#"Keys([(0, 0, "auto"), (0.4, 1, "auto")], "ping_pong")"#, 1.0),
        ("Modulated(0, Burst(amount: 100, start: 0.3, attack: 0.002, hold: 0.003, decay: 0.009))", 0.7),
        (r#"Modulated(1, Wave(amount: 5, frequency: 1.5, shape: "square", phase: 0.1))"#, 2.0),
    ] {
        let mean = of(x, "x").mean();
        for fps in [3, 7, 24] {
            let sum: f64 = (0..2 * fps).map(|number| mean.evaluate(&frame(number, fps).stepping(false))[0]).sum();
            assert!((sum / f64::from(fps) - integral).abs() < 1e-7, "{x} comes to {sum} at {fps} fps");
        }
    }
}

#[test]
fn a_step_is_cut_at_a_bursts_ends_and_a_cycles_jump_but_not_at_a_bezier_key() {
    for (x, expected) in [
        ("Modulated(0, Burst(amount: 1, start: 0.3, attack: 0.02, decay: 0.08))", &[0.25, 0.3, 0.4][..]),
        (r#"Keys([(0, 1, "auto"), (0.15, 2, "auto")], "cycle")"#, &[0.25, 0.3, 0.45]),
        (r#"Keys([(0, 1, "auto"), (0.3, 2, "auto"), (0.4, 1, "auto")], "cycle")"#, &[0.25]),
    ] {
        let steps = frame(1, 4).stepping(false).substeps(1, &[&of(x, "peak(x)").ahead()]);
        assert_eq!(Vec::from_iter(steps.iter().map(|step| (1e6 * step.time).round() / 1e6)), expected, "{x}");
    }
}

#[test]
fn a_modulated_value_stops_at_its_limit_and_noise_follows_the_graphs_seed() {
    let noise = "Modulated(0, Noise(amount: 1, frequency: 1))";
    let header = r#"fps: 4, seed: 5, parameters: {
        "limited": (type: Scalar, default: Modulated(0.5, Wave(amount: 3, frequency: 1)), limit: (0, 2)),
        "written": (type: Scalar, default: Keys([(0, 7)]), limit: (0, 2)),
        "noisy": (type: Scalar, default: NOISE),
    },"#;
    let nodes = r#""out": add(a: Expr("(limited, written, noisy)"))"#;
    let mut run = run(&graph_with(&header.replace("NOISE", noise), nodes, &["out"]));
    for (frame, limited) in [(0, 0.5), (1, 2.0), (3, 0.0)] {
        let noisy = animation(noise).at(frame as f64 / 4.0, 5.0, None)[0] as f32;
        assert_eq!(run.first(frame).values, [limited, 7.0, noisy]);
    }
}

#[test]
fn checkpoints_know_plain_keys_by_the_words_they_always_have() {
    let words = "Expr { term: Keys(Keyframes([\
        Key { time: 0.0, value: Numbers { values: [1.0, 2.0, 0.0, 0.0], width: 2 }, ease: Hold }, \
        Key { time: 0.5, value: Numbers { values: [3.0, 4.0, 0.0, 0.0], width: 2 }, ease: Linear }])), \
        width: 2, size: 1, uses: ClockUse { time: true, iterations: 0 } }";
    assert_eq!(format!("{:?}", of(r#"Keys([(0, (1, 2), "hold"), (0.5, (3, 4))])"#, "x")), words);
}
