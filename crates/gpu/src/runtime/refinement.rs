//! Lets a preview show a long repeat after a few runs, and make the rest a few at a time.

use std::collections::HashMap;

use eddyline_compile::{Clock, Rough, Step};

use super::Runtime;
use super::repeats::Repeat;
use crate::Error;
use crate::store::Store;

#[derive(Default)]
pub(super) struct Refinement {
    /// The runs that the next frame adds to the last one's. With none, it starts afresh.
    further: Option<u32>,
    /// Each repeat that was stopped early, by its path.
    stopped: HashMap<String, Stopped>,
}

struct Stopped {
    runs: u32,
    most: u32,
    /// Later passes may borrow the state's resources, so it is kept apart.
    state: Vec<Store>,
}

impl Runtime {
    /// From now on, a frame has only the `rough` runs of each repeat that has them. With `further` runs, the next render
    /// adds those to the last one's: it must be of the same frame, seen in the same way.
    pub fn render_roughly(&mut self, further: Option<u32>) {
        self.refinement.get_or_insert_default().further = further;
    }

    /// The share of those repeats' runs that the last frame had, unless it had them all.
    pub fn refined_share(&self) -> Option<f32> {
        let stopped = self.refinement.iter().flat_map(|refinement| refinement.stopped.values());
        stopped.map(|stopped| stopped.runs as f32 / stopped.most as f32).filter(|&share| share < 1.0).reduce(f32::min)
    }

    pub(super) fn present(&mut self, steps: &[Step], clock: &Clock) -> Result<(), Error> {
        let Some(Refinement { further, mut stopped }) = self.refinement.as_mut().map(std::mem::take) else {
            return self.run(steps, clock);
        };
        for step in steps {
            match *step {
                Step::Repeat { ref name, count, depth, ref swaps, rough: Some(ref rough), ref body, .. }
                    if rough.state.iter().all(|&[id, _]| self.stores[id].planned.population.is_none()) =>
                {
                    let repeat = Repeat { count, depth, swaps, kept: &[], gate: None, body };
                    let now = self.repeat_roughly(repeat, rough, stopped.remove(name), further, *clock)?;
                    self.refinement.get_or_insert_default().stopped.insert(name.clone(), now);
                }
                _ => self.run(std::slice::from_ref(step), clock)?,
            }
        }
        Ok(())
    }

    fn repeat_roughly(
        &mut self,
        repeat: Repeat<'_>,
        rough: &Rough,
        last: Option<Stopped>,
        further: Option<u32>,
        clock: Clock,
    ) -> Result<Stopped, Error> {
        let most = repeat.count.most;
        let after = |runs: u32| rough.state.iter().map(move |pair| pair[runs as usize % 2]);
        let planned = Vec::from_iter(after(0).map(|id| self.stores[id].planned));
        let fits = |last: &Stopped| last.state.iter().map(|store| store.planned).eq(planned.iter().copied());
        let (start, state) = match last.filter(fits) {
            Some(last) => (further.map_or(0, |_| last.runs.min(most)), last.state),
            None => {
                let bytes = planned.iter().map(|resource| resource.bytes()).sum();
                let stores = || planned.iter().map(|&resource| Store::new(&self.gpu, resource)).collect();
                (0, self.gpu.allocate(bytes, stores)?)
            }
        };
        let runs = most.min(start.saturating_add(further.unwrap_or(rough.runs)));
        if start > 0 {
            after(start).zip(&state).try_for_each(|(id, kept)| self.dispatcher.copy(kept, &self.stores[id]))?;
        }
        (start..runs).try_for_each(|run| self.run_once(repeat, run, clock, |_| Ok(())))?;
        after(runs).zip(&state).try_for_each(|(id, kept)| self.dispatcher.copy(&self.stores[id], kept))?;
        // What follows reads the state where the whole count would have left it.
        after(runs)
            .zip(after(most))
            .filter(|(now, last)| now != last)
            .try_for_each(|(now, last)| self.copy(now, last))?;
        Ok(Stopped { runs, most, state })
    }
}
