//! Ordering: lists the work of the programs, with a slot for every stored value.
//!
//! Values are already in an order that runs, so this only picks those that each program needs and
//! files them under their loops. Every hand-over to and from a loop is a copy here; allocation
//! then removes the copies by giving both ends one resource.

mod passes;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::expanded::LoopKind;
use crate::form::Walk;
use crate::fuse::Fusion;
use crate::hoist::{Placement, Rate};
use crate::pack::Packing;
use crate::schedule::{Carry, Loop, Schedule, Slot, Task};
use crate::typed::{LoopId, Op, Typed, ValueId};
use crate::{Contents, Programs, Request, Resource, viewpoint};
pub(crate) use passes::LIST_HEADER;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Value(ValueId),
    /// Sets one carried value of a simulation to its initial value.
    Start(LoopId, usize),
    Loop(LoopId),
    /// Lists the tiles in which a value may ever be other than zero.
    Probe(ValueId),
}

pub(crate) fn order(
    typed: &Typed,
    placement: &Placement,
    fusion: &Fusion,
    packing: &Packing,
    request: &Request<'_>,
) -> Schedule {
    let mut orderer = Orderer {
        typed,
        placement,
        fusion,
        packing,
        slots: Vec::new(),
        slot_of: HashMap::new(),
        earlier_paces: HashMap::new(),
        probes: HashMap::new(),
        uploads: Vec::new(),
        constants: BTreeSet::new(),
    };
    let simulations: Vec<_> =
        (0..typed.loops.len()).filter(|&id| typed.loops[id].kind == LoopKind::Simulation).collect();
    let mut states = Vec::new();
    for state in typed.states() {
        states.push(orderer.spare_slot(packing.resources[state.carry.carried]));
        let slot = states[states.len() - 1];
        if state.is_earlier_pace {
            orderer.earlier_paces.insert(state.carry.carried, slot);
        } else {
            orderer.slot_of.extend([(state.carry.carried, slot), (state.carry.result, slot)]);
        }
    }

    let follows = request.preview.is_some_and(|preview| preview.follows);
    let simulations = if follows { Vec::new() } else { simulations };
    let starts =
        simulations.iter().flat_map(|&id| (0..typed.loops[id].carries.len()).map(move |index| Work::Start(id, index)));
    let start = orderer.needed(starts, false);
    let values = |is_assertion| {
        typed.outputs.iter().filter(move |output| output.is_assertion == is_assertion).map(|output| output.value)
    };
    let mut check = orderer.needed(values(true).map(Work::Value), false);
    let list = |value: ValueId| Some(typed.tiling(&typed.values[value].ty)?.list);
    let mut present = orderer.needed(values(false).chain(values(false).filter_map(list)).map(Work::Value), false);
    let moves = if follows { viewpoint::moving(typed) } else { Vec::new() };
    if moves.contains(&true) {
        check.extend(present.extract_if(.., |work| !orderer.is_moving(*work, &moves)));
    }
    let constants = std::mem::take(&mut orderer.constants);
    let constant = orderer.needed(constants, true);
    let advance = orderer.needed(simulations.iter().copied().map(Work::Loop), false);
    let constants = std::mem::take(&mut orderer.constants);
    let prepare = &orderer.needed(constants, true) - &constant;

    let [constant, start, prepare, advance, check] =
        [constant, start, prepare, advance, check].map(|needed| orderer.program(&needed));
    let assertions: Vec<_> = values(true).map(|value| orderer.slot_of[&value]).collect();
    let programs = Programs { constant, start, prepare, advance, check, present: orderer.program(&present) };
    let outputs = values(false).map(|value| orderer.slot_of[&value]).chain(assertions).collect();
    let count = |value: ValueId| {
        let on_points = &typed.values[list(value).unwrap_or(value)].ty;
        Some(orderer.slot_of[&typed.sets[on_points.set()?].count])
    };
    let lists = values(false).map(|value| Some(orderer.slot_of[&list(value)?])).collect();
    let counts = values(false).chain(values(true)).map(count).collect();
    Schedule { slots: orderer.slots, programs, uploads: orderer.uploads, states, outputs, counts, lists }
}

