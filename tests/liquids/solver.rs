use std::f32::consts::{PI, TAU};

use super::{assert_within, measure};
use crate::harness::Run;

const GRAVITY: f32 = 9.81;

/// A `liquid` called `water` in a closed unit square, whose points are `p`.
fn in_tank(cells: u32, settings: &str, formulas: &[&str]) -> Run {
    let air = format!(r#"air(size: ({cells}, {cells}), width: 1, walls: "closed")"#);
    measure(&format!(r#""water": liquid(air: {air}, {settings}), "p": Record(base: From("water.points"))"#), formulas)
}

fn mean(attribute: &str) -> String {
    format!("reduce({attribute}) / point_count(p.position)")
}

/// Twice the mean time between the moments at which a run's first number changes sign.
fn period(run: &mut Run, frames: u64) -> f32 {
    let values: Vec<f32> = (0..frames).map(|frame| run.numbers(frame)[0]).collect();
    let pairs = values.array_windows().enumerate().filter(|(_, [before, after])| before * after < 0.0);
    let crossings: Vec<f32> = pairs.map(|(frame, [before, after])| frame as f32 + before / (before - after)).collect();
    2.0 * (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32 / 60.0
}

#[test]
fn the_pressure_under_a_surface_is_the_weight_above_wherever_that_lies_in_its_cell() {
    for height in [0.41, 0.45] {
        let nodes = format!(
            r#""falling": boundary(field: grid(field: (0, -1), size: (16, 16), location: "faces"), edges: "slip"),
            "held": project(velocity: From("falling"), surface: Formula("position.y - {height}"))"#
        );
        let wrong = format!("reduce(abs(held.pressure - max({height} - position.y, 0)), 'maximum')");
        assert!(measure(&nodes, &[&wrong]).numbers(0)[0] < 1e-4);
    }
}

#[test]
fn a_tank_sloshes_at_the_period_of_its_lowest_mode() {
    let fill = r#"fill: Formula("position.y < 0.4 + 0.05 * cos(pi * position.x)")"#;
    let mut run = in_tank(32, fill, &[&mean("p.position.x - 0.5")]);
    assert_within(period(&mut run, 240), TAU / (GRAVITY * PI * (0.4 * PI).tanh()).sqrt(), 0.03);
}

#[test]
fn a_weightless_drop_wobbles_at_rayleighs_period() {
    let drop = r#"fill: Formula("length((position - 0.5) * (0.9, 1 / 0.9)) < 0.25"), gravity: (0, 0), tension: 0.03"#;
    let mut run = in_tank(48, drop, &[&mean("(p.position.x - 0.5)^2 - (p.position.y - 0.5)^2")]);
    assert_within(period(&mut run, 150), TAU / (6.0 * 0.03 / 0.25_f32.powi(3)).sqrt(), 0.08);
}

#[test]
fn viscosity_leaves_a_drop_spinning_and_stops_one_that_is_stretching() {
    let kept = |flow: &str| {
        let drop = r#"fill: sphere(centre: (0.5, 0.5), radius: 0.25), gravity: (0, 0), viscosity: 0.2"#;
        let settings = format!(r#"{drop}, fill_velocity: Formula("0.5 * {flow}")"#);
        let mut run = in_tank(32, &settings, &[&mean("length(p.velocity)")]);
        let first = run.numbers(0)[0];
        run.numbers(20)[0] / first
    };
    assert_within(kept("(0.5 - position.y, position.x - 0.5)"), 1.0, 0.1);
    assert!(kept("(position.x - 0.5, 0.5 - position.y)") < 0.1);
}

#[test]
fn a_viscous_film_runs_down_a_wall_at_nusselts_speed() {
    let nodes = r#""water": liquid(air: boundary(field: air(size: (16, 160), width: 0.25, base: (0.125, 0)), edges: "slip",
            top: "clamp", bottom: "clamp"), fill: Formula("position.x < 0.125"), viscosity: 0.1, gravity: (0, -1))"#;
    let speed = "reduce(-water.velocity.y * (position.x < 0.125 && abs(position.y - 1.25) < 0.125)) / (8 * 16)";
    assert_within(measure(nodes, &[speed]).numbers(30)[0], 0.125_f32.powi(2) / (3.0 * 0.1), 0.12);
}

/// A tap 0.125 wide that runs at 1.5, a block, and a drain.
fn plumbed(block: &str, drain: &str) -> Run {
    let settings = format!(
        r#"emitters: source(mask: box(centre: (0.5, 0.875), extent: (0.125, 0.125)), velocity: (0, -1.5)), colliders: {block},
        drain: {drain}, gravity: (0, -1)"#
    );
    in_tank(32, &settings, &["water.volume", "water.removed", "reduce(p.position.y, 'minimum')"])
}

const NO_DRAIN: &str = "box(centre: (5, 5), extent: (1, 0.2))";

#[test]
fn a_tap_gives_its_width_times_its_speed_and_a_shelf_holds_it_all() {
    let mut run = plumbed("box(centre: (0.5, 0.3), extent: (2, 0.02))", NO_DRAIN);
    let (early, late) = (run.numbers(10), run.numbers(70));
    assert_within(late[0] - early[0], 0.125 * 1.5, 0.05);
    assert!(late[1] == 0.0 && late[2] > 0.3, "{late:?}");
}

#[test]
fn a_drain_takes_all_that_reaches_it() {
    let mut run = plumbed("box(centre: (5, 5), extent: (2, 0.02))", "box(centre: (0.5, 0.4), extent: (1, 0.2))");
    let (early, late) = (run.numbers(30), run.numbers(60));
    assert_within(late[0], early[0], 0.1);
    assert!(late[1] == 0.0 && late[2] > 0.49, "{late:?}");
}

#[test]
fn a_tap_inside_a_collider_gives_nothing() {
    assert_eq!(plumbed("box(centre: (0.5, 0.875), extent: (0.4, 0.4))", NO_DRAIN).numbers(10)[0], 0.0);
}

#[test]
fn a_piston_in_a_sealed_box_removes_what_has_no_room_and_counts_it() {
    let piston =
        r#"collider(shape: box(centre: (0, 0), extent: (2, 2)), position: Expr("(0.5, 2 - 0.75 * min(time, 1))"))"#;
    let measures = ["water.volume", "water.removed", "reduce(length(p.velocity), 'maximum')"];
    let mut run = in_tank(32, &format!("fill: 1, colliders: {piston}"), &measures);
    let (first, last) = (run.numbers(0), run.numbers(120));
    assert_within(last[0] + last[1], first[0], 1e-4);
    assert!((0.24..0.32).contains(&last[0]) && last[2] < 5.0, "{last:?}");
}

#[test]
fn two_colours_blend_into_their_mean() {
    let settings = r#"fill: Formula("position.y < 0.5"), mixing: 20,
        colour: Formula("mix((1, 0, 0, 1), (0, 0, 1, 1), fract(4 * position.x) < 0.5)")"#;
    let found = in_tank(16, settings, &[&mean("p.colour.r"), "reduce(abs(p.colour.r - 0.5), 'maximum')"]).numbers(120);
    assert!((found[0] - 0.5).abs() < 0.01 && found[1] < 0.15, "{found:?}");
}

#[test]
fn a_splash_makes_whitewater_and_a_still_pool_none() {
    let count = |reach: f32| {
        let nodes = format!(
            r#""water": liquid(air: air(size: (32, 32), width: 1, walls: "closed"), fill: Formula("position.x < {reach:?} && position.y < 0.6")),
            "white": whitewater(body: From("water.body"))"#
        );
        measure(&nodes, &["point_count(white.position)"]).numbers(60)[0]
    };
    assert!(count(2.0) == 0.0 && count(0.4) > 100.0);
}
