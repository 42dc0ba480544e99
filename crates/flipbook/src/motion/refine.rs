//! Fits a cell's vectors to the pictures round it. Flames burn where they are while the gas goes through them, so a
//! velocity is only a first guess at how a picture moves.
//!
//! A shader reads a cell at x − t·u(x) for t from −1 to 1, fading it in and then out, so its vectors u serve the
//! time before it as well as the time after. This minimises the error of just that, over the true frames on both
//! sides, plus the variation of u. Both terms are robust, and are solved coarse to fine by repeated warping, as in
//! Brox, Bruhn, Papenberg and Weickert, "High accuracy optical flow estimation based on a theory for warping" (2004).
//!
//! The cell is first [faded](fade) as each frame is. The constants were chosen on fire, by the error at frames that the fit had not seen.

use glam::{Vec2, Vec3, Vec4};

use super::{Flow, fade, presence, usual_length};
use crate::raster::{Texel, centre};
use crate::{Image, Raster};

/// The price of variation in the vectors against error in the picture, on the finest level.
const SMOOTHNESS: f32 = 0.05;
/// How much costlier it is on each coarser level, where a false match would carry a whole flame away.
const STIFFENING: f32 = 1.5;
/// Errors, and slopes of the vectors, below these are squared. Above them they count in proportion.
const SMALL_ERROR: f32 = 0.05;
const SMALL_SLOPE: f32 = 0.3;
/// The weight of a neighbouring cell, by which time this one has faded out.
const LEAST_WEIGHT: f32 = 0.03;
/// The share that a neighbour's slopes have in the linearisation, beside the cell's own.
const NEIGHBOURS_SLOPE: f32 = 0.25;
/// The furthest, in texels, that a linearisation is trusted.
const REACH: f32 = 1.5;
/// A shift, in texels, too small to be told from what filtering does.
const UNRESOLVED: f32 = 0.1;
const COARSEST: usize = 16;
/// With no velocity, growth looks at first like a fade. So up to this side, the two are found in turn several times.
const SMALL: usize = 32;
const ROUNDS: usize = 3;
const WARPS: usize = 5;
const SWEEPS: usize = 8;
const OVER_RELAXATION: f32 = 1.6;

/// A true frame near a cell.
pub(crate) struct Neighbour {
    pub picture: Image,
    /// When it is, from −1 at the cell before to 1 at the cell after.
    pub time: f32,
}

/// Whether vectors already carry a cell onto a neighbour, leaving little of the difference between the two.
pub(crate) fn explains(flow: &Flow, cell: &Image, neighbour: &Neighbour) -> bool {
    // Softening hides what mere filtering does to a sharp edge.
    let (presence, cell, other) = (presence(cell), cell.softened(), neighbour.picture.softened());
    let [across, up] = cell.slopes();
    let slope = across.zip(&up, |across, up| (across * across + up * up).sqrt().element_sum());
    let excesses = flow.map_at(|at, vector| {
        let end = at + vector * neighbour.time;
        let error = |there| (other.sample(there) - cell.sample(at)).abs().element_sum();
        let tolerated = 0.15 * error(at) + UNRESOLVED * slope.sample(at);
        let stays_in_sight = end.cmpge(Vec2::splat(2.0)).all() && end.cmple(cell.size() - 2.0).all();
        if stays_in_sight { (error(end) - tolerated) * presence.sample(at) } else { 0.0 }
    });
    excesses.texels.iter().sum::<f32>() <= 0.0
}

/// Improves on the vectors that were traced from a cell, or else on none. The pictures have had their background taken away.
pub(crate) fn refine(traced: Option<Flow>, cell: &Image, neighbours: &[Neighbour]) -> Flow {
    let pictures = neighbours.iter().map(|neighbour| &neighbour.picture).chain([cell]);
    let texels = pictures.flat_map(|picture| &picture.texels);
    let peak = texels.fold(0.01, |peak: f32, texel| peak.max(texel.abs().max_element())).min(1.0);
    let level = Level { cell, neighbours, peak, is_traced: traced.is_some(), smoothness: SMOOTHNESS };
    let flow = level.solve(&traced.unwrap_or_else(|| Flow::blank(cell.width, cell.height)));

    // A stray vector where there is nothing to move would set the scale of them all, and waste the sheet's bits.
    let longest = usual_length(&flow, &presence(cell), 1.0);
    flow.map(|vector| vector.clamp_length_max(longest))
}

/// The problem at one resolution.
struct Level<'a> {
    cell: &'a Image,
    neighbours: &'a [Neighbour],
    /// The brightest that any of the pictures gets, up to 1.
    peak: f32,
    /// Whether the guess came from a velocity.
    is_traced: bool,
    smoothness: f32,
}

/// The cell, faded as a neighbour is, and that neighbour. Both are as the eye has them, and come with their slopes.
struct Pair {
    own: (Image, [Image; 2]),
    other: (Image, [Image; 2]),
    time: f32,
}

/// What the pictures ask of one texel's vector u: that `matrix` u = `right`.
#[derive(Clone, Copy)]
struct Equation {
    /// The xx, xy and yy of a symmetric matrix.
    matrix: Vec3,
    right: Vec2,
}

