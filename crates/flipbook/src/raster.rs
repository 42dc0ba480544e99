//! Rectangles of texels, and the filters that everything else is built from.

use std::ops::{Add, Index, IndexMut, Mul, Range, Sub};

use glam::{Vec2, Vec4};

/// Linear, premultiplied RGBA, or up to four channels of data.
pub type Image = Raster<Vec4>;

/// A value that can be filtered.
pub trait Texel: Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Texel for T {}

/// A rectangle of texels. Places in it are measured in texels from its bottom left corner, so centres lie at halves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Raster<T> {
    /// Texels across.
    pub width: usize,
    /// Texels up.
    pub height: usize,
    /// Row by row, the **bottom** one first.
    pub texels: Vec<T>,
}

/// Whole texels of a raster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub left: usize,
    pub bottom: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    /// The column and the row of each texel, in a raster's order.
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        let Self { left, bottom, width, height } = self;
        (bottom..bottom + height).flat_map(move |y| (left..left + width).map(move |x| (x, y)))
    }

    pub fn window(self) -> Window {
        Window {
            corner: Vec2::new(self.left as f32, self.bottom as f32),
            size: Vec2::new(self.width as f32, self.height as f32),
        }
    }
}

/// A box, in world units or in the texels of a raster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// Its bottom left.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl Window {
    /// All of something, in shares of it.
    pub(crate) const WHOLE: Self = Self { corner: Vec2::ZERO, size: Vec2::ONE };

    /// Its left, bottom, right and top.
    pub(crate) fn sides(self) -> [f32; 4] {
        Vec4::from((self.corner, self.at(Vec2::ONE))).into()
    }

    /// The place that lies at some shares of its width and height.
    pub(crate) fn at(self, share: Vec2) -> Vec2 {
        self.corner + share * self.size
    }

    /// The same box, measured in the texels of a raster of some `size` that covers `whole`.
    pub(crate) fn within(self, whole: Self, size: Vec2) -> Self {
        Self { corner: (self.corner - whole.corner) / whole.size * size, size: self.size / whole.size * size }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let corner = self.corner.min(other.corner);
        Self { corner, size: self.at(Vec2::ONE).max(other.at(Vec2::ONE)) - corner }
    }
}

impl Image {
    /// Reads numbers with one to four `channels` to a texel. Missing channels, and whatever isn't finite, are zero.
    pub fn from_channels(width: usize, height: usize, channels: usize, values: &[f32]) -> Self {
        assert_eq!(values.len(), width * height * channels, "the values fill the image");
        let texel = |values: &[f32]| {
            let mut texel = Vec4::ZERO;
            texel.as_mut()[..channels].copy_from_slice(values);
            Vec4::select(texel.is_finite_mask(), texel, Vec4::ZERO)
        };
        Self { width, height, texels: values.chunks_exact(channels).map(texel).collect() }
    }

    /// A run of its channels, moved to the front. A lone one is opaque grey.
    pub fn channels(&self, run: Range<usize>) -> Self {
        self.map(|texel| match texel.to_array()[run.clone()] {
            [grey] => Vec4::new(grey, grey, grey, 1.0),
            ref own => Vec4::from_array(std::array::from_fn(|at| own.get(at).copied().unwrap_or(Vec4::W[at]))),
        })
    }

    /// The first `channels` numbers of each texel.
    pub fn to_channels(&self, channels: usize) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.texels.len() * channels);
        self.texels.iter().for_each(|texel| values.extend_from_slice(&texel.as_ref()[..channels]));
        values
    }
}

impl<T: Copy> Raster<T> {
    /// Works out each texel from its column and row.
    pub fn from_fn(width: usize, height: usize, mut texel: impl FnMut(usize, usize) -> T) -> Self {
        let mut texels = Vec::with_capacity(width * height);
        for y in 0..height {
            texels.extend((0..width).map(|x| texel(x, y)));
        }
        Self { width, height, texels }
    }

    /// Works out each texel from the one in the same place here.
    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> Raster<U> {
        Raster { width: self.width, height: self.height, texels: self.texels.iter().copied().map(change).collect() }
    }

