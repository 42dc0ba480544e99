//! Turns the state at a loop's end into that of its beginning, a step at a time.
//!
//! The state that was reached goes on with its clock set back, so that its sources do what they did at the beginning,
//! and its flow is drawn to the flow that they made then. All that is born from there on is already the same in both,
//! and only what is older has to be dissolved. The runs take turns on one runtime.

use std::ops::Range;

use eddyline_compile::Plan;
use eddyline_flipbook::{dissolve, mix};
use eddyline_gpu::{Runtime, Snapshot};
use eddyline_graph::{FrameIndex, Holds};

use super::{Loop, Outputs, fade, render};
use crate::Error;
use crate::stepper::Stepper;

// When each thing changes over, in shares of the overlap.

/// The sources. Until then each step is a mix of two, which blurs, so this is short.
const SOURCES: Range<f32> = 0.0..0.2;
/// The flow. Any faster, and waves stop dead where they are.
const FLOW: Range<f32> = 0.0..0.4;
/// The coordinates, and whatever the outputs take straight from the clock.
const OUTPUTS: Range<f32> = 0.0..0.5;
/// The amounts that have outlived all that.
const AMOUNTS: Range<f32> = 0.25..1.0;

/// A total that grows or shrinks by more than this factor in one loop isn't steady.
const MOST_GROWTH: f64 = 2.0;

pub(super) struct Splice {
    shape: Loop,
    frame: FrameIndex,
    holds: Vec<Holds>,
    /// The plain run, from the loop's first frame.
    guide: Snapshot,
    /// The run from the loop's end, with the guide's clock and coordinates.
    steered: Snapshot,
    /// The same with its own clock and coordinates, for as long as those are seen.
    ending: Option<Snapshot>,
}

impl Splice {
    /// Runs once through the loop, to find where it ends.
    pub fn new(shape: Loop, runtime: &mut Runtime, stepper: &mut Stepper<'_>) -> Result<Self, Error> {
        let mut reach = |frame| stepper.reach(runtime, frame).and_then(|()| state_at(runtime, frame));
        let (guide, ending) = (reach(shape.first)?, reach(shape.first + shape.period)?);
        let holds: Vec<_> = runtime.plan().states.iter().map(|state| state.holds).collect();
        let steered = with_coordinates_of(&guide, ending.states.clone(), &holds);
        Ok(Self { shape, frame: shape.first, holds, guide, steered, ending: Some(ending) })
    }

    pub fn frame(&self) -> FrameIndex {
        self.frame
    }

    /// Before any step, a warning if there is far more of something at one end of the loop than at the other.
    pub fn unsteadiness(&self, plan: &Plan) -> Option<String> {
        let amount = |values: &[f32]| values.iter().map(|&value| (value >= 0.0).then_some(f64::from(value))).sum();
        plan.states.iter().enumerate().find_map(|(index, state)| {
            state.space.filter(|_| self.holds[index] == Holds::Amount)?;
            let amounts: [Option<f64>; 2] = [&self.guide, &self.steered].map(|run| amount(&run.states[index]));
            let (before, after, Loop { first, period, .. }) = (amounts[0]?, amounts[1]?, self.shape);
            (before.max(after) > MOST_GROWTH * before.min(after)).then(|| {
                format!(
                    "`{}` {} from frame {first} to frame {}, so the loop will swell and shrink; \
                     raise pre_roll, or choose frames where the effect is steady",
                    state.name,
                    if after > before { "more than doubles" } else { "falls by more than half" },
                    first + period,
                )
            })
        })
    }

    /// Takes every run one frame on.
    pub fn step(&mut self, runtime: &mut Runtime) -> Result<(), Error> {
        let flow_left = 1.0 - self.share(FLOW);
        self.frame += 1;
        let pull = if flow_left > 0.0 { 1.0 - (1.0 - self.share(FLOW)) / flow_left } else { 1.0 };
        let (sources, is_ending_seen) = (self.share(SOURCES), self.share(OUTPUTS) < 1.0);

        let mut step = |run: &Snapshot, frame| {
            runtime.resume(run)?;
            state_at(runtime, frame)
        };
        self.guide = step(&self.guide, self.frame)?;
        let mut states = step(&self.steered, self.frame)?.states;
        let ending = self.ending.take().filter(|_| is_ending_seen);
        let ending = ending.map(|ending| step(&ending, self.frame + self.shape.period)).transpose()?;

        for (index, values) in states.iter_mut().enumerate() {
            if let Some(ending) = &ending {
                *values = mix(&ending.states[index], values, sources);
            }
            if self.holds[index] == Holds::Velocity {
                *values = mix(values, &self.guide.states[index], pull);
            }
        }
        self.ending = ending.map(|ending| with_coordinates_of(&ending, states.clone(), &self.holds));
        self.steered = with_coordinates_of(&self.guide, states, &self.holds);
        Ok(())
    }

    /// The outputs of this frame. What is dissolved is only shown and never stepped, so nothing is blended twice.
    pub fn show(&self, runtime: &mut Runtime) -> Result<Outputs, Error> {
        let plan = runtime.plan();
        let states = self.steered.states.iter().enumerate().map(|(index, values)| {
            let share = if self.holds[index] == Holds::Amount { self.share(AMOUNTS) } else { 0.0 };
            dissolve(
                values,
                &self.guide.states[index],
                plan.resources[plan.states[index].resource].format.channels(),
                share,
            )
        });
        let shown = Snapshot { steps: self.guide.steps, states: states.collect() };
        runtime.resume(&shown)?;
        let outputs = render(runtime, self.frame)?;

        let Some(ending) = &self.ending else { return Ok(outputs) };
        runtime.resume(&with_coordinates_of(ending, shown.states, &self.holds))?;
        let fading = render(runtime, self.frame + self.shape.period)?;
        Ok(fade(runtime.plan(), &fading, &outputs, self.share(OUTPUTS)))
    }

    /// Leaves the runtime on the plain run.
    pub fn hand_back(self, runtime: &mut Runtime) -> Result<(), Error> {
        Ok(runtime.resume(&self.guide)?)
    }

    /// How much of a change has been made by this frame. It starts and ends gently.
    fn share(&self, span: Range<f32>) -> f32 {
        let part = ((self.shape.progress(self.frame) - span.start) / (span.end - span.start)).clamp(0.0, 1.0);
        part * part * (3.0 - 2.0 * part)
    }
}

fn state_at(runtime: &mut Runtime, frame: FrameIndex) -> Result<Snapshot, Error> {
    while !runtime.approach(frame)? {}
    Ok(runtime.snapshot()?.expect("it has been started"))
}

/// These states, but with a run's clock and coordinates.
fn with_coordinates_of(run: &Snapshot, mut states: Vec<Vec<f32>>, holds: &[Holds]) -> Snapshot {
    for index in (0..states.len()).filter(|&index| holds[index] == Holds::Coordinates) {
        states[index].clone_from(&run.states[index]);
    }
    Snapshot { steps: run.steps, states }
}
