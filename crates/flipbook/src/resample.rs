//! Gives a picture other texels. Shrinking averages by area, so light is conserved, and enlarging is bilinear.
//! Neither rings, as a sharper filter would round every bright flame.

use glam::Vec2;

use crate::raster::{Raster, Texel, Window};

impl<T: Texel> Raster<T> {
    /// The same picture with more or fewer texels.
    pub(crate) fn resized(&self, width: usize, height: usize) -> Self {
        self.resampled(Window { corner: Vec2::ZERO, size: self.size() }, width, height, T::default())
    }

    /// What a window sees, with `beyond` outside the raster.
    pub(crate) fn resampled(&self, window: Window, width: usize, height: usize, beyond: T) -> Self {
        Resampling::new(self, window, width, height).rows(self, 0..height, beyond)
    }
}

/// What each new column and row is made of, so that any of the rows can be made alone.
pub(crate) struct Resampling {
    columns: Vec<Footprint>,
    rows: Vec<Footprint>,
}

impl Resampling {
    pub fn new<T>(old: &Raster<T>, Window { corner, size }: Window, width: usize, height: usize) -> Self {
        let columns = footprints(corner.x, size.x, old.width, width);
        Self { columns, rows: footprints(corner.y, size.y, old.height, height) }
    }

    /// The same, but seeing nothing from a column or a row that fails a test of its axis and its share of the way.
    pub fn only(mut self, sees: impl Fn(usize, f32) -> bool) -> Self {
        for (axis, footprints) in [&mut self.columns, &mut self.rows].into_iter().enumerate() {
            let count = footprints.len();
            for index in (0..count).filter(|&index| !sees(axis, (index as f32 + 0.5) / count as f32)) {
                footprints[index] = Footprint { shares: Vec::new(), outside: 1.0 };
            }
        }
        self
    }

    /// Some of the new rows, with `beyond` where they see nothing of the old raster.
    pub fn rows<T: Texel>(&self, old: &Raster<T>, rows: impl ExactSizeIterator<Item = usize>, beyond: T) -> Raster<T> {
        let (width, height) = (self.columns.len(), rows.len());
        let (mut texels, mut line) = (Vec::with_capacity(width * height), vec![beyond; old.width]);
        for Footprint { shares, outside } in rows.map(|row| &self.rows[row]) {
            line.fill(beyond * *outside);
            for &(y, share) in shares {
                line.iter_mut().zip(&old.texels[y * old.width..]).for_each(|(sum, &texel)| *sum = *sum + texel * share);
            }
            texels.extend(self.columns.iter().map(|Footprint { shares, outside }| {
                shares.iter().fold(beyond * *outside, |sum, &(x, share)| sum + line[x] * share)
            }));
        }
        Raster { width, height, texels }
    }
}

/// The texels along one axis that a new texel is made of, and their shares in it.
struct Footprint {
    shares: Vec<(usize, f32)>,
    outside: f32,
}

fn footprints(start: f32, length: f32, old: usize, new: usize) -> Vec<Footprint> {
    let (step, end) = (f64::from(length) / new as f64, old as f64);
    let reach = step.max(1.0) / 2.0;
    let footprint = |index: usize| {
        let middle = f64::from(start) + (index as f64 + 0.5) * step;
        let inside = (((middle + step / 2.0).min(end) - (middle - step / 2.0).max(0.0)) / step).clamp(0.0, 1.0);
        let (low, high) = ((middle - reach).clamp(0.0, end), (middle + reach).clamp(0.0, end));
        let share = |at: usize| (high.min(at as f64 + 1.0) - low.max(at as f64)) / (high - low) * inside;
        let covered = if high > low { low as usize..high.ceil() as usize } else { 0..0 };
        Footprint { shares: covered.map(|at| (at, share(at) as f32)).collect(), outside: (1.0 - inside) as f32 }
    };
    (0..new).map(footprint).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn mean(raster: &Raster<f32>) -> f32 {
        raster.texels.iter().sum::<f32>() / raster.texels.len() as f32
    }

    #[test]
    fn a_window_sees_the_background_where_it_overhangs() {
        let ones = Raster::from_fn(2, 1, |_, _| 1.0);
        let window = Window { corner: Vec2::new(-1.5, 0.0), size: Vec2::new(4.0, 1.0) };
        assert_eq!(ones.resampled(window, 4, 1, 5.0).texels, [5.0, 3.0, 1.0, 3.0]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn shrinking_conserves_light(width in 1..30usize, height in 1..30usize, more in (0..40usize, 0..40usize)) {
            let fine = Raster::from_fn(width + more.0, height + more.1, |x, y| ((x * 7 + y * y * 3) % 11) as f32);
            prop_assert!((mean(&fine.resized(width, height)) - mean(&fine)).abs() < 1e-3);
            prop_assert_eq!(fine.resized(fine.width, fine.height), fine);
        }
    }
}
