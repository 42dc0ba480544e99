//! Where each slot lies in a picture, and how a mesh's vertices name theirs.

use std::path::Path;

use eddyline_io::{Baked, Coding, Depth, Draft, Format, Layer, Raster};
use serde_json::json;

use crate::Error;

const LONGEST_SIDE: usize = 16384;
/// A slot's number is in the mesh as its remainder and its quotient by this, which half floats hold exactly.
const RADIX: usize = 1024;
const MOST_SLOTS: usize = 2048 * RADIX;
/// Two slots stay empty, for the quads that give a mesh of points the box of all the frames.
const CORNERS: usize = 2;

/// The slots run along a row and on into the next, and each frame's rows lie below the last's.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: usize,
    /// In each frame.
    pub rows: usize,
}

impl Layout {
    /// The narrowest that is no taller than it is wide, or that has one row for each frame.
    pub fn new(slots: usize, frames: u64) -> Result<Self, String> {
        let all = slots + CORNERS;
        let layouts =
            (2..=LONGEST_SIDE.ilog2()).map(|power| Self { width: 1 << power, rows: all.div_ceil(1 << power) });
        let height = |layout: &Self| layout.rows as u64 * frames;
        let mut fitting = layouts.filter(|layout| height(layout) <= LONGEST_SIDE as u64);
        match fitting.find(|layout| layout.rows == 1 || height(layout) <= layout.width as u64) {
            _ if all > MOST_SLOTS => Err(format!("{slots} slots are over the limit of {}", MOST_SLOTS - CORNERS)),
            Some(layout) => Ok(layout),
            None => Err(format!("{slots} slots in {frames} frames don't fit in {LONGEST_SIDE} texels a side")),
        }
    }

    /// A picture of what each slot holds in each frame, which is zero if it holds nothing.
    pub fn picture<F>(
        self,
        path: &Path,
        frames: &[F],
        depth: Depth,
        texel: impl Fn(&F, usize) -> Option<[f32; 4]>,
    ) -> Result<Draft, Error> {
        let Self { width, rows } = self;
        let strips = frames.iter().flat_map(|frame| (0..rows).map(move |row| (frame, row))).map(|(frame, row)| {
            let values = (row * width..).take(width).flat_map(|slot| texel(frame, slot).unwrap_or_default());
            let row = Raster { width: width as u32, height: 1, channels: 4, values: values.collect() };
            [Layer::encode("", &row, Coding::Linear, depth)]
        });
        Ok(Draft::of_strips(path, Format::Exr, (rows * frames.len()) as u32, strips)?)
    }
}

/// Each vertex's slot, as a second UV set.
pub(super) fn numbered(slots: impl Iterator<Item = usize>) -> Baked {
    let numbers = slots.map(|slot| [(slot % RADIX) as f32, (slot / RADIX) as f32]).collect();
    let legend = json!({"slot": format!("TEXCOORD_1.x + {RADIX} * TEXCOORD_1.y")});
    Baked { uv_sets: vec![numbers], legend, ..Baked::default() }
}
