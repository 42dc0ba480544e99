//! The whole solver for smoke and fire.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use eddyline_io::Array;

use super::{assert_near, cells, numbers, peak};
use crate::harness::{Run, graph_with, run};
use crate::lattice::Lattice;

/// A hot plume with no noise in it, whatever the defaults are.
const PLUME: [(&str, &str); 21] = [
    ("detail", "2"),
    ("smoke", "1"),
    ("heat", "1"),
    ("fuel", "0"),
    ("lift", "4"),
    ("weight", "0"),
    ("cooling", "0.5"),
    ("thinning", "0"),
    ("drag", "0.2"),
    ("swirl", "0"),
    ("turbulence", "0"),
    ("turbulence_size", "0.3"),
    ("wisps", "0"),
    ("ignition", "0.05"),
    ("burn_time", "0.5"),
    ("expansion", "0"),
    ("scheme", r#""verlet""#),
    ("substeps", "1"),
    ("margin", "0"),
    ("source", "sphere(centre: (0.25, 0.25, 0.25), radius: 0.12)"),
    ("collider", "box(centre: (9, 9, 9))"),
];

pub(super) struct Gas {
    pub smoke: Array,
    pub heat: Array,
    pub flame: Array,
    pub velocity: Array,
}

/// The plume's inputs that make it lie still.
pub(super) const STILL: [(&str, &str); 3] = [("lift", "0"), ("drag", "0"), ("cooling", "0")];

/// The plume with some of its inputs changed. Of two changes to one input, the later counts.
pub(super) struct Plume(Run);

impl Plume {
    pub fn new(fps: u64, size: &[usize], edges: &str, changes: &[(&str, &str)]) -> Self {
        let size = Lattice::new(size).ron();
        let air = format!(r#"grid(field: (0, 0), size: {size}, location: "faces", edges: "{edges}")"#);
        let inputs: BTreeMap<_, _> = [("air", &*air)].into_iter().chain(PLUME).chain(changes.iter().copied()).collect();
        let inputs: String = inputs.iter().map(|(name, value)| format!("{name}: {value}, ")).collect();
        let wires = ["gas.smoke", "gas.heat", "gas.flame", "gas.velocity"];
        Self(run(&graph_with(&format!("fps: {fps},"), &format!(r#""gas": gas({inputs}),"#), &wires)))
    }

    pub fn at(&mut self, frame: u64) -> Gas {
        let [smoke, heat, flame, velocity] = self.0.frame(frame).try_into().unwrap();
        Gas { smoke, heat, flame, velocity }
    }
}

/// The plume at a frame of 20 a second.
fn simulate(size: &[usize], edges: &str, changes: &[(&str, &str)], frame: u64) -> Gas {
    Plume::new(20, size, edges, changes).at(frame)
}

#[test]
fn smoke_does_not_cross_a_wall_one_cell_thick() {
    let wall = ("collider", "box(centre: (0.515625, 0.5), extent: (0.03125, 2))");
    let calm = [wall, ("source_velocity", "(0.5, 0)")];
    let wild = [wall, ("source_velocity", "(4, 0)"), ("swirl", "3"), ("turbulence", "8"), ("wisps", "2")];
    for changes in [&calm[..], &wild] {
        let smoke = simulate(&[32, 32], "slip", changes, 40).smoke;
        let most_within = |range: std::ops::Range<f64>| {
            let places = Lattice::new(&[64, 64]).centres().zip(numbers(&smoke)).collect::<Vec<_>>();
            peak(places.into_iter().filter(|([x, ..], _)| range.contains(x)).map(|(_, smoke)| smoke))
        };
        assert!(most_within(0.45..0.5) > 0.3, "the smoke should reach the wall");
        assert_eq!(most_within(0.5..1.0), 0.0, "with {changes:?}");
    }
}

#[test]
fn a_symmetric_scene_stays_symmetric() {
    let scene = [
        ("source", "sphere(centre: (0.5, 0.2, 0.5), radius: 0.12)"),
        ("collider", "box(centre: (0.5, 0.6, 0.5), extent: (0.2, 0.1, 0.2))"),
        ("fuel", "1"),
        ("expansion", "2"),
    ];
    for (size, frame) in [(&[32, 32][..], 20), (&[16, 16, 16], 20)] {
        let smoke = simulate(size, "slip", &scene, frame).smoke;
        let side = 2 * size[0];
        let at = |[x, y, z]: [usize; 3]| f64::from(smoke.values[(z * side + y) * side + x]);
        let fine = Lattice::new(&vec![side; size.len()]);
        assert!(peak(cells(&fine).filter(|cell| cell[1] > side / 3).map(at)) > 0.3, "the smoke should have risen");
        for axis in (0..size.len()).step_by(2) {
            let error = peak(cells(&fine).map(|cell| {
                let mut mirrored = cell;
                mirrored[axis] = side - 1 - cell[axis];
                at(cell) - at(mirrored)
            }));
            assert!(error < 2e-3, "{size:?} is out by {error} along axis {axis}");
        }
    }
}

#[test]
fn a_violent_blast_in_the_open_makes_no_more_smoke_than_its_fuel_can() {
    let changes = [("fuel", "100"), ("expansion", "300"), ("burn_time", "0.0001"), ("soot", "1")];
    let (frames, most_in_a_frame) = (100, 100.0);
    let thickest = peak(numbers(&simulate(&[16, 16], "clamp", &changes, frames).smoke));
    assert!(thickest <= frames as f64 * most_in_a_frame, "{thickest}");
}

#[test]
fn extreme_settings_stay_finite() {
    let cases: [&[(&str, &str)]; 10] = [
        &[("scheme", r#""leapfrog""#), ("lift", "1e6"), ("heat", "1e3"), ("fuel", "100"), ("expansion", "1e5")],
        &[("disturbance", "1e6"), ("shredding", "1e6")],
        &[("lift", "1e6"), ("heat", "1e3"), ("drag", "0"), ("cooling", "0")],
        &[("weight", "1e6"), ("smoke", "1e6")],
        &[("swirl", "1e4"), ("turbulence", "1e5"), ("wisps", "1e3")],
        &[("fuel", "100"), ("expansion", "1e5"), ("burn_time", "0.0001"), ("burn_heat", "1e4"), ("soot", "1e4")],
        &[("fuel", "100"), ("expansion", "1e5")],
        &[("drag", "1e9"), ("wind", "(1e5, -1e5)"), ("source_velocity", "(-1e6, 1e6)")],
        &[("cooling", "1e9"), ("thinning", "1e9"), ("turbulence_size", "0.0001"), ("turbulence", "1")],
        &[("smoke", "0"), ("heat", "0"), ("lift", "0"), ("drag", "0")],
    ];
    for edges in ["slip", "clamp"] {
        for changes in cases {
            let Gas { smoke, heat, flame, velocity } = simulate(&[16, 16], edges, changes, 25);
            let most = peak([smoke, heat, flame, velocity].iter().flat_map(numbers));
            assert!(most.is_finite(), "with {edges} sides and {changes:?}");
        }
    }
}

#[test]
fn fire_in_a_sealed_pocket_stays_there_and_stays_calm() {
    let shell = "subtract(a: sphere(centre: (0.25, 0.25), radius: 0.3), b: sphere(centre: (0.25, 0.25), radius: 0.2))";
    let gas = simulate(&[32, 32], "clamp", &[("collider", shell), ("fuel", "1"), ("expansion", "10")], 20);
    assert!(peak(numbers(&gas.flame)) > 0.5);
    // Unconfined, the pocket's rim would move at 10 × 0.2 / 2, and its heat lifts it about as fast. Allow twice both.
    let fastest = peak(numbers(&gas.velocity));
    assert!(fastest < 4.0, "it reaches {fastest}");
    let places = Lattice::new(&[64, 64]).centres().zip(numbers(&gas.smoke)).collect::<Vec<_>>();
    let outside = places.into_iter().filter(|([x, y, _], _)| (x - 0.25).hypot(y - 0.25) > 0.25);
    assert_eq!(peak(outside.map(|(_, smoke)| smoke)), 0.0);
}

#[test]
fn a_box_that_is_all_solid_holds_nothing() {
    let changes = [("collider", "box(extent: (9, 9, 9))"), ("fuel", "1"), ("expansion", "10")];
    let Gas { smoke, heat, flame, velocity } = simulate(&[16, 16], "slip", &changes, 5);
    assert_eq!(peak([smoke, heat, flame, velocity].iter().flat_map(numbers)), 0.0);
}

/// By Bernoulli, drawing still air in at a speed u takes a pressure of u²/2. So in a duct 1 long, u = 1 / (1 + t/2).
#[test]
fn a_draught_through_an_open_box_dies_away() {
    let air = r#"boundary(field: grid(field: (1, 0), size: (16, 8), location: "faces"), top: "slip", bottom: "slip")"#;
    let nodes = format!(r#""gas": gas(air: {air}, detail: 1, drag: 0, swirl: 0),"#);
    let speed = peak(numbers(&run(&graph_with("fps: 40,", &nodes, &["gas.velocity"])).first(80)));
    assert!((speed - 0.5).abs() < 0.025, "{speed}");
}

#[test]
fn a_force_and_the_drag_balance_at_the_same_speed_at_any_frame_rate() {
    let changes = [("source", "0"), ("force", "(0, 6)"), ("drag", "30"), ("wind", "(0.5, 0)")];
    for fps in [5, 40] {
        let velocity = Plume::new(fps, &[8, 8], "repeat", &changes).at(fps).velocity;
        assert_near(velocity.values[0].into(), 0.5, 1e-4, "the wind");
        assert_near(velocity.values[1].into(), 6.0 / 30.0, 1e-4, "the terminal speed");
    }
}

#[test]
fn viscosity_slows_a_shear_wave_of_gas_at_the_exact_rate() {
    let wave = "vector(x: multiply(a: sine(turns: component(field: position(), axis: \"y\")), b: 0.01))";
    let air = format!(r#"grid(field: {wave}, size: (4, 64), width: 0.0625, location: "faces", edges: "repeat")"#);
    let changes = [("air", &*air), ("source", "0"), ("drag", "0"), ("viscosity", "0.05")];
    let left = 100.0 * peak(numbers(&simulate(&[4, 64], "repeat", &changes, 10).velocity));
    assert_near(left, (-TAU * TAU * 0.05 * 0.5).exp(), 0.004, "what is left");
}