struct Orderer<'a> {
    typed: &'a Typed,
    placement: &'a Placement,
    fusion: &'a Fusion,
    packing: &'a Packing,
    slots: Vec<Resource>,
    /// Where each value was last made. A value that two programs need is made in both.
    slot_of: HashMap<ValueId, Slot>,
    /// For each pace that has one, the slot of what it was a frame before.
    earlier_paces: HashMap<ValueId, Slot>,
    probes: HashMap<ValueId, Slot>,
    uploads: Vec<(ValueId, Slot)>,
    /// What the other programs need of the constant one.
    constants: BTreeSet<Work>,
}

/// A program's work under the loop that it runs in, by its position among the values.
type Filed = HashMap<Option<LoopId>, BTreeMap<ValueId, Work>>;

impl Orderer<'_> {
    fn rate(&self, work: Work) -> Rate {
        match work {
            Work::Value(id) => self.placement.values[id],
            Work::Start(..) => Rate::EachFrame,
            Work::Probe(_) => Rate::Once,
            Work::Loop(id) => self.placement.loops[id],
        }
    }

    /// Whether it is done again when only the viewpoint has moved. A repeat's body goes where the repeat does.
    fn is_moving(&self, work: Work, moves: &[bool]) -> bool {
        match (work, self.rate(work)) {
            (_, Rate::Within(id)) if self.typed.loops[id].kind == LoopKind::Repeat => {
                self.is_moving(Work::Loop(id), moves)
            }
            (Work::Loop(id) | Work::Start(id, _), _) => moves[self.typed.loops[id].carries[0].result],
            (Work::Value(id) | Work::Probe(id), _) => moves[id],
        }
    }

    /// The work that `roots` depend on. Reading a simulation's state needs none.
    fn needed(&mut self, roots: impl IntoIterator<Item = Work>, is_constant: bool) -> BTreeSet<Work> {
        let mut needed = BTreeSet::new();
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(work) = pending.pop() {
            if !is_constant && self.rate(work) == Rate::Once {
                self.constants.insert(work);
            } else if needed.insert(work) {
                pending.extend(self.prerequisites(work));
                if let Work::Value(id) = work {
                    pending.extend(self.typed.sets_of(&self.typed.values[id]).map(|set| Work::Value(set.dispatch)));
                }
            }
        }
        needed
    }

    fn prerequisites(&self, work: Work) -> Vec<Work> {
        let loops = &self.typed.loops;
        match work {
            Work::Start(id, index) => vec![Work::Value(loops[id].carries[index].initial)],
            Work::Loop(id) if loops[id].kind == LoopKind::Repeat => loops[id].reads().map(Work::Value).collect(),
            Work::Loop(id) => {
                let values = loops[id].carries.iter().map(|carry| carry.next).chain(loops[id].control).map(Work::Value);
                // A simulation steps on every run of every loop around it.
                values.chain(self.typed.enclosing(loops[id].within).map(Work::Loop)).collect()
            }
            Work::Probe(_) => Vec::new(),
            Work::Value(id) if matches!(self.packing.forms[id].walk, Walk::ProbedTiles(_)) => vec![Work::Probe(id)],
            Work::Value(id) => match self.typed.values[id].op {
                Op::Carried(id) | Op::Result(id) if loops[id].kind == LoopKind::Repeat => vec![Work::Loop(id)],
                _ => self.fusion.reads[id].keys().copied().map(Work::Value).collect(),
            },
        }
    }

    fn program(&mut self, needed: &BTreeSet<Work>) -> Vec<Task> {
        let mut filed = Filed::new();
        for &work in needed {
            let position = match work {
                Work::Value(id) if matches!(self.typed.values[id].op, Op::Carried(..) | Op::Result(..)) => continue,
                Work::Value(id) | Work::Probe(id) => id,
                Work::Start(id, index) => self.typed.loops[id].carries[index].carried,
                Work::Loop(id) => self.typed.loops[id].carries[0].result,
            };
            // Outside the program that steps it, a simulation's body is only a place in the file.
            let within = if let Rate::Within(id) = self.rate(work) { Some(id) } else { None };
            let mut running = std::iter::successors(within, |&id| {
                if let Rate::Within(outer) = self.placement.loops[id] { Some(outer) } else { None }
            });
            filed.entry(running.find(|&id| needed.contains(&Work::Loop(id)))).or_default().insert(position, work);
        }
        self.tasks(None, &filed)
    }

    fn tasks(&mut self, within: Option<LoopId>, filed: &Filed) -> Vec<Task> {
        let (mut tasks, mut lists) = (Vec::new(), Vec::new());
        for &work in filed.get(&within).into_iter().flat_map(BTreeMap::values) {
            match work {
                Work::Value(id) if self.typed.values[id].call().is_some() => self.make(id, &mut lists, &mut tasks),
                // A clip is met in each program that reads it.
                Work::Value(file) if self.slot_of.contains_key(&file) => {}
                Work::Value(file) => self.upload(file),
                Work::Start(id, index) => {
                    let carry = &self.typed.loops[id].carries[index];
                    let states = [&self.slot_of, &self.earlier_paces].map(|slots| slots.get(&carry.carried));
                    let from = self.slot_of[&carry.initial];
                    tasks.extend(states.into_iter().flatten().map(|&to| Task::Copy { from, to }));
                }
                Work::Probe(id) => self.probe(id, &mut tasks),
                Work::Loop(id) => self.iterate(id, filed, &mut tasks),
            }
        }
        tasks
    }

    /// Several nodes read each mesh, which may be large, so they share one texture.
    fn upload(&mut self, file: ValueId) {
        let contents = |id: ValueId| self.typed.values[id].contents();
        let is_mesh = matches!(contents(file), Some(Contents::Mesh { .. } | Contents::Scene { .. }));
        let shared = self.uploads.iter().take_while(|_| is_mesh).find(|(other, _)| contents(*other) == contents(file));
        if let Some(&(_, slot)) = shared {
            self.slot_of.insert(file, slot);
        } else {
            let slot = self.new_slot(file);
            self.uploads.push((file, slot));
        }
    }

    fn iterate(&mut self, id: LoopId, filed: &Filed, tasks: &mut Vec<Task>) {
        let looped = &self.typed.loops[id];
        let is_repeat = looped.kind == LoopKind::Repeat;
        for carry in looped.carries.iter().filter(|_| is_repeat) {
            tasks.push(Task::Copy { from: self.slot_of[&carry.initial], to: self.new_slot(carry.carried) });
        }
        let mut body = self.tasks(Some(id), filed);
        // All the next values are set aside before any is handed on, since one may be another's current value.
        let mut carries = Vec::new();
        for carry in &looped.carries {
            let (from, carried) = (self.slot_of[&carry.next], self.slot_of[&carry.carried]);
            let next = self.spare_slot(self.slots[carried]);
            body.push(Task::Copy { from, to: next });
            carries.push(Carry {
                carried,
                next,
                result: if is_repeat { self.new_slot(carry.result) } else { carried },
            });
        }
        body.extend(
            carries.iter().filter(|_| !is_repeat).map(|carry| Task::HandOn { from: carry.next, to: carry.carried }),
        );
        let control = looped.control.map(|control| self.slot_of[&control]);
        tasks.push(Task::Loop(Loop {
            kind: looped.kind,
            name: looped.origin.path(),
            count: looped.count,
            rough: looped.rough,
            depth: looped.depth,
            control,
            is_paced: looped.is_paced,
            earlier_pace: looped
                .control
                .filter(|_| looped.is_paced)
                .and_then(|pace| self.earlier_paces.get(&pace).copied()),
            carries,
            body,
        }));
    }

    fn new_slot(&mut self, id: ValueId) -> Slot {
        let slot = self.spare_slot(self.packing.resources[id]);
        self.slot_of.insert(id, slot);
        slot
    }

    /// A slot that is no value's own.
    fn spare_slot(&mut self, resource: Resource) -> Slot {
        self.slots.push(resource);
        self.slots.len() - 1
    }
}
