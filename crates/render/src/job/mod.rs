//! A render: which frames go to which files.

mod files;
mod run;

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use eddyline_compile::{Plan, Target, Wanted};
use eddyline_gpu::Gpu;
use eddyline_graph::{ExportOptions, FrameRange};
use eddyline_io::{Digest, digest};

use crate::destination::File;
use crate::looping::Loop;
use crate::resume::{Checkpoints, Identity};
use crate::schedule::Schedule;
use crate::sinks::{self, Order, Sink};
use crate::writer::{Opened, Outlet};
use crate::{Destination, Digests, Effect, Error, Progress, Report, Saving, options};

/// A render whose frames, files and options make sense together.
#[derive(Debug)]
pub struct Job<'a> {
    effect: &'a Effect,
    order: Order,
    sinks: Vec<Box<dyn Sink>>,
    /// How it is run.
    pub manner: Manner,
}

/// How a job is run, as against what it makes.
#[derive(Clone, Debug, Default)]
pub struct Manner {
    /// Whether it fails at the first node and frame to give a NaN or an infinity. That is slow.
    pub finds_nans: bool,
    /// Once this is set, it stops at the next step. The files that it has finished stay.
    pub is_cancelled: Arc<AtomicBool>,
    /// Where it saves its progress, if it does.
    pub saving: Option<Saving>,
    /// What it knows of its input files already.
    pub digests: Digests,
}

/// How a job divides into [parts](crate::Part).
#[derive(Clone, Debug)]
pub struct Division {
    /// A digest of its graph, values, input files, frames, paths and options.
    pub recipe: Digest,
    /// Whether it has a simulation.
    pub simulates: bool,
    /// Its frames, in stretches that each start at a checkpoint.
    pub chunks: Vec<FrameRange>,
}

impl<'a> Job<'a> {
    /// With no destinations or no frames, the graph's own apply; a still file then takes their first.
    pub fn new(effect: &'a Effect, destinations: &[Destination], frames: Option<FrameRange>) -> Result<Self, Error> {
        Self::with_options(effect, destinations, frames, effect.export_options(destinations, frames))
    }

    /// The same, with options in place of those from [`Effect::export_options`].
    pub fn with_options(
        effect: &'a Effect,
        destinations: &[Destination],
        frames: Option<FrameRange>,
        options: ExportOptions,
    ) -> Result<Self, Error> {
        let own = effect.destinations_for(&options);
        let destinations = if destinations.is_empty() { &own } else { destinations };
        let files = destinations.iter().map(|destination| File::new(destination, &effect.graph));
        let files: Vec<_> = files.map(|file| file?.for_contents(effect)).collect::<Result<_, Error>>()?;

        let is_one_frame = options.sheet.is_none() && files.iter().all(File::holds_one_frame);
        let frames = frames.unwrap_or_else(|| {
            let own = effect.frames().unwrap_or(FrameRange::single(0));
            if is_one_frame { FrameRange::single(own.first()) } else { own }
        });
        let files: Vec<_> = files.into_iter().map(|file| file.for_frames(frames)).collect();
        let options = options::sift(options, &effect.export_options(&[], None), &files, frames)?;
        let looped = options.loop_overlap.map(|overlap| Loop::new(frames, overlap)).transpose()?;
        let order = Order { frames, options, looped };
        let sinks = sinks::choose(files, &order, effect)?;
        Ok(Self { effect, order, sinks, manner: Manner::default() })
    }

    /// The frames that it renders.
    pub fn frames(&self) -> FrameRange {
        self.order.frames
    }

    /// Makes the refusals that need no GPU and write no file.
    pub fn check(&self, target: &Target) -> Result<(), Error> {
        self.plan(target).map(drop)
    }

    /// Makes the refusals that need the disk too: paths that can't be written, and stale checkpoints.
    pub fn check_folders(&self, target: &Target) -> Result<(), Error> {
        let ((plan, _), identity) = (self.plan(target)?, self.identity(target)?);
        self.manner.saving.iter().try_for_each(|saving| Checkpoints::open(saving, &plan, &identity).map(drop))?;
        self.check_files(&plan)?;
        Ok(self.manner.saving.iter().try_for_each(|saving| self.manner.digests.keep(&saving.folder))?)
    }

    /// Renders. Everything that can be refused is refused before the first step.
    pub fn run(&self, gpu: &Gpu, target: &Target, report: impl FnMut(Progress)) -> Result<Report, Error> {
        let (plan, sinks) = self.plan(target)?;
        self.carry_out(plan, sinks, gpu, target, report)
    }

    /// Checks it, and cuts its frames at each multiple of `interval`. It gives up, with one
    /// chunk too many, if there are more than `most`.
    pub fn divide(&self, interval: NonZeroU64, most: usize, target: &Target) -> Result<Division, Error> {
        let ((plan, sinks), identity) = (self.plan(target)?, self.identity(target)?);
        let schedule = Schedule::union(sinks.iter().map(|(_, outlet)| &outlet.frames));
        let chunks = schedule.cut(interval.get());
        Ok(Division {
            recipe: digest(format!("{} {} {:?}", identity.recipe.lineage, self.frames(), self.paths()).as_bytes()),
            simulates: plan.has_state(),
            chunks: chunks.take(most + 1).collect(),
        })
    }

    pub(crate) fn plan(&self, target: &Target) -> Result<(Arc<Plan>, Vec<Opened>), Error> {
        let (effect, wanted) = self.request()?;
        let target = Target { fuses: target.fuses && !self.manner.finds_nans, ..target.clone() };
        let plan = effect.compile(&wanted, &target)?;
        effect.check_footage(&wanted, &plan, self.frames())?;
        self.order.looped.iter().try_for_each(|_| Loop::check_outputs(&plan))?;
        self.check_overwrites(&plan)?;
        let mut opened = Vec::<Opened>::new();
        for sink in &self.sinks {
            let first = opened.last().map_or(0, |(_, outlet)| outlet.outputs.end);
            let outputs = first..first + sink.wanted().len();
            let open = sink.open(&plan.outputs[outputs.clone()], &plan)?;
            let mut patterns = sink.files().iter().map(|file| &file.pattern);
            let sequence = patterns.find(|pattern| pattern.is_numbered() && !open.holds_frames_back()).cloned();
            opened.push((open, Outlet { outputs, frames: Schedule::of(sink.as_ref(), self.frames()), sequence }));
        }
        sinks::share_memory(&mut opened, &plan, &target)?;
        Ok((Arc::new(plan), opened))
    }

    pub(crate) fn identity(&self, target: &Target) -> Result<Identity, Error> {
        let (effect, wanted) = self.request()?;
        let files: Vec<_> = self.sinks.iter().flat_map(|sink| sink.files()).collect();
        self.manner.saving.iter().for_each(|saving| self.manner.digests.recall(&saving.folder));
        Identity::new(effect.lineages(&wanted, target)?, &self.order, &files, &self.manner.digests)
    }

    /// The graph as its sinks want it, and the outputs that they take.
    fn request(&self) -> Result<(Effect, Vec<Wanted>), Error> {
        let mut effect = self.effect.clone();
        self.sinks.iter().try_for_each(|sink| sink.adjust(&mut effect))?;
        Ok((effect, self.sinks.iter().flat_map(|sink| sink.wanted()).collect()))
    }
}
