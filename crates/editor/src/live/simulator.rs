//! The runtime that steps the simulations, and the checkpoints that let it be scrubbed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eddyline_compile::{FrameIndex, Plan, State};
use eddyline_gpu::{Checkpoint, Gpu, Runtime};
use eddyline_graph::Asset;
use eddyline_render::Error;

/// The most memory that checkpoints take, if that is no more than half of what the plan leaves.
/// Past it, every other one is dropped.
const BUDGET: u64 = 1 << 30;

pub struct Simulator {
    pub runtime: Runtime,
    checkpoints: BTreeMap<FrameIndex, Checkpoint>,
    /// The frames between checkpoints.
    stride: u64,
    /// Whether the state is no longer what a render would give.
    pub is_live: bool,
    /// The files that have changed since its plan did.
    pub stale: BTreeSet<Asset>,
}

impl Simulator {
    pub fn new(gpu: &Gpu, plan: Arc<Plan>) -> Result<Self, Error> {
        let (runtime, _) = eddyline_render::start(&gpu.deferring_steps(), plan)?;
        Ok(Self { runtime, checkpoints: BTreeMap::new(), stride: 4, is_live: false, stale: BTreeSet::new() })
    }

    /// Changes plan. If the simulation has changed, it goes on from where it is, or else starts again.
    /// Says whether it had changed.
    pub fn change(&mut self, gpu: &Gpu, plan: Arc<Plan>, goes_on: bool) -> Result<bool, Error> {
        let old = self.runtime.plan();
        let is_stale = |asset: &Asset| self.stale.contains(asset);
        let is_same = plan.steps_like(old) && !plan.stepped_files().any(is_stale);
        let holds_stale = old.uploads.iter().filter_map(|upload| upload.contents.asset()).any(is_stale);
        let goes_on = is_same || (goes_on && can_go_on(old, &plan));
        if !goes_on {
            self.runtime.restart();
        }
        let replace = if holds_stale { replace_runtime } else { replace_plan };
        replace(&mut self.runtime, gpu, plan)?;
        self.stale.clear();
        if !is_same {
            self.checkpoints.clear();
            (self.stride, self.is_live) = (4, goes_on && self.runtime.steps().is_some());
        }
        // An assertion may have changed though the state hasn't.
        if let Some(frame) = self.frame().filter(|_| is_same && !self.runtime.plan().assertions.is_empty()) {
            self.runtime.recheck(frame)?;
        }
        Ok(!is_same)
    }

    /// Gets ready to go to a frame by the course that a render would follow.
    pub fn seek(&mut self, frame: FrameIndex) -> Result<(), Error> {
        let timing = self.runtime.plan().timing;
        let usable = self.runtime.steps().filter(|steps| !self.is_live && *steps <= timing.steps_to(frame));
        match self.checkpoints.range(..=frame).next_back() {
            Some((&at, checkpoint)) if usable.is_none_or(|steps| steps < timing.steps_to(at)) => {
                self.runtime.restore(checkpoint)?;
            }
            _ if usable.is_none() && self.runtime.plan().has_state() => self.runtime.restart(),
            _ => {}
        }
        self.is_live = false;
        Ok(())
    }

    /// Takes one step towards a frame, and says whether it is there.
    pub fn approach(&mut self, frame: FrameIndex) -> Result<bool, Error> {
        let is_there = self.runtime.approach(frame)?;
        let reached =
            self.frame().filter(|reached| reached % self.stride == 0 && !self.checkpoints.contains_key(reached));
        if let Some(reached) = reached.filter(|_| !self.is_live && self.runtime.plan().has_state()) {
            self.checkpoints.extend(self.runtime.checkpoint()?.map(|checkpoint| (reached, checkpoint)));
            while self.checkpoints.values().map(Checkpoint::bytes).sum::<u64>()
                > BUDGET.min(self.runtime.spare_memory() / 2)
            {
                self.stride = self.stride.saturating_mul(2);
                let is_last = self.checkpoints.len() == 1;
                self.checkpoints.retain(|frame, _| frame % self.stride == 0 && !is_last);
            }
        }
        Ok(is_there)
    }

    /// The frame that the state is at, once the pre-roll is over.
    pub fn frame(&self) -> Option<FrameIndex> {
        self.runtime.steps()?.checked_sub(self.runtime.plan().timing.steps_to(0))
    }

    /// The names of the states that a plan has, and it hasn't.
    pub fn lacks(&self, plan: &Plan) -> Vec<String> {
        let has = |name: &String| self.runtime.plan().states.iter().any(|state| state.name == *name);
        plan.states.iter().map(|state| &state.name).filter(|name| !has(name)).cloned().collect()
    }

    pub fn cached(&self) -> Vec<FrameIndex> {
        self.checkpoints.keys().copied().collect()
    }
}

/// Whether one plan can take up some of another's state. Points must keep all of their attributes, or none would mean anything.
fn can_go_on(old: &Plan, new: &Plan) -> bool {
    let is_kept = |state: &State| {
        let form = |plan: &Plan, state: &State| {
            let format = state.is_on_points.then_some(plan.resources[state.resource].format);
            (state.space, state.fixed_count, format)
        };
        old.states.iter().any(|was| was.name == state.name && form(old, was) == form(new, state))
    };
    let simulation = |state: &State| state.name.rsplit_once('/').map(|(path, _)| path.to_owned());
    let had_points =
        |state: &State| old.states.iter().any(|was| was.is_on_points && simulation(was) == simulation(state));
    let is_torn = |state: &State| state.is_on_points && !is_kept(state) && had_points(state);
    new.timing == old.timing && new.states.iter().any(is_kept) && !new.states.iter().any(is_torn)
}

/// Keeps the runtime's state, and reuses its textures and the files in them if it can.
pub fn replace_plan(runtime: &mut Runtime, gpu: &Gpu, plan: Arc<Plan>) -> Result<(), Error> {
    if runtime.replan(&plan)? { Ok(()) } else { replace_runtime(runtime, gpu, plan) }
}

/// Keeps only its state, and reads its files again.
fn replace_runtime(runtime: &mut Runtime, gpu: &Gpu, plan: Arc<Plan>) -> Result<(), Error> {
    let (mut new, _) = eddyline_render::start(gpu, plan)?;
    new.set_live(runtime.live());
    new.adopt(runtime)?;
    *runtime = new;
    Ok(())
}
