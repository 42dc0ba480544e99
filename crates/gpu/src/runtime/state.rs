//! Moves a simulation's state: to and from checkpoints and plain numbers, and from one plan to the next.

use std::sync::Arc;

use eddyline_compile::{LiveTiles, Plan, Resource, State, Storage};

use super::{Alerts, Runtime};
use crate::Error;
use crate::gates::Gates;
use crate::store::Store;

/// A copy of all that outlives a frame.
pub struct Checkpoint {
    steps: u64,
    states: Vec<(State, Store)>,
}

impl Checkpoint {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.states.iter().map(|(_, store)| store.planned.bytes()).sum()
    }
}

/// All that outlives a frame, as plain numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The steps taken, which is what sets the clock.
    pub steps: u64,
    /// For each of the plan's states, every channel of its entries, with x varying fastest. A population fills its room.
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
        self.settle()?;
        let Some(steps) = self.steps else { return Ok(None) };
        let states: Vec<_> = self.plan.states.iter().cloned().zip(self.room_for_state()?).collect();
        states.iter().try_for_each(|(state, copy)| self.dispatcher.copy(&self.stores[state.resource], copy))?;
        self.dispatcher.recorder.submit().map(|_| Some(Checkpoint { steps, states }))
    }

    pub(super) fn room_for_state(&self) -> Result<Vec<Store>, Error> {
        let planned = self.plan.states.iter().map(|state| self.stores[state.resource].planned);
        let bytes = planned.clone().map(|planned| planned.bytes()).sum();
        self.gpu.allocate(bytes, || planned.map(|planned| Store::new(&self.gpu, planned)).collect())
    }

    /// Goes on from a checkpoint. State that it lacks starts from its initial value.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.take_over(checkpoint.states.iter().map(|(state, store)| (state, store)), checkpoint.steps)
    }

    /// Reads the state back, if it has been started.
    pub fn snapshot(&mut self) -> Result<Option<Snapshot>, Error> {
        self.settle()?;
        let Some(steps) = self.steps else { return Ok(None) };
        let plan = self.plan.clone();
        let read = |state: &State| self.read(state.resource, plan.resources[state.resource].format.channels());
        Ok(Some(Snapshot { steps, states: plan.states.iter().map(read).collect::<Result<_, _>>()? }))
    }

    /// Waits for the places of a state's live tiles in its box, counted in tiles.
    pub fn live_tiles(&mut self, tiles: LiveTiles) -> Result<Vec<[u32; 3]>, Error> {
        self.settle()?;
        let (count, list) = (self.read(tiles.count, 1)?[0] as usize, self.read(tiles.list, 3)?);
        Ok(list.as_chunks().0.iter().take(count).map(|place: &[f32; 3]| place.map(|along| along as u32)).collect())
    }

    /// Goes on from a snapshot of the same plan, whose numbers and clock may have been changed.
    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        // A write lands ahead of all the work that is not yet submitted, so this goes first.
        self.take_over(std::iter::empty(), snapshot.steps)?;
        let plan = self.plan.clone();
        let sized = |(state, values): (&State, &Vec<f32>)| {
            let planned = plan.resources[state.resource];
            planned.with_entries((values.len() / planned.format.channels()) as u64).unwrap_or(planned)
        };
        let sizes: Vec<_> = plan.states.iter().zip(&snapshot.states).map(sized).collect();
        self.make_room_for(&sizes)?;
        self.dispatcher.recorder.submit()?;
        for ((state, values), planned) in plan.states.iter().zip(&snapshot.states).zip(sizes) {
            let (store, channels) = (&self.stores[state.resource], planned.format.channels());
            if planned.size == store.planned.size {
                store.fill(&self.gpu, values, channels);
            } else {
                let smaller = self.gpu.allocate(planned.bytes(), || Store::new(&self.gpu, planned))?;
                smaller.fill(&self.gpu, values, channels);
                self.dispatcher.copy_in(&smaller, store)?;
            }
        }
        self.dispatcher.recorder.submit().map(drop)
    }

    /// Goes on from where another runtime is, with all the state that has the same name and size.
    pub fn adopt(&mut self, other: &mut Self) -> Result<(), Error> {
        other.settle()?;
        let Some(steps) = other.steps else { return Ok(()) };
        other.dispatcher.recorder.submit()?;
        self.take_over(other.plan.states.iter().map(|state| (state, &other.stores[state.resource])), steps)
    }

    /// Takes the place of a runtime with the same outputs: its state, and the textures that it has lent.
    pub fn succeed(&mut self, other: &mut Self) -> Result<(), Error> {
        self.adopt(other)?;
        self.lent = std::mem::take(&mut other.lent);
        self.keep_what_fits_of_lent();
        Ok(())
    }

    fn keep_what_fits_of_lent(&mut self) {
        let Plan { outputs, resources, .. } = &*self.plan;
        let form = |output: usize| Some(resources[outputs.get(output)?.resource].stored_as(Storage::Texture));
        self.lent.retain(|&output, lent| Some(lent.planned) == form(output));
    }

    fn take_over<'a>(&mut self, states: impl Iterator<Item = (&'a State, &'a Store)>, steps: u64) -> Result<(), Error> {
        self.settle()?;
        self.forecast.forget_state();
        if self.steps.take().is_none() {
            self.start()?;
        }
        let plan = self.plan.clone();
        let matched = states.filter_map(|(theirs, from)| {
            let ours = plan.states.iter().find(|ours| ours.name == theirs.name)?;
            let is_alike = fits(from.planned, plan.resources[ours.resource])
                && (ours.tiles.is_none() || ours.space == theirs.space);
            is_alike.then_some((from, ours.resource))
        });
        let matched: Vec<_> = matched.collect();
        let as_ours =
            |&(from, ours): &(&Store, usize)| Resource { population: plan.resources[ours].population, ..from.planned };
        self.make_room_for(&matched.iter().map(as_ours).collect::<Vec<_>>())?;
        matched.into_iter().try_for_each(|(from, ours)| self.dispatcher.copy_in(from, &self.stores[ours]))?;
        self.steps = Some(steps);
        self.dispatcher.recorder.submit().map(drop)
    }

    /// Changes to a plan that needs the same resources and files, keeping the state and allocating
    /// nothing but room for a list whose length has changed. Says whether the plan was such a one.
    pub fn replan(&mut self, plan: &Arc<Plan>) -> Result<bool, Error> {
        let holdings = |plan: &Plan| {
            let states: Vec<_> = plan.states.iter().map(|state| (state.name.clone(), state.resource)).collect();
            let files = plan.uploads.iter().map(|upload| upload.contents.asset().map(|_| upload.clone()));
            (states, files.collect::<Vec<_>>())
        };
        let is_list = |id| plan.uploads.iter().any(|upload| upload.resource == id && upload.contents.asset().is_none());
        let resized: Vec<_> =
            (0..plan.resources.len()).filter(|&id| Some(&plan.resources[id]) != self.plan.resources.get(id)).collect();
        let is_alike = plan.resources.len() == self.plan.resources.len() && resized.iter().copied().all(is_list);
        if !is_alike || holdings(plan) != holdings(&self.plan) {
            return Ok(false);
        }
        self.settle()?;
        self.dispatcher.bind_groups.clear();
        for id in resized {
            let planned = plan.resources[id];
            self.stores[id] = self.gpu.allocate(planned.bytes(), || Store::new(&self.gpu, planned))?;
        }
        (self.pipelines, self.gates) = (self.gpu.pipelines(plan), Gates::new(&self.gpu, plan, &self.resources()));
        (self.plan, self.alerts) = (plan.clone(), Alerts::default());
        self.forecast.runs.clear();
        self.journal.may_have_overrun.clear();
        self.keep_what_fits_of_lent();
        self.fill_lists()?;
        if let Some(steps) = self.steps.take() {
            self.make_constants()?;
            self.steps = Some(steps);
        }
        self.forecast.tiles.clear();
        Ok(true)
    }
}

/// Whether one plan's state can be another's. A population can have any room.
fn fits(from: Resource, to: Resource) -> bool {
    match (from.population, to.population) {
        (Some(_), Some(_)) => (from.format, from.pitch()) == (to.format, to.pitch()),
        _ => from.stored_as(to.storage) == to,
    }
}
