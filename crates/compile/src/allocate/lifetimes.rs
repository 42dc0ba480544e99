//! Measures when each slot holds something that is still to be read.
//!
//! The programs are laid end to end on one line of moments. A pass reads and writes at the
//! same moment, so it never overwrites its input. A copy writes the moment after it reads.

use std::collections::BTreeMap;

use super::last_value;
use crate::expanded::LoopKind;
use crate::schedule::{Loop, Schedule, Slot, Task};

const EVER: usize = usize::MAX;

/// Spans of moments that don't touch, from first to last, both included.
#[derive(Clone, Default)]
pub(super) struct Lifetime(BTreeMap<usize, usize>);

impl Lifetime {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn start(&self) -> usize {
        self.0.keys().next().copied().unwrap_or(EVER)
    }

    pub fn add(&mut self, mut first: usize, mut last: usize) {
        while let Some((start, end)) = self.crossing(first, last) {
            self.0.remove(&start);
            (first, last) = (first.min(start), last.max(end));
        }
        self.0.insert(first, last);
    }

    pub fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        other.0.into_iter().for_each(|(first, last)| self.add(first, last));
    }

    /// The first span that hasn't ended before `now`.
    pub fn span_from(&self, now: usize) -> Option<(usize, usize)> {
        self.crossing(now, now).or_else(|| self.0.range(now..).next().map(|(&first, &last)| (first, last)))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|(&first, &last)| many.crossing(first, last).is_some())
    }

    fn crossing(&self, first: usize, last: usize) -> Option<(usize, usize)> {
        self.0.range(..=last).next_back().map(|(&start, &end)| (start, end)).filter(|&(_, end)| end >= first)
    }
}

/// The lifetime of each slot.
pub(super) fn measure(schedule: &Schedule) -> Vec<Lifetime> {
    let count = schedule.slots.len();
    let lifetimes = vec![Lifetime::default(); count];
    let mut walk = Walk { lifetimes, now: 1, written: vec![0; count], open: Vec::new() };
    let programs = &schedule.programs;
    walk.tasks(&programs.constant);
    walk.tasks(&programs.start);
    // A frame may be presented before this has run, so what it reads from before must outlast the frames.
    let prepare_start = walk.tick();
    walk.open.push((prepare_start, Vec::new()));
    walk.tasks(&programs.prepare);
    walk.close(EVER);
    // Frames come round again and again, like the body of a loop that never ends.
    walk.now += 1;
    let frames_start = walk.now;
    walk.open.push((frames_start, Vec::new()));
    // Constants are remade when a value is edited, so state is kept clear of their work too.
    schedule.states.iter().for_each(|&state| walk.lifetimes[state].add(0, frames_start));
    schedule.states.iter().for_each(|&state| walk.written[state] = frames_start);
    walk.tasks(&programs.advance);
    walk.tasks(&programs.check);
    // One frame may be presented again and again, from other viewpoints.
    walk.open.push((walk.now + 1, Vec::new()));
    walk.tasks(&programs.present);
    walk.close(walk.now);
    let uploads = schedule.uploads.iter().map(|&(_, slot)| slot);
    for slot in schedule.results().chain(schedule.states.iter().copied()).chain(uploads) {
        walk.read(slot, EVER);
    }
    walk.close(EVER);
    walk.lifetimes
}

struct Walk {
    lifetimes: Vec<Lifetime>,
    now: usize,
    /// When each slot was last written.
    written: Vec<usize>,
    /// The loops around this moment: when each began, and the older slots that its body reads.
    open: Vec<(usize, Vec<Slot>)>,
}

impl Walk {
    fn tick(&mut self) -> usize {
        self.now += 1;
        self.now
    }

    fn write(&mut self, slot: Slot, when: usize) {
        self.written[slot] = when;
        self.lifetimes[slot].add(when, when);
    }

    /// What a body reads from before its loop must last until the loop ends.
    fn read(&mut self, slot: Slot, when: usize) {
        let written = self.written[slot];
        self.lifetimes[slot].add(written, when);
        if let Some((_, older)) = self.open.iter_mut().find(|(start, _)| *start > written) {
            older.push(slot);
        }
    }

    fn close(&mut self, end: usize) {
        let (start, older) = self.open.pop().expect("a loop is open");
        older.into_iter().for_each(|slot| self.lifetimes[slot].add(start, end));
    }

    fn tasks(&mut self, tasks: &[Task]) {
        for task in tasks {
            let now = self.tick();
            match task {
                Task::Pass(pass) => {
                    pass.reads().for_each(|slot| self.read(slot, now));
                    pass.writes().for_each(|slot| self.write(slot, now));
                }
                Task::Copy { from, to } | Task::HandOn { from, to } => self.copy(*from, *to),
                Task::Loop(looped) => self.iterate(looped),
            }
        }
    }

    fn copy(&mut self, from: Slot, to: Slot) {
        self.read(from, self.now);
        let after = self.tick();
        self.write(to, after);
    }

    fn iterate(&mut self, looped: &Loop) {
        let is_repeat = looped.kind == LoopKind::Repeat;
        looped.control.iter().filter(|_| !is_repeat).for_each(|&substeps| self.read(substeps, self.now));
        let start = self.tick();
        // A carried value is written anew for each run, so it need only last until its last reader.
        for carry in &looped.carries {
            self.lifetimes[carry.carried].add(self.written[carry.carried], start);
            self.written[carry.carried] = start;
        }
        self.open.push((start, Vec::new()));
        self.tasks(&looped.body);
        let end = self.tick();
        if !is_repeat {
            return self.close(end);
        }
        looped.carries.iter().map(|carry| carry.next).chain(looped.control).for_each(|slot| self.read(slot, end));
        self.close(end);
        // Written apart from `next`, so that the two may still share a resource.
        let after = self.tick();
        for carry in &looped.carries {
            self.write(last_value(looped, carry), after);
        }
        for carry in &looped.carries {
            self.tick();
            self.copy(last_value(looped, carry), carry.result);
        }
    }
}
