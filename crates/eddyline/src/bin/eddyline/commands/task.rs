//! `eddyline task`

use std::path::PathBuf;

use clap::Parser;
use eddyline_graph::Diagnostic;
use eddyline_render::{Error, Part};

use super::{farm, render};
use crate::farm::JobFile;
use crate::order::Work;
use crate::progress::Gauge;
use crate::terminal;

/// Run one task of a job that `farm` wrote; running it again does no harm
#[derive(clap::Args)]
pub struct Arguments {
    /// The job's job.json
    job: PathBuf,
    #[command(subcommand)]
    stage: Stage,
    /// How to show progress
    #[arg(long, default_value = "bar")]
    progress: Gauge,
}

#[derive(Clone, Copy, clap::Subcommand)]
enum Stage {
    /// Write the checkpoints of a variation, counted from 0
    Simulate { variation: usize },
    /// Then render a chunk of its frames, counted from 0
    Render { variation: usize, chunk: usize },
    /// Last, make the sheets, videos and other files that take many frames
    Assemble,
}

pub fn run(&Arguments { job: ref path, stage, progress }: &Arguments) -> Result<(), Error> {
    let job = JobFile::read(path)?;
    let fault = |error: Diagnostic| error.about(path.display());
    let (part, variations) = match stage {
        Stage::Simulate { variation } => (Part::Simulation, variation..=variation),
        Stage::Render { variation, chunk } => (Part::Frames(job.chunk(chunk).map_err(fault)?), variation..=variation),
        Stage::Assemble => (Part::Whole, 0..=job.recipes.len().saturating_sub(1)),
    };
    let folder = job.enter(path).map_err(fault)?;
    let call = farm::Arguments::try_parse_from(["farm"].into_iter().chain(job.call.iter().map(String::as_str)));
    let call = call.map_err(|error| fault(Diagnostic::new(format!("its call is malformed: {}", error.kind()))))?;

    let saving = call.saving(&folder, part);
    eddyline_render::recall_listings(&saving.folder);
    let effect = call.order.open()?;
    let work = call.order.work(&effect, Some(saving))?;
    for variation in variations.clone() {
        let recipe = job.recipe(variation).map_err(fault)?;
        if work.count() != job.recipes.len() || call.divide(&work, variation)?.recipe.to_string() != recipe {
            let error =
                Diagnostic::new("the graph, a built-in group or an input file has changed since the job was written");
            return Err(fault(error.help("undo the change, or run `eddyline farm` again")).into());
        }
    }

    let gpu = call.order.device.open(&call.order.setup)?;
    let target = gpu.target();
    match part {
        Part::Whole => return render::finish(&work, &gpu, &target, progress),
        Part::Simulation => terminal::remark(format_args!("Simulating on {}", gpu.adapter())),
        Part::Frames(frames) => terminal::remark(format_args!("Rendering frames {frames} on {}", gpu.adapter())),
    }
    match &work {
        Work::One(job) => job.run(&gpu, &target, progress.listener()).map(drop),
        Work::Varied(all) => all.render(&all.each()[*variations.start()], &gpu, &target, progress.listener()).map(drop),
    }
}
