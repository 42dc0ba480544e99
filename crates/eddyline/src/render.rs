use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use eddyline_graph::{Diagnostic, FrameRange};
use eddyline_render::{Destination, Job};

use crate::{Device, Error, ErrorKind, Graph};

/// A render of a graph to files, as `eddyline render` makes it. What isn't given comes from the graph's `export`.
///
/// ```no_run
/// use eddyline::{Device, Graph, Render};
///
/// Render::new(&Graph::open("campfire")?)
///     .file(&["image"], "fire.png")
///     .file(&["motion"], "fire_motion.png")
///     .frames(0..=63)
///     .option("sheet", "8x8")
///     .run(&Device::new()?)?;
/// # Ok::<(), eddyline::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is written until it is run"]
pub struct Render<'a> {
    graph: &'a Graph,
    destinations: Vec<Destination>,
    frames: Option<String>,
    options: Vec<(String, String)>,
    is_cancelled: Arc<AtomicBool>,
}

/// How far a [`Render`] has got, in steps of the simulation and frames made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// So far.
    pub done: u64,
    /// In all.
    pub total: u64,
}

/// What a [`Render`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rendered {
    /// Every file that was written, with a sequence's one by one.
    pub files: Vec<PathBuf>,
    /// What had to be mended in the inputs, or didn't fit in the files.
    pub warnings: Vec<String>,
}

impl<'a> Render<'a> {
    /// A render with the graph's own files, frames and options.
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, destinations: Vec::new(), frames: None, options: Vec::new(), is_cancelled: Arc::default() }
    }

    /// Adds a file that holds these outputs or, with none, the first.
    ///
    /// The extension picks the format, and `####` in the name stands for the frame number.
    pub fn file(mut self, outputs: &[&str], path: impl AsRef<Path>) -> Self {
        let outputs = outputs.iter().map(|&name| name.into()).collect();
        self.destinations.push(Destination { outputs, path: path.as_ref().into() });
        self
    }

    /// Chooses the frames.
    pub fn frames(self, frames: RangeInclusive<u64>) -> Self {
        self.frames_every(frames, 1)
    }

    /// Chooses frames that are `step` apart.
    pub fn frames_every(self, frames: RangeInclusive<u64>, step: u64) -> Self {
        Self { frames: Some(format!("{}-{}x{step}", frames.start(), frames.end())), ..self }
    }

    /// Sets an export option, such as `sheet`, `bits` or `target`, as in a graph file. Frames and files have methods above.
    pub fn option(mut self, name: &str, value: impl Display) -> Self {
        self.options.push((name.into(), value.to_string()));
        self
    }

    /// Stops at the next step once any thread sets this flag, with [`ErrorKind::Cancelled`].
    ///
    /// The frames of a sequence that are finished stay. A video or a sheet isn't written.
    pub fn cancel_on(self, flag: &Arc<AtomicBool>) -> Self {
        Self { is_cancelled: flag.clone(), ..self }
    }

    /// Renders. Each file is whole or absent, whatever happens.
    ///
    /// # Errors
    /// Any fault in the graph, the frames, the options or the paths, before the first step. After that, a failed
    /// assertion, write or device.
    pub fn run(&self, device: &Device) -> Result<Rendered, Error> {
        self.run_with_progress(device, |_| {})
    }

    /// Renders, and calls `report` on this thread after each step and each frame.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_progress(&self, device: &Device, mut report: impl FnMut(Progress)) -> Result<Rendered, Error> {
        let refused = |cause: String| Error::new(Diagnostic::new(cause));
        let frames = self.frames.as_deref().map(str::parse::<FrameRange>).transpose().map_err(refused)?;
        let mut options = self.graph.0.export_options(&self.destinations, frames);
        for (name, value) in &self.options {
            let kind = || ErrorKind::InvalidOption { name: name.clone() };
            options.set(name, value).map_err(|cause| refused(cause).or_kind(kind()))?;
        }
        let mut job = Job::with_options(&self.graph.0, &self.destinations, frames, options).map_err(Error::new)?;
        job.manner.is_cancelled = self.is_cancelled.clone();

        let mut warnings = Vec::new();
        let made = job.run(&device.0, &device.0.target(), |progress| match progress {
            eddyline_render::Progress::Warning(warning) => warnings.push(warning),
            eddyline_render::Progress::Worked { done, total } => report(Progress { done, total }),
        });
        Ok(Rendered { files: job.files().chain(made.map_err(Error::new)?.extras).collect(), warnings })
    }
}
