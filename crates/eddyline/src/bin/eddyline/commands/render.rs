//! `eddyline render`

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Instant;

use eddyline_compile::Target;
use eddyline_gpu::Gpu;
use eddyline_render::{Error, Job, Part, Saving};

use crate::options::frame_count;
use crate::order::{Order, Work};
use crate::progress::{Gauge, announce};
use crate::{terminal, variations};

const HEADING: &str = "Long renders";

/// Render a graph to pictures, flipbook sheets, video, volumes, meshes, arrays or tables
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    order: Order,
    /// Save the simulation's state, and each finished frame, in this folder
    #[arg(long, value_name = "FOLDER", help_heading = HEADING)]
    checkpoints: Option<PathBuf>,
    /// The frames from one checkpoint to the next
    #[arg(long, value_name = "FRAMES", default_value = "25", value_parser = frame_count, requires = "checkpoints", help_heading = HEADING)]
    checkpoint_every: NonZeroU64,
    /// Skip the frames that are finished, and start the simulation from its checkpoints
    #[arg(long, requires = "checkpoints", help_heading = HEADING)]
    resume: bool,
}

pub fn run(Arguments { order, checkpoints, checkpoint_every, resume }: &Arguments) -> Result<(), Error> {
    let saving = |folder| Saving { folder, interval: *checkpoint_every, resumes: *resume, part: Part::Whole };
    let effect = order.open()?;
    let work = order.work(&effect, checkpoints.clone().map(saving))?;
    let gpu = order.device.open(&order.setup)?;
    finish(&work, &gpu, &gpu.target(), Gauge::Bar)
}

/// Renders all that is left to render, and lists the files.
pub fn finish(work: &Work<'_>, gpu: &Gpu, target: &Target, gauge: Gauge) -> Result<(), Error> {
    match work {
        Work::One(job) => one(job, gpu, target, gauge),
        Work::Varied(all) => variations::render(all, gpu, target, gauge),
    }
}

fn one(job: &Job<'_>, gpu: &Gpu, target: &Target, gauge: Gauge) -> Result<(), Error> {
    let frames = format!("{} {}", if job.frames().count() == 1 { "frame" } else { "frames" }, job.frames());
    terminal::remark(format_args!("Rendering {frames} on {}", gpu.adapter()));
    let started = Instant::now();
    let report = job.run(gpu, target, gauge.listener())?;
    terminal::remark(format_args!("Finished in {:.1} s", started.elapsed().as_secs_f64()));
    announce(&job.paths(), &report)
}
