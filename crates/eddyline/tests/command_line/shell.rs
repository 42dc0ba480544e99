//! Runs the command in a temporary folder, and reads what it leaves there.

use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;

use eddyline_io::{Array, Source};
use tempfile::TempDir;

/// Each cell of `count` is `gain` times the frame number, and `places` holds the cells' positions.
pub const COUNTER: &str = r#"(
    format: 1,
    description: "Counts frames.",
    parameters: {
        "gain": (type: Scalar, default: 1, range: (0, 1), limit: (0, 100), help: "What each frame adds."),
        "size": (type: Size, default: (4, 2)),
    },
    nodes: {
        "zone": simulation(state: {
            "count": (initial: grid(size: Param("size")), next: add(a: From("zone"), b: Param("gain"))),
        }),
    },
    outputs: {
        "count": (value: From("zone")),
        "places": (value: grid(field: position(), size: Param("size")), role: Data),
    },
)"#;

/// A working directory, which starts with `counter.ron` in it.
pub struct Shell {
    folder: Rc<TempDir>,
    program: PathBuf,
    variables: Vec<(&'static str, &'static str)>,
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// The program that is under test.
pub fn program() -> PathBuf {
    std::env::var_os("CARGO_BIN_EXE_eddyline").expect("Cargo names it").into()
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self { folder: TempDir::new().unwrap().into(), program: program(), variables: Vec::new() };
        shell.write("counter.ron", COUNTER);
        shell
    }

    pub fn with_variable(mut self, name: &'static str, value: &'static str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// The same folder, with a copy of the program in which some text is replaced by as much.
    #[cfg(target_os = "linux")]
    pub fn with_changed_program(&self, from: &str, to: &str) -> Self {
        let (mut bytes, program) = (std::fs::read(&self.program).unwrap(), self.path("changed.exe"));
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, from).collect();
        assert!(!places.is_empty(), "the program has no `{from}`");
        places.into_iter().for_each(|at| bytes[at..][..from.len()].copy_from_slice(to.as_bytes()));
        // Another test's child would inherit a file that this process had open, and keep it from being run.
        std::fs::write(self.path("changed"), bytes).unwrap();
        assert!(Command::new("install").args([self.path("changed"), program.clone()]).status().unwrap().success());
        Self { folder: self.folder.clone(), program, variables: self.variables.clone() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        eddyline_io::write_text(&self.path(name), text, true).unwrap();
    }

    /// An array, or a picture as RGBA from 0 to 1. Either way the bottom row is first.
    #[track_caller]
    pub fn read(&self, name: &str) -> Array {
        eddyline_io::read(Source::File(&self.path(name))).unwrap().array
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The bytes of each file in a folder, under its name.
    pub fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let files = self.list(folder).into_iter().filter(|name| !name.starts_with('.'));
        files.map(|name| (name.clone(), std::fs::read(self.path(folder).join(name)).unwrap())).collect()
    }

    /// A call, whose arguments are split as a shell would.
    pub fn command(&self, call: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.env_remove("EDDYLINE_NODES").env("NO_COLOR", "1").envs(self.variables.iter().copied());
        // To a shell, a word that starts with # is a comment.
        let words = if call.contains('\'') {
            shlex::split(call).unwrap()
        } else {
            call.split_whitespace().map(String::from).collect()
        };
        command.args(words).current_dir(self.folder.path());
        command
    }

    /// Runs a call, and checks its exit status.
    #[track_caller]
    pub fn exits(&self, status: i32, call: &str) -> Printed {
        let output = self.command(call).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "eddyline {call}\n{stdout}{stderr}");
        Printed { stdout, stderr }
    }

    /// Runs a call that must succeed, and gives its results.
    #[track_caller]
    pub fn run(&self, call: &str) -> String {
        self.exits(0, call).stdout
    }

    #[track_caller]
    pub fn json(&self, call: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(call)).unwrap()
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
