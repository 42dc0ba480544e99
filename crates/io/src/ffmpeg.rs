//! Runs `ffmpeg` and `ffprobe`, which read and write all video.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread::{self, JoinHandle};

use crate::Error;

/// The first complaints name the cause, and the rest may run to one for each frame.
const MOST_LINES: usize = 6;

/// `ffmpeg` or `ffprobe`, saying nothing but its errors.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-hide_banner", "-loglevel", "error"]);
    command
}

/// The version of the ffmpeg on the `PATH`, if there is one.
pub fn ffmpeg_version() -> Option<String> {
    let (printed, _) = Process::output(command("ffmpeg").arg("-version"), Path::new("")).ok()?;
    printed.split_whitespace().nth(2).map(String::from)
}

/// A path as an argument that is never taken for a flag or a protocol.
pub(crate) fn file(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// A running command, with pipes to and from it. It is stopped when dropped.
#[derive(Debug)]
pub(crate) struct Process {
    /// The video that it works on, for messages.
    path: PathBuf,
    child: Child,
    complaints: Option<JoinHandle<String>>,
}

impl Process {
    pub fn start(command: &mut Command, path: &Path) -> Result<Self, Error> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::NoFfmpeg { path: path.to_owned() },
            _ => Error::Ffmpeg { path: path.to_owned(), words: format!("it could not be started: {cause}") },
        })?;
        // Read to the end on a thread, since a full pipe would block the command.
        let stderr = child.stderr.take().expect("stderr is piped");
        let complaints = thread::spawn(move || first_lines(stderr));
        Ok(Self { path: path.to_owned(), child, complaints: Some(complaints) })
    }

    /// Runs a command to its end, and gives what it printed and any complaints that didn't stop it.
    pub fn output(command: &mut Command, path: &Path) -> Result<(String, Option<String>), Error> {
        let mut process = Self::start(command, path)?;
        process.child.stdin = None;
        let mut printed = Vec::new();
        process.stdout().read_to_end(&mut printed).map_err(|cause| process.explain(&cause))?;
        process.wait()?;
        Ok((String::from_utf8_lossy(&printed).into(), process.complaints()))
    }

    pub fn stdin(&mut self) -> &mut ChildStdin {
        self.child.stdin.as_mut().expect("stdin is open until the command ends")
    }

    pub fn stdout(&mut self) -> &mut ChildStdout {
        self.child.stdout.as_mut().expect("stdout is open until the command ends")
    }

    /// Closes its input and waits for it. A failure is given in its own words.
    pub fn finish(mut self) -> Result<(), Error> {
        self.wait()
    }

    fn wait(&mut self) -> Result<(), Error> {
        match self.child.wait() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(self.failure(format!("it ended with {status}"))),
            Err(cause) => Err(self.explain(&cause)),
        }
    }

    /// Stops it after one of its pipes has failed, and gives its own words for why.
    pub fn explain(&mut self, cause: &io::Error) -> Error {
        self.stop();
        self.failure(format!("it stopped early: {cause}"))
    }

    fn stop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    fn failure(&mut self, otherwise: String) -> Error {
        Error::Ffmpeg { words: self.complaints().unwrap_or(otherwise), path: self.path.clone() }
    }

    fn complaints(&mut self) -> Option<String> {
        self.complaints.take()?.join().ok().filter(|words| !words.is_empty())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

fn first_lines(stream: impl Read) -> String {
    let mut lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
    let first = lines.by_ref().take(MOST_LINES).map(|line| String::from_utf8_lossy(&line).trim().to_owned());
    let words = first.collect::<Vec<_>>().join("; ");
    lines.for_each(drop);
    words
}
