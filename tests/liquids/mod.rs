//! Liquids with a free surface, against linear theory, exact flows and the laws of optics.

mod shading;
mod solver;
mod surface;

use crate::harness::{Run, run};

/// A graph of these nodes at 60 frames a second, with an output for each formula.
fn measure(nodes: &str, formulas: &[&str]) -> Run {
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("{formula}")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    run(&format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{outputs}}})"))
}

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    println!("{found} against {expected}");
    assert!((found / expected - 1.0).abs() < share, "{found} against {expected}");
}
