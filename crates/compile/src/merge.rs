//! Merging: makes one pass of several.
//!
//! Passes over the same points become one with several outputs, if each needs no more of the others than its own
//! cell. Small ones become a chain. Passes are taken from those whose inputs are ready, large ones first, so that
//! small ones gather for as long as they can.

use std::collections::{HashSet, VecDeque};

use crate::cost::{self, Cost};
use crate::form::{Form, Walk};
use crate::fuse::{Fusion, Reach};
use crate::schedule::{Job, Part, Pass, Schedule, Slot, Task};
use crate::typed::Typed;
use crate::{Format, Resource, Storage, Target};

/// How far a pass may move up. The further, the more values are alive at once.
const WINDOW: usize = 48;
/// Past this many nodes, a kernel compiles too slowly.
const MOST_NODES: usize = 256;
/// A chain's like stages share their code, so it can have more.
const MOST_CHAINED_NODES: usize = 1024;
const MOST_NUMBERS: usize = 4000;
/// On a larger grid a dispatch costs little beside its cells, so passes are merged only to share what they read.
const MOST_UNRELATED_CELLS: u64 = 1 << 18;

pub(crate) fn merge(mut schedule: Schedule, typed: &Typed, fusion: &Fusion, target: &Target) -> Schedule {
    if target.fuses {
        let merger = Merger { typed, fusion, target, readers: schedule.readers(), slots: &schedule.slots };
        for program in schedule.programs.each_mut() {
            *program = merger.tasks(std::mem::take(program));
        }
    }
    schedule
}

struct Merger<'a> {
    typed: &'a Typed,
    fusion: &'a Fusion,
    target: &'a Target,
    slots: &'a [Resource],
    readers: Vec<usize>,
}

/// The passes between two loops or copies that are still to be placed, and the slots that they will fill.
#[derive(Default)]
struct Waiting {
    passes: VecDeque<Pass>,
    unmade: HashSet<Slot>,
}

impl Waiting {
    /// Takes the first pass whose inputs are ready and that is wanted.
    fn take(&mut self, is_wanted: impl Fn(&Pass) -> bool) -> Option<Pass> {
        let is_ready = |pass: &Pass| pass.reads().all(|slot| !self.unmade.contains(&slot));
        let index = self.passes.iter().take(WINDOW).position(|pass| is_ready(pass) && is_wanted(pass))?;
        let pass = self.passes.remove(index)?;
        self.unmade.remove(&pass.parts[0].writes);
        Some(pass)
    }
}

