//! Moves a simulation's state: to and from checkpoints and plain numbers, and from one plan to the next.

use std::sync::Arc;

use eddyline_compile::{Plan, State};

use super::Runtime;
use super::alarms::alarms;
use crate::Error;
use crate::texture::Texture;

/// A copy of all that outlives a frame.
pub struct Checkpoint {
    steps: u64,
    states: Vec<(State, Texture)>,
}

impl Checkpoint {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.states.iter().map(|(_, texture)| texture.planned.bytes()).sum()
    }
}

/// All that outlives a frame, as plain numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The steps taken, which is what sets the clock.
    pub steps: u64,
    /// For each of the plan's states, every channel of its texture, with x varying fastest.
    pub states: Vec<Vec<f32>>,
}

impl Runtime {
    /// The steps that the state has taken, once it has been started.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// Forgets the state, so that the next frame is reached from the start.
    pub fn restart(&mut self) {
        self.steps = None;
    }

    /// Copies the state, if it has been started.
    pub fn checkpoint(&mut self) -> Result<Option<Checkpoint>, Error> {
        let Some(steps) = self.steps else { return Ok(None) };
        let copies = self.plan.states.iter().map(|state| {
            let from = &self.textures[state.texture];
            let to = self.gpu.allocate(from.planned.bytes(), || Texture::new(&self.gpu, from.planned))?;
            self.recorder.copy(self.plan.passes.len(), from, &to).map(|()| (state.clone(), to))
        });
        let states = copies.collect::<Result<_, _>>()?;
        self.recorder.submit().map(|_| Some(Checkpoint { steps, states }))
    }

    /// Goes on from a checkpoint. State that it lacks starts from its initial value.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.take_over(checkpoint.states.iter().map(|(state, texture)| (state, texture)), checkpoint.steps)
    }

    /// Reads the state back, if it has been started.
    pub fn snapshot(&mut self) -> Result<Option<Snapshot>, Error> {
        let Some(steps) = self.steps else { return Ok(None) };
        let plan = self.plan.clone();
        let read = |state: &State| self.read(state.texture, plan.textures[state.texture].format.channels());
        Ok(Some(Snapshot { steps, states: plan.states.iter().map(read).collect::<Result<_, _>>()? }))
    }

    /// Goes on from a snapshot of the same plan, whose numbers and clock may have been changed.
    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        // A write lands ahead of all the work that is not yet submitted, so this goes first.
        self.take_over(std::iter::empty(), snapshot.steps)?;
        for (state, values) in self.plan.states.iter().zip(&snapshot.states) {
            let texture = &self.textures[state.texture];
            texture.fill(&self.gpu, values, texture.planned.format.channels());
        }
        self.recorder.submit().map(drop)
    }

    /// Goes on from where another runtime is, with all the state that has the same name and size.
    pub fn adopt(&mut self, other: &mut Self) -> Result<(), Error> {
        let Some(steps) = other.steps else { return Ok(()) };
        other.recorder.submit()?;
        self.take_over(other.plan.states.iter().map(|state| (state, &other.textures[state.texture])), steps)
    }

    /// Takes the place of a runtime with the same outputs: its state, and the textures that it has lent.
    pub fn succeed(&mut self, other: &mut Self) -> Result<(), Error> {
        self.adopt(other)?;
        let form = |plan: &Plan, output: usize| eddyline_compile::Texture {
            is_packed: false,
            ..plan.textures[plan.outputs[output].texture]
        };
        self.lent = std::mem::take(&mut other.lent);
        self.lent.retain(|&output, lent| lent.planned == form(&self.plan, output));
        Ok(())
    }

    fn take_over<'a>(
        &mut self,
        states: impl Iterator<Item = (&'a State, &'a Texture)>,
        steps: u64,
    ) -> Result<(), Error> {
        let plan = self.plan.clone();
        self.paces.clear();
        if self.steps.take().is_none() {
            self.run(&plan.programs.constant, self.clock(0))?;
            self.run(&plan.programs.start, self.clock(0))?;
        }
        for (theirs, from) in states {
            let Some(ours) = plan.states.iter().find(|ours| ours.name == theirs.name) else { continue };
            let to = &self.textures[ours.texture];
            if to.planned == (eddyline_compile::Texture { is_packed: to.planned.is_packed, ..from.planned }) {
                self.transfer(from, &to.clone())?;
            }
        }
        self.steps = Some(steps);
        self.recorder.submit().map(drop)
    }

    /// Changes to a plan that needs the same textures and files, keeping the state and allocating
    /// nothing but room for a list whose length has changed. Says whether the plan was such a one.
    pub fn replan(&mut self, plan: &Arc<Plan>) -> Result<bool, Error> {
        let holdings = |plan: &Plan| {
            let states: Vec<_> = plan.states.iter().map(|state| (state.name.clone(), state.texture)).collect();
            let files = plan.uploads.iter().map(|upload| upload.contents.asset().map(|_| upload.clone()));
            (states, files.collect::<Vec<_>>())
        };
        let is_list =
            |texture| plan.uploads.iter().any(|upload| upload.texture == texture && upload.contents.asset().is_none());
        let resized: Vec<_> =
            (0..plan.textures.len()).filter(|&id| Some(&plan.textures[id]) != self.plan.textures.get(id)).collect();
        let is_alike = plan.textures.len() == self.plan.textures.len() && resized.iter().copied().all(is_list);
        if !is_alike || holdings(plan) != holdings(&self.plan) {
            return Ok(false);
        }
        resized.into_iter().for_each(|id| self.textures[id] = Texture::new(&self.gpu, plan.textures[id]));
        self.pipelines = self.gpu.pipelines(plan);
        self.bind_groups = vec![Default::default(); plan.passes.len()];
        self.alarms = alarms(&self.gpu, plan);
        self.lent.retain(|&output, _| {
            let texture = |plan: &Plan| plan.outputs.get(output).map(|output| plan.textures[output.texture]);
            texture(plan) == texture(&self.plan)
        });
        self.plan = plan.clone();
        self.fill_lists()?;
        if let Some(steps) = self.steps.take() {
            self.run(&plan.programs.constant, self.clock(0))?;
            self.steps = Some(steps);
        }
        Ok(true)
    }
}
