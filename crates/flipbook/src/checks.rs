//! Replays a sheet beside the true frames, and measures what an artist would otherwise find out in the engine.

use glam::{Vec2, Vec4};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::extent::VISIBLE;
use crate::framed::sample_rows;
use crate::outline::area;
use crate::raster::at_most;
use crate::{Blend, Error, Flipbook, Image, Recording, Vectors, Window};

/// The longest side at which cells are compared with one another.
const FINEST_LIKENESS: f32 = 512.0;
const LUMINANCE: Vec4 = Vec4::new(0.2126, 0.7152, 0.0722, 0.0);

/// What is known of how a set of sheets will play. A difference between pictures is the sum of its size over all
/// texels and channels, as a share of the sum of the pictures themselves, in linear premultiplied colour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    /// Absent if no frame lies between two cells.
    pub replay: Option<ReplayError>,
    /// Absent with fewer than two cells.
    pub seam: Option<Seam>,
    /// Absent unless a loop has cells both in its overlap and out of it.
    pub overlap: Option<Overlap>,
    /// One for each sheet whose file can clip.
    pub clipped: Vec<Clipped>,
    /// The sides at which the effect meets the edge of a cell, or is cut off by that of the picture.
    pub touches: Vec<Side>,
    /// How far all but the fastest twentieth of the effect moves from cell to cell, in shares of a cell.
    pub motion: Option<f32>,
    /// The share of the sheet's texels that hold some of the first picture.
    pub coverage: f32,
    /// The share of the quad that the cut-out keeps.
    pub cutout: f32,
    /// The same in words, with what to change.
    pub findings: Vec<Finding>,
}

/// How far a replay is from the true frames between the cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayError {
    /// How many frames were compared.
    pub frames: usize,
    /// With a plain cross-fade.
    pub without_motion: f32,
    /// With the motion vectors, if there are any.
    pub with_motion: Option<f32>,
}

/// The change from the last cell to the first, beside that from each other cell to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seam {
    /// From the last to the first.
    pub step: f32,
    /// The mean of the others.
    pub mean_step: f32,
    /// The largest of them.
    pub largest_step: f32,
}

/// The cells in a loop's overlap, as a multiple of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlap {
    /// Their mean luminance.
    pub brightness: f32,
    /// Their mean slope from texel to texel.
    pub contrast: f32,
}

/// How much of an output lies outside what its file can hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clipped {
    /// Its name.
    pub output: String,
    /// The share of the texels that aren't empty.
    pub share: f32,
}

/// A side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
    Bottom,
    Top,
}

impl Side {
    pub(crate) const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Bottom, Self::Top];
}

/// One line of a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What was checked.
    pub name: String,
    /// What was found.
    pub text: String,
    /// Whether that will do.
    pub is_ok: bool,
    /// What to change.
    pub advice: Option<String>,
}

/// What a cell is like, summed over its texels.
struct Likeness {
    total: f32,
    /// The difference from the next cell, or for the last, from the first.
    step: f32,
    brightness: f32,
    contrast: f32,
    /// The share of it that isn't empty.
    coverage: f32,
}

impl Recording {
    /// Compares a replay of the first texture, which shows the first layer, with the frames between its cells.
    /// `store` gives what that texture's file would hold of a picture, so that clipping isn't counted as an error.
    pub fn replay_error(
        &self,
        flipbook: &Flipbook,
        store: &(dyn Fn(&Image) -> Image + Sync),
    ) -> Result<Option<ReplayError>, Error> {
        let (schedule, texture) = (&self.takes.schedule, &flipbook.manifest.textures[0]);
        let witnesses =
            (0..schedule.cells.len()).flat_map(|cell| schedule.witnesses(cell).map(move |frame| (cell, frame)));
        let witnesses: Vec<_> = witnesses.collect();
        let size = self.layout().whole_cell_size();
        let sums = witnesses.into_par_iter().map(|(cell, frame)| {
            let rows = sample_rows(size, frame);
            let truth = store(&self.as_cell(frame, size)?.rows(rows.clone()));
            let truth = truth.map(|texel| texture.premultiplied(texture.sampled(texel)));
            let position = cell as f64 + f64::from(schedule.share(cell, frame));
            let error = |blend| difference(&flipbook.replay_rows(0, position, blend, rows.clone()), &truth);
            Ok([total(&truth), error(Blend::Plain), error(Blend::Motion)])
        });
        let sums = sums.collect::<Result<Vec<_>, Error>>()?;
        let [whole, plain, moved] = [0, 1, 2].map(|part| sums.iter().map(|sums| sums[part]).sum::<f32>());
        Ok((!sums.is_empty()).then(|| ReplayError {
            frames: sums.len(),
            without_motion: share(plain, whole),
            with_motion: flipbook.manifest.motion_scale.map(|_| share(moved, whole)),
        }))
    }

