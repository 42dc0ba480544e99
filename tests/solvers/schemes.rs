//! The ways in which a gas's flow carries itself.

use std::f64::consts::PI;

use eddyline_io::Array;

use super::flows::taylor_green;
use super::{assert_near, divergences, norm, numbers, peak};
use crate::harness::{Folder, Run, assert_close, graph_with};
use crate::lattice::{Lattice, Point};

const CALM: &str = "detail: 1, lift: 0, drag: 0, swirl: 0, turbulence: 0, wisps: 0";

/// A gas that starts with this flow, at 30 frames a second.
fn stirred(format: u32, start: &Array, walls: &str, inputs: &str) -> Run {
    let folder = Folder::new();
    folder.write_array("start.npy", start);
    let air = format!(r#"boundary(field: array(file: "start.npy", element: "vector", location: "faces"), {walls})"#);
    let graph = graph_with("fps: 30,", &format!(r#""gas": gas(air: {air}, {CALM}, {inputs}),"#), &["gas.velocity"]);
    folder.run(&graph.replacen("format: 1", &format!("format: {format}"), 1))
}

fn energy(flow: &Array) -> f64 {
    norm(numbers(flow)).powi(2)
}

#[test]
fn a_gas_keeps_a_vortexs_energy_by_default() {
    let start = Lattice::new(&[32, 32]).faces(taylor_green);
    let [mut old, mut new] =
        [r#"scheme: "maccormack""#, ""].map(|scheme| stirred(1, &start, r#"edges: "slip""#, scheme));
    let first = energy(&new.first(0));
    // With no pressure before the move, a step loses π²·dt²/2 of the whole, times the whole again.
    assert_near(energy(&old.first(30)) / first, 1.0 / (1.0 + PI * PI / 60.0), 0.01, "MacCormack's energy");
    for frame in 1..=30 {
        assert_near(energy(&new.first(frame)) / first, 1.0, 0.007, "Verlet's energy");
    }
}

/// Its stream function is a Gaussian, so it is a steady flow. Its core's radius is three cells of 32.
fn small_vortex([x, y, _]: Point) -> Point {
    let (x, y) = (x - 0.5, y - 0.5);
    let spin = 6.0 * (-(x * x + y * y) / 0.02).exp();
    [-spin * y, spin * x, 0.0]
}

#[test]
fn flow_maps_keep_a_small_vortex_at_every_frame() {
    let lattice = Lattice::new(&[32, 32]);
    let start = lattice.faces(small_vortex);
    let mut run = stirred(2, &start, r#"edges: "slip""#, r#"scheme: "leapfrog""#);
    for frame in 1..=40 {
        let flow = run.first(frame);
        assert_near(energy(&flow) / energy(&start), 1.0, 0.05, "the energy");
        assert!(peak(divergences(&lattice, &flow)) < 0.02, "frame {frame} has a divergence");
    }
    assert_close(&run.first(40), &start, 0.04 * peak(numbers(&start)), "the vortex");
}

/// In a channel, a force along it that varies only across it adds to the flow whatever that is doing.
#[test]
fn flow_maps_take_each_push_once_whichever_step_it_falls_in() {
    let lattice = Lattice::new(&[8, 16]);
    let start = lattice.faces(|_| [0.3, 0.0, 0.0]);
    let force =
        r#"scheme: "leapfrog", force: Formula("ahead((30 * position.y * (floor(30 * time + 0.75) % 5 == 1), 0))")"#;
    let mut run = stirred(2, &start, r#"edges: "repeat", bottom: "slip", top: "slip""#, force);
    for frame in 1..=17_u64 {
        // Each lasts for a frame, and starts a quarter of the way into one, so the steps are unequal too.
        let pushes = frame.div_ceil(5) as f64 - if frame % 5 == 1 { 0.25 } else { 0.0 };
        let exact = lattice.faces(|[_, y, _]| [0.3 + pushes * y, 0.0, 0.0]);
        assert_close(&run.first(frame), &exact, 0.01, &format!("frame {frame}"));
    }
}

#[test]
fn flow_maps_leave_a_wind_tunnels_even_flow_alone() {
    let start = Lattice::new(&[16, 8]).faces(|_| [1.5, 0.0, 0.0]);
    let walls = r#"edges: "slip", left: "wall", left_value: (1.5, 0), right: "clamp""#;
    assert_close(&stirred(2, &start, walls, r#"scheme: "leapfrog""#).first(13), &start, 2e-3, "the flow");
}
