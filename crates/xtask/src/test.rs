//! Runs the tests with a GPU's forms of pass, and some of them again with a CPU driver's.
//!
//! On a CPU, most of their time is the driver compiling shaders, so the usual run leaves out what shows least for its kernels.

use std::ffi::OsString;
use std::process::Command;

use crate::process::{self, Failure};

/// The snapshots that are slow, and whose nodes other snapshots have too.
const SIMILAR_SNAPSHOTS: [&str; 9] = [
    "blaze",
    "campfire_flipbook",
    "confinement",
    "container",
    "explosion_six_way",
    "plate_explosion",
    "signal_smoke",
    "steam",
    "wind",
];

/// The end-to-end tests that go through each of a CPU driver's forms.
const LOWERED: [&str; 8] = [
    "kernels::",
    "numbers::",
    "points::domain::",
    "points::places::",
    "points::sets::",
    "runtime::",
    "solvers::pressure::",
    "water::solver::",
];

/// Those that run nothing, or choose their own forms.
const UNTUNED: [&str; 10] = [
    "back_ends::",
    "built_in::",
    "edits::",
    "errors::",
    "every_input_that_shows_a_pin",
    "merging::",
    "plans::",
    "random::",
    "steering::",
    "tuning::",
];

/// The manual's pictures are made by tests of the editor that are otherwise ignored.
pub fn screenshots(names: &[OsString]) -> Result<(), Failure> {
    let filters = names.iter().map(|name| format!("manual::{}", name.display()));
    let mut command = process::cargo();
    command.args(["test", "--workspace", "--test", "editor", "--", "--ignored", "--test-threads=1"]);
    process::run(command.args(filters).args(names.is_empty().then_some("manual::")))
}

/// With arguments, only the tests that they choose.
pub fn usual(arguments: &[OsString]) -> Result<(), Failure> {
    if !arguments.is_empty() {
        return process::run(tuned_for("gpu").args(arguments));
    }
    let similar = SIMILAR_SNAPSHOTS.map(|name| format!("--skip=matches_its_snapshot::{name}"));
    process::run(tuned_for("gpu").arg("--").args(similar))?;
    process::run(lowered().args(LOWERED))
}

pub fn all() -> Result<(), Failure> {
    process::run(&mut tuned_for("gpu"))?;
    process::run(&mut lowered())
}

fn lowered() -> Command {
    let mut cargo = tuned_for("cpu");
    cargo.args(["--test", "end_to_end", "--"]).args(UNTUNED.map(|name| format!("--skip={name}")));
    cargo
}

fn tuned_for(kind: &str) -> Command {
    let mut cargo = process::cargo();
    cargo.args(["test", "--workspace"]).env("EDDYLINE_TUNE_FOR", kind);
    cargo
}