    /// Completes the checks, given those that depend on the files.
    pub fn checks(
        &self,
        replay: Option<ReplayError>,
        clipped: Vec<Clipped>,
        vectors: Option<&Vectors>,
    ) -> Result<Checks, Error> {
        let cells = (0..self.takes.schedule.cells.len()).into_par_iter().map(|cell| self.likeness(cell));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        let (seam, overlap, motion) = (seam(&cells), self.overlap(&cells), vectors.map(|vectors| vectors.usual));
        let coverage =
            sum(cells.iter().map(|cell| cell.coverage)) / (self.layout().columns * self.layout().rows) as f32;
        let (touches, cutout) = (self.touches(), area(&self.trim.cutout));
        let mut checks =
            Checks { replay, seam, overlap, clipped, touches, motion, coverage, cutout, findings: Vec::new() };
        checks.findings = checks.explained(&self.takes.schedule, self.takes.scene.fps);
        checks.findings.push(checks.packing(self.takes.framing.is_tight));
        Ok(checks)
    }

    fn likeness(&self, cell: usize) -> Result<Likeness, Error> {
        let (frames, size) = (&self.takes.schedule.cells, at_most(self.layout().cell_size(), FINEST_LIKENESS));
        let picture = |cell: usize| self.as_cell(frames[cell % frames.len()], size).map(|cell| cell.rows(0..size.1));
        let (own, next) = (picture(cell)?, picture(cell + 1)?);
        let [across, up] = own.slopes();
        let (stored, empty) =
            (self.stored(cell, 0, Window::WHOLE, size)?.rows(0..size.1), self.takes.extents[0].empty());
        let shown = stored.texels.iter().filter(|texel| (**texel - empty).abs().max_element() > VISIBLE);
        Ok(Likeness {
            coverage: shown.count() as f32 / stored.texels.len() as f32,
            total: total(&own),
            step: difference(&own, &next),
            brightness: sum(own.texels.iter().map(|texel| texel.dot(LUMINANCE))),
            contrast: total(&across.zip(&up, |across, up| (across * across + up * up).sqrt())),
        })
    }

    fn overlap(&self, cells: &[Likeness]) -> Option<Overlap> {
        let schedule = &self.takes.schedule;
        let mean = |is_inside| {
            let part = cells
                .iter()
                .zip(&schedule.cells)
                .filter(|(_, frame)| schedule.stretch.overlap.contains(frame) == is_inside);
            let part: Vec<_> = part.map(|(cell, _)| Vec2::new(cell.brightness, cell.contrast)).collect();
            (!part.is_empty()).then(|| part.iter().sum::<Vec2>() / part.len() as f32)
        };
        let (inside, rest) = (mean(true)? + 1e-6, mean(false)? + 1e-6);
        Some(Overlap { brightness: share(inside.x, rest.x), contrast: share(inside.y, rest.y) })
    }

    fn touches(&self) -> Vec<Side> {
        let is_cut = |side: usize| self.takes.extents.iter().any(|extent| extent.is_cut(Side::ALL[side]));
        let size = self.layout().cell_size();
        let room = self.takes.content().map_or([f32::INFINITY; 4], |content| {
            // The content's spare texel is no part of the effect.
            let spare = self.takes.picture().size.x / self.takes.scene.width as f32 / self.view.window.size.x * size.x;
            let content = content.within(self.view.window, size);
            let (low, high) = (content.corner + spare, size - content.at(Vec2::ONE) + spare);
            [low.x, high.x, low.y, high.y]
        });
        (0..4).filter(|&side| is_cut(side) || room[side] < 0.99).map(|side| Side::ALL[side]).collect()
    }
}

fn seam(cells: &[Likeness]) -> Option<Seam> {
    let (last, others) = cells.split_last().filter(|(_, others)| !others.is_empty())?;
    let usual = sum(cells.iter().map(|cell| cell.total)) / cells.len() as f32;
    let steps = others.iter().map(|cell| share(cell.step, usual));
    let (mean_step, largest_step) = (sum(steps.clone()) / others.len() as f32, steps.fold(0.0, f32::max));
    Some(Seam { step: share(last.step, usual), mean_step, largest_step })
}

fn difference(a: &Image, b: &Image) -> f32 {
    total(&a.zip(b, |a, b| a - b))
}

fn total(image: &Image) -> f32 {
    sum(image.texels.iter().map(|texel| texel.abs().element_sum()))
}

fn sum(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f64::from).sum::<f64>() as f32
}

/// Nothing is no share of anything, so that every figure is finite.
fn share(part: f32, whole: f32) -> f32 {
    Some(part / whole).filter(|share| share.is_finite()).unwrap_or(0.0)
}
