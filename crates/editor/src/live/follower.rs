//! A plan that doesn't simulate, but copies the simulator's state and shows something of it.

use std::ops::Range;
use std::sync::Arc;

use eddyline_compile::{Encoding, FrameIndex, Plan, Preview, Runs, Signal, Wanted};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::{Diagnostics, Node};
use eddyline_render::{Effect, Error};

use super::Orders;
use super::simulator::{Simulator, replace_plan};

pub type Planned = Result<Arc<Plan>, Diagnostics>;

/// A value's path, and what it is seen through.
#[derive(Clone, PartialEq)]
pub struct Look {
    pub path: String,
    pub signal: Signal,
    pub lens: Option<Node>,
}

#[derive(Default)]
pub struct Follower {
    /// The revision of the graph, the runs of its zones, and what it is to show of that.
    revision: u64,
    runs: Runs,
    pub looks: Vec<Look>,
    /// Whether its runtime is for those.
    is_planned: bool,
    runtime: Option<Runtime>,
}

impl Follower {
    /// The plan is made when it is first needed.
    pub fn aim(&mut self, Orders { revision, runs, .. }: &Orders, looks: Vec<Look>) {
        self.is_planned &= (self.revision, &self.runs, &self.looks) == (*revision, runs, &looks);
        (self.revision, self.runs, self.looks) = (*revision, runs.clone(), looks);
    }

    /// Renders its looks from the simulator's state. `None` if there are none, or they can't be planned.
    pub fn follow(
        &mut self,
        effect: &Effect,
        simulator: &mut Simulator,
        frame: FrameIndex,
        gpu: &Gpu,
    ) -> Result<Option<(&mut Runtime, &[Look])>, Error> {
        if !std::mem::replace(&mut self.is_planned, true) {
            let plan =
                (!self.looks.is_empty()).then(|| compile(effect, &self.looks, &self.runs, true, gpu).ok()).flatten();
            self.runtime = match (self.runtime.take(), plan) {
                (Some(mut runtime), Some(plan)) => {
                    replace_plan(&mut runtime, gpu, plan, false).map(|()| Some(runtime))?
                }
                (None, Some(plan)) => Some(eddyline_render::start(gpu, plan)?.0),
                (_, None) => None,
            };
        }
        let Some(runtime) = &mut self.runtime else { return Ok(None) };
        runtime.adopt(&mut simulator.runtime)?;
        runtime.render(frame)?;
        Ok(Some((runtime, &self.looks)))
    }
}

pub fn compile(effect: &Effect, looks: &[Look], runs: &Runs, follows: bool, gpu: &Gpu) -> Planned {
    let wanted: Vec<_> =
        looks.iter().map(|look| Wanted { name: look.path.clone(), encoding: Encoding::Floats }).collect();
    let preview = Preview { lenses: looks.iter().map(|look| look.lens.clone()).collect(), follows, runs: runs.clone() };
    effect.preview(&wanted, &preview, &gpu.target()).map(Arc::new)
}

/// Waits for the numbers of some outputs of the frame that was last rendered.
pub fn read(runtime: &mut Runtime, outputs: Range<usize>) -> Result<Vec<Vec<f32>>, Error> {
    let captures = outputs.map(|index| runtime.capture(index)).collect::<Result<Vec<_>, _>>()?;
    Ok(captures.into_iter().map(|capture| runtime.floats(capture)).collect::<Result<_, _>>()?)
}
