//! `navier_stokes`, on flows whose course is known.

use std::f64::consts::{PI, TAU};

use eddyline_io::Array;

use super::{assert_near, cells, flow_at, next, numbers, peak};
use crate::harness::{Folder, Run, assert_close, graph_with};
use crate::lattice::{Lattice, Point};

const FPS: u64 = 30;

/// Steps a flow, and gives it and its energy. `nodes` are there for `inputs` to use.
fn simulate(start: &Array, walls: &str, nodes: &str, inputs: &str) -> Run {
    let folder = Folder::new();
    folder.write_array("start.npy", start);
    let nodes = format!(
        r#"{nodes}
        "start": boundary(field: array(file: "start.npy", element: "vector", location: "faces"), {walls}),
        "fluid": simulation(state: {{
            "velocity": (initial: From("start"), next: navier_stokes(velocity: From("fluid.velocity"), {inputs})),
        }}),
        "energy": kinetic_energy(velocity: From("fluid")),"#
    );
    folder.run(&graph_with(&format!("fps: {FPS},"), &nodes, &["fluid", "energy"]))
}

pub(super) fn taylor_green([x, y, _]: Point) -> Point {
    [(PI * x).sin() * (PI * y).cos(), -(PI * x).cos() * (PI * y).sin(), 0.0]
}

