//! What to render, as `render` and `farm` both take it.

use std::path::PathBuf;

use eddyline_graph::FrameRange;
use eddyline_render::{Destination, Effect, Error, Job, Manner, Saving, Variations, Varied};

use crate::export_flags::ExportFlags;
use crate::options::{Device, Setup};

#[derive(clap::Args)]
pub struct Order {
    /// A graph file, or the name of a built-in graph
    pub graph: PathBuf,
    /// Follow one of the graph's named exports, which `eddyline graphs GRAPH` lists
    #[arg(long, value_name = "NAME")]
    export: Option<String>,
    /// Where to write outputs, any node by its path, or the first output; ####, %04d and $F4 stand for the frame number
    #[arg(short, long = "output", value_name = "[NAME[,NAME…]=]PATH")]
    outputs: Vec<Destination>,
    /// N, A-B or A-BxSTEP, both ends included [default: the graph's own]
    #[arg(long, value_name = "RANGE")]
    frames: Option<FrameRange>,
    /// Render once for each value, as in seed=1-20 or lift=1,2,4, and make a contact sheet
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Varied>,
    #[command(flatten)]
    pub device: Device,
    /// Stop at the first node and frame to give a NaN or an infinity (slow)
    #[arg(long)]
    find_nan: bool,
    #[command(flatten)]
    pub setup: Setup,
    #[command(flatten)]
    flags: ExportFlags,
}

/// An order, once it has met its graph.
pub enum Work<'a> {
    One(Job<'a>),
    Varied(Variations<'a>),
}

impl Work<'_> {
    /// How many jobs it has.
    pub fn count(&self) -> usize {
        if let Self::Varied(all) = self { all.each().len() } else { 1 }
    }

    /// Lends one variation's job, or the only one.
    pub fn with_job<T>(&self, index: usize, work: impl FnOnce(&Job<'_>) -> Result<T, Error>) -> Result<T, Error> {
        match self {
            Self::One(job) => work(job),
            Self::Varied(all) => all.with_job(index, work),
        }
    }
}

impl Order {
    pub fn open(&self) -> Result<Effect, Error> {
        let effect = Effect::open(&self.graph, &self.setup.kinds.library()?)?;
        Ok(self.setup.apply(effect, self.export.as_deref())?)
    }

    pub fn work<'a>(&self, effect: &'a Effect, saving: Option<Saving>) -> Result<Work<'a>, Error> {
        let Self { outputs, frames, vary, .. } = self;
        let options = self.flags.applied_to(effect.export_options(outputs, *frames));
        let manner = Manner { finds_nans: self.find_nan, saving, ..Manner::default() };
        if vary.is_empty() {
            let mut job = Job::with_options(effect, outputs, *frames, options)?;
            job.manner = manner;
            return Ok(Work::One(job));
        }
        let mut variations = Variations::new(effect, vary, outputs, *frames, options)?;
        variations.manner = manner;
        Ok(Work::Varied(variations))
    }
}
