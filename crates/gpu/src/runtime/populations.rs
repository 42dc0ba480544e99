//! Makes room for points and for live tiles, by growing all the resources of their population.
//!
//! A step that may guess goes on with the room that there is, and asks how many it made. Room is then added
//! ahead of a rising count, and if there was too little, the step is taken again. No result depends on the room.

use eddyline_compile::{MOST_POINTS, Pass, Reservation, Resource, ResourceId, Storage, Workgroups};

use super::Runtime;
use super::journal::Question;
use crate::Error;
use crate::gates::Gates;
use crate::store::Store;

/// Room is added once a population would fill it if it were this many times as large.
const NEARLY_FULL: f32 = 1.125;

/// It is then enough for this many times as many. A tile is thousands of cells, and their count changes more slowly.
fn headroom(reservation: &Reservation) -> f32 {
    if reservation.is_of_tiles { 1.25 } else { 1.5 }
}

impl Runtime {
    /// Sees to the points that a pass has just counted.
    pub(super) fn reserve(&mut self, pass: usize, frame: f64) -> Result<(), Error> {
        let plan = self.plan.clone();
        for (index, reservation) in plan.passes[pass].reservations.iter().enumerate() {
            let Some(capacity) = self.capacity(reservation.population) else { continue };
            if self.forecast.guesses_room && plan.resources[reservation.count].is_in_arena() {
                self.forecast.tiles.remove(&reservation.set);
                self.ask_of(reservation.count, Question::Points { pass, index, capacity })?;
                continue;
            }
            let count = self.wait_for(reservation.count, 1)?[0];
            if count.is_nan() || count > capacity as f32 {
                let room = self.room_for(reservation, count);
                self.grow(reservation.population, room.map_err(|most| crowded(reservation, count, most, frame))?)?;
            }
            self.forecast.tiles.insert(reservation.set, count as u32);
        }
        Ok(())
    }

    /// Keeps ahead of a count that has been heard, if memory allows.
    pub(super) fn keep_ahead(&mut self, reservation: &Reservation, count: f32) -> Result<(), Error> {
        let capacity = self.capacity(reservation.population);
        let is_nearly_full = capacity.is_some_and(|capacity| count * NEARLY_FULL > capacity as f32);
        let room = is_nearly_full.then(|| self.room_for(reservation, count).ok()).flatten();
        room.map_or(Ok(()), |room| self.grow(reservation.population, room))
    }

    /// How many live tiles a pass may have to go over. A gate knows only the counts for all that there is room for.
    pub(super) fn tiles_under(&self, pass: &Pass) -> u32 {
        let Workgroups::Rows { population, set, .. } = pass.workgroups else { return 0 };
        let known = self.forecast.tiles.get(&set).copied().filter(|_| self.dispatcher.gate.is_none());
        known.or_else(|| self.capacity(population)).unwrap_or_default()
    }

    /// How many a population has room for, if any of it is stored.
    fn capacity(&self, population: usize) -> Option<u32> {
        Resource::room_in(self.stores.iter().map(|store| &store.planned), population)
    }

    /// The room for a count, with what headroom there is memory for; or else the most that fit.
    fn room_for(&self, reservation: &Reservation, count: f32) -> Result<u32, u32> {
        let (target, population) = (&self.gpu.target, reservation.population);
        let is_allowed = |resource: &Resource| match resource.storage {
            Storage::Buffer => resource.bytes() <= target.largest_buffer,
            _ => resource.size.iter().all(|&side| side <= target.longest_side[usize::from(resource.is_3d)]),
        };
        let fits = |room: u32| {
            let resized = |planned: Resource| {
                if planned.population == Some(population) { planned.holding(room) } else { planned }
            };
            let resources: Vec<_> = self.resources().into_iter().map(resized).collect();
            let mut own = resources.iter().filter(|resource| resource.population == Some(population));
            own.all(is_allowed) && self.plan.memory_with(&resources) <= target.memory_budget
        };
        let bits = (0..=MOST_POINTS.ilog2()).rev().map(|bit| 1 << bit);
        let most =
            bits.fold(0, |most, bit| if most + bit <= MOST_POINTS && fits(most + bit) { most + bit } else { most });
        if count <= most as f32 { Ok(most.min((count * headroom(reservation)).ceil() as u32)) } else { Err(most) }
    }

    /// The size of all that it has allocated for its plan.
    pub fn memory_bytes(&self) -> u64 {
        self.plan.memory_with(&self.resources())
    }

    /// Its plan's resources, with the room that they have now.
    pub fn resources(&self) -> Vec<Resource> {
        self.stores.iter().map(|store| store.planned).collect()
    }

    /// The size that one of its plan's resources has grown to.
    pub fn bytes_of(&self, resource: ResourceId) -> u64 {
        self.stores[resource].planned.bytes()
    }

    /// Gives each population as much room as it has in some state that is to be taken over.
    pub(super) fn make_room_for(&mut self, states: &[Resource]) -> Result<(), Error> {
        let mut rooms =
            states.iter().filter_map(|state| state.population.zip(Resource::room_in(states, state.population?)));
        rooms.try_for_each(|(population, room)| self.grow(population, room))
    }

    /// Gives a population room for at least so many, and keeps what is there.
    fn grow(&mut self, population: usize, room: u32) -> Result<(), Error> {
        let is_short = |store: &Store| store.planned.population == Some(population) && store.planned.capacity() < room;
        let short: Vec<_> = (0..self.stores.len()).filter(|&id| is_short(&self.stores[id])).collect();
        if short.is_empty() {
            return Ok(());
        }
        let planned = short.iter().map(|&id| self.stores[id].planned.holding(room));
        let bytes = planned.clone().map(Resource::bytes).sum();
        let grown: Vec<_> =
            self.gpu.allocate(bytes, || planned.map(|planned| Store::new(&self.gpu, planned)).collect())?;
        let has_tiles = grown.iter().any(|store| store.planned.pitch().is_some());
        for (id, store) in short.into_iter().zip(grown) {
            self.dispatcher.copy(&self.stores[id], &store)?;
            self.stores[id] = store;
        }
        if has_tiles {
            self.gates = Gates::new(&self.gpu, &self.plan, &self.resources());
            self.gates.iter_mut().for_each(Gates::begin_step);
        }
        // These would keep the old textures, and buffers of their size, alive.
        self.dispatcher.bind_groups.clear();
        self.readback.forget_buffers();
        Ok(())
    }
}

fn crowded(reservation: &Reservation, count: f32, most: u32, frame: f64) -> Error {
    match reservation.clone() {
        Reservation { node, is_of_tiles: true, .. } => Error::TooManyTiles { node, count, most, frame },
        Reservation { node, sources, .. } => Error::TooManyPoints { node, sources, count, most, frame },
    }
}