/// The share of a vortex's energy that is left after a second. It starts with a quarter.
fn energy_kept(inputs: &str) -> f64 {
    let mut run = simulate(&Lattice::new(&[32, 32]).faces(taylor_green), r#"edges: "slip""#, "", inputs);
    assert_near(run.numbers(0)[1].into(), 0.25, 1e-5, "the starting energy");
    f64::from(run.numbers(FPS)[1]) / 0.25
}

#[test]
fn reflection_keeps_a_vortexs_energy_and_maccormack_loses_only_what_projection_takes() {
    let [plain, maccormack, reflection] =
        ["semi_lagrangian", "maccormack", "reflection"].map(|scheme| energy_kept(&format!(r#"scheme: "{scheme}""#)));
    // A step turns dt·∇p into a gradient, whose energy is π²·dt²/2 of the whole, times the whole again.
    assert_near(maccormack, 1.0 / (1.0 + PI * PI / 2.0 / FPS as f64), 0.01, "MacCormack's energy");
    assert_near(reflection, 1.0, 0.005, "reflection's energy");
    assert!(plain < maccormack - 0.03, "{plain} against {maccormack}");
}

#[test]
fn viscosity_slows_a_vortex_at_the_exact_rate() {
    let exact = (-4.0 * PI * PI * 0.01).exp();
    assert_near(energy_kept("viscosity: 0.01"), exact, 0.01 * exact, "the energy");
}

#[test]
fn a_sliding_wall_and_a_force_give_couettes_and_poiseuilles_flows() {
    let lattice = Lattice::new(&[8, 8]);
    let walls = r#"edges: "repeat", bottom: "wall", top: "wall", top_value: (0.5, 0)"#;
    let inputs = r#"viscosity: 0.5, force: (1, 0), scheme: "maccormack""#;
    let found = simulate(&lattice.faces(|_| [0.0; 3]), walls, "", inputs).first(2 * FPS);
    // The wall's ghost cell is linear, which adds force · h² / (8 · viscosity).
    let exact = lattice.faces(|[_, y, _]| [0.5 * y + y * (1.0 - y) + 1.0 / 256.0, 0.0, 0.0]);
    assert_close(&found, &exact, 1e-3, "the steady flow");
}

#[test]
fn a_viscous_flow_sticks_to_colliders_and_moves_with_them() {
    let lattice = Lattice::new(&[16, 16]);
    let banks = r#""banks": subtract(a: 1, b: box(centre: (0.5, 0.5), extent: (9, 0.5))),"#;
    for scheme in ["reflection", "maccormack"] {
        let inputs = format!(
            r#"viscosity: 0.25, force: (1, 0), solid: From("banks"), solid_velocity: (0.1, 0), scheme: "{scheme}""#
        );
        let found = simulate(&lattice.faces(|_| [0.0; 3]), r#"edges: "repeat""#, banks, &inputs).first(FPS);
        let between = |y: f64| if (y - 0.5).abs() < 0.25 { 2.0 * (y - 0.25) * (0.75 - y) + 1.0 / 512.0 } else { 0.0 };
        assert_close(&found, &lattice.faces(|[_, y, _]| [0.1 + between(y), 0.0, 0.0]), 1e-3, scheme);
    }
}

#[test]
fn periodic_walls_tile() {
    let lattice = Lattice::new(&[24, 24]);
    let swirls = |[x, y, _]: Point| {
        let diagonal = (TAU * (x + 2.0 * y)).cos();
        [0.7 + (TAU * y).sin() + 0.4 * diagonal, 0.4 + (2.0 * TAU * x).sin() - 0.2 * diagonal, 0.0]
    };
    let [flow, shifted] = [[0.0, 0.0], [9.0, 5.0]].map(|[right, up]| {
        let start = lattice.faces(|[x, y, z]| swirls([x + right / 24.0, y + up / 24.0, z]));
        simulate(&start, r#"edges: "repeat""#, "", "tolerance: 0, viscosity: 0.001").first(10)
    });
    // No side is special, so a shifted start gives the same flow, shifted.
    for ([x, y, _], axis) in cells(&lattice).flat_map(|cell| [(cell, 0), (cell, 1)]) {
        let expected = flow_at(&flow, [(x + 9) % 24, (y + 5) % 24, 0], axis);
        assert_near(flow_at(&shifted, [x, y, 0], axis), expected, 1e-3, "the shifted flow");
    }
    for along in 0..24 {
        assert_near(flow_at(&flow, [24, along, 0], 0), flow_at(&flow, [0, along, 0], 0), 1e-5, "the right side");
        assert_near(flow_at(&flow, [along, 24, 0], 1), flow_at(&flow, [along, 0, 0], 1), 1e-5, "the top");
    }
}

const PUSHED: &str = r#"solid: From("body"), solid_velocity: From("body.velocity"), scheme: "maccormack""#;

#[test]
fn a_piston_drives_all_the_fluid_in_a_pipe_at_its_own_speed() {
    let lattice = Lattice::new(&[32, 8]);
    let piston = r#""body": collider(
        shape: box(centre: (0, 0), extent: (0.1, 1)), position: Expr("(0.3 + 0.6 * time, 0.125)"),
    ),"#;
    let walls = r#"edges: "slip", left: "clamp", right: "clamp""#;
    let found = simulate(&lattice.faces(|_| [0.0; 3]), walls, piston, PUSHED).first(10);
    assert_close(&found, &lattice.faces(|_| [0.6, 0.0, 0.0]), 2e-3, "the flow");
}

#[test]
fn a_moving_disc_sets_off_the_flow_of_a_dipole() {
    let lattice = Lattice::new(&[64, 64]);
    let disc = r#""body": collider(shape: sphere(centre: (0, 0), radius: 0.1), position: Expr("(0.5 + time - 1 / fps, 0.5)")),"#;
    let flow = simulate(&lattice.faces(|_| [0.0; 3]), r#"edges: "slip""#, disc, PUSHED).first(1);
    // At a distance r the speed is (radius / r)², forward ahead of it and backward beside it. The
    // walls add a backflow of half the share of the box that the disc covers.
    let (dipole, backflow) = ((0.1 * 64.0 / 12.0_f64).powi(2), PI * 0.01 / 2.0);
    assert_near(flow_at(&flow, [44, 32, 0], 0), dipole - backflow, 0.05, "the flow ahead");
    assert_near(flow_at(&flow, [32, 44, 0], 0), -dipole - backflow, 0.05, "the flow beside it");
}

#[test]
fn a_turning_paddle_carries_its_faces_round_with_it() {
    let lattice = Lattice::new(&[32, 32]);
    let paddle = r#""body": collider(
        shape: box(centre: (0, 0), extent: (0.6, 0.15)), position: (0.5, 0.5), angle: Expr("90 * (time - 1 / fps)"),
    ),"#;
    let flow = simulate(&lattice.faces(|_| [0.0; 3]), r#"edges: "slip""#, paddle, PUSHED).first(1);
    assert_near(flow_at(&flow, [23, 18, 0], 1), PI / 2.0 * 7.5 / 32.0, 1e-4, "the flow on its top");
    assert!(flow_at(&flow, [23, 20, 0], 1) > 0.1 && flow_at(&flow, [8, 12, 0], 1) < -0.1);
}

#[test]
fn a_collider_that_jumps_stirs_nothing() {
    let body = r#""body": collider(
        shape: box(centre: (0, 0), extent: (0.3, 0.1)),
        position: Keys([(0, (0.3, 0.3), "hold"), (0.05, (0.7, 0.6))]),
        angle: Expr("if(time < 0.1, 0, 90)"),
    ),"#;
    let mut flow = simulate(&Lattice::new(&[32, 32]).faces(|_| [0.0; 3]), r#"edges: "slip""#, body, PUSHED);
    assert_eq!(peak((1..6).map(|frame| peak(numbers(&flow.first(frame))))), 0.0);
}

#[test]
fn all_that_blows_into_a_tunnel_gets_past_an_obstacle() {
    let lattice = Lattice::new(&[24, 12, 12]);
    let walls = r#"edges: "slip", left: "wall", left_value: (1, 0, 0), right: "clamp""#;
    let inputs = r#"solid: sphere(centre: (0.3, 0.25, 0.25), radius: 0.13), scheme: "maccormack""#;
    let flow = simulate(&lattice.faces(|_| [0.0; 3]), walls, "", inputs).first(4);
    for x in 0..24 {
        let slice = cells(&lattice).filter(|cell| cell[0] == x).map(|cell| flow_at(&flow, next(cell, 0), 0));
        assert_near(slice.sum::<f64>() / 144.0, 1.0, 2e-3, "the mean flow along it");
    }
}

#[test]
fn gravity_leaves_a_closed_box_of_fluid_at_rest() {
    let still = Lattice::new(&[32, 32]).faces(|_| [0.0; 3]);
    for (scheme, viscosity) in
        [("maccormack", 0.0), ("reflection", 0.0), ("maccormack", 0.1), ("reflection", 0.1), ("leapfrog", 0.0)]
    {
        let inputs = format!(r#"force: (0, -9.8), scheme: "{scheme}", viscosity: {viscosity}"#);
        let flow = simulate(&still, r#"edges: "wall""#, "", &inputs).first(10);
        // In free fall it would have reached 3.3.
        assert!(peak(numbers(&flow)) < 0.01, "{scheme} reaches {}", peak(numbers(&flow)));
    }
}
