//! The loop that makes a job's frames, or its part of them.

use std::sync::Arc;

use eddyline_compile::{Plan, Target};
use eddyline_gpu::Gpu;
use eddyline_graph::FrameIndex;
use eddyline_io::Claim;

use super::{Job, Manner};
use crate::frames::{Contents, Frames};
use crate::resume::{Checkpoints, Identity, Journal};
use crate::schedule::Schedule;
use crate::stepper::Stepper;
use crate::writer::{Opened, Writer};
use crate::{Digests, Error, Part, Progress, Report, Saving, assets, engine};

impl Job<'_> {
    pub(crate) fn carry_out(
        &self,
        plan: Arc<Plan>,
        mut sinks: Vec<Opened>,
        gpu: &Gpu,
        target: &Target,
        mut report: impl FnMut(Progress),
    ) -> Result<Report, Error> {
        let Manner { finds_nans, is_cancelled, saving, .. } = &self.manner;
        let identity = saving.as_ref().map(|_| self.identity(target)).transpose()?;
        let (checkpoints, journal, _folder_claim) = match saving.as_ref().zip(identity.as_ref()) {
            Some((saving, identity)) => {
                let (checkpoints, journal, claim) = self.open_folder(saving, identity, &plan, &sinks)?;
                (Some(checkpoints), Some(journal), Some(claim))
            }
            None => Default::default(),
        };
        self.check_files(&plan)?;
        let _claim = self.claim(&plan, identity.map(|identity| identity.recipe.digest()))?;
        self.rehearse(&mut sinks)?;
        let (mut runtime, warnings) = assets::start(&gpu.deferring_steps(), plan.clone())?;
        if *finds_nans {
            runtime.find_nans();
        }

        let mut schedule = Schedule::union(sinks.iter().map(|(_, outlet)| &outlet.frames));
        let mut stepper =
            Stepper { checkpoints: checkpoints.as_ref(), is_cancelled, report: &mut report, done: 0, total: 0 };
        stepper.warn(warnings);
        match saving.as_ref().map_or(Part::Whole, |saving| saving.part) {
            Part::Whole => {}
            Part::Frames(range) => {
                schedule = schedule.within(range);
                sinks.retain(|(_, outlet)| outlet.sequence.is_some());
            }
            Part::Simulation => {
                stepper.total = plan.timing.steps_to(schedule.last());
                let mut missing = checkpoints.iter().flat_map(|all| all.missing(&schedule));
                missing.try_for_each(|frame| stepper.reach(&mut runtime, frame))?;
                stepper.warn(runtime.take_alerts());
                return Ok(Report::default());
            }
        }
        let steps = plan.timing.steps_to(schedule.last()) + self.order.looped.map_or(0, |looped| looped.period());
        stepper.total = schedule.count() + if plan.has_state() { steps } else { 0 };

        let mut writer = Writer::start(sinks, journal.clone(), plan.timing);
        let mut frames = Frames::new(runtime, self.order.looped, journal);
        let outcome = render(schedule.iter(), &mut frames, &mut writer, &plan, &mut stepper);
        stepper.warn(frames.take_alerts());
        // The device's memory is given back before the files are completed.
        drop(frames);
        outcome?;
        let mut made = writer.finish()?;
        engine::equip_flow_maps(&self.order.options, &plan.outputs, &mut made)?;
        stepper.warn(made.warnings.drain(..));
        Ok(made)
    }

    fn open_folder(
        &self,
        saving: &Saving,
        identity: &Identity,
        plan: &Plan,
        sinks: &[Opened],
    ) -> Result<(Checkpoints, Journal, Claim), Error> {
        // The first NaN may be anywhere in what was done before.
        let saving = &Saving { resumes: saving.resumes && !self.manner.finds_nans, ..saving.clone() };
        let checkpoints = Checkpoints::open(saving, plan, identity)?;
        let journal = Journal::new(saving, identity, sinks.iter().map(|(_, outlet)| outlet.clone()).collect());
        let shares = checkpoints.share().into_iter().chain([journal.share(), Digests::share(&saving.folder)]);
        let claim = Claim::new(&shares.collect::<Vec<_>>())?;
        self.manner.digests.keep(&saving.folder)?;
        Ok((checkpoints, journal, claim))
    }

    /// Lets the sinks make the refusals that need the disk.
    fn rehearse(&self, sinks: &mut [Opened]) -> Result<(), Error> {
        sinks.iter_mut().try_for_each(|(sink, _)| {
            sink.cancel_on(&self.manner.is_cancelled);
            sink.rehearse()
        })
    }
}

fn render(
    schedule: impl Iterator<Item = FrameIndex>,
    frames: &mut Frames,
    writer: &mut Writer,
    plan: &Plan,
    stepper: &mut Stepper<'_>,
) -> Result<(), Error> {
    let mut has_warned = false;
    // Each frame is read back while the next is being made, so there is one more round than frames.
    let mut previous = None;
    for frame in schedule.map(Some).chain([None]) {
        let pending = frame.map(|frame| frames.make(frame, stepper));
        if let Some((frame, pending)) = previous {
            let made = frames.fetch(pending)?;
            if !has_warned && let Some(index) = made.contents.iter().position(Contents::has_nan) {
                has_warned = true;
                let name = &plan.outputs[index].name;
                stepper.warn([format!("`{name}` isn't all finite at frame {frame}; --find-nan says why")]);
            }
            writer.write(frame, made)?;
        }
        previous = frame.zip(pending.transpose()?);
    }
    Ok(())
}
