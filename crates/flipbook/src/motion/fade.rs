//! Tells a picture that fades or brightens from one that moves.
//!
//! The outlines of anything soft close in as it fades, so a match of brightness alone takes that for an implosion. A
//! shader's cross-fade already does the fading. So a cell is faded as its neighbour is before the two are matched.

use glam::Vec4;

use super::{Flow, Neighbour};
use crate::Image;

/// The texels between the places at which a gain is found. Only detail finer than that is left to match.
const SPACING: usize = 4;
/// How many times faster than the picture's total a part of it may fade, and how many its optical depth may.
const UNEVENNESS: f32 = 3.0;
const HIDDEN_DEPTH: f32 = 8.0;
/// The optical depth past which alpha says little about it.
const OPAQUE: f32 = 3.0;
const DEEPEST: f32 = 7.0;
/// With no velocity, smoke that thins is hard to tell from a shape that shrinks, so it must fit this many times better.
const DOUBT: f32 = 3.0;

/// A cell as faint or as strong as the neighbour that its vectors lead to. `is_traced` if they began as a velocity.
///
/// A gain could hide motion too. So it goes only the way that the total does, and not at all where that is kept.
pub(super) fn like(cell: &Image, Neighbour { picture, time }: &Neighbour, flow: &Flow, is_traced: bool) -> Image {
    let (total, reached) = (sum(picture), flow.map_at(|at, vector| picture.sample(at + vector * *time)));
    let overall = |image: &Image| ratio(sum(image), total);
    let misfit = |faded: &Image, gain: f32| -> f32 {
        faded.texels.iter().zip(&reached.texels).map(|(own, other)| (gain * own.w - other.w).abs()).sum()
    };
    let thinned = thinned(cell, &reached, overall(cell).w.powf(HIDDEN_DEPTH));
    let doubt = if is_traced { 1.0 } else { DOUBT };
    let is_thinning = doubt * misfit(&thinned, 1.0) < misfit(cell, ratio(sum(cell), sum(&reached)).w);
    let nearer = if is_thinning { &thinned } else { cell };
    scaled(nearer, &reached, overall(nearer).powf(UNEVENNESS))
}

/// Scales the optical depth behind each texel's alpha, so that by Beer's law the thick parts stay opaque the longest.
/// The gain lies from 1 to the `furthest`.
fn thinned(cell: &Image, picture: &Image, furthest: f32) -> Image {
    let [own, other] =
        [cell, picture].map(|image| image.map(|texel| (-(1.0 - texel.w.min(1.0)).ln()).clamp(0.0, DEEPEST)));
    let clear = own.texels.iter().zip(&other.texels).filter(|&(own, &other)| own.max(other) < OPAQUE);
    let (before, after) = clear.fold((1e-9_f32, 1e-9), |(before, after), (own, other)| (before + own, after + other));
    let gain = (after / before).clamp(furthest.min(1.0), furthest.max(1.0));
    cell.zip(&own, |texel, depth| if depth > 0.0 { texel * -(-gain * depth).exp_m1() / texel.w } else { texel })
}

/// Gives each channel the other picture's mean, part by part, by gains from 1 to the `furthest`.
fn scaled(cell: &Image, picture: &Image, furthest: Vec4) -> Image {
    let Image { width, height, .. } = *cell;
    let [own, other] = [cell, picture].map(|image| {
        let means = image.map(Vec4::abs).resized(width.div_ceil(SPACING), height.div_ceil(SPACING));
        means.softened().resized(width, height)
    });
    let (least, most) = (furthest.min(Vec4::ONE), furthest.max(Vec4::ONE));
    cell.zip(&own.zip(&other, ratio), |texel, gain| texel * gain.max(least).min(most))
}

fn sum(image: &Image) -> Vec4 {
    image.texels.iter().map(|texel| texel.abs()).sum()
}

fn ratio(before: Vec4, after: Vec4) -> Vec4 {
    (after + 1e-5) / (before + 1e-5)
}
