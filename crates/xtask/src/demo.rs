//! Builds the product, and opens the editor.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::process::{self, Failure};

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_set)
}

pub fn edit() -> Result<(), Failure> {
    let eddyline = build(&target_folder()?, "release", &[])?;
    eprintln!("opening {}; `cargo xtask gallery` renders the gallery to files instead", eddyline.display());
    process::run(&mut Command::new(eddyline))
}

/// The program that `EDDYLINE` names, or else one built for release.
pub fn program(target: &Path) -> Result<PathBuf, Failure> {
    named().map_or_else(|| build(target, "release", &[]), Ok)
}

/// The same, or else one that is quicker to build: it has no editor, and little of it is optimised.
pub fn program_for_gallery(target: &Path) -> Result<PathBuf, Failure> {
    named().map_or_else(|| build(target, "gallery", &["--no-default-features"]), Ok)
}

fn named() -> Option<PathBuf> {
    env::var_os("EDDYLINE").and_then(|path| path::absolute(path).ok())
}

/// Builds eddyline, and gives its path.
fn build(target: &Path, profile: &str, flags: &[&str]) -> Result<PathBuf, Failure> {
    let build = ["build", "-p", "eddyline", "--profile", profile, "--target-dir"];
    process::run(process::cargo().args(build).arg(target).args(flags))?;
    Ok(target.join(profile).join("eddyline").with_extension(env::consts::EXE_EXTENSION))
}

pub fn target_folder() -> Result<PathBuf, Failure> {
    if let Some(folder) = env::var_os("CARGO_TARGET_DIR") {
        return Ok(folder.into());
    }
    let locate = ["locate-project", "--workspace", "--message-format=plain"];
    let manifest = process::output(process::cargo().args(locate))?;
    Ok(Path::new(manifest.trim_end()).with_file_name("target"))
}
