//! A job for Slurm: a script that submits the stages as arrays, and the one that each task runs.

use eddyline_graph::Diagnostic;
use eddyline_io::SEAL;

use super::{JobFile, quoted};

pub fn files(job: &JobFile, program: &str) -> Result<Vec<(&'static str, String)>, Diagnostic> {
    let (last_variation, last_chunk) = (job.recipes.len() - 1, job.chunks.len() - 1);
    let settings = format!("simulates={}\nlast_variation={last_variation}\nlast_chunk={last_chunk}\n", job.simulates);
    let script = include_str!("submit.sh").replace("\r\n", "\n");
    let submit = script.replace("simulates=true\nlast_variation=0\nlast_chunk=0\n", &settings);
    let task = format!(
        "#!/bin/sh\n# One task of an eddyline job.\n\
         exec >>\"logs/$SLURM_JOB_NAME.${{SLURM_ARRAY_TASK_ID:-0}}.log\" 2>&1\n\
         exec {} task {} \"$@\" ${{SLURM_ARRAY_TASK_ID:-}}\n",
        quoted(program)?,
        JobFile::NAME,
    );
    let sealed = |script| format!("{script}\n# `eddyline farm` replaces this file only while it is unedited. {SEAL}\n");
    Ok(vec![("submit.sh", sealed(submit)), ("task.sh", sealed(task))])
}
