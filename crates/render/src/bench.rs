//! Measures how long a graph's frames take, and where that time goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eddyline_compile::{Plan, Target, Texture};
use eddyline_gpu::{Gpu, Runtime, Spent};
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
    /// By the wall clock, with nothing read back but what steers loops.
    pub per_frame: Duration,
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
        let wanted: Vec<_> = effect.all_outputs().into_iter().take(1).collect();
        let plan = Arc::new(effect.compile(&wanted, target)?);
        let planning = began.elapsed();
        let (mut runtime, _) = assets::start(gpu, plan.clone())?;
        let timed = frames.first() + 1..=frames.last().max(frames.first() + 1);
        let play = |runtime: &mut Runtime, mut frames: std::ops::RangeInclusive<_>| {
            frames.try_for_each(|frame| runtime.render(frame)).and_then(|()| runtime.finish())
        };
        let first = || frames.first()..=frames.first();
        play(&mut runtime, first())?;
        let start = began.elapsed();
        play(&mut runtime, timed.clone())?;
        let count = timed.end() - timed.start() + 1;
        let per_frame = (began.elapsed() - start).div_f64(count as f64);

        play(&mut runtime, first())?;
        runtime.start_timing()?;
        play(&mut runtime, timed)?;
        let (passes, copies) = runtime.stop_timing()?;
        let largest = plan.textures.iter().max_by_key(|texture| texture.bytes());
        let copy_rate = largest.map_or(Ok(0.0), |&texture| copy_rate(gpu, texture))?;
        Ok(Self { plan, frames: count, planning, start, per_frame, passes, copies, copy_rate })
    }

    /// The bytes that a pass moves in a second, if it reads each of its textures once.
    pub fn rate(&self, pass: usize) -> f64 {
        let (planned, spent) = (&self.plan.passes[pass], self.passes[pass]);
        let bytes: u64 = planned.reads.iter().chain([&planned.writes]).map(|&id| self.plan.textures[id].bytes()).sum();
        (bytes * spent.runs) as f64 / spent.time.as_secs_f64().max(1e-12)
    }

    /// The cells of the largest grid that are taken through a frame in a second.
    pub fn cells_per_second(&self) -> f64 {
        let cells = self.plan.textures.iter().map(|texture| texture.size.map(f64::from).iter().product::<f64>());
        cells.fold(0.0, f64::max) / self.per_frame.as_secs_f64()
    }
}

/// The bytes read and written in a second by copies of such a texture.
fn copy_rate(gpu: &Gpu, like: Texture) -> Result<f64, Error> {
    const COPIES: u64 = 64;
    let mut copy = gpu.copier(like)?;
    copy(1)?;
    let began = Instant::now();
    copy(COPIES)?;
    Ok((2 * COPIES * like.bytes()) as f64 / began.elapsed().as_secs_f64())
}
