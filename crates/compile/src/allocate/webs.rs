//! Gathers slots into webs, which are the sets that copies would join, and gives each web a resource.

use std::collections::{HashMap, HashSet};

use super::last_value;
use super::lifetimes::Lifetime;
use super::pool::{Claim, Pool};
use crate::expanded::LoopKind;
use crate::schedule::{Loop, Schedule, Slot, Task};
use crate::{Programs, Resource, ResourceId};

/// The resources, and that of each slot. State of a kind in `roaming` needn't end a step where it began.
pub(super) fn share_out(
    schedule: &Schedule,
    lifetimes: Vec<Lifetime>,
    roaming: &HashSet<Resource>,
) -> (Vec<Resource>, Vec<ResourceId>) {
    let claims = lifetimes.into_iter().map(|lifetime| Claim { lifetime, ..Claim::default() }).collect();
    let mut webs = Webs { slots: &schedule.slots, roaming, leader: (0..schedule.slots.len()).collect(), claims };
    // A copy in every step costs the most, so it has the first claim.
    let Programs { constant, start, prepare, advance, check, present } = &schedule.programs;
    [advance, check, present, prepare, start, constant].into_iter().for_each(|program| webs.coalesce(program));
    webs.resources()
}

struct Webs<'a> {
    slots: &'a [Resource],
    roaming: &'a HashSet<Resource>,
    leader: Vec<Slot>,
    /// By leader. Any other slot's is empty, as is that of one which is never stored.
    claims: Vec<Claim>,
}

impl Webs<'_> {
    /// It halves the way as it goes.
    fn find(&mut self, mut slot: Slot) -> Slot {
        while self.leader[slot] != slot {
            self.leader[slot] = self.leader[self.leader[slot]];
            slot = self.leader[slot];
        }
        slot
    }

    /// Joins two slots' webs if they can share a resource.
    fn join(&mut self, a: Slot, b: Slot) {
        let (a, b) = (self.find(a), self.find(b));
        let (a, b) = (a.min(b), a.max(b));
        if a != b && self.slots[a] == self.slots[b] && !self.claims[a].clashes(&self.claims[b]) {
            let claim = std::mem::take(&mut self.claims[b]);
            self.claims[a].absorb(claim);
            self.leader[b] = a;
        }
    }

    /// Inner loops go first, since they run most often.
    fn coalesce(&mut self, tasks: &[Task]) {
        for task in tasks {
            match task {
                Task::Loop(repeat) if repeat.kind == LoopKind::Repeat => self.coalesce_repeat(repeat),
                Task::Loop(simulation) => self.coalesce(&simulation.body),
                _ => {}
            }
        }
        for task in tasks {
            match *task {
                Task::HandOn { to, .. } if self.roaming.contains(&self.slots[to]) => {}
                Task::Copy { from, to } | Task::HandOn { from, to } => self.join(from, to),
                Task::Pass(_) | Task::Loop(_) => {}
            }
        }
    }

    fn coalesce_repeat(&mut self, repeat: &Loop) {
        for (index, carry) in repeat.carries.iter().enumerate() {
            for web in [self.find(carry.carried), self.find(carry.next)] {
                self.claims[web].carries.insert((repeat.carries[0].carried, index));
            }
        }
        self.coalesce(&repeat.body);
        repeat.carries.iter().for_each(|carry| self.join(carry.carried, carry.next));
        repeat.carries.iter().for_each(|carry| self.join(last_value(repeat, carry), carry.result));
    }

    /// Gives each web the first resource of its kind that is free for all of its lifetime.
    fn resources(mut self) -> (Vec<Resource>, Vec<ResourceId>) {
        let mut leaders: Vec<_> =
            (0..self.slots.len()).filter(|&slot| !self.claims[slot].lifetime.is_empty()).collect();
        leaders.sort_by_key(|&slot| self.claims[slot].lifetime.start());
        let mut resources = Vec::new();
        let mut of_kind: HashMap<Resource, (Pool, Vec<ResourceId>)> = HashMap::new();
        let mut of_leader = vec![0; self.slots.len()];
        for slot in leaders {
            let (pool, ids) = of_kind.entry(self.slots[slot]).or_default();
            let index = pool.grant(std::mem::take(&mut self.claims[slot]));
            if index == ids.len() {
                ids.push(resources.len());
                resources.push(self.slots[slot]);
            }
            of_leader[slot] = ids[index];
        }
        (resources, (0..self.slots.len()).map(|slot| of_leader[self.find(slot)]).collect())
    }
}
