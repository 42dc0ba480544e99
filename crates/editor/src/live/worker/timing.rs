//! Charges the time and the memory of a frame's passes to their nodes.

use std::sync::Arc;

use eddyline_render::Error;

use super::Worker;
use crate::live::Cost;
use crate::live::simulator::Simulator;

impl Worker {
    pub(super) fn tally(&mut self, is_whole_frame: bool) -> Result<(), Error> {
        let Some(Simulator { runtime, .. }) = &mut self.simulator else { return Ok(()) };
        let (spent, _) = runtime.stop_timing()?;
        let (runtime, plan) = (&*runtime, runtime.plan());
        // The parts of a pass can't be timed apart, so they share its time equally.
        let costs = plan.passes.iter().zip(spent).flat_map(|(pass, spent)| {
            let stored = pass.parts.iter().filter_map(|part| Some((part, part.writes?)));
            let milliseconds = 1e3 * spent.time.as_secs_f32() / stored.clone().count() as f32;
            stored.map(move |(part, id)| Cost {
                path: part.name.clone(),
                milliseconds,
                texture: (id, runtime.bytes_of(id)),
            })
        });
        if is_whole_frame || self.report.costs.is_empty() {
            self.report.costs = Arc::new(costs.collect());
        }
        Ok(())
    }
}
