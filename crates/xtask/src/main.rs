//! `cargo xtask`: the commands for working on eddyline, with nothing to install first.

mod accuracy;
mod demo;
mod gallery;
mod pack;
mod package;
mod process;
mod setup;
mod speed;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use process::Failure;

const USAGE: &str = "\
usage: cargo xtask TASK

  setup          install a Vulkan driver, if one is needed
  test [ARGS]    set up, then run `cargo test --workspace ARGS` with a GPU's forms of pass, and again, where
                 they differ, with a CPU driver's
  demo           set up, then open the editor; with no display, the same as `gallery`
  gallery [NAMES]
                 set up, then render each built-in effect, or these, to a GIF, and show them in target/demo/index.html
  package        install from git and from `cargo package`, and render the gallery with each
  pack           pack the tests and benchmarks, for a machine with a GPU and no network
  packed [tests|benchmarks]
                 run them there
  speed          print the figures of docs/performance.md
  accuracy [--ghia PATH]
                 measure the solvers, print the tables of docs/accuracy.md and redraw docs/plots";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let task = arguments.next().unwrap_or_default();
    let rest: Vec<OsString> = arguments.collect();
    let outcome = match (task.to_str(), rest.as_slice()) {
        (Some("setup"), []) => setup::run().map_err(Box::from),
        (Some("test"), rest) => setup::for_tests().and_then(|()| test(rest)).map_err(Box::from),
        (Some("demo"), []) if demo::has_display() => {
            setup::with_window().and_then(|()| demo::edit()).map_err(Box::from)
        }
        (Some("demo"), names @ []) | (Some("gallery"), names) => {
            let names = Vec::from_iter(names.iter().map(|name| name.to_string_lossy().into_owned()));
            setup::run().map_err(Box::from).and_then(|()| gallery::run(&names))
        }
        (Some("package"), []) => setup::run().map_err(Box::from).and_then(|()| package::run()),
        (Some("pack"), []) => pack::pack(),
        (Some("packed"), []) => pack::run_packed(None),
        (Some("packed"), [stage]) if stage == "tests" || stage == "benchmarks" => pack::run_packed(stage.to_str()),
        (Some("speed"), []) => speed::run(),
        (Some("accuracy"), []) => accuracy::run(None),
        (Some("accuracy"), [flag, table]) if flag == "--ghia" => accuracy::run(Some(table.as_ref())),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

/// The second run has the suite that holds results against mathematics, less its parts that choose their own forms.
fn test(arguments: &[OsString]) -> Result<(), Failure> {
    let tuned_for = |kind| {
        let mut cargo = process::cargo();
        cargo.args(["test", "--workspace"]).env("EDDYLINE_TUNE_FOR", kind);
        cargo
    };
    process::run(tuned_for("gpu").args(arguments))?;
    if !arguments.is_empty() {
        return Ok(());
    }
    let skipped = [
        "back_ends::",
        "built_in::",
        "edits::",
        "errors::",
        "every_input_that_shows_a_pin",
        "merging::",
        "plans::",
        "random::",
        "scenes::",
        "steering::",
        "tuning::",
    ];
    process::run(
        tuned_for("cpu").args(["--test", "end_to_end", "--"]).args(skipped.map(|name| format!("--skip={name}"))),
    )
}
