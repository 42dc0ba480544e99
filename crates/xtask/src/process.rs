//! Runs other programs, and says which one failed.

use std::process::{Command, ExitStatus, Stdio};
use std::{env, fmt, io, iter};

/// A command that could not start, or that did not succeed.
#[derive(Debug)]
pub struct Failure {
    command: String,
    cause: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` failed: {}", self.command, self.cause)
    }
}

impl std::error::Error for Failure {}

/// The cargo that started this program, so that the toolchain stays the same.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a command on this terminal.
pub fn run(command: &mut Command) -> Result<(), Failure> {
    let status = command.status().and_then(succeeded);
    status.map_err(|cause| failure(command, &cause))
}

/// Runs a command, and returns what it printed to stdout.
pub fn output(command: &mut Command) -> Result<String, Failure> {
    let output = command.stderr(Stdio::inherit()).output();
    output
        .and_then(|output| succeeded(output.status).map(|()| output.stdout))
        .map(|stdout| String::from_utf8_lossy(&stdout).into_owned())
        .map_err(|cause| failure(command, &cause))
}

/// Runs a command, and shows what it said only if it fails.
pub fn quietly(command: &mut Command) -> Result<(), Failure> {
    let ended = command.output().and_then(|output| {
        let said = String::from_utf8_lossy(&output.stderr);
        succeeded(output.status).map_err(|status| io::Error::other(format!("{status}\n{}", said.trim_end())))
    });
    ended.map_err(|cause| failure(command, &cause))
}

fn succeeded(status: ExitStatus) -> io::Result<()> {
    if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
}

fn failure(command: &Command, cause: &io::Error) -> Failure {
    let words = iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    Failure { command: words.join(" "), cause: cause.to_string() }
}
