//! The textures that are filled from outside a plan, and what fills them.

use std::fmt;
use std::sync::Arc;

use eddyline_graph::{Asset, Clock, Settings};

use crate::{
    AttributeHeader, ClipHeader, FileHeader, MeshHeader, ResourceId, SceneHeader, Selection, Staging, VolumeHeader,
    VolumeImport,
};

/// A texture that no pass writes.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// What fills it.
    pub contents: Contents,
    /// The numbers that those have for each texel. The texture takes as many as fit.
    pub channels: usize,
    /// The texture.
    pub resource: ResourceId,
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
        /// Whether its colours are wanted, and not its plain numbers.
        is_colour: bool,
        /// Which of its frames shows when, if it has several.
        playback: Option<Playback>,
    },
    /// One grid of a VDB file.
    Volume {
        /// The file, or a pattern for a sequence of them.
        asset: Asset,
        /// Which grid, and where it goes.
        import: Box<VolumeImport>,
        /// Its cells.
        header: VolumeHeader,
        /// Which of its frames shows when, if it has several.
        playback: Option<Playback>,
    },
    /// One attribute of a file's points.
    Attribute {
        /// The file, or a pattern for a sequence of them.
        asset: Asset,
        /// Which attribute, and how many points have it.
        header: AttributeHeader,
        /// Whether it is a vector whose z is to become y.
        is_z_up: bool,
        /// Which of its frames shows when, if it has several.
        playback: Option<Playback>,
    },
    /// How many points a sequence has now.
    Counts {
        /// How many it has in each of its frames.
        counts: Arc<[u32]>,
        /// Which of those shows when.
        playback: Playback,
    },
    /// A row for each triangle, of the rows that its corners start at. Then, perhaps after a gap, four for
    /// each vertex: its position and u; its normal and v; and the gradients of u and of v along the surface.
    Mesh {
        /// The file.
        asset: Asset,
        /// Its size.
        header: MeshHeader,
    },
    /// A posed surface with a hierarchy of boxes, as `shaders/lib/surface.wgsl` reads it.
    Scene {
        /// Its file, objects and animation.
        selection: Selection,
        /// Its size.
        header: SceneHeader,
        /// Its pose and place at each moment.
        staging: Box<Staging>,
    },
    /// A list that is written in the graph.
    Rows(Arc<[[f32; 4]]>),
}

impl Contents {
    /// The file that it comes from, if any.
    pub fn asset(&self) -> Option<&Asset> {
        match self {
            Self::File { asset, .. }
            | Self::Volume { asset, .. }
            | Self::Attribute { asset, .. }
            | Self::Mesh { asset, .. }
            | Self::Scene { selection: Selection { asset, .. }, .. } => Some(asset),
            Self::Counts { .. } | Self::Rows(_) => None,
        }
    }

    /// How it changes from frame to frame, if it does.
    pub fn playback(&self) -> Option<&Playback> {
        match self {
            Self::File { playback, .. } | Self::Volume { playback, .. } | Self::Attribute { playback, .. } => {
                playback.as_ref()
            }
            Self::Counts { playback, .. } => Some(playback),
            Self::Mesh { .. } | Self::Scene { .. } | Self::Rows(_) => None,
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { asset, .. }
            | Self::Mesh { asset, .. }
            | Self::Scene { selection: Selection { asset, .. }, .. } => asset.fmt(f),
            Self::Volume { asset, import, .. } => write!(f, "{} of {asset}", import.grid),
            Self::Attribute { asset, header, .. } => write!(f, "{} of {asset}", header.name),
            Self::Counts { counts, .. } => write!(f, "the counts of {} files of points", counts.len()),
            Self::Rows(rows) => write!(f, "a list of {} rows", rows.len()),
        }
    }
}

/// How a node asks for a clip to be played: its inputs `rate`, `start` and `ends`, as far as it has them.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub rate: Option<f64>,
    start: f64,
    loops: bool,
}

impl Cue {
    pub fn new(rate: Option<f64>, start: Option<f64>, loops: bool) -> Self {
        Self { rate: rate.filter(|&rate| rate > 0.0), start: start.unwrap_or_default(), loops }
    }
}

