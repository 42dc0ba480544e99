//! Jobs for render farms. The user's call is kept as data in a job file, so a scheduler sees none of its text:
//! each task is `eddyline task job.json STAGE VARIATION CHUNK`.

mod job_file;
mod openjd;
mod slurm;

use std::path::{Path, PathBuf};

use eddyline_graph::Diagnostic;
use eddyline_io::Draft;
use eddyline_render::Error;
pub use job_file::JobFile;

/// Slurm's arrays stop at this index unless a site says otherwise.
pub const MOST_CHUNKS: usize = 1000;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Scheduler {
    /// A script that submits job arrays, with dependencies between them
    Slurm,
    /// A job template, for AWS Deadline Cloud or `openjd run`
    Openjd,
}

impl Scheduler {
    /// Writes the job file, and what it needs beside that. Gives the file to submit, and how.
    pub fn write(self, folder: &Path, job: &JobFile, program: &str, gpus: u8) -> Result<(PathBuf, String), Error> {
        let (files, command) = match self {
            Self::Slurm => (slurm::files(job, program)?, "sh"),
            Self::Openjd => (openjd::files(job, program, gpus), "openjd run"),
        };
        let own = folder.join(JobFile::NAME);
        if own.exists() && JobFile::read(&own).is_err() {
            return Err(eddyline_io::Error::Exists { path: own }.into());
        }
        let drafts = files.iter().map(|(name, text)| Draft::of_sealed_text(&folder.join(name), text));
        let drafts: Vec<_> = drafts.collect::<Result<_, _>>()?;
        job.write(folder)?;
        drafts.into_iter().try_for_each(Draft::publish)?;
        let path = folder.join(files[0].0);
        let advice = format!("Submit it with: {command} {}", quoted(&path.to_string_lossy())?);
        Ok((path, advice))
    }
}

/// Text as one word of a shell's.
fn quoted(text: &str) -> Result<String, Diagnostic> {
    shlex::try_quote(text).map(String::from).map_err(|cause| Diagnostic::new(format!("{text:?}: {cause}")))
}