impl Merger<'_> {
    fn tasks(&self, tasks: Vec<Task>) -> Vec<Task> {
        let (mut merged, mut waiting) = (Vec::new(), Waiting::default());
        for mut task in tasks {
            match task {
                Task::Pass(pass) => {
                    waiting.unmade.insert(pass.parts[0].writes);
                    waiting.passes.push_back(pass);
                    continue;
                }
                Task::Loop(ref mut looped) => looped.body = self.tasks(std::mem::take(&mut looped.body)),
                Task::Copy { .. } | Task::HandOn { .. } => {}
            }
            merged.extend(std::iter::from_fn(|| self.next(&mut waiting)).chain([task]));
        }
        merged.extend(std::iter::from_fn(|| self.next(&mut waiting)));
        merged
    }

    fn next(&self, waiting: &mut Waiting) -> Option<Task> {
        let mut pass = waiting.take(|pass| pass.form.walk != Walk::Chain).or_else(|| waiting.take(|_| true))?;
        while let Some(other) = waiting.take(|other| self.can_join(&pass, other)) {
            pass.form.run = pass.form.run.max(other.form.run);
            pass.parts.extend(other.parts);
        }
        if pass.form.walk != Walk::Chain {
            for index in 0..pass.parts.len() {
                pass.parts[index].is_stored =
                    self.is_wanted_outside(&pass.parts[index], &pass.parts.iter().collect::<Vec<_>>());
            }
        }
        Some(Task::Pass(pass))
    }

    fn is_wanted_outside(&self, part: &Part, pass: &[&Part]) -> bool {
        let within = pass.iter().flat_map(|other| other.sources()).filter(|&slot| slot == part.writes).count();
        within == 0 || self.readers[part.writes] > within
    }

    /// `other` has one part.
    fn can_join(&self, pass: &Pass, other: &Pass) -> bool {
        let suits = match pass.form.walk {
            Walk::Chain => other.form.walk == Walk::Chain && self.can_follow(pass, &other.parts[0]),
            Walk::Tiles(_)
            | Walk::ListedTiles(_)
            | Walk::Lines(_)
            | Walk::Points(_)
            | Walk::AtlasRows(_)
            | Walk::ListedSlots(_)
            | Walk::LiveTiles(_) => {
                Form { run: pass.form.run, ..other.form } == pass.form && self.is_sibling(pass, other)
            }
            Walk::ProbedTiles(_) | Walk::Whole { .. } | Walk::Picture | Walk::Draw(_) => false,
        };
        suits && self.fits(&pass.parts.iter().chain(&other.parts).collect::<Vec<_>>(), pass.form.walk == Walk::Chain)
    }

    /// A stage of a chain can read what an earlier one has left in the arena, but not in a texture.
    fn can_follow(&self, chain: &Pass, part: &Part) -> bool {
        part.sources().all(|slot| self.slots[slot].is_in_arena() || chain.parts.iter().all(|made| made.writes != slot))
    }

    fn is_sibling(&self, pass: &Pass, other: &Pass) -> bool {
        let (first, part) = (&pass.parts[0], &other.parts[0]);
        let points = |part: &Part| {
            let value = &self.typed.values[part.value];
            (part.job, value.walked().grid(), value.walked().tiles(), value.ty.is_on_faces())
        };
        let can_read = |made: &Part| {
            // Storing is what rounds to halves.
            let is_in_registers = self.fusion.reads[part.value].get(&made.value) == Some(&Reach::OwnCell)
                && !matches!(self.slots[made.writes].format, Format::F16(_));
            is_in_registers || part.sources().all(|slot| slot != made.writes)
        };
        let is_related =
            |made: &Part| part.sources().any(|slot| slot == made.writes || made.sources().any(|read| read == slot));
        // An invocation that takes a run of cells has no time for long work.
        let limit = if pass.form.run.max(other.form.run) > 1 { cost::TRACING } else { cost::MARCHING };
        (first.job, pass.list) == (Job::Cells, other.list)
            && points(first) == points(part)
            && pass.parts.iter().all(can_read)
            && (points(part).1.cells() <= MOST_UNRELATED_CELLS || pass.parts.iter().any(is_related))
            && pass.parts.iter().chain([part]).all(|part| self.fusion.costs[part.value].peak < limit)
    }

    /// Whether these parts are within a device's limits, and a driver's patience.
    fn fits(&self, parts: &[&Part], is_chain: bool) -> bool {
        let cost = parts.iter().fold(Cost::default(), |cost, part| cost + self.fusion.costs[part.value]);
        let is_made = |slot: &Slot| parts.iter().any(|part| part.writes == *slot);
        let reads: HashSet<_> = parts.iter().flat_map(|part| part.sources()).filter(|slot| !is_made(slot)).collect();
        let stored = parts.iter().filter(|part| is_chain || self.is_wanted_outside(part, parts));
        let writes: HashSet<_> = stored.map(|part| part.writes).collect();
        let count = |slots: &HashSet<Slot>, storage| {
            slots.iter().filter(|&&slot| self.slots[slot].texels().storage == storage).count()
        };
        let Target { textures_per_pass, outputs_per_pass, buffers_per_pass, .. } = *self.target;
        cost.nodes <= if is_chain { MOST_CHAINED_NODES } else { MOST_NODES }
            && cost.numbers <= MOST_NUMBERS
            && count(&reads, Storage::Texture) <= textures_per_pass
            && count(&writes, Storage::Texture) <= outputs_per_pass
            && count(&reads, Storage::Buffer) + count(&writes, Storage::Buffer) + 2 <= buffers_per_pass
    }
}
