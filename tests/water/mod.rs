//! Shallow water: its solver, the ground that it runs on, and the maps and pictures that are made of it.

mod basin;
mod channels;
mod maps;
mod pictures;
mod solver;
mod steps;
mod supplies;
mod terrain;

use crate::harness::Run;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((found - expected).abs() <= tolerance, "{what} is {found}, and should be {expected} ± {tolerance}");
}

/// What a user is told when the first frame fails.
#[track_caller]
fn refusal(Run(mut runtime): Run) -> String {
    let error = runtime.render(0).expect_err("it should be refused");
    eddyline_render::Error::from(error).to_string()
}
