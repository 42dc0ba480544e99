//! Sinks turn frames into files. Each kind has a module, and [`choose`] picks between them.

mod animation;
mod array;
mod log;
mod measured;
mod mesh;
mod movie;
mod points;
mod sheet;
mod sound;
mod still;
mod surface;
mod volume;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use eddyline_compile::{Output, Plan, Target, Wanted, readable_bytes};
use eddyline_graph::{Cause, Diagnostic, ExportOptions, FrameIndex, FrameRange};
use eddyline_io::{Format, Pattern};
pub use sheet::load_flipbook;

use crate::destination::File;
use crate::frames::Contents;
use crate::looping::Loop;
use crate::writer::Opened;
use crate::{Effect, Error, Report};

/// What holds for all of a job's files.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub frames: FrameRange,
    pub options: ExportOptions,
    /// The loop that the options ask for.
    pub looped: Option<Loop>,
}

/// Files that are to be written together. It is made before there is a plan.
pub(crate) trait Sink: Debug + Send + Sync {
    /// The files that were asked for.
    fn files(&self) -> &[File];

    /// Any that it adds, such as a manifest.
    fn companions(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Any pictures that it adds, which hold no seal of their own.
    fn textures(&self) -> Vec<Pattern> {
        Vec::new()
    }

    /// The outputs that it needs.
    fn wanted(&self) -> Vec<Wanted>;

    /// The frames that it needs, if they aren't the job's.
    fn own_frames(&self) -> Option<&BTreeSet<FrameIndex>> {
        None
    }

    /// Changes the graph before it is compiled.
    fn adjust(&self, _effect: &mut Effect) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses outputs that it cannot write. They are those that it wanted, in order. It touches no file.
    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error>;
}

/// A sink at work. Dropping it must leave no unfinished file.
pub(crate) trait Open: Send {
    /// Whether it writes no file until it has had every frame, even if each has a file of its own.
    fn holds_frames_back(&self) -> bool {
        false
    }

    /// The least memory that it needs, in bytes, if that is more than a few frames' worth.
    fn memory_bytes(&self) -> u64 {
        0
    }

    /// Is told how many more bytes it may use to go faster.
    fn allow_bytes(&mut self, _spare: u64) {}

    /// Is given the flag that cancels the job, in case it takes long to finish.
    fn cancel_on(&mut self, _flag: &Arc<AtomicBool>) {}

    /// Makes the checks that are slow or need the disk, before the first step.
    fn rehearse(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Takes each of its frames in turn.
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error>;

    /// Completes its files, and says what it made.
    fn finish(self: Box<Self>, _report: &mut Report) -> Result<(), Error> {
        Ok(())
    }

    /// Is called in place of `finish` when the render has failed.
    fn abandon(self: Box<Self>) {}
}

/// One frame of a sink's outputs.
pub(crate) struct Frame<'a> {
    pub number: FrameIndex,
    /// In seconds of the effect.
    pub time: f64,
    pub contents: &'a [Contents],
}

/// The sinks for a job's files.
pub(crate) fn choose(mut files: Vec<File>, order: &Order, effect: &Effect) -> Result<Vec<Box<dyn Sink>>, Error> {
    let sheets = sheet::Sheets::take(&mut files, order, effect)?.map(|sheets| Ok(Box::new(sheets) as Box<dyn Sink>));
    let sink = |file: File| -> Result<Box<dyn Sink>, Error> {
        Ok(match file.format {
            Format::Npy => Box::new(array::Arrays::new(file, order)?),
            Format::Csv => Box::new(log::Log::new(file)),
            Format::Png | Format::Tga | Format::Jpeg | Format::Exr => Box::new(still::Stills::new(file, order)?),
            Format::Gif | Format::Mp4 | Format::Mov | Format::Webm => Box::new(movie::Movie::new(file, order, effect)?),
            Format::Vdb => Box::new(volume::Volumes::new(file, order)?),
            Format::Gltf if file.is_surface && file.is_animation => Box::new(animation::Soup::new(file, order)),
            Format::Gltf | Format::Ply if file.is_surface => Box::new(surface::Surfaces::new(file, order)?),
            Format::Obj => Box::new(surface::Surfaces::new(file, order)?),
            Format::Ply => Box::new(points::Plys::new(file, order)?),
            Format::Gltf if file.is_animation => Box::new(animation::Animation::new(file, order)?),
            Format::Gltf => Box::new(mesh::Meshes::new(file, order)?),
        })
    };
    sheets.into_iter().chain(files.into_iter().map(sink)).collect()
}

/// Refuses sinks that wouldn't fit in memory beside the plan, and tells them what is left.
pub(crate) fn share_memory(sinks: &mut [Opened], plan: &Plan, target: &Target) -> Result<(), Diagnostic> {
    let (own, limit) = target.file_budget.map_or((plan.memory_bytes(), target.memory_budget), |limit| (0, limit));
    let theirs = sinks.iter().map(|(sink, _)| sink.memory_bytes()).fold(0, u64::saturating_add);
    let needed = own.saturating_add(theirs);
    let Some(spare) = limit.checked_sub(needed) else {
        let beside = if own > 0 { format!(" and the graph {}", readable_bytes(own)) } else { String::new() };
        let [files, most] = [theirs, limit].map(readable_bytes);
        let error = Diagnostic::new(format!("the files need {files} of memory{beside}, over the limit of {most}"));
        let error = error.help("write a smaller sheet or volume, or raise the limit with --memory");
        return Err(error.because(Cause::Memory { needed, limit }));
    };
    sinks.iter_mut().for_each(|(sink, _)| sink.allow_bytes(spare));
    Ok(())
}
