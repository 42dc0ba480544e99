//! Paints the viewed value as the graph makes it, or says why there is nothing to paint.

use eddyline_compile::{Content, FrameIndex, Output, Signal};
use eddyline_graph::Element;
use eddyline_render::Error;

use super::Worker;
use crate::live::dots;
use crate::live::follower::{Look, read};
use crate::picture::{Form, Picture};

impl Worker {
    pub(super) fn placeholder(&self) -> Option<&'static str> {
        if self.orders.is_held {
            return Some("Press Space to run the graph again.");
        }
        let Some(path) = &self.orders.viewed else {
            return Some("Wire a node to the output, or select one and press V.");
        };
        match self.report.survey.at(path) {
            Some(Content::Record(_)) => Some("This is a record. View one of its fields, from the inspector."),
            Some(Content::List(_)) => Some("This is a list. View one of its items, inside a repeat over it."),
            Some(&Content::Field(signal)) if signal.points.is_some() && !dots::has_places(signal) => {
                Some("These points have no positions. The table has their values.")
            }
            None | Some(Content::Other) if self.report.errors.0.is_empty() => {
                Some("This can be shown once it runs, and it and what it reads are whole.")
            }
            _ => None,
        }
    }

    pub(super) fn show(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let (is_broken, is_flowing) = (!self.report.errors.0.is_empty(), self.orders.is_flowing);
        let (around, sight) = (self.surroundings(), self.sight());
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let is_flat = |look: &Look| {
            let is_plain = look.signal.space.is_some_and(|space| space.axes == 2 && !look.signal.is_on_faces);
            is_plain || (look.lens.is_some() && look.signal.points.is_none())
        };
        let viewed = &self.view.looks;
        let is_its_own =
            *viewed == self.simulated || (viewed.is_empty() && is_broken && self.simulated.iter().all(is_flat));
        let (runtime, looks) = if is_its_own {
            simulator.runtime.render_roughly(self.refining.further);
            simulator.runtime.render(frame)?;
            (&mut simulator.runtime, &self.simulated[..])
        } else {
            self.view.refine_next(self.refining.further);
            let Some(followed) = self.view.follow(effect, simulator, frame, &self.gpu)? else { return Ok(()) };
            followed
        };
        let Some(&Look { signal, .. }) = looks.first() else { return Ok(()) };
        // A frame that fails is not shown.
        runtime.finish()?;
        let mut count = None;
        if signal.points.is_some() {
            if sight.is_none() {
                return Ok(());
            }
            let measures = read(runtime, 1..looks.len())?;
            if self.reach.take_in(&measures) {
                self.aim();
                return self.show(frame);
            }
            count = Some(measures[0][0] as u32);
        }
        let is_volume = signal.space.is_some_and(|space| space.axes == 3);
        let is_straight = !is_volume || self.orders.volume.across == 2;
        let output = &runtime.plan().outputs[0];
        let form = Form {
            space: sight.map_or(signal.space.or(Some(around)).filter(|_| is_straight), |sight| Some(sight.space())),
            // Only the lens that shows a flow adds a channel to a flat vector.
            is_flowing: signal.element == Element::Vector && !is_volume && is_flowing && output.channels == 3,
            ..form_of(output, signal)
        };
        let values = runtime.lend(0)?;
        self.refining.share = runtime.refined_share();
        (self.report.sight, self.report.count) = (sight, count);
        self.report.shot.take_if(|shot| shot.is_free);
        self.report.picture = Some(Picture::paint(&self.pipelines, self.report.picture.as_ref(), &values, form));
        self.keep(frame);
        Ok(())
    }
}

/// What the output that shows a value holds.
pub(super) fn form_of(output: &Output, signal: Signal) -> Form {
    match signal.points {
        Some(_) => Form { is_dotted: true, ..Form::of(output, dots::shown_as(signal.element)) },
        None => Form::of(output, signal.element),
    }
}
