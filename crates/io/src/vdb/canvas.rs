//! Dense numbers, which a tree's tiles and leaves are painted into.

use std::array::from_fn;

use glam::Vec3;

pub(super) type Index = [i64; 3];

/// A box of voxels, from its first to its last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Index,
    pub high: Index,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: [i32::MAX as i64; 3], high: [i32::MIN as i64; 3] };

    pub fn cube(low: Index, side: i64) -> Self {
        Self { low, high: low.map(|low| low + side - 1) }
    }

    pub fn is_empty(self) -> bool {
        self.size().iter().any(|&side| side < 1)
    }

    pub fn size(self) -> Index {
        from_fn(|axis| self.high[axis] - self.low[axis] + 1)
    }

    pub fn holds(self, other: Self) -> bool {
        other.is_empty() || self.union(other).size() == self.size()
    }

    pub fn union(self, other: Self) -> Self {
        self.join(other, i64::min, i64::max)
    }

    fn intersection(self, other: Self) -> Self {
        self.join(other, i64::max, i64::min)
    }

    fn join(self, other: Self, low: impl Fn(i64, i64) -> i64, high: impl Fn(i64, i64) -> i64) -> Self {
        Self {
            low: from_fn(|axis| low(self.low[axis], other.low[axis])),
            high: from_fn(|axis| high(self.high[axis], other.high[axis])),
        }
    }

    /// With x varying fastest.
    pub fn voxels(self) -> impl Iterator<Item = Index> {
        let along = move |axis: usize| self.low[axis]..self.high[axis] + 1;
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
    }
}

/// How far one voxel is from another in an array.
pub(super) fn offset(from: Index, to: Index, strides: Index) -> i64 {
    (0..3).map(|axis| (to[axis] - from[axis]) * strides[axis]).sum()
}

/// Where in an array each voxel of a box goes. Strides may be negative, so painting can also turn and mirror.
pub(super) struct Canvas<'a> {
    pub numbers: &'a mut [f32],
    pub channels: usize,
    pub bounds: Bounds,
    /// The place of the box's first voxel, in voxels.
    pub first: i64,
    pub strides: Index,
}

impl Canvas<'_> {
    /// Sets those voxels of an area that lie in its bounds.
    pub fn paint(&mut self, area: Bounds, value: impl Fn(Index) -> Vec3) {
        let area = area.intersection(self.bounds);
        if area.is_empty() {
            return;
        }
        area.voxels().for_each(|index| {
            let at = (self.first + offset(self.bounds.low, index, self.strides)) as usize;
            match self.channels {
                1 => self.numbers[at] = value(index).x,
                _ => value(index).write_to_slice(&mut self.numbers[3 * at..]),
            }
        });
    }
}
