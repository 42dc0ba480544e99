//! What a piece of state is like, which decides how one run's is turned into another's.

use eddyline_compile::{Plan, State};
use eddyline_graph::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    /// Vectors on faces. They move all else and aren't seen themselves, so they can change early.
    Flow,
    /// Smoke, heat, depth and the like, which are seen. Any value between two of them makes sense.
    Substance,
    /// Places and lists, such as sparks and carried coordinates. A value between two would make things fly about.
    Record,
}

impl Nature {
    pub fn of(state: &State, values: &[f32], plan: &Plan) -> Self {
        if state.is_on_faces {
            Self::Flow
        } else if state.space.is_some() && (state.element == Element::Vector || is_list(values, channels(state, plan)))
        {
            Self::Record
        } else {
            Self::Substance
        }
    }
}

/// The numbers that a snapshot has for each of its cells.
pub(super) fn channels(state: &State, plan: &Plan) -> usize {
    plan.resources[state.resource].format.channels()
}

/// Whether a cell has little to do with the next: their correlation is under a half.
fn is_list(values: &[f32], channels: usize) -> bool {
    let (mut variance, mut roughness) = (0.0, 0.0);
    for channel in 0..channels {
        let cells = values.iter().skip(channel).step_by(channels).map(|&value| f64::from(value));
        let mean = cells.clone().sum::<f64>() / cells.len() as f64;
        for (cell, next) in cells.clone().zip(cells.skip(1)) {
            variance += (cell - mean) * (cell - mean);
            roughness += (next - cell) * (next - cell);
        }
    }
    roughness > variance
}
