//! Motion vectors: a first guess traced through the velocity, if there is one, fitted to the pictures, and then
//! weakened wherever a replay is better without them.

mod fade;
mod refine;
mod strength;
mod trace;

use glam::Vec2;
pub(crate) use refine::{Neighbour, explains, refine};
pub(crate) use strength::{Trial, strengths};
pub(crate) use trace::Tracer;

use crate::raster::at_most;
use crate::{Image, Raster};

/// A displacement at each texel, in texels.
pub(crate) type Flow = Raster<Vec2>;

/// Vectors vary smoothly, so they are worked out on no more texels a side than this.
const FINEST: f32 = 256.0;

/// The size of the vectors for a picture of some size.
pub(crate) fn working_size(picture: Vec2) -> (usize, usize) {
    at_most(picture, FINEST)
}

/// How much of an effect is at each texel, from 0 to 1. A tenth of its peak counts in full.
/// The picture has had its background taken away.
pub(crate) fn presence(picture: &Image) -> Raster<f32> {
    let strength = picture.map(|texel| texel.abs().max_element());
    let peak = strength.texels.iter().fold(1e-6, |peak: f32, &own| peak.max(own)).min(1.0);
    strength.map(|own| (10.0 * own / peak).min(1.0))
}

/// The length that a `share` of the vectors stay within, among those on the parts of the effect that move.
pub(crate) fn usual_length(vectors: &Flow, presence: &Raster<f32>, share: f32) -> f32 {
    let seen = vectors.texels.iter().zip(&presence.texels).filter(|(_, presence)| **presence >= 0.5);
    let mut lengths: Vec<_> = seen.map(|(vector, _)| vector.length()).collect();
    let still = 0.05 * lengths.iter().copied().fold(0.0, f32::max);
    lengths.retain(|&length| length >= still);
    let Some(last) = lengths.len().checked_sub(1) else { return 0.0 };
    *lengths.select_nth_unstable_by((share * last as f32) as usize, f32::total_cmp).1
}
