//! Weakens the vectors of the cells that would replay better without them.
//!
//! A cell's vectors serve the steps on both sides of it, and a step whose two ends move unequally does badly. So the
//! strengths are chosen all together, by Viterbi's algorithm.

use std::array;

use super::Flow;
use crate::Image;
use crate::raster::centre;

const STRENGTHS: [f32; 4] = [1.0, 2.0 / 3.0, 1.0 / 3.0, 0.0];
const CHOICES: usize = STRENGTHS.len();
const NONE: usize = CHOICES - 1;
/// Vectors must do this many times better than none, which pays for their rounding in a file.
const MARGIN: f64 = 1.02;
/// How many more times an error counts, as far as it passes that of no vectors.
const HARM: f64 = 3.0;

/// The error on the way from a cell to the next, at each strength of the one's vectors and of the other's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trial([[f64; CHOICES]; CHOICES]);

impl Trial {
    /// Adds some `rows` of the true picture at a `share` of the way. Each end has its vectors, in shares of it.
    pub fn add(&mut self, ends: &[(Image, Flow); 2], share: f32, truth: &Image, rows: impl Iterator<Item = usize>) {
        for (y, texels) in rows.zip(truth.texels.chunks_exact(truth.width)) {
            for (x, &truth) in texels.iter().enumerate() {
                let moved = |(picture, flow): &(Image, Flow), steps: f32| {
                    let at = centre(x, y);
                    let shift = flow.sample(at / picture.size() * flow.size()) * picture.size() * steps;
                    STRENGTHS.map(|strength| picture.sample(at - shift * strength))
                };
                let (firsts, seconds) = (moved(&ends[0], share), moved(&ends[1], share - 1.0));
                for (errors, first) in self.0.iter_mut().zip(firsts) {
                    for (error, second) in errors.iter_mut().zip(seconds) {
                        *error += f64::from((first.lerp(second, share) - truth).abs().element_sum());
                    }
                }
            }
        }
    }

    /// What a choice costs, less what no vectors do.
    fn cost(&self, first: usize, second: usize) -> f64 {
        let excess = MARGIN * self.0[first][second] - self.0[NONE][NONE];
        if (first, second) == (NONE, NONE) { 0.0 } else { excess + HARM * excess.max(0.0) }
    }
}

/// The share of each cell's vectors to keep, given the trial from each to the next. The last leads to the first.
pub(crate) fn strengths(trials: &[Trial]) -> Vec<f32> {
    if trials.iter().all(|trial| trial.cost(0, 0) <= 0.0) {
        return vec![1.0; trials.len()];
    }
    let rounds = (0..CHOICES).map(|first| cheapest_round(trials, first));
    let (_, choices) = rounds.min_by(|(a, _), (b, _)| a.total_cmp(b)).expect("there are choices");
    choices.into_iter().map(|choice| STRENGTHS[choice]).collect()
}

/// The least cost of choices that start with the `first` and come back to it, and those choices.
fn cheapest_round(trials: &[Trial], first: usize) -> (f64, Vec<usize>) {
    let mut costs: [f64; CHOICES] = array::from_fn(|choice| if choice == first { 0.0 } else { f64::INFINITY });
    let mut sources = Vec::new();
    for trial in trials {
        let best: [_; CHOICES] = array::from_fn(|to| {
            let ways = (0..CHOICES).map(|from| (costs[from] + trial.cost(from, to), from));
            ways.min_by(|(a, _), (b, _)| a.total_cmp(b)).expect("there are choices")
        });
        costs = best.map(|(cost, _)| cost);
        sources.push(best.map(|(_, from)| from));
    }
    let (mut choices, mut choice) = (vec![first; trials.len()], first);
    for (cell, sources) in sources.iter().enumerate().rev() {
        choice = sources[choice];
        choices[cell] = choice;
    }
    (costs[first], choices)
}
