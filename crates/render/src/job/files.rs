//! The files that a job writes, and all that must hold before it may.

use std::path::PathBuf;

use eddyline_compile::Plan;
use eddyline_graph::FrameRange;
use eddyline_io::{Claim, Digest, Pattern, Share};

use super::Job;
use crate::overwrites::Inputs;
use crate::{Error, Part, engine};

impl Job<'_> {
    /// The paths that it writes, as they were given.
    pub fn paths(&self) -> Vec<String> {
        self.patterns().iter().map(Pattern::to_string).collect()
    }

    /// Every file that it writes, with a sequence's one by one.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let frames = self.frames();
        self.patterns().into_iter().flat_map(move |pattern| {
            let frames = if pattern.is_numbered() { frames } else { FrameRange::single(0) };
            frames.iter().map(move |frame| pattern.at(frame))
        })
    }

    pub(crate) fn patterns(&self) -> Vec<Pattern> {
        self.with_asked(self.sinks.iter().flat_map(|sink| sink.companions()))
    }

    /// The files that it names by itself, some of which only its plan shows.
    fn companions(&self, plan: &Plan) -> Vec<PathBuf> {
        let alone = self.sinks.iter().filter(|sink| sink.companions().is_empty()).flat_map(|sink| sink.files());
        let equipment = engine::flow_map_equipment(&self.order.options, alone, &plan.outputs);
        self.sinks.iter().flat_map(|sink| sink.companions()).chain(equipment).collect()
    }

    fn with_asked(&self, companions: impl IntoIterator<Item = PathBuf>) -> Vec<Pattern> {
        let asked = self.sinks.iter().flat_map(|sink| sink.files()).map(|file| file.pattern.clone());
        let asked = asked.chain(self.sinks.iter().flat_map(|sink| sink.textures()));
        asked.chain(companions.into_iter().map(|path| Pattern::new(&path))).collect()
    }

    /// Refuses to write a file twice, or to touch an input.
    pub(super) fn check_overwrites(&self, plan: &Plan) -> Result<(), Error> {
        let inputs = Inputs::of(self.effect, self.order.options.mesh.as_deref().into_iter());
        Ok(inputs.check(&self.with_asked(self.companions(plan)), self.frames())?)
    }

    /// Makes its folders, and refuses a file that can't be written or isn't its to replace.
    pub(super) fn check_files(&self, plan: &Plan) -> Result<(), Error> {
        let companions = self.companions(plan);
        companions.iter().try_for_each(|path| eddyline_io::check_sealed(path))?;
        // A frame that is finished needn't be written again.
        let keeps_frames = self.manner.saving.as_ref().is_some_and(|saving| saving.resumes);
        for pattern in self.with_asked(companions) {
            let taken = pattern.frames_on_disk().unwrap_or_default().into_iter();
            let taken = taken.filter(|&frame| !keeps_frames && self.frames().contains(frame)).map(|at| pattern.at(at));
            let locked = taken.filter(|path| path.metadata().is_ok_and(|found| found.permissions().readonly()));
            locked.chain([pattern.at(self.frames().first())]).try_for_each(|path| eddyline_io::prepare(&path))?;
        }
        Ok(())
    }

    /// Keeps other renders off the files that its part writes, unless they follow the same recipe.
    pub(super) fn claim(&self, plan: &Plan, recipe: Option<Digest>) -> Result<Claim, Error> {
        let (all, part) = (self.frames(), self.manner.saving.as_ref().map_or(Part::Whole, |saving| saving.part));
        let share = |pattern: Pattern| {
            let own = match part {
                Part::Whole => all,
                Part::Frames(range) if pattern.is_numbered() => range,
                Part::Frames(_) | Part::Simulation => return None,
            };
            let frames = [own.first(), own.last(), all.step()];
            Some(Share { pattern, frames, recipe: recipe.map(|recipe| recipe.to_string()) })
        };
        Ok(Claim::new(&self.with_asked(self.companions(plan)).into_iter().filter_map(share).collect::<Vec<_>>())?)
    }
}
