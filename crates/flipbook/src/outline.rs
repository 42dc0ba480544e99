//! Where a frame's effect lies: the box that a tight cell closes in on, and the polygon that is cut out of the quad.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};

use crate::extent::VISIBLE;
use crate::{Image, Window};

/// The directions in each quarter of a turn.
const QUARTER: usize = 16;
/// A cut that saves less than this share of the quad isn't worth its vertex.
const LEAST_SAVING: f32 = 0.005;

/// A convex shape, as how far it reaches in each of some directions, which go round from the right.
#[derive(Clone, Copy)]
pub(crate) struct Outline([f32; 4 * QUARTER]);

fn direction(index: usize) -> Vec2 {
    Vec2::from_angle(TAU * index as f32 / (4 * QUARTER) as f32)
}

impl Outline {
    /// Round all that differs from `empty` in a picture that covers a window, with a texel to spare for filtering.
    pub fn of(picture: &Image, empty: Vec4, window: Window) -> Option<Self> {
        let shows = |texel: &Vec4| (*texel - empty).abs().max_element() > VISIBLE;
        let rows = picture.texels.chunks_exact(picture.width).enumerate();
        let ends = rows.filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(shows)? as f32, row.iter().rposition(shows)? as f32);
            let (low, high) = (Vec2::new(first, y as f32) - 1.0, Vec2::new(last, y as f32) + 2.0);
            let [low, high] = [low, high].map(|place| window.at((place / picture.size()).clamp(Vec2::ZERO, Vec2::ONE)));
            Some([low, high, low.with_y(high.y), high.with_y(low.y)])
        });
        let around = |point: Vec2| Self(std::array::from_fn(|index| point.dot(direction(index))));
        ends.flatten().map(around).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].max(other.0[index])))
    }

    /// The same with a margin round it.
    pub fn grown(self, margin: f32) -> Self {
        Self(self.0.map(|reach| reach + margin))
    }

    /// The part of the box round it that lies in the unit square.
    pub fn bounds(&self) -> Window {
        let [right, top, left, bottom] = [0, 1, 2, 3].map(|side| self.0[side * QUARTER]);
        let [low, high] = [-Vec2::new(left, bottom), Vec2::new(right, top)].map(|at| at.clamp(Vec2::ZERO, Vec2::ONE));
        Window { corner: low, size: high - low }
    }

    /// That box less the largest triangle that each corner can spare: at most eight vertices, anticlockwise.
    pub fn polygon(&self) -> Vec<Vec2> {
        let bounds = self.bounds();
        let mut vertices = Vec::new();
        for (quarter, share) in [Vec2::ONE, Vec2::Y, Vec2::ZERO, Vec2::X].into_iter().enumerate() {
            let corner = bounds.at(share);
            // The sides that come to the corner and leave it.
            let [before, after] = [quarter + 3, quarter + 2].map(|turn| direction(turn * QUARTER).round());
            let legs = |index: usize| {
                let depth = (corner.dot(direction(index)) - self.0[index]).max(0.0);
                [before, after].map(|side| depth / side.dot(direction(index)).abs())
            };
            let cuts = (1..QUARTER).map(|step| legs(quarter * QUARTER + step));
            match cuts.max_by(|[a, b], [c, d]| (a * b).total_cmp(&(c * d))) {
                Some([back, on]) if back * on / 2.0 > LEAST_SAVING => {
                    vertices.extend([corner + before * back, corner + after * on]);
                }
                _ => vertices.push(corner),
            }
        }
        vertices.iter_mut().for_each(|vertex| *vertex = vertex.clamp(Vec2::ZERO, Vec2::ONE));
        vertices
    }
}

/// The area of a polygon whose vertices go anticlockwise.
pub(crate) fn area(vertices: &[Vec2]) -> f32 {
    vertices.iter().zip(vertices.iter().cycle().skip(1)).map(|(from, to)| from.perp_dot(*to)).sum::<f32>() / 2.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::raster::centre;

    #[test]
    fn a_disc_gets_the_regular_octagon_round_it() {
        let disc =
            Image::from_fn(400, 400, |x, y| Vec4::splat(f32::from(centre(x, y).distance(Vec2::splat(200.0)) < 160.0)));
        let vertices = Outline::of(&disc, Vec4::ZERO, Window::WHOLE).unwrap().polygon();
        let octagon = 8.0 * (TAU / 16.0).tan() * 0.4 * 0.4;
        assert!(vertices.len() == 8 && (1.0..1.03).contains(&(area(&vertices) / octagon)), "{vertices:?}");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_polygon_is_convex_and_holds_every_texel(dots in prop::collection::vec((0..40usize, 0..30usize), 1..8)) {
            let picture = Image::from_fn(40, 30, |x, y| Vec4::splat(f32::from(dots.contains(&(x, y)))));
            let vertices = Outline::of(&picture, Vec4::ZERO, Window::WHOLE).unwrap().grown(0.02).polygon();
            let points = dots.iter().map(|&(x, y)| centre(x, y) / picture.size()).chain(vertices.iter().copied());
            for point in points {
                for (from, to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
                    prop_assert!((*to - *from).perp_dot(point - *from) > -1e-5, "{point} is outside {vertices:?}");
                }
            }
        }
    }
}
