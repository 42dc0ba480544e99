//! Renders each built-in effect to a GIF, and writes one page that shows them all.

mod effects;
mod page;

use std::error::Error;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, thread};

use crate::{demo, process};
pub use effects::{Effect, effects};

/// On a CPU, the whole gallery at its own settings would take an hour.
const DRAFTS: &str = "There was no GPU, so these are drafts: every third frame of 60, small, and from coarse grids.";
const DRAFT_FRAMES: &str = "--frames=0-57x3";
const DRAFT_QUALITY: &str = "--set=quality=0.4";
/// A CPU driver compiles shaders, and runs small passes, on one core. More renders than this at once only take more memory.
const MOST_AT_ONCE: usize = 4;

/// Renders the effects with these names, or else all, into `demo` in the target folder.
pub fn run(names: &[String]) -> Result<(), Box<dyn Error>> {
    let target = demo::target_folder()?;
    let (eddyline, folder) = (demo::program_for_gallery(&target)?, target.join("demo"));
    let all = effects(&eddyline)?;
    if let Some(name) = names.iter().find(|name| !all.iter().any(|effect| effect.name == **name)) {
        return Err(format!("the gallery has no `{name}`: `eddyline graphs` lists what it has").into());
    }
    let adapters = process::output(Command::new(&eddyline).arg("adapters"))?;
    let is_draft = adapters.lines().next().is_some_and(|best| best.contains("on the CPU"));
    let note = if is_draft { DRAFTS } else { "Each is at its own settings." };
    let chosen = Vec::from_iter(all.iter().filter(|effect| names.is_empty() || names.contains(&effect.name)));
    eprintln!("Rendering into {}. {note}", folder.display());

    let at_once = if is_draft { thread::available_parallelism().map_or(1, NonZero::get).min(MOST_AT_ONCE) } else { 1 };
    let failed = side_by_side(&chosen, at_once, |effect| render(&eddyline, effect, &folder, is_draft));
    let (shown, path) = (all.iter().filter(|effect| folder.join(effect.gif()).exists()), folder.join("index.html"));
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&path, page::html(shown, note)))
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    println!("The gallery is at {}", path.display());
    if failed.is_empty() { Ok(()) } else { Err(format!("these were not rendered: {}", failed.join(", ")).into()) }
}

fn render(eddyline: &Path, effect: &Effect, folder: &Path, is_draft: bool) -> Result<(), process::Failure> {
    let mut render = Command::new(eddyline);
    render.args(["render", &effect.name, "-o"]).arg(folder.join(effect.gif()));
    if is_draft {
        render.arg(DRAFT_FRAMES).args(effect.has_quality.then_some(DRAFT_QUALITY));
        render.args(effect.size.map(|[width, height]| format!("--set=size={},{}", width / 2, height / 2)));
    }
    process::quietly(&mut render)
}

/// Says how each ends, carries on past a failure, and gives the names of those that failed.
fn side_by_side<'a>(
    effects: &[&'a Effect],
    at_once: usize,
    work: impl Fn(&Effect) -> Result<(), process::Failure> + Sync,
) -> Vec<&'a str> {
    let (begun, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let take_turns = || {
        let mut failed = Vec::new();
        while let Some(&effect) = effects.get(begun.fetch_add(1, Ordering::Relaxed)) {
            let began = Instant::now();
            let outcome = work(effect).inspect_err(|_| failed.push(effect.name.as_str()));
            let ending = outcome
                .map_or_else(|failure| failure.to_string(), |()| format!("{:.0} s", began.elapsed().as_secs_f32()));
            eprintln!("{:2}/{} {}: {ending}", ended.fetch_add(1, Ordering::Relaxed) + 1, effects.len(), effect.name);
        }
        failed
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..at_once).map(|_| scope.spawn(take_turns)));
        threads.into_iter().flat_map(|thread| thread.join().expect("it only waits for programs")).collect()
    })
}
