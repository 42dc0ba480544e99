//! State whose initial value has no grid takes the grid of its `next`.

use crate::harness::{graph, run};

const GRIDS: &str = r#""rhs": grid(field: noise(), size: (6, 4), edges: "wall"),
    "wind": resample(field: (0.3, 0.1), like: From("rhs"))"#;

#[test]
fn an_initial_value_with_no_grid_gives_what_it_would_on_the_grid_of_its_next() {
    for (initial, next) in [
        ("0", r#"jacobi(field: From("zone.x"), rhs: From("rhs"))"#),
        ("noise()", r#"add(a: From("zone.x"), b: From("rhs"))"#),
        ("(1, 2)", r#"multiply(a: From("zone.x"), b: From("rhs"))"#),
        ("0.5", r#"add(a: advect(field: From("zone.x"), velocity: From("wind")), b: From("rhs"))"#),
    ] {
        for (zone, frame) in [("repeat(count: 3", 0), ("repeat(count: 0", 0), ("simulation(substeps: 1", 2)] {
            let [bare, gridded] =
                [initial.into(), format!(r#"resample(field: {initial}, like: From("rhs"))"#)].map(|initial| {
                    let nodes =
                        format!(r#"{GRIDS}, "zone": {zone}, state: {{"x": (initial: {initial}, next: {next})}})"#);
                    run(&graph(&nodes, &["zone"])).first(frame)
                });
            assert_eq!(bare, gridded, "{zone} from {initial}");
        }
    }
}

#[test]
fn a_grid_and_an_element_spread_to_the_state_that_needs_them_and_no_other() {
    let nodes = r#""zone": repeat(count: 3, state: {
        "late": (initial: 0, next: From("zone.sum")),
        "sum": (initial: 1, next: add(a: From("zone.sum"), b: grid(field: (1, 2), size: (2, 1)))),
        "runs": (initial: 0, next: add(a: From("zone.runs"), b: 1)),
    })"#;
    let values: Vec<_> = run(&graph(nodes, &["zone.late", "zone.sum", "zone.runs"])).frame(0);
    let values: Vec<_> = values.into_iter().map(|array| array.values).collect();
    assert_eq!(values, [vec![3.0, 5.0, 3.0, 5.0], vec![4.0, 7.0, 4.0, 7.0], vec![3.0]]);
}

#[test]
fn state_that_meets_no_other_grid_takes_that_of_the_flow_that_carries_it() {
    let zone = r#""zone": simulation(state: {"x": (initial: 2, next: advect(field: From("zone.x"), velocity: From("wind")))})"#;
    let carried = run(&graph(&format!("{GRIDS}, {zone}"), &["zone"])).first(1);
    assert_eq!(carried.shape, [4, 6]);
    assert!(carried.values.iter().all(|value| (value - 2.0).abs() < 1e-5));
}

#[test]
fn one_value_goes_down_a_pyramid_on_the_grid_of_the_others() {
    let nodes = r#""zone": pyramid(
        smallest: 1,
        down: (state: {
            "level": (initial: grid(size: (8, 8)), next: coarsen(field: From("zone.level"))),
            "depth": (initial: 0, next: add(a: From("zone.depth"), b: 1)),
        }),
        up: (state: {"deepest": (initial: From("zone.depth"), next: From("zone.deepest"))}),
    )"#;
    assert_eq!(run(&graph(nodes, &["zone"])).first(0).values, [3.0]);
}
