//! Unpacks a grid into an array: voxel for voxel, or through a linear filter.

use std::array::from_fn;
use std::path::Path;

use super::VdbGrid;
use super::affine::{Affine, Vector};
use super::canvas::{Bounds, Canvas, Index, offset};
use super::input::Input;
use crate::{Array, Error, Loaded};

const MOST_NUMBERS: f64 = (1 << 30) as f64;

/// The cell of a grid's first voxel, and the step to the next along each of its axes.
pub(super) struct Cells {
    pub first: Index,
    pub steps: [Index; 3],
}

impl VdbGrid {
    pub(super) fn check_size(&self, path: &Path, [x, y, z]: Vector) -> Result<(), Error> {
        if x * y * z * self.channels() as f64 <= MOST_NUMBERS {
            return Ok(());
        }
        let found = format!("needs {x}×{y}×{z} voxels for `{}`", self.name);
        Err(Error::unsupported(path, found, "a coarser or a cropped grid, of at most 2³⁰ numbers"))
    }

    /// The background throughout.
    pub(super) fn blank(&self, path: &Path, size: Index) -> Result<Array, Error> {
        self.check_size(path, size.map(|side| side as f64))?;
        let shape = vec![size[2] as usize, size[1] as usize, size[0] as usize, self.channels()];
        let (mut values, count) = (Vec::new(), shape.iter().product());
        values.try_reserve_exact(count).map_err(|_| Error::too_large(path, &shape))?;
        values.extend(self.background().iter().cycle().take(count));
        Ok(Array { shape, values })
    }

    pub(super) fn copied(&self, input: &mut Input<'_>, size: Index, cells: Cells) -> Result<Loaded, Error> {
        let (Cells { first, steps }, bounds) = (cells, self.voxels.bounds);
        let last = from_fn(|axis| first[axis] + offset(bounds.low, bounds.high, steps.map(|step| step[axis])));
        if ![first, last].into_iter().all(|cell| whole(size).holds(Bounds::cube(cell, 1))) {
            return Err(input.damaged("a grid is too far away for its voxels to be told apart"));
        }
        let mut array = self.blank(input.path, size)?;
        let place = |cell| offset([0; 3], cell, strides(size));
        let (first, strides) = (place(first), steps.map(place));
        let canvas = Canvas { numbers: &mut array.values, channels: self.channels(), bounds, first, strides };
        self.voxels.paint(input, canvas).map(|()| Loaded::made_finite(array))
    }

    pub(super) fn filtered(&self, input: &mut Input<'_>, size: Index, to_index: Affine) -> Result<Loaded, Error> {
        // With a border of background, each place that is near a voxel has all eight of its neighbours.
        let (bounds, channels) = (self.voxels.bounds, self.channels());
        let own_size = bounds.size().map(|side| side + 2);
        let own = self.copied(input, own_size, Cells { first: [1; 3], steps: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] })?;
        let to_own = Affine::scaling([1.0; 3], bounds.low.map(|low| 1.0 - low as f64)).after(to_index);

        let mut array = self.blank(input.path, size)?;
        for (cell, numbers) in whole(size).voxels().zip(array.values.chunks_exact_mut(channels)) {
            for (channel, number) in numbers.iter_mut().enumerate() {
                let mut place = to_own.point(cell.map(|along| along as f64));
                place[channel] += self.stagger();
                let value = |at: i64| own.array.values[at as usize * channels + channel];
                *number = trilinear(place, own_size, value).unwrap_or(*number);
            }
        }
        Ok(Loaded { array, ..own })
    }
}

/// `None` beyond the outermost centres.
fn trilinear(place: Vector, size: Index, value: impl Fn(i64) -> f32) -> Option<f32> {
    if !(0..3).all(|axis| (0.0..(size[axis] - 1) as f64).contains(&place[axis])) {
        return None;
    }
    let (low, strides) = (place.map(|along| along as i64), strides(size));
    let mix = |a: f64, b: f64, axis: usize| a + (b - a) * (place[axis] - low[axis] as f64);
    let row = |at| mix(value(at).into(), value(at + 1).into(), 0);
    let layer = |at| mix(row(at), row(at + strides[1]), 1);
    let first = offset([0; 3], low, strides);
    Some(mix(layer(first), layer(first + strides[2]), 2) as f32)
}

fn whole(size: Index) -> Bounds {
    Bounds { low: [0; 3], high: size.map(|side| side - 1) }
}

fn strides([x, y, _]: Index) -> Index {
    [1, x, x * y]
}