    /// Works out each texel from its centre, and from the one in the same place here.
    pub(crate) fn map_at<U: Copy>(&self, mut change: impl FnMut(Vec2, T) -> U) -> Raster<U> {
        Raster::from_fn(self.width, self.height, |x, y| change(centre(x, y), self[(x, y)]))
    }

    pub(crate) fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// Works out each texel from those in the same place here and in another raster.
    pub(crate) fn zip<U: Copy, V>(&self, other: &Raster<U>, join: impl Fn(T, U) -> V) -> Raster<V> {
        let texels = self.texels.iter().zip(&other.texels).map(|(&own, &other)| join(own, other)).collect();
        Raster { width: self.width, height: self.height, texels }
    }
}

impl<T: Texel> Raster<T> {
    pub(crate) fn blank(width: usize, height: usize) -> Self {
        Self { width, height, texels: vec![T::default(); width * height] }
    }

    /// Filters bilinearly, holding the edges.
    #[inline]
    pub(crate) fn sample(&self, at: Vec2) -> T {
        bilinear(self.width, self.height, at, |x, y| self[(x, y)])
    }

    /// The slopes along x and y by central differences, which are one-sided and halved at the edges.
    pub(crate) fn slopes(&self) -> [Self; 2] {
        let (width, height) = (self.width, self.height);
        let across = |x: usize, y| (self[((x + 1).min(width - 1), y)] - self[(x.saturating_sub(1), y)]) * 0.5;
        let up = |x, y: usize| (self[(x, (y + 1).min(height - 1))] - self[(x, y.saturating_sub(1))]) * 0.5;
        [Self::from_fn(width, height, across), Self::from_fn(width, height, up)]
    }

    /// Blurs by 1, 2, 1 along each axis.
    pub(crate) fn softened(&self) -> Self {
        let Self { width, height, .. } = *self;
        let blend = |before: T, own: T, after: T| (before + after) * 0.25 + own * 0.5;
        let across = Self::from_fn(width, height, |x, y| {
            blend(self[(x.saturating_sub(1), y)], self[(x, y)], self[((x + 1).min(width - 1), y)])
        });
        Self::from_fn(width, height, |x, y| {
            blend(across[(x, y.saturating_sub(1))], across[(x, y)], across[(x, (y + 1).min(height - 1))])
        })
    }
}

impl<T> Index<(usize, usize)> for Raster<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.texels[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.texels[y * self.width + x]
    }
}

#[inline]
pub(crate) fn centre(x: usize, y: usize) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5
}

/// The whole texels of a picture that is shrunk, if need be, to a `longest` side.
pub(crate) fn at_most(picture: Vec2, longest: f32) -> (usize, usize) {
    let size = (picture * (longest / picture.max_element()).min(1.0)).round().max(Vec2::ONE);
    (size.x as usize, size.y as usize)
}

/// Filters the texels of a rectangle, holding its edges.
#[inline]
pub(crate) fn bilinear<T: Texel>(width: usize, height: usize, at: Vec2, texel: impl Fn(usize, usize) -> T) -> T {
    let at = (at - 0.5).max(Vec2::ZERO).min(Vec2::new(width as f32, height as f32) - 1.0);
    let (left, bottom) = (at.x as u32 as usize, at.y as u32 as usize);
    let (right, top) = ((left + 1).min(width - 1), (bottom + 1).min(height - 1));
    let mix = |a: T, b: T, share: f32| a + (b - a) * share;
    let along = |y| mix(texel(left, y), texel(right, y), at.x - left as f32);
    mix(along(bottom), along(top), at.y - bottom as f32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn sampling_is_exact_on_a_slope(x in 0.5..7.5f32, y in 0.5..4.5f32) {
            let slope = Raster::from_fn(8, 5, |x, y| centre(x, y).dot(Vec2::new(2.0, -3.0)));
            prop_assert!((slope.sample(Vec2::new(x, y)) - (2.0 * x - 3.0 * y)).abs() < 1e-4);
        }
    }
}
