//! Packs the tests and the benchmarks for a machine that has a GPU, but no Rust and no network; and runs them there.

use std::env::consts::EXE_EXTENSION;
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use crate::gallery::{self, Effect};
use crate::{demo, process};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NAME: &str = "eddyline-tests";
/// The suites that use an adapter, each with the folder that it runs in.
const SUITES: [(&str, &str); 4] = [
    ("end_to_end", "tests"),
    ("library", "crates/eddyline"),
    ("command_line", "crates/eddyline"),
    ("editor", "crates/eddyline"),
];
/// What those read.
const DATA: [&str; 3] = ["tests", "crates/eddyline/tests/fixtures", "docs/nodes.md"];
/// The tests that have another program read or write a file, each with a call that shows whether that is there.
const WITH_PEERS: [(&[&str], &[&str]); 3] = [
    (&["ffmpeg", "-version"], &["footage::", "video::", "keeps_its_permissions"]),
    (&["glslangValidator", "--version"], &["back_ends::", "engines::"]),
    (&["/usr/bin/python3", "-c", "import pyopenvdb"], &["volumes::"]),
];

pub fn pack() -> Result<()> {
    let target = demo::target_folder()?;
    let (folder, archive) = (target.join(NAME), format!("{NAME}.tar.xz"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    copy(&env::current_exe()?, &program(&folder, "xtask"))?;
    copy(&demo::program(&target)?, &program(&folder, "eddyline"))?;
    let built = process::output(process::cargo().args(["test", "--workspace", "--no-run", "--message-format=json"]))?;
    for (suite, _) in SUITES {
        copy(&executable(&built, suite).ok_or(format!("`{suite}` wasn't built"))?, &program(&folder, suite))?;
    }
    let checkout = PathBuf::from(process::output(Command::new("git").args(["rev-parse", "--show-toplevel"]))?.trim());
    for file in process::output(Command::new("git").arg("ls-files").args(DATA).current_dir(&checkout))?.lines() {
        copy(&checkout.join(file), &folder.join(file))?;
    }
    process::run(Command::new("tar").args(["-cJf", &archive, NAME]).current_dir(&target))?;
    println!("{}\nThere, run: tar -xf {archive} && {NAME}/xtask packed", target.join(&archive).display());
    Ok(())
}

/// Runs one stage or all of them, and carries on past a failure.
pub fn run_packed(stage: Option<&str>) -> Result<()> {
    let folder = env::current_exe()?.with_file_name("");
    let path = folder.join("report.txt");
    let mut report = Report { file: File::options().create(true).append(true).open(&path)?, failures: Vec::new() };
    let eddyline = program(&folder, "eddyline");
    report.run("doctor", Command::new(&eddyline).arg("doctor"))?;
    if stage != Some("benchmarks") {
        test(&folder, &mut report)?;
    }
    if stage != Some("tests") {
        for Effect { name, .. } in gallery::effects(&eddyline)? {
            report.run(&name, Command::new(&eddyline).args(["bench", &name]))?;
        }
        let mut speed = Command::new(env::current_exe()?);
        report.run("speed", speed.arg("speed").env("EDDYLINE", &eddyline).env("CARGO_TARGET_DIR", &folder))?;
    }
    println!("The report is {}", path.display());
    if report.failures.is_empty() { Ok(()) } else { Err(format!("failed: {}", report.failures.join(", ")).into()) }
}

fn test(folder: &Path, report: &mut Report) -> Result<()> {
    let is_absent =
        |call: &[&str]| !Command::new(call[0]).args(&call[1..]).output().is_ok_and(|said| said.status.success());
    let mut skipped = Vec::new();
    for (call, tests) in WITH_PEERS.into_iter().filter(|(call, _)| is_absent(call)) {
        report.say(&format!("`{}` fails here, so these are left out: {}", call.join(" "), tests.join(" ")))?;
        skipped.extend(tests.iter().flat_map(|name| ["--skip", name]));
    }
    for ((suite, home), tuning) in SUITES.into_iter().zip(iter::repeat("gpu")).chain([(SUITES[0], "cpu")]) {
        let mut command = Command::new(program(folder, suite));
        command.arg("--quiet").args(&skipped).current_dir(folder.join(home)).env("EDDYLINE_TUNE_FOR", tuning);
        command.env("CARGO_BIN_EXE_eddyline", program(folder, "eddyline")).env("INSTA_WORKSPACE_ROOT", folder);
        report.run(&format!("{suite}, tuned for a {tuning}"), &mut command)?;
    }
    Ok(())
}

/// All that is printed goes to a file too.
struct Report {
    file: File,
    failures: Vec<String>,
}

impl Report {
    fn say(&mut self, line: &str) -> io::Result<()> {
        println!("{line}");
        writeln!(self.file, "{line}")
    }

    fn run(&mut self, title: &str, command: &mut Command) -> io::Result<()> {
        self.say(&format!("\n==> {title}"))?;
        let (printed, writer) = io::pipe()?;
        let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The pipe ends only once the command has let go of it.
        command.stdout(io::stdout()).stderr(io::stderr());
        BufReader::new(printed).split(b'\n').try_for_each(|line| self.say(&String::from_utf8_lossy(&line?)))?;
        self.failures.extend((!child.wait()?.success()).then(|| title.into()));
        Ok(())
    }
}

fn program(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(EXE_EXTENSION)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to).map(drop)
}

/// Where a suite's program is, by Cargo's messages.
fn executable(messages: &str, suite: &str) -> Option<PathBuf> {
    let is_its = |line: &&str| line.contains(r#""kind":["test"]"#) && line.contains(&format!(r#""name":"{suite}""#));
    let (path, _) = messages.lines().rfind(is_its)?.split_once(r#""executable":""#)?.1.split_once('"')?;
    Some(path.replace(r"\\", r"\").into())
}
