//! The order that passes run in: programs, and the loops within them.

use super::ResourceId;

/// The lists of work that make a plan.
#[derive(Clone, Debug)]
pub struct Programs<T> {
    /// What doesn't change with time. It runs once, before `start`.
    pub constant: Vec<T>,
    /// Sets every simulation to its initial state.
    pub start: Vec<T>,
    /// What doesn't change with time, but only `advance` needs. It runs once, before the first step.
    pub prepare: Vec<T>,
    /// Takes every simulation one frame on.
    pub advance: Vec<T>,
    /// Works out the assertions from the state, at every frame. In a plan that is seen from a live viewpoint, it also
    /// makes all that `present` needs and the viewpoint can't change.
    pub check: Vec<T>,
    /// Makes the outputs from the state. It runs only for the frames that are wanted.
    pub present: Vec<T>,
}

impl<T> Programs<T> {
    /// Each program with its name.
    pub fn named(&self) -> [(&'static str, &[T]); 6] {
        let Self { constant, start, prepare, advance, check, present } = self;
        [
            ("constant", constant),
            ("start", start),
            ("prepare", prepare),
            ("advance", advance),
            ("check", check),
            ("present", present),
        ]
    }

    pub(crate) fn each_mut(&mut self) -> [&mut Vec<T>; 6] {
        let Self { constant, start, prepare, advance, check, present } = self;
        [constant, start, prepare, advance, check, present]
    }

    pub(crate) fn map<'a, U>(&'a self, mut program: impl FnMut(&'a [T]) -> Vec<U>) -> Programs<U> {
        let [constant, start, prepare, advance, check, present] = self.named().map(|(_, items)| program(items));
        Programs { constant, start, prepare, advance, check, present }
    }
}

/// One item of a program.
#[derive(Clone, Debug)]
pub enum Step {
    /// Runs the pass with this index.
    Pass(usize),
    /// Copies one resource to another of the same size.
    Copy {
        /// The source.
        from: ResourceId,
        /// The destination.
        to: ResourceId,
    },
    /// Hands a simulation its next state by trading two resources for good. The first is then free.
    Move {
        /// The source.
        from: ResourceId,
        /// The destination.
        to: ResourceId,
    },
    /// Runs a body several times. With a control, it stops once that is above zero after a run.
    Repeat {
        /// The node's path.
        name: String,
        /// How many times.
        count: Count,
        /// Which of the clock's iterations it counts.
        depth: usize,
        /// Pairs of resources that trade places, within the body, on every other run.
        swaps: Vec<(ResourceId, ResourceId)>,
        /// The pairs whose second must be copied to their first, if a control ends the loop after an odd number of runs.
        kept: Vec<(ResourceId, ResourceId)>,
        /// Its number among the loops that the device can end by itself, if it is one.
        gate: Option<usize>,
        /// Whether a preview may stop it early, and go on later.
        rough: Option<Rough>,
        /// One run.
        body: Vec<Step>,
    },
    /// Cuts the current step of time into substeps, and runs a body for each. With a control, their
    /// number is that value rounded up, or else follows its pace.
    Simulate {
        /// The node's path.
        name: String,
        /// How many substeps.
        count: Count,
        /// The state that holds its pace as it was a frame before, which is the one that sets the count.
        earlier_pace: Option<ResourceId>,
        /// One substep.
        body: Vec<Step>,
    },
}

impl Step {
    /// Itself, and then all that is in its body.
    pub fn flattened(&self) -> Vec<&Self> {
        let body = if let Self::Repeat { body, .. } | Self::Simulate { body, .. } = self { &body[..] } else { &[] };
        [self].into_iter().chain(body.iter().flat_map(Self::flattened)).collect()
    }
}

/// A repeat whose every run only improves its result.
#[derive(Clone, Debug)]
pub struct Rough {
    /// How many runs give something to show.
    pub runs: u32,
    /// Where each piece of its state lies after an even number of runs, and after an odd one.
    pub state: Vec<[ResourceId; 2]>,
}

/// How many times a body runs.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// This many, unless the control says fewer.
    pub most: u32,
    /// One value that steers the loop.
    pub control: Option<ResourceId>,
    /// Whether the control is a simulation's `pace`.
    pub is_paced: bool,
}

impl Count {
    /// The most steps that any simulation may take in a frame.
    pub const MOST_SUBSTEPS: u32 = 10_000;
    /// The most runs of a gated repeat that are all recorded. Of more, only as many are as it has lately needed.
    pub const MOST_RECORDED: u32 = 16;
}
