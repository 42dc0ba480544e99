//! A plan's work in an order that runs, before resources are shared out and kernels are written.

use std::collections::BTreeMap;

use crate::expanded::LoopKind;
use crate::form::Form;
use crate::typed::ValueId;
use crate::{Programs, Resource};

/// A place for a stored value.
pub(crate) type Slot = usize;

pub(crate) struct Schedule {
    /// The resource that each slot needs.
    pub slots: Vec<Resource>,
    pub programs: Programs<Task>,
    /// Files and lists, and their slots.
    pub uploads: Vec<(ValueId, Slot)>,
    /// The slot of each of [`Typed::states`](crate::typed::Typed::states).
    pub states: Vec<Slot>,
    /// The slot of each output, and then of each assertion.
    pub outputs: Vec<Slot>,
    /// For each of those that lies on points or in live tiles, the slot of their count.
    pub counts: Vec<Option<Slot>>,
    /// The same for the list of a sparse one's tiles.
    pub lists: Vec<Option<Slot>>,
}

pub(crate) enum Task {
    Pass(Pass),
    Copy {
        from: Slot,
        to: Slot,
    },
    /// The copy that ends a simulation's step. Nothing reads its source again.
    HandOn {
        from: Slot,
        to: Slot,
    },
    Loop(Loop),
}

pub(crate) struct Pass {
    pub parts: Vec<Part>,
    pub form: Form,
    /// The texels that it goes through, unless it is a chain.
    pub extent: [u32; 3],
    /// What counts its workgroups, if the device does: a list of tiles, or the dispatch of some points.
    pub list: Option<Slot>,
}

pub(crate) struct Part {
    pub job: Job,
    pub value: ValueId,
    pub reads: BTreeMap<ValueId, Slot>,
    pub writes: Slot,
    /// Whether anything outside its own pass's registers wants it.
    pub is_stored: bool,
}

/// What a part does for its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    /// Works out its node. A reduction gives one partial result for each workgroup, and a node that adds gives its sums.
    Cells,
    /// Joins the partial results in this slot.
    Total(Slot),
    /// Turns the sums in this slot from fixed point into floats.
    Resolve(Slot),
    /// Lists the tiles of this shape that its mask reaches.
    List([u32; 3]),
    /// The same for the live tiles of a sparse grid, for a pass of this form.
    ListLive(Form),
    /// Lists those in which it isn't zero or one of the masks within it is open, without looking behind any.
    Probe([u32; 3]),
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    pub name: String,
    pub count: u32,
    pub rough: u32,
    pub depth: usize,
    pub control: Option<Slot>,
    pub is_paced: bool,
    /// The state that holds its pace as it was a frame before.
    pub earlier_pace: Option<Slot>,
    pub carries: Vec<Carry>,
    pub body: Vec<Task>,
}

/// In a simulation, `result` is `carried`.
pub(crate) struct Carry {
    pub carried: Slot,
    pub next: Slot,
    pub result: Slot,
}

impl Part {
    pub fn sources(&self) -> impl Iterator<Item = Slot> {
        let earlier = if let Job::Total(slot) | Job::Resolve(slot) = self.job { Some(slot) } else { None };
        self.reads.values().copied().chain(earlier)
    }
}

impl Pass {
    /// The slots that it needs from other passes.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        let is_own = |slot: &Slot| self.parts.iter().any(|part| part.writes == *slot);
        self.parts.iter().flat_map(Part::sources).chain(self.list).filter(move |slot| !is_own(slot))
    }

    pub fn writes(&self) -> impl Iterator<Item = Slot> {
        self.parts.iter().filter(|part| part.is_stored).map(|part| part.writes)
    }
}

impl Schedule {
    /// How many passes, copies, loops and results read each slot.
    pub fn readers(&self) -> Vec<usize> {
        fn count(tasks: &[Task], note: &mut dyn FnMut(Slot)) {
            for task in tasks {
                match task {
                    Task::Pass(pass) => pass.reads().for_each(&mut *note),
                    Task::Copy { from, .. } | Task::HandOn { from, .. } => note(*from),
                    Task::Loop(looped) => {
                        looped.control.into_iter().for_each(&mut *note);
                        count(&looped.body, note);
                    }
                }
            }
        }
        let mut readers = vec![0; self.slots.len()];
        self.programs.named().into_iter().for_each(|(_, tasks)| count(tasks, &mut |slot| readers[slot] += 1));
        self.results().for_each(|slot| readers[slot] += 1);
        readers
    }

    /// The slots that are read once a frame has been made.
    pub fn results(&self) -> impl Iterator<Item = Slot> {
        self.outputs.iter().chain(self.counts.iter().chain(&self.lists).flatten()).copied()
    }
}
