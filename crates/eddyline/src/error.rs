use std::fmt;
use std::path::PathBuf;

use eddyline_graph::{Cause, Diagnostic, Diagnostics};

/// Why a graph, a value or a file was refused, or why the device failed.
///
/// It displays as the command would print it: the cause, the line of the graph, and what to do. The wording may change,
/// so a program should match its [`kind`](Self::kind).
///
/// ```
/// use eddyline::{ErrorKind, Graph};
///
/// let error = Graph::open("campfire")?.set("qualty", 0.5).unwrap_err();
/// assert!(matches!(error.kind(), ErrorKind::UnknownParameter { name, .. } if name == "qualty"));
/// # Ok::<(), eddyline::Error>(())
/// ```
pub struct Error {
    kind: ErrorKind,
    mistakes: Diagnostics,
}

/// What an [`Error`] comes down to. Of several mistakes, this is the first's.
///
/// A `node` is a path through groups, such as `fire/solver/step`. A `frame` is negative in the pre-roll.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each kind describes its fields")]
pub enum ErrorKind {
    /// A mistake in the graph's text or wiring, or in what was asked of it. [`Error::mistakes`] says where.
    Invalid,
    /// The graph has no parameter of this name.
    #[non_exhaustive]
    UnknownParameter { name: String },
    /// This parameter can't have the value that it was given.
    #[non_exhaustive]
    InvalidValue { name: String },
    /// There is no output of this name, in the graph or among those being played.
    #[non_exhaustive]
    UnknownOutput { name: String },
    /// This export option is unknown, or can't be followed.
    #[non_exhaustive]
    InvalidOption { name: String },
    /// This file can't be read or written.
    #[non_exhaustive]
    File { path: PathBuf },
    /// A frame of a video or a sequence can't be read.
    Footage,
    /// A video needs ffmpeg, which isn't installed.
    NoFfmpeg,
    /// More bytes are `needed` than the `limit` or, with none, than the device has free. The device can still be used.
    #[non_exhaustive]
    Memory { needed: u64, limit: Option<u64> },
    /// One of the graph's assertions is out by `excess`.
    #[non_exhaustive]
    Assertion { node: String, frame: f64, excess: f32 },
    /// A node has met a NaN or an infinity.
    #[non_exhaustive]
    NotFinite { node: String, frame: f64 },
    /// A loop in a node's own WGSL doesn't end.
    #[non_exhaustive]
    EndlessLoop { node: String, frame: f64 },
    /// A simulation needs more steps to reach a frame than the `most` that it may take.
    #[non_exhaustive]
    TooManySteps { node: String, frame: f64, most: u32 },
    /// A node has more points than the `most` that there is room for.
    #[non_exhaustive]
    TooManyPoints { node: String, frame: f64, most: u32 },
    /// A sparse grid has more live tiles than the `most` that there is room for.
    #[non_exhaustive]
    TooManyTiles { node: String, frame: f64, most: u32 },
    /// There is no Vulkan, Metal or DirectX 12 driver, or the device is on another backend.
    NoDriver,
    /// No adapter has this name. Those that there are, are `known`.
    #[non_exhaustive]
    UnknownAdapter { name: String, known: Vec<String> },
    /// The driver failed, or lost the device. Open another.
    Device,
    /// The render was [cancelled](crate::Render::cancel_on).
    Cancelled,
}

/// One of the things that an [`Error`] reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub help: Option<String>,
    /// The node at fault, by its path through groups.
    pub node: Option<String>,
    /// The name of the text that it is in, and the line, from 1. For a fault in a group, this is where that is used.
    pub place: Option<(String, usize)>,
}

impl Error {
    /// What it comes down to.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// Each thing that is wrong. There is at least one.
    pub fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        self.mistakes.0.iter().map(|Diagnostic { message, node, places, help, .. }| Mistake {
            message: message.clone(),
            help: help.clone(),
            node: node.clone(),
            place: places.first().map(|place| (place.source.name.clone(), place.line())),
        })
    }

    pub(crate) fn new(error: impl Into<eddyline_render::Error>) -> Self {
        let error = error.into();
        Self { kind: ErrorKind::of(&error), mistakes: error.into() }
    }

    pub(crate) fn saying(message: String, help: &str) -> Self {
        Self::new(Diagnostic::new(message).help(help))
    }

    /// Gives it a kind, unless it has a more exact one than [`ErrorKind::Invalid`].
    pub(crate) fn or_kind(self, kind: ErrorKind) -> Self {
        if self.kind == ErrorKind::Invalid { Self { kind, ..self } } else { self }
    }
}

impl ErrorKind {
    fn of(error: &eddyline_render::Error) -> Self {
        use eddyline_render::Error;
        match error {
            Error::Graph(mistakes) => mistakes.0.first().map_or(Self::Invalid, Self::of_mistake),
            Error::Option { name, .. } => Self::InvalidOption { name: (*name).into() },
            Error::File(eddyline_io::Error::NoFfmpeg { .. }) => Self::NoFfmpeg,
            Error::File(error) => Self::File { path: error.path().into() },
            Error::Cancelled => Self::Cancelled,
            Error::Gpu(error) => Self::of_device(error.clone()),
        }
    }

    fn of_mistake(mistake: &Diagnostic) -> Self {
        let Some(cause) = mistake.cause.as_deref() else { return Self::Invalid };
        match cause.clone() {
            Cause::UnknownParameter(name) => Self::UnknownParameter { name },
            Cause::Value(name) => Self::InvalidValue { name },
            Cause::UnknownOutput(name) => Self::UnknownOutput { name },
            Cause::File(path) => Self::File { path },
            Cause::Memory { needed, limit } => Self::Memory { needed, limit: Some(limit) },
            Cause::Assertion { frame, excess } => {
                Self::Assertion { node: mistake.node.clone().unwrap_or_default(), frame, excess }
            }
        }
    }

    fn of_device(error: eddyline_gpu::Error) -> Self {
        use eddyline_gpu::Error;
        match error {
            Error::NoDriver | Error::OpenGl => Self::NoDriver,
            Error::NoSuchAdapter { wanted, known } => Self::UnknownAdapter { name: wanted, known },
            Error::OutOfMemory { bytes } | Error::TooVast { bytes, .. } => Self::Memory { needed: bytes, limit: None },
            Error::Clip(_) => Self::Footage,
            Error::Endless { node, frame, .. } => Self::EndlessLoop { node, frame },
            Error::NotFinite { node, frame, .. } | Error::Nan { node, frame, .. } => Self::NotFinite { node, frame },
            Error::TooManySteps { node, frame, most, .. } => Self::TooManySteps { node, frame, most },
            Error::TooManyPoints { node, frame, most, .. } => Self::TooManyPoints { node, frame, most },
            Error::TooManyTiles { node, frame, most, .. } => Self::TooManyTiles { node, frame, most },
            Error::Assertion { frame, excess, .. } => Self::Assertion { node: String::new(), frame, excess },
            Error::Device(_) | Error::NoTimestamps => Self::Device,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.mistakes)
    }
}

/// The same as `Display`, so that an error which leaves `main` can be read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Error {}
