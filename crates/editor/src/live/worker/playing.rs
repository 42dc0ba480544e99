//! Moves play on when a frame is due, and takes the simulator to the frame that is wanted.

use std::time::{Duration, Instant};

use eddyline_render::Error;

use super::Worker;

impl Worker {
    /// Goes on to the next frame if it is due, or round to the first.
    pub(super) fn keep_time(&mut self, now: Instant) -> Result<(), Error> {
        let Some(simulator) = &mut self.simulator else { return Ok(()) };
        let (timing, has_state) = (simulator.runtime.plan().timing, simulator.runtime.plan().has_state());
        if let Some(due) = self.frame_due.filter(|due| (self.is_shown || self.was_shown) && *due <= now) {
            self.frame_due = Some(now.max(due + Duration::from_secs_f64(timing.fps().recip())));
            (self.is_shown, self.was_shown, self.report.frame) = (false, false, self.report.frame + 1);
            self.is_stirred |= self.orders.pointer.is_pressed && has_state;
            simulator.is_live |= self.is_stirred;
            simulator.runtime.point(self.orders.pointer);
            if let Some((first, _)) =
                self.orders.looped.filter(|(_, last)| self.report.frame > *last && !self.is_stirred)
            {
                self.report.frame = first;
                simulator.seek(first)?;
            }
        } else if !self.is_shown && !simulator.is_live {
            simulator.runtime.point(Default::default());
        }
        Ok(())
    }

    /// Recalls the wanted frame, or takes one step towards it and shows it if that was the last.
    pub(super) fn pursue_frame(&mut self, now: Instant) -> Result<(), Error> {
        let frame = self.report.frame;
        self.refining.share = None;
        let is_recalled = self.recall(frame);
        if is_recalled && !self.needs_state(frame) {
            self.leave_simulator_behind();
            return self.shoot_anew(frame);
        }
        self.rejoin()?;
        let Some(simulator) = &mut self.simulator else { return Ok(()) };
        let (timing, has_state) = (simulator.runtime.plan().timing, simulator.runtime.plan().has_state());
        let is_timed = self.orders.is_timed && simulator.runtime.start_timing().is_ok();
        let before = simulator.runtime.steps();
        let is_stepping = simulator.frame() != Some(frame);
        self.helm.steer(&self.orders.steering, &mut simulator.runtime, is_stepping);
        let is_there = simulator.approach(frame)?;
        let has_stepped = before != simulator.runtime.steps();
        self.report.simulated += u64::from(has_state && simulator.runtime.steps() > before.or(Some(0)));
        let share = simulator.runtime.steps().unwrap_or(0) as f32 / timing.steps_to(frame).max(1) as f32;
        self.report.busy = (!is_there && !is_recalled)
            .then(|| (if simulator.frame().is_some() { "Simulating" } else { "Pre-rolling" }, Some(share)));
        let reached = simulator.frame();
        if is_there {
            self.has_caught_up();
            self.report.placeholder = self.placeholder();
            // A frame that is being timed is made in full.
            if (!is_recalled || is_timed) && !self.is_shooting() {
                self.show(frame)?;
            }
            self.shoot_anew(frame)?;
            self.tabulate(frame)?;
            if has_stepped {
                self.report.milliseconds = 1e3 * now.elapsed().as_secs_f32();
            }
            (self.is_shown, self.was_shown) = (true, true);
            self.thumbnails_due = self.thumbnails_due.or(Some(self.thumbnails_rested));
        }
        if is_timed {
            self.tally(is_there && (has_stepped || !has_state))?;
        }
        reached.map_or(Ok(()), |frame| self.probe(frame))
    }
}
