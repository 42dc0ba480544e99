//! How far an effect reaches in one of its pictures, over all frames, and what lies round it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};

use crate::raster::Rect;
use crate::{Image, Layer, Side, Window};

/// The least difference from the background that shows: half a step of 8-bit alpha.
pub(crate) const VISIBLE: f32 = 0.5 / 255.0;

pub(crate) struct Extent {
    layer: Layer,
    /// The least and the most of each channel in each column, and then in each row.
    ranges: [Vec<[Vec4; 2]>; 2],
    /// What the corners have held and how often, under that value in visible steps.
    corners: BTreeMap<[i32; 4], (Vec4, usize)>,
}

impl Extent {
    pub fn new(layer: Layer, first: &Image) -> Self {
        let ranges = [first.width, first.height].map(|count| vec![[Vec4::MAX, Vec4::MIN]; count]);
        Self { layer, ranges, corners: BTreeMap::new() }
    }

    /// Grows to hold one more frame.
    pub fn cover(&mut self, picture: &Image) {
        let [columns, rows] = &mut self.ranges;
        let widen = |[least, most]: &mut [Vec4; 2], texel| (*least, *most) = (least.min(texel), most.max(texel));
        for (row, texels) in rows.iter_mut().zip(picture.texels.chunks_exact(picture.width)) {
            for (column, &texel) in columns.iter_mut().zip(texels) {
                widen(column, texel);
                widen(row, texel);
            }
        }
        let (right, top) = (picture.width - 1, picture.height - 1);
        for corner in [(0, 0), (right, 0), (0, top), (right, top)].map(|corner| picture[corner]) {
            let steps = corner.to_array().map(|value| (value / VISIBLE) as i32);
            self.corners.entry(steps).or_insert((corner, 0)).1 += 1;
        }
    }

    /// What the picture holds where the effect isn't. Colour has a backdrop only if it is always opaque all over, and
    /// data only if no corner is ever zero. That is then what the corners hold most often.
    pub fn background(&self) -> Vec4 {
        let is_see_through = self.layer.is_colour && self.ranges[1].iter().any(|[least, _]| least.w < 1.0 - VISIBLE);
        if is_see_through || self.corners.contains_key(&[0; 4]) {
            return Vec4::ZERO;
        }
        self.corners.values().rev().max_by_key(|(_, count)| count).map_or(Vec4::ZERO, |&(usual, _)| usual)
    }

    /// What a sheet holds where it shows no picture.
    pub fn empty(&self) -> Vec4 {
        self.layer.empty.unwrap_or_else(|| self.background())
    }

    /// The first column or row that differs from the background, and the one after the last.
    fn span(&self, axis: usize) -> Option<[usize; 2]> {
        let background = self.background();
        let shows = |&[least, most]: &[Vec4; 2]| (most - background).max(background - least).max_element() > VISIBLE;
        Some([self.ranges[axis].iter().position(shows)?, self.ranges[axis].iter().rposition(shows)? + 1])
    }

    /// A box in world units round all that differs from the background, with a texel to spare for filtering.
    pub fn bounds(&self) -> Option<Window> {
        let ([left, right], [bottom, top]) = (self.span(0)?, self.span(1)?);
        let ([columns, rows], window) = (self.ranges.each_ref().map(Vec::len), self.layer.window);
        let (left, bottom) = (left.saturating_sub(1), bottom.saturating_sub(1));
        let (width, height) = (columns.min(right + 1) - left, rows.min(top + 1) - bottom);
        let texels = Rect { left, bottom, width, height }.window();
        let texel = window.size / Vec2::new(columns as f32, rows as f32);
        Some(Window { corner: window.corner + texels.corner * texel, size: texels.size * texel })
    }

    /// Whether the picture cuts the effect off at a side.
    pub fn is_cut(&self, side: Side) -> bool {
        let axis = usize::from(matches!(side, Side::Bottom | Side::Top));
        self.span(axis).is_some_and(|[first, end]| match side {
            Side::Left | Side::Bottom => first == 0,
            Side::Right | Side::Top => end == self.ranges[axis].len(),
        })
    }
}
