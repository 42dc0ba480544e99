//! `job.json`: the call that made a job, and how the job divides.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, iter};

use eddyline_graph::{Diagnostic, FrameRange, Source};
use eddyline_render::{Disk, Division, Error};
use serde::{Deserialize, Serialize};

use crate::options::Kinds;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobFile {
    format: u32,
    /// The working directory, which the call's paths start from.
    directory: String,
    /// The arguments of `eddyline farm`.
    pub call: Vec<String>,
    pub simulates: bool,
    /// The frames of each chunk.
    pub chunks: Vec<String>,
    /// For each variation, a digest of what it is made from.
    pub recipes: Vec<String>,
}

impl JobFile {
    pub const NAME: &str = "job.json";

    /// The job of the running command, given each of its variations.
    pub fn of_this_call(divisions: &[Division]) -> Result<Self, Diagnostic> {
        let text =
            |word: OsString| word.into_string().map_err(|word| Diagnostic::new(format!("{word:?} is not Unicode")));
        let directory =
            env::current_dir().map_err(|cause| Diagnostic::new(format!("no working directory: {cause}")))?;
        // A farm's machines may not be given our environment.
        let listed = Kinds::default()
            .folders()
            .into_iter()
            .map(|folder| OsString::from_iter(["--nodes=".as_ref(), folder.as_os_str()]));
        Ok(Self {
            format: FORMAT,
            directory: text(directory.into())?,
            call: iter::chain(listed, env::args_os().skip(2)).map(text).collect::<Result<_, _>>()?,
            simulates: divisions.iter().any(|division| division.simulates),
            chunks: divisions[0].chunks.iter().map(FrameRange::to_string).collect(),
            recipes: divisions.iter().map(|division| division.recipe.to_string()).collect(),
        })
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(self).expect("it is plain data") + "\n";
        Ok(eddyline_io::write_text(&folder.join(Self::NAME), &text, true)?)
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Start {
            format: u32,
        }
        let source = Source::read(path, &Disk)?;
        let malformed = |cause| Diagnostic::new(format!("{} is not a job of eddyline's: {cause}", source.name));
        match serde_json::from_str(&source.text).map_err(malformed)? {
            Start { format: FORMAT } => serde_json::from_str(&source.text).map_err(malformed),
            Start { format } => {
                let error = format!("{} has format {format}, and this eddyline knows {FORMAT}", source.name);
                Err(Diagnostic::new(error).help("run it with the version that wrote it"))
            }
        }
    }

    /// Makes its directory the working one. Gives the folder of `own_path`, as it can still be found from there.
    pub fn enter(&self, own_path: &Path) -> Result<PathBuf, Diagnostic> {
        let folder = path::absolute(own_path).map(|path| path.with_file_name(""));
        folder.and_then(|folder| env::set_current_dir(&self.directory).map(|()| folder)).map_err(|cause| {
            let error = Diagnostic::new(format!("cannot enter {}: {cause}", self.directory));
            error.help("every machine must see the job's files at the same paths")
        })
    }

    pub fn chunk(&self, index: usize) -> Result<FrameRange, Diagnostic> {
        nth("chunk", &self.chunks, index)?.parse().map_err(Diagnostic::new)
    }

    pub fn recipe(&self, variation: usize) -> Result<&str, Diagnostic> {
        nth("variation", &self.recipes, variation)
    }

    pub fn summary(&self) -> String {
        let (variations, chunks) = (self.recipes.len(), self.chunks.len());
        let simulations = if self.simulates { variations } else { 0 };
        format!("Tasks: {simulations} to simulate, {} to render and 1 to assemble", variations * chunks)
    }
}

fn nth<'a>(what: &str, all: &'a [String], index: usize) -> Result<&'a str, Diagnostic> {
    let missing = || Diagnostic::new(format!("there is no {what} {index}: it has {}, counted from 0", all.len()));
    all.get(index).map(String::as_str).ok_or_else(missing)
}
