//! Ordinary nodes work on points, and read grids and functions at their positions.

use eddyline_compile::Target;

use super::effect_of;
use crate::harness::{Run, filter_error, largest_difference};

/// Forty points along a line through the unit square, and a grid that rises as x + 2y.
const LINE: &str = r#"
    "number": points(count: 40, axes: 2),
    "line": Record(position: Formula("(0.2 + number / 80, 0.7 - number / 100)"), weight: Formula("2 * number")),
    "slope": grid(field: Formula("position.x + 2 * position.y"), size: (16, 16)),"#;

fn along(value: impl Fn(f32, [f32; 2]) -> f32) -> Vec<f32> {
    (0..40)
        .map(|number| number as f32)
        .map(|number| value(number, [0.2 + number / 80.0, 0.7 - number / 100.0]))
        .collect()
}

#[test]
fn grids_and_functions_are_read_where_the_points_are() {
    let nodes = format!(
        r#"{LINE} "moved": Record(base: From("line"), position: Formula("line.position + (0.1, 0)")),
        "coded": code(a: From("line.weight"), wgsl: "fn value(cell: Cell, in: Inputs) -> T {{ return in.a + cell.position.y; }}")"#
    );
    let formulas =
        ["slope * line.weight", "line.weight + position.x", "resample(slope, moved.weight)", "coded", "line.position"];
    let found = Run::new(&effect_of(&nodes, &formulas)).frame(0);
    let expected = [
        along(|number, [x, y]| (x + 2.0 * y) * 2.0 * number),
        along(|number, [x, _]| 2.0 * number + x),
        along(|_, [x, y]| x + 0.1 + 2.0 * y),
        along(|number, [_, y]| 2.0 * number + y),
    ];
    for (found, expected) in found.iter().zip(expected) {
        assert!(largest_difference(&found.values, &expected) < 1e-4 + 16.0 * filter_error(), "{found:?}");
    }
    assert_eq!((&found[0].shape[..], &found[4].shape[..]), (&[40][..], &[40, 2][..]));
}

#[test]
fn each_point_has_random_numbers_of_its_own() {
    let found = Run::new(&effect_of(r#""all": points(count: 4000)"#, &["resample(random().x, all)"])).first(0).values;
    let moment = |power| found.iter().map(|value| value.powi(power)).sum::<f32>() / 4000.0;
    assert!((moment(1) - 0.5).abs() < 0.02 && (moment(2) - 1.0 / 3.0).abs() < 0.02);
}

#[test]
fn a_position_that_is_carried_reads_a_grid_where_it_has_got_to() {
    // x grows by itself in each step, alone and in a record.
    let nodes = format!(
        r#"{LINE} "flow": Formula("(0.1 * position.x, 0)"),
        "alone": simulation(state: {{"at": (initial: From("line.position"), next: Formula("alone.at + flow"))}}),
        "whole": simulation(state: {{"all": (initial: Record(base: From("line"), seen: 0),
            next: Record(base: From("whole.all"), position: Formula("whole.all.position + flow"), seen: Formula("whole.all.seen + flow.x")))}})"#
    );
    let found = Run::new(&effect_of(&nodes, &["alone.at.x", "whole.all.seen"])).frame(3);
    assert!(largest_difference(&found[0].values, &along(|_, [x, _]| x * 1.331)) < 1e-5);
    assert!(largest_difference(&found[1].values, &along(|_, [x, _]| x * 0.331)) < 1e-5);
}

#[test]
fn a_reduction_takes_in_the_live_points_alone() {
    let nodes = r#""all": points(count: Expr("if(frame == 0, 70000, if(frame == 1, 300, 0))"))"#;
    let mut run = Run::new(&effect_of(nodes, &["reduce(all * 0 + 1)", "reduce(-all, 'minimum')", "point_count(all)"]));
    let found = [0, 1, 2].map(|frame| run.numbers(frame));
    assert_eq!(found, [[70000.0, -69999.0, 70000.0], [300.0, -299.0, 300.0], [0.0; 3]]);
}

#[test]
fn a_splat_keeps_the_sum_and_the_centre_of_its_values() {
    let sums = r#""cells": splat(field: From("line.weight"), position: From("line.position"), like: From("slope"))"#;
    let found = Run::new(&effect_of(&format!("{LINE} {sums}"), &["reduce(cells)", "reduce(cells * slope)"])).numbers(0);
    let expected = [along(|number, _| 2.0 * number), along(|number, [x, y]| 2.0 * number * (x + 2.0 * y))];
    assert!(largest_difference(&found, &expected.map(|terms| terms.iter().sum())) < 0.01, "{found:?}");
}

#[test]
fn what_points_cannot_do_is_refused_with_a_way_out() {
    for (formula, message, help) in [
        ("line.weight + points(41)", "it lies on other points than the rest", "`pick`"),
        ("sample(line.weight, (0, 0))", "expected a grid, but this lies on points", "`splat`"),
        ("gradient(line.weight)", "expected a grid, but this lies on points", "`splat`"),
        ("resample(line.weight, slope)", "expected a grid, but this lies on points", "`splat`"),
        ("coarsen(line.weight)", "expected a grid, but this lies on points", "`splat`"),
        ("slope + points(7)", "they have no position", "`position`"),
        ("scatter(line.weight, like: slope)", "its kernel is for grids", ""),
        ("points(slope)", "expected one value", ""),
        ("points(20000000)", "over the limit of 16777216", ""),
    ] {
        let error = effect_of(LINE, &[formula]).check(&Target::default()).expect_err(formula).to_string();
        assert!(error.contains(message) && error.contains(help), "{formula}: {error}");
    }
}
