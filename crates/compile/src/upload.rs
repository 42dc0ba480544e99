//! The textures that are filled from outside a plan, and what fills them.

use std::fmt;
use std::sync::Arc;

use eddyline_graph::Asset;

use crate::{FileHeader, MeshHeader, TextureId};

/// A texture that no pass writes.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// What fills it.
    pub contents: Contents,
    /// The numbers that those have for each texel. The texture takes as many as fit.
    pub channels: usize,
    /// The texture.
    pub texture: TextureId,
}

/// What fills a texture. Each header is the one that the plan was made for.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// A picture or an array.
    File {
        /// The file, or a pattern for a sequence of them.
        asset: Asset,
        /// Its shape and kind.
        header: FileHeader,
        /// Which of its frames shows when, if it has several.
        playback: Option<Playback>,
    },
    /// A row for each triangle, of the rows that its corners start at. Then, perhaps after a gap, four for
    /// each vertex: its position and u; its normal and v; and the gradients of u and of v along the surface.
    Mesh {
        /// The file.
        asset: Asset,
        /// Its size.
        header: MeshHeader,
    },
    /// A list that is written in the graph.
    Rows(Arc<[[f32; 4]]>),
}

impl Contents {
    /// The file that it comes from, if any.
    pub fn asset(&self) -> Option<&Asset> {
        match self {
            Self::File { asset, .. } | Self::Mesh { asset, .. } => Some(asset),
            Self::Rows(_) => None,
        }
    }

    /// How it changes from frame to frame, if it does.
    pub fn playback(&self) -> Option<Playback> {
        if let Self::File { playback, .. } = self { *playback } else { None }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { asset, .. } | Self::Mesh { asset, .. } => asset.fmt(f),
            Self::Rows(rows) => write!(f, "a list of {} rows", rows.len()),
        }
    }
}

/// How a clip's frames fall on the graph's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    pub(crate) frames: u64,
    /// Where in the clip the graph's frame 0 falls, and how far on each next one does, in its frames.
    pub(crate) first: f64,
    pub(crate) pace: f64,
    pub(crate) loops: bool,
}

impl Playback {
    /// Typed rates such as 23.976 are a millionth out, which must not show the frame before.
    const SLACK: f64 = 0.05;

    /// The clip's frame, from 0, that shows at one of the graph's.
    pub fn at(self, frame: f64) -> u64 {
        let (reached, frames) = ((self.first + frame * self.pace + Self::SLACK).floor(), self.frames as f64);
        (if self.loops { reached.rem_euclid(frames) } else { reached.clamp(0.0, frames - 1.0) }) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn film_at_a_rounded_rate_shows_each_frame_once() {
        for pace in [23.976 / (24000.0 / 1001.0), (24000.0 / 1001.0) / 23.976] {
            let playback = Playback { frames: 40_000, first: 0.0, pace, loops: false };
            assert!((0..40_000).all(|frame| playback.at(frame as f64) == frame));
        }
    }

    #[test]
    fn beyond_its_ends_a_clip_holds_or_loops() {
        let shown =
            |loops| [-2.0, 0.0, 3.0, 4.0].map(|frame| Playback { frames: 4, first: 1.0, pace: 1.0, loops }.at(frame));
        assert_eq!(shown(false), [0, 1, 3, 3]);
        assert_eq!(shown(true), [3, 1, 0, 1]);
    }
}
