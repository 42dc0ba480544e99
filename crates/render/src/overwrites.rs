//! Keeps a job from writing one file twice, over one that its graph names, or into a sequence of those.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use eddyline_graph::{Asset, Diagnostic, FrameRange};
use eddyline_io::{Pattern, real_path};

use crate::named_files::as_path;
use crate::{Effect, assets};

/// The files that no output may replace, by their real paths.
pub(crate) struct Inputs {
    files: HashSet<PathBuf>,
    sequences: Vec<Pattern>,
}

impl Inputs {
    /// All that a graph names, whichever output or branch reads it, and some further paths from the working directory.
    pub fn of<'a>(effect: &'a Effect, further: impl Iterator<Item = &'a str>) -> Self {
        let further = further.map(|path| Asset::named(path, None));
        let meshes = effect.document.all_exports().filter_map(|export| export.options.mesh.as_deref());
        let values = effect.document.exports.values().flat_map(|named| named.set.values());
        let exported = meshes.chain(values.filter_map(|value| as_path(value)));
        let exported = exported.map(|path| Asset::named(path, Some(&effect.source)));

        let mut inputs = Self { files: HashSet::new(), sequences: Vec::new() };
        for asset in effect.named_assets().into_iter().chain(further).chain(exported).collect::<BTreeSet<_>>() {
            let Asset::File(path) = &asset else { continue };
            let files: Vec<_> = assets::paths(&asset).iter().filter_map(|path| path.canonicalize().ok()).collect();
            if !files.is_empty() && !path.exists() {
                inputs.sequences.push(Pattern::new(&real_path(path)));
            }
            inputs.files.extend(files);
        }
        inputs
    }

    /// Refuses patterns that would, at these frames, touch an input or one another.
    pub fn check(&self, patterns: &[Pattern], frames: FrameRange) -> Result<(), Diagnostic> {
        let mut written = HashSet::new();
        for pattern in patterns {
            if !written.insert(identity(&pattern.at(frames.last()))) {
                return Err(Diagnostic::new(format!("two outputs would both be written to {pattern}")));
            }
            if let Some(harm) = samples(pattern, frames).iter().find_map(|path| self.harm_done_by(path)) {
                let error = Diagnostic::new(format!("the output {pattern} would {harm}, which the graph reads"));
                return Err(error.help("choose another name or folder for the output"));
            }
        }
        Ok(())
    }

    fn harm_done_by(&self, path: &Path) -> Option<String> {
        let real = real_path(path);
        if self.files.contains(&real) {
            return Some(format!("overwrite {}", path.display()));
        }
        let takes =
            |sequence: &&Pattern| sequence.path().parent() == real.parent() && sequence.frame_of(&real).is_some();
        self.sequences.iter().find(takes).map(|sequence| format!("add frames to {sequence}"))
    }
}

/// The paths of a pattern that are taken already, and its ends: a range can be too long to try whole.
/// Numbers of two widths agree once they outgrow both, so the last frame is the likeliest to clash.
fn samples(pattern: &Pattern, frames: FrameRange) -> Vec<PathBuf> {
    let real = Pattern::new(&real_path(pattern.path()));
    let taken = real.frames_on_disk().unwrap_or_default().into_iter().filter(|&frame| frames.contains(frame));
    taken.chain([frames.first(), frames.last()]).map(|frame| pattern.at(frame)).collect()
}

/// The usual disks of Windows and macOS don't tell letters' cases apart.
fn identity(path: &Path) -> PathBuf {
    let real = real_path(path);
    if cfg!(any(windows, target_os = "macos")) { real.to_string_lossy().to_lowercase().into() } else { real }
}
