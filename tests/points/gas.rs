//! Points as a source of gas, against the volumes that they sweep; and the two driving each other.

use std::f32::consts::PI;

use eddyline_compile::Target;

use super::at_time;
use crate::harness::{effect, fault_in, plan};

const STILL: &str = "thinning: 0, cooling: 0, lift: 0, turbulence: 0, swirl: 0, wisps: 0, margin: 0, drag: 0";
/// One point, born between two frames, that flies along x at 2 for 0.37 s.
const SHOT: &str = r#"point_emitter(shape: "point", axes: 2, position: (0.1, 0.5), direction: (1, 0), spread: 0, speed: 2,
    speed_variation: 0, life: 0.37, life_variation: 0, rate: 0, burst: 1, burst_time: 0.03)"#;

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    assert!((found / expected - 1.0).abs() < share, "{found} should be {expected}");
}

#[test]
fn a_fast_point_leaves_an_even_trail_of_the_same_total_at_any_resolution_and_rate() {
    for (cells, fps, substeps) in [(24, 5, 1), (48, 20, 1), (48, 10, 3)] {
        let nodes = format!(
            r#""p": particles(emitters: {SHOT}, gravity: 0, drag: 0),
            "g": gas(air: air(size: ({cells}, {cells}), width: 1, walls: "open"), substeps: {substeps}, {STILL},
                emitters: gas_from_points(points: From("p"), radius: 0.02, rate: 5, push: 0, smoke: 3, colour: (1, 0.5, 0)))"#
        );
        let [smoke, green] = at_time(&nodes, ["g.smoke", "integral(g.colour.g)"], fps, 0.6);
        let side = 2 * cells;
        let each_second = 3.0 * (2.0 * 0.04 + 5.0 * PI * 0.02 * 0.02);
        assert_within(smoke.iter().sum::<f32>() / (side * side) as f32, 0.37 * each_second, 1e-3);
        assert_within(green[0], 0.5 * 0.37 * each_second, 1e-3);
        for x in side / 5..side * 3 / 4 {
            assert_within(smoke[x..].iter().step_by(side).sum::<f32>() / side as f32, each_second / 2.0, 0.04);
        }
    }
}

#[test]
fn each_point_gives_its_own_amounts_in_3d_and_its_momentum() {
    let nodes = format!(
        r#""n": points(count: 2),
        "p": Record(position: Formula("(0.5, 0.3 + 0.4 * n, 0.5)"), velocity: Formula("(2 + n, 0, 0)")),
        "g": gas(air: air(size: (16, 16, 16), width: 1, walls: "tiling"), detail: 1, {STILL}, emitters: gas_from_points(
            points: From("p"), radius: 0.05, rate: 10, inherit: 1, push: 0.1, smoke: Formula("1 + n"), heat: Formula("1 - n")))"#
    );
    let totals =
        at_time(&nodes, ["integral(g.smoke)", "integral(g.heat)", "integral(g.velocity.x)"], 20, 0.05).concat();
    let [slow, fast] = [2.0, 3.0].map(|speed| PI * 0.05 * 0.05 * (speed + 10.0 * 0.05 * 4.0 / 3.0) / 20.0);
    assert_within(totals[0], slow + 2.0 * fast, 1e-3);
    assert_within(totals[1], slow, 1e-3);
    assert_within(totals[2], 0.1 * (2.0 * slow + 3.0 * fast), 0.02);
}

#[test]
fn points_ride_the_draught_that_their_own_heat_makes() {
    let rise = |heat: f32| {
        let nodes = format!(
            r#""both": gas_with_particles(air: air(size: (24, 24), width: 1, walls: "open"), turbulence: 0, swirl: 0, wisps: 0,
                thinning: 0, margin: 0, gravity: 0, rides: true, radius: 0.05, trail: 0, push: 0, point_heat: {heat},
                emitters: source(mask: sphere(centre: (0.15, 0.8)), smoke: 0, heat: 0, fuel: Keys([(0, 0, "hold"), (0.27, 1)])),
                point_emitters: point_emitter(shape: "point", axes: 2, position: (0.5, 0.3), speed: 0, life: 9, rate: 4))"#
        );
        let [heights, smoke] = at_time(&nodes, ["both.points.position.y", "integral(both.smoke)"], 20, 0.45);
        assert_eq!(heights.len(), 2);
        assert_within(smoke[0], (0.45 + 0.2) * 5.0 * PI * 0.05 * 0.05, 0.02);
        heights[0] - 0.3
    };
    assert!(rise(0.0).abs() < 1e-6);
    // No faster than the hottest gas would rise with no air to push aside.
    let free = 3.0 * 5.0 * 0.45_f32.powi(3) / 6.0;
    let risen = rise(1.0);
    assert!((0.1 * free..free).contains(&risen), "{risen}");
}

/// One of them has points pick from a grid that a CPU driver would keep in strips.
#[test]
fn the_manuals_examples_make_valid_kernels() {
    let manual = std::fs::read_to_string("../docs/points-and-fluids.md").unwrap();
    let examples: Vec<_> = manual.split("```ron\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 4);
    for example in examples {
        for kernel in plan(&effect(example), &Target::default().tuned_for_cpu(true)).kernels {
            assert_eq!(fault_in(&kernel.source), None);
        }
    }
}
