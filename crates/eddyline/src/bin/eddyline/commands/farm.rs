//! `eddyline farm`

use std::env;
use std::num::NonZeroU64;
use std::path::{self, Path, PathBuf};

use eddyline_compile::Target;
use eddyline_graph::Diagnostic;
use eddyline_render::{Division, Error, Part, Saving};

use crate::farm::{JobFile, MOST_CHUNKS, Scheduler};
use crate::options::frame_count;
use crate::order::{Order, Work};
use crate::terminal;

/// Write a render as a job for Slurm or Open Job Description; needs no GPU
#[derive(clap::Parser)]
pub struct Arguments {
    /// What will run the job
    scheduler: Scheduler,
    /// Where the job and its checkpoints go; every machine must see it at the same path
    folder: PathBuf,
    /// The frames that each task renders, and so those from one checkpoint to the next
    #[arg(long, value_name = "FRAMES", default_value = "25", value_parser = frame_count)]
    chunk: NonZeroU64,
    /// The eddyline that the farm's machines run [default: this one]
    #[arg(long, value_name = "PATH")]
    program: Option<String>,
    /// Let Open Job Description use machines that have no GPU
    #[arg(long)]
    no_gpu: bool,
    #[command(flatten)]
    pub order: Order,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let Arguments { scheduler, folder, program, no_gpu, order, .. } = arguments;
    let effect = order.open()?;
    let saving = arguments.saving(folder, Part::Whole);
    let work = order.work(&effect, Some(saving.clone()))?;
    let divisions: Vec<_> = (0..work.count()).map(|index| arguments.divide(&work, index)).collect::<Result<_, _>>()?;
    if divisions[0].chunks.len() > MOST_CHUNKS {
        let error = Diagnostic::new(format!("the frames make more chunks than the limit of {MOST_CHUNKS}"));
        return Err(error.help("raise --chunk").into());
    }
    (0..work.count()).try_for_each(|index| work.with_job(index, |job| job.check_folders(&arguments.target())))?;
    eddyline_render::keep_listings(&saving.folder)?;

    let job = JobFile::of_this_call(&divisions)?;
    let (path, advice) = scheduler.write(folder, &job, &locate(program.as_deref())?, u8::from(!no_gpu))?;
    terminal::remark(format_args!("{}. {advice}", job.summary()));
    terminal::print(path.display())
}

/// A bare name is left for the farm's own `PATH`.
fn locate(program: Option<&str>) -> Result<String, Diagnostic> {
    let path = match program {
        Some(name) if !name.contains(path::is_separator) => Ok(name.into()),
        Some(path) => path::absolute(path),
        None => env::current_exe(),
    };
    path.map(|path| path.display().to_string())
        .map_err(|cause| Diagnostic::new(format!("cannot find eddyline: {cause}")))
}

impl Arguments {
    /// For a job in this folder, which may have been moved since the call.
    pub fn saving(&self, folder: &Path, part: Part) -> Saving {
        Saving { folder: folder.join("checkpoints"), interval: self.chunk, resumes: true, part }
    }

    /// Checks one variation, or the only job, and says how it divides.
    pub fn divide(&self, work: &Work<'_>, variation: usize) -> Result<Division, Error> {
        work.with_job(variation, |job| job.divide(self.chunk, MOST_CHUNKS, &self.target()))
    }

    fn target(&self) -> Target {
        self.order.setup.adjust(Target::default())
    }
}
