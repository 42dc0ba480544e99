//! What lets a render be stopped and taken up again, or shared between machines: a folder that holds the
//! simulation's state every so many frames, and a record of each frame that is finished.

mod checkpoints;
mod digests;
mod identity;
mod journal;
mod revisions;

use std::num::NonZeroU64;
use std::path::PathBuf;

pub(crate) use checkpoints::Checkpoints;
pub use digests::Digests;
use eddyline_graph::FrameRange;
pub(crate) use identity::Identity;
pub(crate) use journal::Journal;
use revisions::Revisions;

/// Where and how often a job saves its progress.
#[derive(Clone, Debug)]
pub struct Saving {
    /// The folder, which serves one simulation.
    pub folder: PathBuf,
    /// A frame whose number is a multiple of this gets a checkpoint.
    pub interval: NonZeroU64,
    /// Whether to use what is there already.
    pub resumes: bool,
    /// The share of the job to do.
    pub part: Part,
}

/// A share of a job. Once the others are done, the whole has only to put their frames together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// All of it.
    Whole,
    /// The checkpoints, and no frames.
    Simulation,
    /// Those of its frames that are in this range, and no file that needs others too.
    Frames(FrameRange),
}
