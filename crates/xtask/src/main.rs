//! `cargo xtask`: the commands for working on eddyline, with nothing to install first.

mod accuracy;
mod demo;
mod gallery;
mod pack;
mod package;
mod process;
mod setup;
mod speed;
mod test;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

const USAGE: &str = "\
usage: cargo xtask TASK

  setup          install a Vulkan driver, if one is needed
  test [ARGS]    set up, then run `cargo test --workspace ARGS` with a GPU's forms of pass, and the core again
                 with a CPU driver's
  test-all       the same with every snapshot, and with all that a CPU driver's forms can change
  demo           set up, then open the editor; with no display, the same as `gallery`
  gallery [NAMES]
                 set up, then render each built-in effect, or these, to a GIF, and show them in target/demo/index.html
  screenshots [NAMES]
                 set up, then renew the manual's pictures of the editor, or these. It needs no display.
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
        (Some("test"), rest) => setup::for_tests().and_then(|()| test::usual(rest)).map_err(Box::from),
        (Some("test-all"), []) => setup::for_tests().and_then(|()| test::all()).map_err(Box::from),
        (Some("demo"), []) if demo::has_display() => {
            setup::with_window().and_then(|()| demo::edit()).map_err(Box::from)
        }
        (Some("demo"), names @ []) | (Some("gallery"), names) => {
            let names = Vec::from_iter(names.iter().map(|name| name.to_string_lossy().into_owned()));
            setup::run().map_err(Box::from).and_then(|()| gallery::run(&names))
        }
        (Some("screenshots"), names) => setup::run().and_then(|()| test::screenshots(names)).map_err(Box::from),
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
