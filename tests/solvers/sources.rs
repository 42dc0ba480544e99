//! What a source gives, and when, whatever the grid and the frame rate.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::gas::{Gas, Plume, STILL};
use super::{assert_near, flow_at, numbers, peak};
use crate::lattice::Lattice;

/// An emitter with no noise in it.
fn emitter(radius: f64, inputs: &str) -> String {
    format!("emitter(shape: sphere(centre: (0, 0, 0), radius: {radius}), noise: 0, jitter: 0, {inputs})")
}

fn emit(source: &str, fps: u64, frame: u64) -> Gas {
    Plume::new(fps, &[24, 24], "slip", &[&STILL[..], &[("source", source)]].concat()).at(frame)
}

fn integral(smoke: &Array) -> f64 {
    numbers(smoke).sum::<f64>() / smoke.values.len() as f64
}

/// The least and the most x at which the smoke is above a half.
fn reach(smoke: &Array) -> [f64; 2] {
    let places = Lattice::new(&smoke.shape).centres().zip(numbers(smoke)).collect::<Vec<_>>();
    let thick = places.into_iter().filter(|(_, smoke)| *smoke > 0.5);
    thick.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], ([x, ..], _)| [least.min(x), most.max(x)])
}

#[test]
fn a_burst_shorter_than_a_frame_gives_the_same_smoke_at_any_frame_rate() {
    for amount in [
        r#"Keys([(0, 0, "hold"), (0.101, 1, "hold"), (0.103, 0)])"#,
        "Keys([(0.1, 0), (0.11, 1), (0.12, 0)])",
        "Keys([(0, 1), (0.01, 0)])",
        r#"Expr("time == 0")"#,
    ] {
        for fps in [4, 24] {
            let smoke = emit(&emitter(0.2, &format!("position: (0.5, 0.5), amount: {amount}")), fps, fps / 4).smoke;
            assert_near(integral(&smoke) / (PI * 0.04), 1.0, 0.01, &format!("{amount} at {fps} fps"));
        }
    }
}

#[test]
fn a_source_smaller_than_a_cell_gives_its_own_volume() {
    for radius in [0.001, 0.006, 0.018] {
        let smoke = emit(&emitter(radius, "position: (0.5, 0.51)"), 20, 2).smoke;
        assert_near(integral(&smoke) / (PI * radius * radius), 1.0, 0.05, &format!("an emitter of {radius}"));
    }
    let smoke = emit("sphere(centre: (0.5, 0.5), radius: 0.005)", 20, 2).smoke;
    assert_near(integral(&smoke) / (PI * 0.005 * 0.005), 1.0, 0.1, "a plain disc");
}

#[test]
fn gas_is_where_its_source_is_at_the_frames_own_time() {
    let path = r#"Expr("(0.2 + 3 * time, 0.5)")"#;
    let trail = reach(&emit(&emitter(0.1, &format!("position: {path}")), 10, 2).smoke);
    let plain = reach(&emit(&format!("sphere(centre: {path}, radius: 0.1)"), 10, 2).smoke);
    for (found, expected) in [(trail[0], 0.1), (trail[1], 0.9), (plain[1], 0.9)] {
        assert_near(found, expected, 0.02, "the trail's end");
    }
}

#[test]
fn an_emitter_that_is_put_out_and_moved_leaves_nothing_on_the_way_or_where_it_lands() {
    for when in [0.1, 0.13] {
        let keys = |from, to| format!(r#"Keys([(0, {from}, "hold"), ({when}, {to})])"#);
        let inputs = format!("position: {}, amount: {}", keys("(0.2, 0.5)", "(0.8, 0.5)"), keys("1", "0"));
        assert_near(reach(&emit(&emitter(0.1, &inputs), 10, 3).smoke)[1], 0.3, 0.02, "the smoke's end");
    }
}

#[test]
fn a_burst_reaches_its_velocity_at_once_and_holds_it() {
    let source = emitter(0.1, r#"position: (0.5, 0.5), amount: Keys([(0, 0, "hold"), (0.01, 1)])"#);
    let changes = [&STILL[..], &[("source", &*source), ("source_velocity", "(35, 0)")]].concat();
    for (fps, frame) in [(24, 1), (240, 3), (240, 9)] {
        let velocity = Plume::new(fps, &[32, 32], "clamp", &changes).at(frame).velocity;
        let across = (14..18).map(|row| flow_at(&velocity, [16, row, 0], 0)).sum::<f64>() / 4.0;
        assert_near(across, 35.0, 4.0, &format!("the speed in frame {frame} of {fps}"));
        assert!(peak(numbers(&velocity)) < 53.0);
    }
}
