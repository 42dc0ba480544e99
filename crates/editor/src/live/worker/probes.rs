//! Reads each plotted value at each frame that the simulator passes.

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_compile::FrameIndex;
use eddyline_render::Error;

use super::Worker;
use crate::live::follower::read;

impl Worker {
    pub(super) fn probe(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let (Some(simulator), Some(effect)) = (&mut self.simulator, &self.effect) else { return Ok(()) };
        let Some((runtime, looks)) = self.probes.follow(effect, simulator, frame, &self.gpu)? else { return Ok(()) };
        let plots: &mut HashMap<_, _> = Arc::make_mut(&mut self.report.plots);
        for (look, values) in looks.iter().zip(read(runtime, 0..looks.len())?) {
            plots.entry(look.path.clone()).or_default().insert(frame, values[0]);
        }
        Ok(())
    }
}