impl Level<'_> {
    fn solve(&self, guess: &Flow) -> Flow {
        let mut flow = self.corrected_coarsely(guess);
        let rounds = if self.is_traced || flow.width.max(flow.height) > SMALL { 1 } else { ROUNDS };
        for _ in 0..rounds {
            let pairs: Vec<_> = self.neighbours.iter().map(|neighbour| self.pair(neighbour, &flow)).collect();
            for _ in 0..WARPS {
                let relaxed = self.relax(&flow, &linearise(&flow, &pairs));
                flow = flow.zip(&relaxed, |old, new| old + (new - old).clamp_length_max(REACH));
            }
        }
        flow
    }

    fn pair(&self, neighbour: &Neighbour, flow: &Flow) -> Pair {
        // Roughly as the eye has it, so that dim edges count, and so that a faint effect is fitted like a bright one.
        let seen = |picture: &Image| {
            let seen = picture.map(|texel| ((texel.abs() / self.peak + 0.01).sqrt() - 0.1).copysign(texel));
            let slopes = seen.slopes();
            (seen, slopes)
        };
        let faded = fade::like(self.cell, neighbour, flow, self.is_traced);
        Pair { own: seen(&faded), other: seen(&neighbour.picture), time: neighbour.time }
    }

    /// Only the coarser level's change is brought back, so the guess keeps its detail.
    fn corrected_coarsely(&self, guess: &Flow) -> Flow {
        if guess.width.min(guess.height) < COARSEST {
            return guess.clone();
        }
        let halve = |neighbour: &Neighbour| Neighbour { picture: halved(&neighbour.picture), time: neighbour.time };
        let (cell, neighbours) = (halved(self.cell), self.neighbours.iter().map(halve).collect::<Vec<_>>());
        let coarse = Level { cell: &cell, neighbours: &neighbours, smoothness: self.smoothness * STIFFENING, ..*self };
        let ratio = coarse.cell.size() / self.cell.size();
        let start = halved(guess).map(|vector| vector * ratio);
        let change = coarse.solve(&start).zip(&start, |solved, start| (solved - start) / ratio);
        guess.zip(&change.resized(guess.width, guess.height), |guess, change| guess + change)
    }

    /// Balances the equations against smoothness by over-relaxation. That also fills in where the pictures are empty.
    fn relax(&self, flow: &Flow, equations: &Raster<Equation>) -> Flow {
        let Flow { width, height, .. } = *flow;
        let [across, up] = flow.slopes();
        let stiffness = across.zip(&up, |across, up| {
            self.smoothness / (across.length_squared() + up.length_squared() + SMALL_SLOPE * SMALL_SLOPE).sqrt()
        });
        let mut flow = flow.clone();
        for _ in 0..SWEEPS {
            for y in 0..height {
                for x in 0..width {
                    let Equation { mut matrix, mut right } = equations[(x, y)];
                    let (last_x, last_y) = (width - 1, height - 1);
                    for beside in
                        [(x.max(1) - 1, y), ((x + 1).min(last_x), y), (x, y.max(1) - 1), (x, (y + 1).min(last_y))]
                    {
                        let tie = (stiffness[beside] + stiffness[(x, y)]) * 0.5;
                        matrix += Vec3::new(tie, 0.0, tie);
                        right += flow[beside] * tie;
                    }
                    let [xx, xy, yy] = matrix.to_array();
                    let solved =
                        Vec2::new(yy * right.x - xy * right.y, xx * right.y - xy * right.x) / (xx * yy - xy * xy);
                    if solved.is_finite() {
                        flow[(x, y)] = flow[(x, y)].lerp(solved, OVER_RELAXATION);
                    }
                }
            }
        }
        flow
    }
}

/// The normal equations of the error near `flow`, with each neighbour weighted down by how badly it matches.
fn linearise(flow: &Flow, pairs: &[Pair]) -> Raster<Equation> {
    let weight = |time: f32| (1.0 - time.abs()).max(LEAST_WEIGHT);
    let total: f32 = pairs.iter().map(|&Pair { time, .. }| weight(time) * time * time).sum();
    Raster::from_fn(flow.width, flow.height, |x, y| {
        let vector = flow[(x, y)];
        let (mut matrix, mut pull) = (Vec3::ZERO, Vec2::ZERO);
        for &Pair { own: (ref own, ref slopes), other: (ref other, ref their_slopes), time } in pairs {
            let from = centre(x, y) - vector * time;
            let error = own.sample(from) - other[(x, y)];
            let slope = |axis: usize| -> Vec4 {
                slopes[axis].sample(from).lerp(their_slopes[axis][(x, y)], NEIGHBOURS_SLOPE) * time
            };
            let (across, up) = (slope(0), slope(1));
            let trust = weight(time) / (total * (error.length_squared() + SMALL_ERROR * SMALL_ERROR).sqrt());
            matrix += trust * Vec3::new(across.dot(across), across.dot(up), up.dot(up));
            pull += trust * Vec2::new(across.dot(error), up.dot(error));
        }
        let held = Vec2::new(matrix.x * vector.x + matrix.y * vector.y, matrix.y * vector.x + matrix.z * vector.y);
        Equation { matrix, right: held + pull }
    })
}

fn halved<T: Texel>(raster: &Raster<T>) -> Raster<T> {
    raster.softened().resized(raster.width.div_ceil(2), raster.height.div_ceil(2))
}
