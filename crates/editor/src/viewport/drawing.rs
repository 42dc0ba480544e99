//! Lines in the world, which the viewport draws in depth with the effect and picks nodes by.

use eddyline_compile::Space;
use eddyline_graph::edit::Part;
use egui::{Color32, Pos2};
use glam::{BVec3, DVec3};

use super::Projection;
use crate::viewer::distance_to_segment;

/// How near a line a click must be, in points.
const REACH: f32 = 7.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Each is joined to the next. One by itself is a dot.
    pub points: Vec<DVec3>,
    pub colour: Color32,
    /// In points on the screen.
    pub width: f32,
    /// What a click on it selects. It is highlighted while that is selected.
    pub owner: Option<Part>,
}

impl Line {
    pub fn new(points: impl IntoIterator<Item = DVec3>, colour: Color32) -> Self {
        Self { points: points.into_iter().collect(), colour, width: 1.25, owner: None }
    }

    pub fn owned_by(self, owner: Part) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// The twelve edges of a box.
    pub fn edges([low, high]: [DVec3; 2], colour: Color32) -> impl Iterator<Item = Self> {
        let corner = move |bits: usize| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
        let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis])).filter(|[from, to]| from != to);
        pairs.map(move |ends| Self::new(ends.map(corner), colour))
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let dot = if let [only] = self.points[..] { Some([only; 2]) } else { None };
        self.points.windows(2).map(|pair| [pair[0], pair[1]]).chain(dot)
    }
}

/// The low corner of a grid's box, and the high one.
pub fn corners(space: &Space) -> [DVec3; 2] {
    [space.origin.into(), DVec3::from(space.origin) + DVec3::from(space.extent)]
}

/// The corners of the box round some lines.
pub fn bounds<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Option<[DVec3; 2]> {
    let points = lines.into_iter().flat_map(|line| &line.points).filter(|point| point.is_finite());
    points.map(|point| [*point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// The owners of the lines within reach of a point, the nearest to it first.
pub fn owners_at<'a>(lines: &'a [Line], projection: &Projection, at: Pos2) -> Vec<&'a Part> {
    let distance = |line: &Line| {
        let seen = line.segments().filter_map(|ends| projection.project_segment(ends));
        seen.map(|ends| distance_to_segment(at, ends)).fold(f32::INFINITY, f32::min) - 0.5 * line.width
    };
    let mut near: Vec<_> = lines.iter().filter_map(|line| Some((line.owner.as_ref()?, distance(line)))).collect();
    near.retain(|(_, distance)| *distance <= REACH);
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    indexmap::IndexSet::<_>::from_iter(near.into_iter().map(|(owner, _)| owner)).into_iter().collect()
}
