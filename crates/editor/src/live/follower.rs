//! A plan that doesn't simulate, but copies the simulator's state and shows something of it.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use eddyline_compile::{Encoding, FrameIndex, Graft, Plan, Preview, Runs, Signal, Wanted};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::{Diagnostics, Node};
use eddyline_render::{Effect, Error};

use super::simulator::{Simulator, replace_plan};
use super::{Camera, Orders};

thread_local! {
    /// How many plans this thread has made.
    pub static PLANS: Cell<u64> = const { Cell::new(0) };
}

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
    graft: Option<Graft>,
    /// Whether its runtime is for those, and whether that has the simulator's present state.
    pub is_planned: bool,
    pub is_current: bool,
    runtime: Option<Runtime>,
    /// Why it has none, if its looks couldn't be planned.
    pub fault: Option<String>,
}

impl Follower {
    /// With a count of runs, its next picture goes on from its last.
    pub fn refine_next(&mut self, runs: Option<u32>) {
        self.runtime.iter_mut().for_each(|runtime| runtime.render_roughly(runs));
    }

    /// The plan is made when it is first needed.
    pub fn aim(&mut self, orders: &Orders, looks: Vec<Look>) {
        self.aim_with(orders, looks, None);
    }

    pub fn aim_with(&mut self, Orders { revision, runs, .. }: &Orders, looks: Vec<Look>, graft: Option<Graft>) {
        self.is_planned &= (self.revision, &self.runs, &self.looks, &self.graft) == (*revision, runs, &looks, &graft);
        (self.revision, self.runs, self.looks, self.graft) = (*revision, runs.clone(), looks, graft);
    }

    /// Makes its plan and its runtime, unless it has.
    pub fn prepare(&mut self, effect: &Effect, gpu: &Gpu) -> Result<(), Error> {
        if !std::mem::replace(&mut self.is_planned, true) {
            let preview =
                Preview { follows: true, runs: self.runs.clone(), graft: self.graft.clone(), ..Preview::default() };
            let planned = (!self.looks.is_empty()).then(|| plan(effect, &self.looks, preview, gpu)).transpose();
            self.fault = planned.as_ref().err().and_then(|errors| Some(errors.0.first()?.message.clone()));
            let plan = planned.unwrap_or_default();
            self.is_current = false;
            self.runtime = match (self.runtime.take(), plan) {
                (Some(mut runtime), Some(plan)) => {
                    runtime.restart();
                    replace_plan(&mut runtime, gpu, plan).map(|()| Some(runtime))?
                }
                (None, Some(plan)) => Some(eddyline_render::start(gpu, plan)?.0),
                (_, None) => None,
            };
            self.refine_next(None);
        }
        Ok(())
    }

    /// As [`Follower::follow`], through a live camera. While it is current, only what that camera changes is done again.
    pub fn review(
        &mut self,
        effect: &Effect,
        simulator: &mut Simulator,
        frame: FrameIndex,
        gpu: &Gpu,
        camera: Option<Camera>,
    ) -> Result<Option<&mut Runtime>, Error> {
        self.prepare(effect, gpu)?;
        let Some(runtime) = &mut self.runtime else { return Ok(None) };
        if !self.is_current {
            runtime.adopt(&mut simulator.runtime)?;
            runtime.set_live(simulator.runtime.live());
            runtime.recheck(frame)?;
            self.is_current = true;
        }
        camera.inspect(|camera| camera.steer(runtime));
        runtime.render(frame)?;
        Ok(Some(runtime))
    }

    /// Renders its looks from the simulator's state. `None` if there are none, or they can't be planned.
    pub fn follow(
        &mut self,
        effect: &Effect,
        simulator: &mut Simulator,
        frame: FrameIndex,
        gpu: &Gpu,
    ) -> Result<Option<(&mut Runtime, &[Look])>, Error> {
        self.prepare(effect, gpu)?;
        let Some(runtime) = &mut self.runtime else { return Ok(None) };
        runtime.set_live(simulator.runtime.live());
        runtime.adopt(&mut simulator.runtime)?;
        runtime.render(frame)?;
        Ok(Some((runtime, &self.looks)))
    }
}

pub fn compile(effect: &Effect, looks: &[Look], runs: &Runs, follows: bool, gpu: &Gpu) -> Planned {
    plan(effect, looks, Preview { follows, runs: runs.clone(), ..Preview::default() }, gpu)
}

fn plan(effect: &Effect, looks: &[Look], preview: Preview, gpu: &Gpu) -> Planned {
    PLANS.set(PLANS.get() + 1);
    let wanted: Vec<_> =
        looks.iter().map(|look| Wanted { name: look.path.clone(), encoding: Encoding::Floats }).collect();
    let preview = Preview { lenses: looks.iter().map(|look| look.lens.clone()).collect(), ..preview };
    effect.preview(&wanted, &preview, &gpu.target()).map(Arc::new)
}

/// Waits for the numbers of some outputs of the frame that was last rendered.
pub fn read(runtime: &mut Runtime, outputs: Range<usize>) -> Result<Vec<Vec<f32>>, Error> {
    let captures = outputs.map(|index| runtime.capture(index)).collect::<Result<Vec<_>, _>>()?;
    Ok(captures.into_iter().map(|capture| runtime.floats(capture)).collect::<Result<_, _>>()?)
}
