//! A frame as its cell shows it. A cell may be far larger than memory allows in floats, so it is made by rows.

use std::iter::StepBy;
use std::ops::Range;

use glam::{Vec2, Vec4};

use crate::framing::View;
use crate::recorder::Takes;
use crate::resample::Resampling;
use crate::{Error, Image, Recording, Window};

/// About as many texels as are made at once, or compared.
const HANDFUL: usize = 1 << 16;

pub(crate) struct Framed {
    picture: Image,
    resampling: Resampling,
    /// What is in the padding, and past the picture's edge.
    beyond: Vec4,
}

impl Framed {
    pub fn rows(&self, rows: impl ExactSizeIterator<Item = usize>) -> Image {
        self.resampling.rows(&self.picture, rows, self.beyond)
    }
}

impl Recording {
    /// What a `part` of a filled cell, given in shares of it, holds of a layer.
    pub(crate) fn stored(
        &self,
        cell: usize,
        layer: usize,
        part: Window,
        size: (usize, usize),
    ) -> Result<Framed, Error> {
        let shown = if self.takes.framing.is_tight { self.trim.windows[cell] } else { Window::WHOLE };
        self.framed(self.takes.schedule.cells[cell], layer, [shown, part], size)
    }

    /// What a `part` of a cell holds of a frame, where the whole cell holds the `shown` part of the quad.
    fn framed(
        &self,
        frame: u64,
        layer: usize,
        [shown, part]: [Window; 2],
        size: (usize, usize),
    ) -> Result<Framed, Error> {
        let (Takes { spool, pictures, scene, extents, framing, .. }, View { layout, window }) =
            (&self.takes, self.view);
        let picture = spool.get(pictures[&frame][layer])?;
        let seen = Window { corner: window.at(shown.at(part.corner)), size: window.size * shown.size * part.size };
        let seen = seen.within(scene.layers[layer].window, picture.size());
        let is_inside_padding = |axis: usize, share| {
            let (at, side) = (part.at(Vec2::splat(share))[axis], layout.cell_size()[axis]);
            at.min(1.0 - at) * side >= framing.padding as f32
        };
        let resampling = Resampling::new(&picture, seen, size.0, size.1).only(is_inside_padding);
        Ok(Framed { picture, resampling, beyond: extents[layer].empty() })
    }

    /// A frame's first layer as the whole quad shows it.
    pub(crate) fn as_cell(&self, frame: u64, size: (usize, usize)) -> Result<Framed, Error> {
        self.framed(frame, 0, [Window::WHOLE; 2], size)
    }

    /// The same with its background taken away.
    pub(crate) fn effect(&self, frame: u64, size: (usize, usize)) -> Result<Framed, Error> {
        let (mut framed, background) = (self.as_cell(frame, size)?, self.takes.extents[0].background());
        framed.picture.texels.iter_mut().for_each(|texel| *texel -= background);
        Ok(Framed { beyond: Vec4::ZERO, ..framed })
    }
}

/// A picture's rows from the bottom, a handful of texels at a time.
pub(crate) fn strips((width, height): (usize, usize)) -> impl Iterator<Item = Range<usize>> {
    let rows = HANDFUL.div_ceil(width);
    (0..height).step_by(rows).map(move |bottom| bottom..height.min(bottom + rows))
}

/// The rows by which a frame is judged: all of them, or of a large picture, an even sample that differs by frame.
pub(crate) fn sample_rows((width, height): (usize, usize), frame: u64) -> StepBy<Range<usize>> {
    let stride = (width * height).div_ceil(HANDFUL);
    (frame as usize % stride..height).step_by(stride)
}
