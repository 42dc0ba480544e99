//! What a program steers a running graph with: the pointer and the live values.

use eddyline_compile::{Live, Pointer};
use eddyline_gpu::Runtime;
use eddyline_graph::Numbers;

#[derive(Default)]
pub(super) struct Controls {
    pub pointer: Moving<Pointer>,
    /// In the order of the plan's slots.
    pub values: Vec<LiveValue>,
    /// The steps taken, whichever frames they led to.
    pub steps: u64,
}

#[derive(Clone)]
pub(super) struct LiveValue {
    pub name: String,
    pub value: Moving<Numbers>,
}

/// A value, and what it was a step before.
#[derive(Clone, Copy, Default)]
pub(super) struct Moving<T> {
    pub now: T,
    before: T,
    /// Whether the step from `before` to `now` is still to be taken.
    is_fresh: bool,
}

impl<T: Copy + PartialEq> Moving<T> {
    pub fn at_rest(value: T) -> Self {
        Self { now: value, before: value, is_fresh: false }
    }

    /// However often it is set between two steps, it moves from where the first left it.
    pub fn set(&mut self, value: T) {
        *self = Self { now: value, before: if self.is_fresh { self.before } else { self.now }, is_fresh: true };
    }

    fn step(&mut self) {
        *self = if self.is_fresh { Self { is_fresh: false, ..*self } } else { Self::at_rest(self.now) };
    }

    pub fn is_moving(&self) -> bool {
        self.now != self.before
    }
}

impl Controls {
    /// Call it as each step begins.
    pub fn step(&mut self) {
        self.steps += 1;
        self.pointer.step();
        self.values.iter_mut().for_each(|live| live.value.step());
    }

    pub fn come_to_rest(&mut self) {
        self.pointer = Moving::at_rest(self.pointer.now);
        self.values.iter_mut().for_each(|live| live.value = Moving::at_rest(live.value.now));
    }

    pub fn is_moving(&self) -> bool {
        self.pointer.is_moving() || self.values.iter().any(|live| live.value.is_moving())
    }

    pub fn steer(&self, runtime: &mut Runtime) {
        let before = slots(&self.values, |value| value.before);
        runtime.steer([self.pointer.now, self.pointer.before], [latest(&self.values), before]);
    }

    /// Steers it as if everything had always been where it is now.
    pub fn hold_still(&self, runtime: &mut Runtime) {
        runtime.steer([self.pointer.now; 2], [latest(&self.values); 2]);
    }
}

/// The values as they were last set.
pub(super) fn latest(values: &[LiveValue]) -> Live {
    slots(values, |value| value.now)
}

fn slots(values: &[LiveValue], when: fn(&Moving<Numbers>) -> Numbers) -> Live {
    let mut slots = Live::default();
    values.iter().enumerate().for_each(|(slot, live)| slots.set(slot, when(&live.value)));
    slots
}
