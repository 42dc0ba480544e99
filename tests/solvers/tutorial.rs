//! The graph that `docs/smoke-solver.md` ends with.

use super::{assert_near, cells, divergences, flow_at, next, norm, numbers};
use crate::harness::run;
use crate::lattice::Lattice;

#[test]
fn the_tutorials_smoke_rises_and_spreads_in_air_that_keeps_its_volume() {
    let page = std::fs::read_to_string("../docs/smoke-solver.md").unwrap();
    let graph = page.split("```ron\n").nth(1).unwrap().split("```").next().unwrap();
    let probes = r#"outputs: {"smoke": (value: From("fluid.smoke")), "flow": (value: From("fluid.velocity")), "#;
    let (frame, lattice) = (run(&graph.replace("outputs: {", probes)).frame(55), Lattice::new(&[128, 128]));
    let (smoke, flow) = (&frame[0], &frame[1]);

    // With no pressure the flow would be straight up, and its divergence would be all of its stretching along y.
    let stretching = cells(&lattice).map(|cell| flow_at(flow, next(cell, 1), 1) - flow_at(flow, cell, 1));
    let left = norm(divergences(&lattice, flow)) * lattice.cell_size() / norm(stretching);
    assert!(left < 0.2, "{left} of the divergence is left");

    // Linear interpolation makes no new extremes.
    assert!(numbers(smoke).all(|smoke| (0.0..1.0001).contains(&smoke)));
    let thick = cells(&lattice).zip(numbers(smoke)).filter(|(_, smoke)| *smoke > 0.5);
    let places = Vec::from_iter(thick.map(|(cell, _)| cell.map(|index| (index as f64 + 0.5) * lattice.cell_size())));
    let reach = |axis: usize, sign: f64| places.iter().map(|place| sign * place[axis]).fold(f64::MIN, f64::max);
    // The source reaches 0.1 each way from (0.5, 0.15).
    assert!(reach(1, 1.0) > 0.5 && reach(0, 1.0) > 0.65, "it reaches ({}, {})", reach(0, 1.0), reach(1, 1.0));
    assert_near(reach(0, 1.0) - reach(0, -1.0), 1.0, 0.01, "the sum of its left and right edges");
}
