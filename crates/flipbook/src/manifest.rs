//! What an engine needs to know of a set of sheets. It is written beside them as JSON.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Checks, Layout, Window};

/// The layout and timing that a set of sheets share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Cells across.
    pub columns: usize,
    /// Cells down.
    pub rows: usize,
    /// The frame in each cell. Cells after the last are empty.
    pub frames: Vec<u64>,
    /// When each cell is reached, in seconds of playback from the first.
    pub times: Vec<f64>,
    /// Seconds of playback in all, with a step after the last cell.
    pub duration: f64,
    /// Cells a second, on average.
    pub fps: f64,
    /// Whether the last cell leads to the first.
    #[serde(rename = "loop")]
    pub is_loop: bool,
    /// Each sheet's width and height in texels.
    pub size: [usize; 2],
    /// Empty texels inside each cell's edge.
    pub padding: usize,
    /// Where the pivot is, in shares of the quad from its bottom left.
    pub pivot: [f32; 2],
    /// The quad's left, bottom, right and top, in shares of the picture from its bottom left.
    pub crop: [f32; 4],
    /// If the cells are tight, the left, bottom, right and top of what each shows, in shares of the quad. Otherwise
    /// each shows all of it, as those of motion vectors always do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<[f32; 4]>,
    /// A convex polygon round all the frames, anticlockwise and in shares of the quad.
    #[serde(default)]
    pub cutout: Vec<[f32; 2]>,
    /// The quad's bottom left corner in the picture's world units.
    pub world_origin: [f32; 2],
    /// The quad's width and height in those units.
    pub world_size: [f32; 2],
    /// The displacement, in shares of the quad, that a motion vector of length 1 stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion_scale: Option<f32>,
    /// The way that green points in the motion vectors.
    pub green: Green,
    /// The sheets.
    pub textures: Vec<Texture>,
    /// What replaying them showed.
    pub checks: Checks,
}

/// The way in the picture that a vector's second component points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Green {
    /// Towards the top.
    Up,
    /// Towards the bottom.
    Down,
}

/// One output's sheet. Several may share a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// The output that it shows.
    pub output: String,
    /// Its path from the manifest's folder.
    pub file: String,
    /// The channels of that file that are its own, such as `rgba` or `b`.
    pub channels: String,
    /// Its layer, in an EXR that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// What its numbers mean.
    pub role: Role,
    /// The bits in a sample.
    pub bits: u8,
    /// Whether those are floats, which aren't held between 0 and 1.
    pub is_float: bool,
    /// Whether its red, green and blue have the sRGB curve.
    pub srgb: bool,
    /// What its fourth channel is to the other three.
    pub alpha: Alpha,
    /// The way that green points, if it holds vectors or normals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub green: Option<Green>,
    /// The speed that a full channel stands for, if it is a flow map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow_scale: Option<f32>,
}

/// What a sheet's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Light and opacity.
    Colour,
    /// Anything else, such as depth.
    Data,
    /// A flow map.
    Flow,
    /// The displacement to the next cell, as `rg * 2 - 1` times the `motion_scale`.
    Motion,
    /// Directions.
    Normal,
    /// The light from the right, the top and the back, and alpha.
    SixWayA,
    /// The light from the left, the bottom and the front, and emission.
    SixWayB,
}

/// What a sheet's fourth channel is to the other three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alpha {
    /// An opacity that they are still to be multiplied by.
    Straight,
    /// An opacity that they have been multiplied by.
    Premultiplied,
    /// A channel like any other.
    Data,
}

impl Manifest {
    /// Where the cells lie.
    pub fn layout(&self) -> Layout {
        Layout { columns: self.columns, rows: self.rows, width: self.size[0], height: self.size[1] }
    }

    /// Whether each cell closes in on its own frame, which only a shader that knows the `windows` can play.
    pub fn is_tight(&self) -> bool {
        !self.windows.is_empty()
    }

    /// What a cell of a picture shows, in shares of the quad.
    pub fn window(&self, cell: usize) -> Window {
        self.windows.get(cell).map_or(Window::WHOLE, |&[left, bottom, right, top]| Window {
            corner: Vec2::new(left, bottom),
            size: Vec2::new(right - left, top - bottom),
        })
    }

    /// How many cells have gone by at a time: 2.25 is a quarter of the way from the third to the fourth.
    /// A loop wraps round, and a one-shot holds its ends.
    pub fn position(&self, seconds: f64) -> f64 {
        let seconds = if self.is_loop { seconds.rem_euclid(self.duration) } else { seconds.max(0.0) };
        let cell = self.times.partition_point(|&time| time <= seconds).saturating_sub(1);
        let end = self.times.get(cell + 1).copied().or(self.is_loop.then_some(self.duration));
        cell as f64 + end.map_or(0.0, |end| (seconds - self.times[cell]) / (end - self.times[cell]))
    }
}

impl Green {
    /// What y is multiplied by, on the way into a file or out of it.
    pub fn sign(self) -> f32 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}