/// How a clip's frames fall on the graph's.
#[derive(Clone, PartialEq)]
pub struct Playback {
    pub(crate) frames: u64,
    /// Where in the clip the graph's frame 0 falls, and how far on each next one does, in periods of its rate.
    pub(crate) first: f64,
    pub(crate) pace: f64,
    pub(crate) loops: bool,
    /// As [`ClipHeader::starts`].
    pub(crate) starts: Option<Arc<[f64]>>,
    /// Whether a step reads it at the frame that the step leads to.
    pub(crate) is_ahead: bool,
}

impl Playback {
    /// Typed rates such as 23.976 are a millionth out, which must not show the frame before.
    const SLACK: f64 = 0.05;

    pub(crate) fn new(clip: &ClipHeader, Cue { rate: given, start, loops }: Cue, settings: Settings) -> Self {
        let rate = given.or(clip.rate).unwrap_or(settings.fps);
        let first = start * rate - if settings.file_numbers { clip.first_number as f64 } else { 0.0 };
        // A rate that is given takes the place of a video's timestamps.
        let starts = clip.starts.clone().filter(|_| given.and(clip.rate).is_none());
        Self { frames: clip.frames, first, pace: rate / settings.fps, loops, starts, is_ahead: false }
    }

    /// Whether it starts again at its end.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// The graph's first frame at or after the clip's start, and the same for its end.
    pub fn span(&self) -> [f64; 2] {
        [0.0, self.length()].map(|edge| ((edge - self.first) / self.pace - Self::SLACK).ceil())
    }

    /// Whether each of its frames lasts as long as the others.
    pub fn is_even(&self) -> bool {
        self.starts.is_none()
    }

    /// How far into the clip one of the graph's frames falls, in periods of its rate. It may be beyond either end.
    pub fn place(&self, frame: f64) -> f64 {
        self.first + frame * self.pace
    }

    /// The clip's frame, from 0, that shows at one of the graph's.
    pub fn at(&self, frame: f64) -> u64 {
        // An uneven clip's period may be many of the graph's frames.
        let slack = Self::SLACK * self.starts.as_ref().map_or(1.0, |_| self.pace.min(1.0));
        let reached = self.place(frame) + slack;
        let reached = if self.loops { reached.rem_euclid(self.length()) } else { reached };
        let begun = |starts: &Arc<[f64]>| starts[1..].partition_point(|&start| start <= reached) as u64;
        self.starts.as_ref().map_or(reached as u64, begun).min(self.frames - 1)
    }

    /// The clip's frame that is read at one moment.
    pub fn read_at(&self, clock: &Clock) -> u64 {
        self.at(clock.frame + f64::from(self.is_ahead && clock.stride.is_some()))
    }

    /// In periods of its rate.
    fn length(&self) -> f64 {
        self.starts.as_ref().map_or(self.frames as f64, |starts| starts[starts.len() - 1])
    }
}

/// Checkpoints hold a digest of this, so it has no more in it for an even clip than they had.
impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frames, first, pace, loops, starts, is_ahead } = self;
        write!(f, "Playback {{ frames: {frames}, first: {first:?}, pace: {pace:?}, loops: {loops} }}")?;
        f.write_str(if *is_ahead { " ahead" } else { "" })?;
        starts.iter().try_for_each(|starts| write!(f, " at {starts:?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn film_at_a_rounded_rate_shows_each_frame_once() {
        for pace in [23.976 / (24000.0 / 1001.0), (24000.0 / 1001.0) / 23.976] {
            let playback = Playback { frames: 40_000, first: 0.0, pace, loops: false, starts: None, is_ahead: false };
            assert!((0..40_000).all(|frame| playback.at(frame as f64) == frame));
        }
    }

    #[test]
    fn beyond_its_ends_a_clip_holds_or_loops() {
        let playback = |loops| Playback { frames: 4, first: 1.0, pace: 1.0, loops, starts: None, is_ahead: false };
        let shown = |loops| [-2.0, 0.0, 3.0, 4.0].map(|frame| playback(loops).at(frame));
        assert_eq!(shown(false), [0, 1, 3, 3]);
        assert_eq!(shown(true), [3, 1, 0, 1]);
    }

    #[test]
    fn uneven_frames_each_last_until_the_next_and_loop_after_the_last() {
        let starts = Some([0.0, 3.0, 4.0, 6.0].into());
        let playback = Playback { frames: 3, first: 0.0, pace: 1.0, loops: true, starts, is_ahead: false };
        assert_eq!([-1, 0, 2, 3, 4, 5, 6].map(|frame| playback.at(frame.into())), [2, 0, 0, 1, 2, 2, 0]);
    }
}
