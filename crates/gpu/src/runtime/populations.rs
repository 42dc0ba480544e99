//! Makes room for points, by adding rows to all the textures of their population.
//!
//! A step that may guess goes on with the rows that there are, and asks how many points it made. Rows are then added
//! ahead of a rising count, and if there were too few, the step is taken again. No result depends on the rows.

use eddyline_compile::{MOST_POINTS, POINTS_IN_ROW, Reservation, Resource, ResourceId};

use super::Runtime;
use super::journal::Question;
use crate::Error;
use crate::store::Store;

/// Rows are added once the points would fill them if they were this many times as many.
const NEARLY_FULL: f32 = 1.125;
/// They are then enough for this many times as many.
const HEADROOM: f32 = 1.5;

impl Runtime {
    /// Sees to the points that a pass has just counted.
    pub(super) fn reserve(&mut self, pass: usize, frame: f64) -> Result<(), Error> {
        let plan = self.plan.clone();
        for (index, reservation) in plan.passes[pass].reservations.iter().enumerate() {
            let Some(capacity) = self.capacity(reservation.population) else { continue };
            if self.forecast.guesses_room && plan.resources[reservation.count].is_in_arena() {
                self.ask_of(reservation.count, Question::Points { pass, index, capacity })?;
                continue;
            }
            let count = self.wait_for(reservation.count, 1)?[0];
            if count.is_nan() || count > capacity as f32 {
                let rows = self.rows_for(reservation.population, count);
                self.grow(reservation.population, rows.map_err(|most| crowded(reservation, count, most, frame))?)?;
            }
        }
        Ok(())
    }

    /// Keeps ahead of a count that has been heard, if memory allows.
    pub(super) fn keep_ahead(&mut self, population: usize, count: f32) -> Result<(), Error> {
        let is_nearly_full = self.capacity(population).is_some_and(|capacity| count * NEARLY_FULL > capacity as f32);
        let rows = is_nearly_full.then(|| self.rows_for(population, count).ok()).flatten();
        rows.map_or(Ok(()), |rows| self.grow(population, rows))
    }

    /// How many points a population has room for, if any of it is stored.
    fn capacity(&self, population: usize) -> Option<u32> {
        let store = self.stores.iter().find(|store| store.planned.population == Some(population))?;
        Some(store.planned.size[1] * POINTS_IN_ROW)
    }

    /// The rows for so many points, with what headroom there is memory for; or else the most points that fit.
    fn rows_for(&self, population: usize, count: f32) -> Result<u32, u32> {
        let [bare, with_one] = [0, 1].map(|rows| self.plan.memory_with(&self.resources_with(population, rows)));
        let affordable = self.gpu.target.memory_budget.saturating_sub(bare) / (with_one - bare);
        let longest = self.gpu.target.longest_side[0].min(MOST_POINTS / POINTS_IN_ROW);
        let most = affordable.min(longest.into()) as u32;
        let rows = (count * HEADROOM / POINTS_IN_ROW as f32).ceil() as u32;
        if count <= (most * POINTS_IN_ROW) as f32 { Ok(rows.min(most)) } else { Err(most * POINTS_IN_ROW) }
    }

    fn resources_with(&self, population: usize, rows: u32) -> Vec<Resource> {
        let resized =
            |planned: Resource| if planned.population == Some(population) { planned.with_rows(rows) } else { planned };
        self.resources().into_iter().map(resized).collect()
    }

    /// The size of all that it has allocated for its plan.
    pub fn memory_bytes(&self) -> u64 {
        self.plan.memory_with(&self.resources())
    }

    /// Its plan's resources, with the rows that they have now.
    pub fn resources(&self) -> Vec<Resource> {
        self.stores.iter().map(|store| store.planned).collect()
    }

    /// The size that one of its plan's resources has grown to.
    pub fn bytes_of(&self, resource: ResourceId) -> u64 {
        self.stores[resource].planned.bytes()
    }

    /// Gives a population at least this many rows, and keeps what is in them.
    pub(super) fn grow(&mut self, population: usize, rows: u32) -> Result<(), Error> {
        let is_short = |store: &Store| store.planned.population == Some(population) && store.planned.size[1] < rows;
        let short: Vec<_> = (0..self.stores.len()).filter(|&id| is_short(&self.stores[id])).collect();
        if short.is_empty() {
            return Ok(());
        }
        let planned = short.iter().map(|&id| self.stores[id].planned.with_rows(rows));
        let bytes = planned.clone().map(Resource::bytes).sum();
        let grown: Vec<_> =
            self.gpu.allocate(bytes, || planned.map(|planned| Store::new(&self.gpu, planned)).collect())?;
        for (id, store) in short.into_iter().zip(grown) {
            self.dispatcher.copy(&self.stores[id], &store)?;
            self.stores[id] = store;
        }
        // These would keep the old textures, and buffers of their size, alive.
        self.dispatcher.bind_groups.clear();
        self.readback.forget_buffers();
        Ok(())
    }
}

fn crowded(reservation: &Reservation, count: f32, most: u32, frame: f64) -> Error {
    let Reservation { node, sources, .. } = reservation.clone();
    Error::TooManyPoints { node, sources, count, most, frame }
}
