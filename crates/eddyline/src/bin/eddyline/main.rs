//! The `eddyline` command.

mod commands;
#[cfg(target_os = "linux")]
mod cores;
mod export_flags;
mod farm;
mod interrupt;
mod options;
mod order;
mod progress;
mod terminal;
mod variations;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{adapters, bench, check, completions, doctor, graphs, new, nodes, plan, render, task};
#[cfg(feature = "editor")]
use commands::{edit, play};
use eddyline_render::Error;

const ADVICE: &str = if cfg!(feature = "editor") {
    "With no command, the editor opens. Or try: eddyline render fire -o fire.gif"
} else {
    "This build has no editor. Try: eddyline render fire -o fire.gif"
};

/// A node-graph effects compositor for fire, smoke, water and flow maps.
#[derive(Parser)]
#[command(version, after_help = ADVICE, arg_required_else_help = !cfg!(feature = "editor"))]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "editor")]
    Edit(edit::Arguments),
    #[cfg(feature = "editor")]
    Play(play::Arguments),
    Render(render::Arguments),
    Farm(commands::farm::Arguments),
    Task(task::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Plan(plan::Arguments),
    Bench(bench::Arguments),
    Nodes(nodes::Arguments),
    Graphs(graphs::Arguments),
    /// List the GPUs and software drivers, the default first
    Adapters,
    Doctor(doctor::Arguments),
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    hush_display_probe();
    interrupt::clean_up_on_signals();
    let Err(error) = run(Call::parse().command) else { return ExitCode::SUCCESS };
    // With stderr closed, the status is all that is left to say it with.
    let _ = writeln!(anstream::stderr(), "{:#}", eddyline_graph::Diagnostics::from(error));
    ExitCode::FAILURE
}

fn run(command: Option<Command>) -> Result<(), Error> {
    match command {
        #[cfg(not(feature = "editor"))]
        None => unreachable!("with no editor, clap asks for a command"),
        #[cfg(feature = "editor")]
        None => run(Call::parse_from(["eddyline", "edit"]).command),
        #[cfg(feature = "editor")]
        Some(Command::Edit(arguments)) => edit::run(&arguments),
        #[cfg(feature = "editor")]
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Farm(arguments)) => commands::farm::run(&arguments),
        Some(Command::Task(arguments)) => task::run(&arguments),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Plan(arguments)) => plan::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Nodes(arguments)) => nodes::run(&arguments),
        Some(Command::Graphs(arguments)) => graphs::run(&arguments),
        Some(Command::Adapters) => adapters::run(),
        Some(Command::Doctor(arguments)) => doctor::run(&arguments),
        Some(Command::Completions(arguments)) => completions::run(&arguments, Call::command()),
    }
}

/// Mesa looks for a Wayland display to rank adapters by, and prints an error where there can be none.
#[allow(unsafe_code)]
fn hush_display_probe() {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
