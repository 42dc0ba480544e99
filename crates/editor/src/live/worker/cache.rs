//! The thread's use of its film: which pictures may be kept, and when one may stand in for a frame's work.
//!
//! While one does, the simulator is left behind. It catches up once something needs its state, or the timeline rests.

use std::sync::Arc;
use std::time::Instant;

use eddyline_compile::FrameIndex;
use eddyline_render::Error;

use super::{QUIET, Worker};
use crate::live::Orders;
use crate::live::film::{Film, Still};
use crate::live::follower::Look;

#[derive(Default)]
pub struct Cache {
    film: Arc<Film>,
    subject: Option<Subject>,
    /// Whether the simulator is to reach the frame, even though that has its picture.
    is_catching_up: bool,
}

/// All that a picture depends on, but its frame.
#[derive(PartialEq)]
struct Subject {
    orders: Orders,
    looks: Vec<Look>,
}

impl Worker {
    /// `None` unless pictures now follow from their frames alone, as a render's do.
    fn subject(&self) -> Option<Subject> {
        let is_on_course = self.simulator.as_ref().is_some_and(|simulator| !simulator.is_live);
        let is_whole = self.report.errors.0.is_empty() && !self.orders.is_held && !self.orders.steering.is_dragging();
        // An order counts unless it is known not to. How points are seen is in the looks.
        let unset = Orders::default();
        let orders = Orders {
            pointer: if self.report.can_stir { self.orders.pointer } else { unset.pointer },
            points: unset.points,
            viewing: unset.viewing,
            page: unset.page,
            thumbnails: unset.thumbnails,
            counted: unset.counted,
            probes: unset.probes,
            is_timed: unset.is_timed,
            is_playing: unset.is_playing,
            looped: unset.looped,
            seek: unset.seek,
            cache_budget: unset.cache_budget,
            ..self.orders.clone()
        };
        (is_on_course && is_whole && !self.is_shooting() && !orders.pointer.is_pressed)
            .then(|| Subject { orders, looks: self.view.looks.clone() })
    }

    /// The film, if it is of what is wanted now.
    pub(super) fn film(&self) -> Option<&Arc<Film>> {
        self.subject().filter(|subject| self.cache.subject.as_ref() == Some(subject)).map(|_| &self.cache.film)
    }

    /// Checkpoints may have half of what the plan leaves, and a take as much as the film.
    pub(super) fn cache_budget(&self) -> u64 {
        let spare = self.simulator.as_ref().map_or(0, |simulator| simulator.runtime.spare_memory());
        self.orders.cache_budget.min(spare / 4)
    }

    /// Keeps a copy of the picture that has just been painted.
    pub(super) fn keep(&mut self, frame: FrameIndex) {
        self.report.pictured = frame;
        let (budget, count) = (self.cache_budget(), self.report.count);
        let picture =
            self.report.picture.as_ref().filter(|picture| picture.bytes() <= budget && self.refining.share.is_none());
        let Some((picture, subject)) = picture.zip(self.subject()) else { return };
        if self.cache.subject.as_ref() != Some(&subject) {
            (self.cache.film, self.cache.subject) = (Arc::default(), Some(subject));
        }
        let film = Arc::make_mut(&mut self.cache.film);
        film.insert(frame, Still { picture: picture.copy(), count });
        film.trim(budget, frame);
    }

    /// Shows a frame from the film, if it is there. Says whether it was.
    pub(super) fn recall(&mut self, frame: FrameIndex) -> bool {
        let Some(Still { picture, count }) = self.film().and_then(|film| film.get(frame)).cloned() else {
            return false;
        };
        (self.report.sight, self.report.placeholder) = (self.sight(), None);
        (self.report.picture, self.report.pictured, self.report.count) = (Some(picture), frame, count);
        // The table, the counts and the thumbnails are of another frame until the simulator gets to this one.
        self.report.is_behind = self.simulator.as_ref().is_some_and(|simulator| simulator.frame() != Some(frame));
        true
    }

    /// Whether more is wanted of a frame than its picture.
    pub(super) fn needs_state(&self, frame: FrameIndex) -> bool {
        let is_plotted = |look: &Look| self.report.plots.get(&look.path).is_some_and(|plot| plot.contains_key(&frame));
        let is_watched =
            self.orders.is_timed || !self.table.looks.is_empty() || !self.probes.looks.iter().all(is_plotted);
        is_watched || self.cache.is_catching_up
    }

    /// Ends a frame's work at its picture.
    pub(super) fn leave_simulator_behind(&mut self) {
        (self.is_shown, self.was_shown, self.report.busy) = (true, true, None);
        self.thumbnails_due = (!self.orders.is_playing).then(|| Instant::now() + QUIET);
    }

    /// Sets a simulator that has been left behind on its way to the frame, from the nearest checkpoint.
    pub(super) fn rejoin(&mut self) -> Result<(), Error> {
        let simulator = self.simulator.as_mut().filter(|simulator| self.report.is_behind && !simulator.is_live);
        simulator.map_or(Ok(()), |simulator| simulator.seek(self.report.frame))
    }

    /// The timeline has rested on a picture from the film.
    pub(super) fn catch_up(&mut self) {
        (self.cache.is_catching_up, self.is_shown) = (true, false);
    }

    pub(super) fn has_caught_up(&mut self) {
        (self.cache.is_catching_up, self.report.is_behind) = (false, false);
    }

    /// Takes in orders that have just replaced `old`, before anything is planned for them.
    pub(super) fn review_cache(&mut self, old: &Orders) -> Result<(), Error> {
        self.cache.is_catching_up &= old.seek == self.orders.seek && !self.orders.is_playing;
        if old.revision != self.orders.revision || self.orders.pointer.is_pressed && self.report.can_stir {
            // An edit in play goes on from the simulator's state, which must then be near the frame.
            self.rejoin()?;
            (self.cache.film, self.cache.subject) = Default::default();
        }
        if old.cache_budget != self.orders.cache_budget {
            let budget = self.cache_budget();
            Arc::make_mut(&mut self.cache.film).trim(budget, self.report.frame);
        }
        if self.report.is_behind && self.is_shown {
            self.leave_simulator_behind();
        }
        Ok(())
    }
}
