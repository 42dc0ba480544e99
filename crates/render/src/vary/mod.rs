//! Variations: one render for each combination of some values, and a contact sheet of them all.

mod names;
mod poster;
mod receipt;
mod values;
mod variation;

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eddyline_compile::Target;
use eddyline_gpu::Gpu;
use eddyline_graph::{ExportOptions, FrameRange};
use eddyline_io::{Contact, Digest, Draft, Pattern, Picture, digest};
pub use values::Varied;
pub use variation::Variation;

use self::receipt::Slot;
use crate::overwrites::Inputs;
use crate::{Destination, Effect, Error, Job, Manner, Part, Progress, Report};

/// The most columns in which a contact sheet gives each value of the last list a column of its own.
const WIDEST_TABLE: usize = 16;

/// Renders that differ only in some values, and in the names of their files.
#[derive(Debug)]
pub struct Variations<'a> {
    effect: &'a Effect,
    frames: Option<FrameRange>,
    options: ExportOptions,
    /// How each is run. Each saves its progress in a folder of its own, within the one given.
    pub manner: Manner,
    each: Vec<Variation>,
    contact_sheet: PathBuf,
    columns: usize,
}

/// A variation whose files are all there.
#[derive(Debug)]
pub struct Finished {
    /// The paths that it has, with sequences as patterns.
    pub paths: Vec<String>,
    /// Whether they were there already.
    pub was_skipped: bool,
    /// What its render made. If it was skipped, this has only the extra files.
    pub report: Report,
    recipe: Digest,
    thumbnail: Option<Picture>,
}

impl Finished {
    /// Whether the values that set the two apart made no difference to the work.
    pub fn repeats(&self, other: &Self) -> bool {
        self.recipe == other.recipe
    }
}

impl<'a> Variations<'a> {
    /// The last list varies fastest. The other arguments are those of [`Job::with_options`].
    pub fn new(
        effect: &'a Effect,
        varied: &[Varied],
        destinations: &[Destination],
        frames: Option<FrameRange>,
        options: ExportOptions,
    ) -> Result<Self, Error> {
        let own = effect.destinations_for(&options);
        let destinations = if destinations.is_empty() { &own } else { destinations };
        let each = Variation::all(varied, destinations)?;
        let columns = match varied {
            [_, .., last] if (2..=WIDEST_TABLE).contains(&last.values.len()) => last.values.len(),
            _ => (each.len() as f64).sqrt().ceil() as usize,
        };
        let names: Vec<_> = varied.iter().map(|varied| varied.name.as_str()).collect();
        let contact_sheet = names::contact_sheet(&destinations[0].path, &names);
        Ok(Self { effect, frames, options, manner: Manner::default(), each, contact_sheet, columns })
    }

    /// Every variation, in order.
    pub fn each(&self) -> &[Variation] {
        &self.each
    }

    /// Refuses a fault that they all share, so that it is reported once.
    pub fn check(&self, target: &Target) -> Result<(), Error> {
        let check = |index| self.with_job(index, |job| job.check(target));
        let first = check(0);
        if first.is_err() && !(1..self.each.len()).any(|other| check(other).is_ok()) {
            return first;
        }
        self.check_overwrites()?;
        eddyline_io::check_sealed(&self.contact_sheet)?;
        Ok(eddyline_io::prepare(&self.contact_sheet)?)
    }

    /// Refuses to touch the input of any variation, with the files of another or with the contact sheet.
    fn check_overwrites(&self) -> Result<(), Error> {
        let values = self.each.iter().flat_map(|variation| &variation.values).map(|(_, value)| value.as_str());
        let inputs = Inputs::of(self.effect, values);
        inputs.check(&[Pattern::new(&self.contact_sheet)], FrameRange::single(0))?;
        for variation in &self.each {
            // One that can't be made into a job fails by itself, and writes nothing.
            let Ok(effect) = variation.applied_to(self.effect) else { continue };
            let Ok(job) = self.job(&effect, variation) else { continue };
            inputs.check(&job.patterns(), job.frames())?;
        }
        Ok(())
    }

    /// Renders one, unless its files are already what that would write.
    pub fn render(
        &self,
        variation: &Variation,
        gpu: &Gpu,
        target: &Target,
        progress: impl FnMut(Progress),
    ) -> Result<Finished, Error> {
        let effect = variation.applied_to(self.effect)?;
        let job = self.job(&effect, variation)?;
        let (plan, mut sinks) = job.plan(target)?;
        let recipe = (job.frames(), job.identity(target)?.recipe.digest());
        let (paths, recipe) = (job.paths(), digest(format!("{recipe:?}").as_bytes()));
        let slot = Slot::of(&paths, &self.contact_sheet);
        if let Some(extras) = slot.finished(recipe) {
            let report = Report { extras, ..Report::default() };
            return Ok(Finished { paths, was_skipped: true, report, recipe, thumbnail: slot.thumbnail() });
        }
        let (sender, thumbnails) = mpsc::channel();
        sinks.extend(poster::outlet(&plan, &sinks, sender));
        let report = job.carry_out(plan, sinks, gpu, target, progress)?;
        let thumbnail = thumbnails.try_recv().ok();
        if self.manner.saving.as_ref().is_none_or(|saving| saving.part == Part::Whole) {
            slot.keep(recipe, job.files(), &report.extras, thumbnail.as_ref())?;
        }
        Ok(Finished { paths, was_skipped: false, report, recipe, thumbnail })
    }

    /// Writes the contact sheet, given each variation in order or `None` where it failed, and says where it is.
    pub fn write_contact_sheet(&self, outcomes: Vec<Option<Finished>>) -> Result<&Path, Error> {
        let contact = |(variation, outcome): (&Variation, Option<Finished>)| Contact {
            picture: outcome.ok_or("failed").and_then(|one| one.thumbnail.ok_or("no picture")).map_err(String::from),
            label: variation.values.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        };
        let contacts: Vec<_> = self.each.iter().zip(outcomes).map(contact).collect();
        let title = Path::new(&self.effect.source.name).file_stem().unwrap_or_default().to_string_lossy();
        let picture = eddyline_io::contact_sheet(&title, &contacts, self.columns);
        Draft::of_sealed_png(&self.contact_sheet, &picture)?.publish()?;
        Ok(&self.contact_sheet)
    }

    /// Lends the job of the variation with this index.
    pub fn with_job<T>(&self, index: usize, work: impl FnOnce(&Job<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let variation = &self.each[index];
        work(&self.job(&variation.applied_to(self.effect)?, variation)?)
    }

    fn job<'e>(&self, effect: &'e Effect, variation: &Variation) -> Result<Job<'e>, Error> {
        let mut job = Job::with_options(effect, &variation.destinations, self.frames, self.options.clone())?;
        job.manner = self.manner.clone();
        job.manner.saving.iter_mut().for_each(|saving| saving.folder.push(names::folder(&variation.values)));
        Ok(job)
    }
}
