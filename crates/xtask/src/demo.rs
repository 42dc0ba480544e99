//! Shows the product: in the editor, or as a GIF of each built-in effect.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::process::{self, Failure};

/// On a CPU, the whole gallery at its own settings would take an hour.
const DRAFT_FRAMES: [&str; 2] = ["--frames", "0-57x3"];
const DRAFT_QUALITY: [&str; 2] = ["--set", "quality=0.5"];

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_set)
}

pub fn edit() -> Result<(), Failure> {
    let eddyline = build(&target_folder()?)?;
    eprintln!("opening {}; `cargo xtask gallery` renders the gallery to files instead", eddyline.display());
    process::run(&mut Command::new(eddyline))
}

/// Renders into `demo` in the target folder.
pub fn render() -> Result<(), Failure> {
    let target = target_folder()?;
    let (eddyline, folder) = (program(&target)?, target.join("demo"));
    let adapters = process::output(Command::new(&eddyline).arg("adapters"))?;
    let is_draft = adapters.lines().next().is_some_and(|best| best.contains("on the CPU"));
    if is_draft {
        eprintln!("there is no GPU, so these are drafts: every third frame, from grids of half the size");
    }
    for (name, parameters) in gallery(&eddyline)? {
        eprintln!("rendering {name}");
        let mut render = Command::new(&eddyline);
        render.args(["render", &name, "-o"]).arg(folder.join(format!("{name}.gif")));
        if is_draft {
            let has_quality = parameters.iter().any(|name| name == "quality");
            render.args(DRAFT_FRAMES).args(DRAFT_QUALITY.iter().filter(|_| has_quality));
        }
        process::run(&mut render)?;
    }
    println!("The GIFs are in {}", folder.display());
    Ok(())
}

/// The program that `EDDYLINE` names, or else one built for release.
pub fn program(target: &Path) -> Result<PathBuf, Failure> {
    let named = env::var_os("EDDYLINE").and_then(|path| path::absolute(path).ok());
    named.map_or_else(|| build(target), Ok)
}

/// Builds eddyline for release, and gives its path.
fn build(target: &Path) -> Result<PathBuf, Failure> {
    let build = ["build", "--release", "-p", "eddyline", "--target-dir"];
    process::run(process::cargo().args(build).arg(target))?;
    Ok(target.join("release/eddyline").with_extension(env::consts::EXE_EXTENSION))
}

pub fn target_folder() -> Result<PathBuf, Failure> {
    if let Some(folder) = env::var_os("CARGO_TARGET_DIR") {
        return Ok(folder.into());
    }
    let locate = ["locate-project", "--workspace", "--message-format=plain"];
    let manifest = process::output(process::cargo().args(locate))?;
    Ok(Path::new(manifest.trim_end()).with_file_name("target"))
}

/// Each graph of the gallery, with the words that start the lines of its description, among which are its parameters.
pub fn gallery(eddyline: &Path) -> Result<Vec<(String, Vec<String>)>, Failure> {
    let ask = |graph: Option<&str>| process::output(Command::new(eddyline).arg("graphs").args(graph));
    let described = |name| Ok((String::from(name), effects(&ask(Some(name))?).map(String::from).collect()));
    effects(&ask(None)?).map(described).collect()
}

/// The graphs in `eddyline graphs` that are in no subfolder.
fn effects(listing: &str) -> impl Iterator<Item = &str> {
    let names = listing.lines().filter_map(|line| line.split_whitespace().next());
    names.filter(|name| !name.contains('/'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_top_level_graphs_are_effects() {
        let listing = "fire    Flames and/or smoke\nreference/plume  A plume\n\nsmoke\tSmoke\n";
        assert_eq!(super::effects(listing).collect::<Vec<_>>(), ["fire", "smoke"]);
    }
}
