//! Allocation: shares resources out among slots by their lifetimes, as a compiler does registers.
//!
//! The two ends of a copy get one resource when their lifetimes don't overlap, and the copy goes.
//! A loop whose next value can't overwrite its current one gets two resources that trade places
//! after each run. That is all there is to ping-pong.

mod lifetimes;
mod pool;
mod webs;

use std::collections::{HashMap, HashSet};

use crate::expanded::LoopKind;
use crate::form::Walk;
use crate::schedule::{Carry, Loop, Pass, Schedule, Slot, Task};
use crate::{Count, Programs, Resource, ResourceId, Rough, Step};

pub(crate) struct Allocation<'a> {
    pub resources: Vec<Resource>,
    /// The resource of each slot.
    pub resource_of: Vec<ResourceId>,
    /// The passes, by the numbers that the programs give them.
    pub passes: Vec<&'a Pass>,
    pub programs: Programs<Step>,
}

pub(crate) fn allocate(schedule: &Schedule) -> Allocation<'_> {
    let lifetimes = lifetimes::measure(schedule);
    let share_out = |roaming: &HashSet<Resource>| webs::share_out(schedule, lifetimes.clone(), roaming);
    // State that passes through an odd number of resources needs a third to end where it began, and
    // only two if it may end in the other. Kinds don't share, so each takes the way that needs fewer.
    let (mut resources, mut resource_of) = share_out(&HashSet::new());
    let mut roaming: HashSet<_> = schedule.states.iter().map(|&slot| schedule.slots[slot]).collect();
    if !roaming.is_empty() {
        let (settled, roamed) = (counts(&resources), counts(&share_out(&roaming).0));
        roaming.retain(|kind| roamed.get(kind) < settled.get(kind));
        (resources, resource_of) = share_out(&roaming);
    }
    let (readers, traded, passes) = (schedule.readers(), HashSet::new(), Vec::new());
    let mut binder = Binder { schedule, resource_of: &resource_of, readers, traded, passes, gates: 0 };
    let programs = schedule.programs.map(|tasks| binder.steps(tasks));
    Allocation { passes: binder.passes, resources, resource_of, programs }
}

/// How many there are of each kind.
fn counts(resources: &[Resource]) -> HashMap<Resource, usize> {
    let mut counts = HashMap::new();
    resources.iter().for_each(|&kind| *counts.entry(kind).or_default() += 1);
    counts
}

/// The slot of a repeat's last value, which is the second of its pair after an odd number of runs.
/// When the count isn't known beforehand, the runtime copies it back to the first.
fn last_value(repeat: &Loop, carry: &Carry) -> Slot {
    if repeat.control.is_none() && repeat.count % 2 == 1 { carry.next } else { carry.carried }
}

/// Turns tasks on slots into steps on resources.
struct Binder<'a, 'b> {
    schedule: &'a Schedule,
    resource_of: &'b [ResourceId],
    readers: Vec<usize>,
    passes: Vec<&'a Pass>,
    gates: usize,
    /// The resources that a simulation trades. Each has one partner, so a pass meets few sets of them.
    traded: HashSet<ResourceId>,
}

impl<'a> Binder<'a, '_> {
    fn steps(&mut self, tasks: &'a [Task]) -> Vec<Step> {
        let mut steps = Vec::new();
        for task in tasks {
            match task {
                Task::Pass(pass) => {
                    steps.push(Step::Pass(self.passes.len()));
                    self.passes.push(pass);
                }
                Task::Copy { from, to } => steps.extend(self.copy(*from, *to)),
                Task::HandOn { from, to } => steps.extend(self.hand_on(*from, *to)),
                Task::Loop(looped) => self.iterate(looped, &mut steps),
            }
        }
        steps
    }

    fn copy(&self, from: Slot, to: Slot) -> Option<Step> {
        let (from, to) = (self.resource_of[from], self.resource_of[to]);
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

    fn iterate(&mut self, looped: &'a Loop, steps: &mut Vec<Step>) {
        let (name, body, resource_of) = (looped.name.clone(), self.steps(&looped.body), self.resource_of);
        let [control, earlier_pace] = [looped.control, looped.earlier_pace].map(|slot| Some(resource_of[slot?]));
        let count = Count { most: looped.count, control, is_paced: looped.is_paced };
        if looped.kind == LoopKind::Simulation {
            return steps.push(Step::Simulate { name, count, earlier_pace, body });
        }
        let pair = |carry: &Carry| Some((resource_of[carry.carried], resource_of[carry.next])).filter(|(a, b)| a != b);
        let wanted = looped.carries.iter().filter(|carry| self.readers[carry.result] > 0);
        let swaps = looped.carries.iter().filter_map(pair).collect();
        let kept = wanted.clone().filter_map(pair).filter(|_| control.is_some()).collect();
        let gate = (control.is_some() && self.can_skip(looped)).then_some(self.gates);
        let state = looped.carries.iter().map(|carry| [carry.carried, carry.next].map(|slot| resource_of[slot]));
        let rough = (looped.rough > 0).then(|| Rough { runs: looped.rough, state: state.collect() });
        steps.push(Step::Repeat { name, count, depth: looped.depth, swaps, kept, gate, rough, body });
        steps.extend(wanted.filter_map(|carry| self.copy(last_value(looped, carry), carry.result)));
        self.gates += usize::from(gate.is_some());
    }

    /// Whether zeroing the counts of its dispatches leaves a loop nothing to do, and the CPU nothing to decide.
    fn can_skip(&self, looped: &Loop) -> bool {
        let is_skippable = |task: &Task| match task {
            Task::Pass(pass) => pass.list.is_none() && !matches!(pass.form.walk, Walk::Picture | Walk::Draw(_)),
            Task::Loop(inner) => self.can_skip(inner),
            Task::Copy { .. } | Task::HandOn { .. } => true,
        };
        looped.kind == LoopKind::Repeat
            && looped.control.is_none_or(|control| self.schedule.slots[control].is_in_arena())
            && looped.body.iter().all(is_skippable)
    }
}
