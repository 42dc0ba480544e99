//! The thread's work for the nodes' cards, which waits for a lull.

use std::time::{Duration, Instant};

use eddyline_render::Error;

use super::Worker;
use super::viewer::form_of;
use crate::live::follower::Look;
use crate::picture::Picture;

/// Thumbnails wait this long after an edit, and then take at most one part in `REST` of the time.
pub const QUIET: Duration = Duration::from_millis(400);
const REST: u32 = 8;

impl Worker {
    /// Makes the thumbnails and the counts, once the simulator is at the frame.
    pub(super) fn fill_cards(&mut self, now: Instant) -> Result<(), Error> {
        if self.report.is_behind {
            self.catch_up();
            return Ok(());
        }
        self.thumbnails_due = None;
        self.prepare_takes()?;
        self.make_thumbnails()?;
        self.count_points();
        self.thumbnails_rested =
            Instant::now() + REST * now.elapsed().min(Duration::from_secs(1)) * u32::from(self.orders.is_playing);
        Ok(())
    }

    fn make_thumbnails(&mut self) -> Result<(), Error> {
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let followed = self.thumbnails.follow(effect, simulator, self.report.frame, &self.gpu);
        // A node that no output needs may fail as it runs. That is for the viewer to say, if it is viewed.
        let Ok(Some((runtime, looks))) = followed else { return Ok(()) };
        let pictures = looks.iter().enumerate().map(|(index, Look { path, signal, .. })| {
            let (form, last) = (form_of(&runtime.plan().outputs[index], *signal), self.report.thumbnails.get(path));
            Ok((path.clone(), Picture::paint(&self.pipelines, last, &runtime.lend(index)?, form)))
        });
        self.report.thumbnails = pictures.collect::<Result<_, Error>>()?;
        Ok(())
    }
}
