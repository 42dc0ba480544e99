//! What happens to the things that a flow carries: they spread, fade, are emitted and burn.

use std::f64::consts::{PI, TAU};

use eddyline_io::Array;

use super::{assert_near, numbers};
use crate::harness::{Folder, Run, assert_close, graph_with};
use crate::lattice::Lattice;

/// Steps a field that starts as `initial`, which may read `start.npy`. `next` reads it as `From("state")`.
fn evolve(start: &Array, initial: &str, next: &str, fps: u64) -> Run {
    let folder = Folder::new();
    folder.write_array("start.npy", start);
    let nodes = format!(r#""state": simulation(state: {{"field": (initial: {initial}, next: {next})}}),"#);
    folder.run(&graph_with(&format!("fps: {fps},"), &nodes, &["state"]))
}

const START: &str = r#"array(file: "start.npy")"#;

#[test]
fn diffusion_shrinks_a_sine_at_the_exact_rate() {
    // Each wave suits its sides: no flux through a clamp, and zero on a wall.
    for (edges, wavenumber, phase) in [("repeat", TAU, 1.0), ("clamp", PI, PI / 2.0), ("wall", PI, 0.0)] {
        for size in [&[24, 24][..], &[16, 16, 16]] {
            let lattice = Lattice::new(size);
            let wave = |height: f64| {
                lattice.scalars(|point| {
                    height * point[..size.len()].iter().map(|x| (wavenumber * x + phase).sin()).product::<f64>()
                })
            };
            let initial = format!(r#"boundary(field: {START}, edges: "{edges}")"#);
            let found = evolve(&wave(1.0), &initial, r#"diffuse(field: From("state"), rate: 0.01)"#, 40).first(20);
            let left = (-0.01 * size.len() as f64 * wavenumber * wavenumber * 0.5).exp();
            assert_close(&found, &wave(left), 0.01, edges);
        }
    }
}

#[test]
fn diffusion_is_as_fast_on_any_grid_and_at_any_frame_rate() {
    for (cells, fps) in [(32, 60), (512, 10), (128, 1)] {
        let wave = |height: f64| Lattice::new(&[cells, 2]).scalars(|[x, ..]| height * (PI * x).cos());
        let found = evolve(&wave(1.0), START, r#"diffuse(field: From("state"), rate: 0.05)"#, fps).first(fps);
        assert_close(&found, &wave((-0.05 * PI * PI).exp()), 0.01, &format!("{cells} cells at {fps} fps"));
    }
}

#[test]
fn diffusion_at_an_uneven_rate_keeps_the_total_and_stops_at_a_collider() {
    let lattice = Lattice::new(&[16, 2]);
    let next = r#"diffuse(
        field: From("state"),
        rate: add(a: component(field: position()), b: 0.1),
        solid: box(centre: (0.75, 0), extent: (0.5, 9)),
    )"#;
    let found = evolve(&lattice.scalars(|[x, ..]| (x < 0.125).into()), START, next, 2).first(6);
    assert_close(&found, &lattice.scalars(|[x, ..]| if x < 0.5 { 0.25 } else { 0.0 }), 1e-4, "the dye");
}

#[test]
fn diffusion_at_any_rate_makes_no_new_extremes() {
    let spot = Lattice::new(&[24, 24]).scalars(|[x, y, _]| ((x - 0.5).hypot(y - 0.5) < 0.2).into());
    for rate in ["0", "1", "1e30"] {
        let found = evolve(&spot, START, &format!(r#"diffuse(field: From("state"), rate: {rate})"#), 40).first(3);
        assert!(numbers(&found).all(|value| (0.0..=1.0).contains(&value)), "at {rate}");
    }
}

#[test]
fn dissipation_is_the_same_at_any_frame_rate() {
    let lattice = Lattice::new(&[4, 4]);
    for fps in [1, 24, 240] {
        let mut run =
            evolve(&lattice.scalars(|[x, ..]| x), START, r#"dissipate(field: From("state"), rate: 1.5)"#, fps);
        assert_close(&run.first(fps), &lattice.scalars(|[x, ..]| x * (-1.5_f64).exp()), 1e-4, "what is left");
    }
}

#[test]
fn maccormack_is_second_order_and_the_plain_scheme_first() {
    for (scheme, order) in [("semi_lagrangian", 1.0), ("maccormack", 2.0)] {
        let [coarse, fine] = [32, 64].map(|cells| {
            let wave = Lattice::new(&[cells, 2]).scalars(|[x, ..]| (TAU * x).sin());
            let initial = format!(r#"boundary(field: {START}, edges: "repeat")"#);
            let next = format!(r#"advect(field: From("state"), velocity: (1, 0), scheme: "{scheme}")"#);
            // Once round the box, at 0.8 cells a step.
            let steps = 5 * cells as u64 / 4;
            let found = evolve(&wave, &initial, &next, steps).first(steps);
            numbers(&found).zip(numbers(&wave)).map(|(a, b)| (a - b).abs()).sum::<f64>() / cells as f64
        });
        assert_near((coarse / fine).log2(), order, 0.25, scheme);
    }
}

#[test]
fn maccormacks_clamp_favours_neither_side_of_a_flow() {
    let cone = Lattice::new(&[16, 16]).scalars(|[x, y, _]| if y < 0.5 { 0.5 - (x - 0.5).abs() } else { 0.0 });
    let next = r#"advect(field: From("state"), velocity: (0, 0.3), scheme: "maccormack")"#;
    for row in evolve(&cone, START, next, 16).first(8).values.chunks(16) {
        assert!(row.iter().zip(row.iter().rev()).all(|(left, right)| (left - right).abs() < 1e-5), "{row:?}");
    }
}

#[test]
fn a_fast_emitter_leaves_no_gaps() {
    let lattice = Lattice::new(&[96, 24]);
    // It goes seven times its own width in each step.
    let next = r#"maximum(a: From("state"), b: emitter(
        shape: sphere(centre: (0, 0), radius: 0.02), position: Expr("(0.3 + 0.28 * time, 0.125)"), amount: 1, noise: 0,
    ))"#;
    let trail = evolve(&lattice.scalars(|_| 0.0), START, next, 1).first(3);
    for ([x, y, _], found) in lattice.centres().zip(numbers(&trail)) {
        let from_path = (x - x.clamp(0.3, 1.14)).hypot(y - 0.125);
        if (from_path - 0.02).abs() > lattice.cell_size() {
            assert_near(found, (from_path < 0.02).into(), 1e-3, &format!("the trail at {x}, {y}"));
        }
    }
}

/// Burns a row of cells of smoke, heat, fuel and flame, and gives them after `seconds`.
fn burn(gases: &[[f32; 4]], fps: u64, seconds: f64) -> Vec<[f32; 4]> {
    let start = Array { shape: vec![1, gases.len(), 4], values: gases.concat() };
    let next = r#"burn(gas: From("state"), ignition: 0.5, rate: 2, heat: 3, soot: 0.4)"#;
    let mut run = evolve(&start, r#"array(file: "start.npy", element: "data")"#, next, fps);
    run.first((seconds * fps as f64) as u64).values.as_chunks().0.to_vec()
}

#[test]
fn fuel_burns_only_above_its_ignition_heat() {
    let unlit = [[0.1, 0.0, 1.0, 0.0], [0.1, 0.45, 1.0, 0.0], [0.1, 2.0, 0.0, 0.0]];
    assert_eq!(burn(&unlit, 20, 1.0), unlit);
    let [_, heat, fuel, flame] = burn(&[[0.0, 0.5, 1.0, 0.0]], 20, 0.25)[0].map(f64::from);
    for (found, expected, what) in [(heat, 2.0, "the heat"), (fuel, 0.5, "the fuel"), (flame, 0.5, "the flame")] {
        assert_near(found, expected, 1e-5, what);
    }
}

#[test]
fn heat_and_soot_add_up_to_the_fuel_that_burnt_at_any_frame_rate() {
    let fuels = [0.1, 0.5, 1.0, 2.0];
    for fps in [1, 7, 60] {
        let burnt = burn(&fuels.map(|fuel| [0.1, 1.0, fuel, 0.0]), fps, 2.0);
        for (fuel, [smoke, heat, left, flame]) in fuels.map(f64::from).into_iter().zip(burnt) {
            assert_near(heat.into(), 1.0 + 3.0 * fuel, 1e-4, "the heat");
            assert_near(smoke.into(), 0.1 + 0.4 * fuel, 1e-4, &format!("the smoke from {fuel}"));
            assert_eq!([left, flame], [0.0; 2]);
        }
    }
}

#[test]
fn neighbours_whose_traces_differ_in_length_each_go_their_own_distance() {
    // Each column rises at its own speed, by up to five cells. A ramp is carried exactly.
    let lattice = Lattice::new(&[32, 32]);
    let next = r#"advect(field: From("state"), velocity: grid(field: multiply(a: component(field: position()), b: (0, 1.5)), size: (32, 32)))"#;
    let found = evolve(&lattice.scalars(|[_, y, _]| y), START, next, 10).first(1);
    assert_close(&found, &lattice.scalars(|[x, y, _]| (y - 0.15 * x).max(0.5 / 32.0)), 1e-3, "the ramp");
}
