//! The thread's work on a rough picture, such as a path tracer's: while all else rests, it adds runs to it.

use std::time::{Duration, Instant};

use eddyline_render::Error;

use super::Worker;

/// The runs between two pictures double until they take this long, so that an edit never waits much longer.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Refining {
    /// The share of its runs that the picture has, unless it has them all.
    pub share: Option<f32>,
    /// The runs that the picture now being made adds to the last one's.
    pub further: Option<u32>,
    runs: u32,
}

impl Worker {
    pub(super) fn can_refine(&self) -> bool {
        self.refining.share.is_some() && !self.orders.is_playing && !self.orders.viewing.is_moving
    }

    pub(super) fn refine(&mut self) -> Result<(), Error> {
        let (start, frame, runs) = (Instant::now(), self.report.frame, self.refining.runs.max(1));
        (self.refining.share, self.refining.further) = (None, Some(runs));
        let outcome = if self.is_shooting() { self.shoot(frame) } else { self.show(frame) };
        self.refining.further = None;
        self.refining.runs = match (self.refining.share, start.elapsed()) {
            (None, _) => 1,
            (_, taken) if taken < PATIENCE => 2 * runs,
            (_, taken) if taken > 3 * PATIENCE => runs / 2,
            _ => runs,
        };
        self.report.busy = self.refining.share.map(|share| ("Refining", Some(share)));
        outcome
    }
}
