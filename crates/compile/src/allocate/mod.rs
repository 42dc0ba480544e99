//! Allocation: shares textures out among slots by their lifetimes, as a compiler does registers.
//!
//! The two ends of a copy get one texture when their lifetimes don't overlap, and the copy goes.
//! A loop whose next value can't overwrite its current one gets two textures that trade places
//! after each run. That is all there is to ping-pong.

mod lifetimes;
mod pool;
mod webs;

use std::collections::{HashMap, HashSet};

use crate::expanded::LoopKind;
use crate::order::{Carry, Loop, Schedule, Slot, Task};
use crate::{Count, Programs, Step, Texture, TextureId};

pub(crate) struct Allocation {
    pub textures: Vec<Texture>,
    /// The texture of each slot.
    pub texture_of: Vec<TextureId>,
    pub programs: Programs<Step>,
}

pub(crate) fn allocate(schedule: &Schedule) -> Allocation {
    let lifetimes = lifetimes::measure(schedule);
    let share_out = |roaming: &HashSet<Texture>| webs::share_out(schedule, lifetimes.clone(), roaming);
    // State that passes through an odd number of textures needs a third to end where it began, and
    // only two if it may end in the other. Kinds don't share, so each takes the way that needs fewer.
    let (mut textures, mut texture_of) = share_out(&HashSet::new());
    let mut roaming: HashSet<_> = schedule.states.iter().map(|&slot| schedule.slots[slot]).collect();
    if !roaming.is_empty() {
        let (settled, roamed) = (counts(&textures), counts(&share_out(&roaming).0));
        roaming.retain(|kind| roamed.get(kind) < settled.get(kind));
        (textures, texture_of) = share_out(&roaming);
    }
    let mut lowering = Lowering { texture_of: &texture_of, traded: HashSet::new() };
    let programs = schedule.programs.map(|tasks| lowering.steps(tasks));
    Allocation { textures, texture_of, programs }
}

/// How many there are of each kind.
fn counts(textures: &[Texture]) -> HashMap<Texture, usize> {
    let mut counts = HashMap::new();
    textures.iter().for_each(|&kind| *counts.entry(kind).or_default() += 1);
    counts
}

/// The slot of a repeat's last value, which is the second of its pair after an odd number of runs.
/// When the count isn't known beforehand, the runtime copies it back to the first.
fn last_value(repeat: &Loop, carry: &Carry) -> Slot {
    if repeat.control.is_none() && repeat.count % 2 == 1 { carry.next } else { carry.carried }
}

/// Turns tasks on slots into steps on textures.
struct Lowering<'a> {
    texture_of: &'a [TextureId],
    /// The textures that a simulation trades. Each has one partner, so a pass meets few sets of them.
    traded: HashSet<TextureId>,
}

impl Lowering<'_> {
    fn steps(&mut self, tasks: &[Task]) -> Vec<Step> {
        let mut steps = Vec::new();
        for task in tasks {
            match task {
                Task::Pass(index) => steps.push(Step::Pass(*index)),
                Task::Copy { from, to } => steps.extend(self.copy(*from, *to)),
                Task::HandOn { from, to } => steps.extend(self.hand_on(*from, *to)),
                Task::Loop(looped) => self.iterate(looped, &mut steps),
            }
        }
        steps
    }

    fn copy(&self, from: Slot, to: Slot) -> Option<Step> {
        let (from, to) = (self.texture_of[from], self.texture_of[to]);
        (from != to).then_some(Step::Copy { from, to })
    }

    fn hand_on(&mut self, from: Slot, to: Slot) -> Option<Step> {
        match self.copy(from, to)? {
            Step::Copy { from, to } if !self.traded.contains(&from) && !self.traded.contains(&to) => {
                self.traded.extend([from, to]);
                Some(Step::Move { from, to })
            }
            copy => Some(copy),
        }
    }

    fn iterate(&mut self, looped: &Loop, steps: &mut Vec<Step>) {
        let (name, body, texture_of) = (looped.name.clone(), self.steps(&looped.body), self.texture_of);
        let control = looped.control.map(|slot| texture_of[slot]);
        let count = Count { most: looped.count, control, is_paced: looped.is_paced };
        if looped.kind == LoopKind::Simulation {
            return steps.push(Step::Simulate { name, count, body });
        }
        let pairs = looped.carries.iter().map(|carry| (texture_of[carry.carried], texture_of[carry.next]));
        let swaps = pairs.filter(|(carried, next)| carried != next).collect();
        steps.push(Step::Repeat { name, count, depth: looped.depth, swaps, body });
        steps.extend(looped.carries.iter().filter_map(|carry| self.copy(last_value(looped, carry), carry.result)));
    }
}
