//! Measures how long a graph's frames take, and where that time goes.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eddyline_compile::{Plan, Resource, Target, Workgroups};
use eddyline_gpu::{Counts, Gpu, Runtime, Spent};
use eddyline_graph::FrameRange;

use crate::{Effect, Error, assets};

/// What a run of frames cost.
#[derive(Debug)]
pub struct Bench {
    /// What was run.
    pub plan: Arc<Plan>,
    /// How many frames were timed.
    pub frames: u64,
    /// From the document to the plan.
    pub planning: Duration,
    /// From the document to the first frame, with the pre-roll and the compiling of shaders.
    pub start: Duration,
    /// By the wall clock, with no output read back.
    pub per_frame: Duration,
    /// What was recorded for all the frames.
    pub counts: Counts,
    /// The bytes of each resource that each pass and copy touched in all the frames. A pass that was skipped touched none.
    pub bytes: u64,
    /// Each pass's share of all the frames, in a second run with timestamps.
    pub passes: Vec<Spent>,
    /// The same for the plan's copies, together.
    pub copies: Spent,
    /// The bytes read and written in a second by plain copies of the largest texture.
    pub copy_rate: f64,
}

impl Bench {
    /// Times the frames after the first of `frames`, which warms up.
    pub fn run(effect: &Effect, frames: FrameRange, gpu: &Gpu, target: &Target) -> Result<Self, Error> {
        let began = Instant::now();
        let wanted = effect.with_attributes(&Vec::from_iter(effect.all_outputs().into_iter().take(1)));
        let plan = Arc::new(effect.compile(&wanted, target)?);
        let planning = began.elapsed();
        let (mut runtime, _) = assets::start(gpu, plan.clone())?;
        let timed = frames.first() + 1..=frames.last().max(frames.first() + 1);
        let play = |runtime: &mut Runtime, mut frames: std::ops::RangeInclusive<_>| {
            frames.try_for_each(|frame| runtime.render(frame)).and_then(|()| runtime.finish())
        };
        play(&mut runtime, frames.first()..=frames.first())?;
        let start = began.elapsed();
        let warm = runtime.checkpoint()?.expect("it has been started");
        runtime.finish()?;
        let resumed = Instant::now();
        runtime.take_counts();
        play(&mut runtime, timed.clone())?;
        let counts = runtime.take_counts();
        let count = timed.end() - timed.start() + 1;
        let per_frame = resumed.elapsed().div_f64(count as f64);

        runtime.restore(&warm)?;
        runtime.start_timing()?;
        play(&mut runtime, timed)?;
        let (passes, copies) = runtime.stop_timing()?;
        let plan = Arc::new(Plan { resources: runtime.resources(), ..Plan::clone(&plan) });
        let by_passes = (0..passes.len()).map(|pass| bytes_touched(&plan, pass, passes[pass]));
        let bytes = by_passes.sum::<u64>() + counts.copied_bytes;
        let largest = plan.resources.iter().max_by_key(|resource| resource.bytes());
        let copy_rate = largest.map_or(Ok(0.0), |&resource| copy_rate(gpu, resource))?;
        Ok(Self { plan, frames: count, planning, start, per_frame, counts, bytes, passes, copies, copy_rate })
    }

    /// The bytes that a pass moves in a second, if it reads each of its resources once.
    pub fn rate(&self, pass: usize) -> f64 {
        bytes_touched(&self.plan, pass, self.passes[pass]) as f64 / self.passes[pass].time.as_secs_f64().max(1e-12)
    }

    /// The cells of the largest grid that are taken through a frame in a second.
    pub fn cells_per_second(&self) -> f64 {
        let cells = self.plan.resources.iter().map(|resource| resource.entries() as f64);
        cells.fold(0.0, f64::max) / self.per_frame.as_secs_f64()
    }
}

/// The pieces of one pass share its resources between them.
fn bytes_touched(plan: &Plan, pass: usize, spent: Spent) -> u64 {
    let pass = &plan.passes[pass];
    let touched: HashSet<_> = pass.reads().chain(pass.writes()).collect();
    let pieces = if let Workgroups::Pieces(pieces) = &pass.workgroups { pieces.len().max(1) } else { 1 };
    touched.into_iter().map(|id| plan.resources[id].bytes()).sum::<u64>() * spent.runs / pieces as u64
}

/// The bytes read and written in a second by copies of such a resource.
fn copy_rate(gpu: &Gpu, like: Resource) -> Result<f64, Error> {
    const COPIES: u64 = 64;
    let mut copy = gpu.copier(like)?;
    copy(1)?;
    let began = Instant::now();
    copy(COPIES)?;
    Ok((2 * COPIES * like.bytes()) as f64 / began.elapsed().as_secs_f64())
}
