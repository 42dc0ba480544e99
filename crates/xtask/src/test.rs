//! Runs the tests with a GPU's forms of pass, and some of them again with a CPU driver's.
//!
//! On a CPU, most of their time is the driver compiling shaders, so the usual run leaves out what shows least for its kernels.

use std::ffi::OsString;
use std::process::Command;

use crate::process::{self, Failure};

/// The snapshots that are slow, and whose nodes other snapshots have too.
const SIMILAR_SNAPSHOTS: [&str; 25] = [
    "blaze",
    "blood_hit",
    "breaking_wave",
    "campfire_flipbook",
    "confinement",
    "container",
    "crown_splash",
    "cumulus",
    "dust_impact",
    "explosion",
    "explosion_six_way",
    "flamethrower",
    "ground_fog",
    "honey",
    "missile_trail",
    "mushroom_cloud",
    "muzzle_flash",
    "plate_explosion",
    "runner",
    "signal_smoke",
    "smoke",
    "statue",
    "steam",
    "tornado",
    "wind",
];

/// The tests that compile a whole stage or a whole gas several times over, for what others test once.
const SLOW: [&str; 14] = [
    "a_catcher_gives_the_share_of_the_light",
    "a_displacement_moves_the_smoke_and_the_fire",
    "a_fast_point_leaves_an_even_trail",
    "a_mesh_shades_the_smoke_under_it",
    "a_plate_is_left_as_it_is_until",
    "a_turned_panorama_is_seen",
    "emission_and_scattering_add_up",
    "in_a_volume_the_cameras_speed_counts",
    "one_cell_of_smoke_fire_or_solid_is_seen",
    "points_take_a_light_in_the_shadow",
    "red_wisps_with_clear_air_between_them",
    "solvers::gas::extreme_settings_stay_finite",
    "what_a_mask_cuts_from_a_mesh",
    "what_the_ready_groups_show_rises",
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
const UNTUNED: [&str; 11] = [
    "back_ends::",
    "built_in::",
    "edits::",
    "errors::",
    "every_input_that_shows_a_pin",
    "merging::",
    "plans::",
    "random::",
    "sparse::layout::",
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
    process::run(tuned_for("gpu").arg("--").args(similar).args(SLOW.map(|name| format!("--skip={name}"))))?;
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
