//! How fast the vectors of any number of pictures are, in memory that doesn't grow with them.

use crate::Raster;
use crate::raster::vector;

/// The run of floats that share a bin, which leaves each bin a thousandth wide.
const BIN: u32 = 1 << 13;
/// The share of the top speed under which a pixel is still: solvers leave no exact zeros.
const STILL: f32 = 1e-3;

/// A tally of vectors. Those that aren't finite are left out.
#[derive(Clone, Debug, Default)]
pub struct Speeds {
    largest: f32,
    /// A histogram of their lengths, by the leading bits of each.
    counts: Vec<u64>,
}

impl Speeds {
    /// The tally of one picture.
    pub fn of(picture: &Raster) -> Self {
        let mut speeds = Self::default();
        speeds.add(picture);
        speeds
    }

    /// Counts a picture whose first two channels are a vector.
    pub fn add(&mut self, picture: &Raster) {
        let vectors = picture.values.chunks_exact(picture.channels).map(vector);
        for [x, y] in vectors.filter(|[x, y]| x.is_finite() && y.is_finite()) {
            self.largest = self.largest.max(x.abs()).max(y.abs());
            let bin = bin_of((f64::from(x).powi(2) + f64::from(y).powi(2)).sqrt() as f32);
            if bin >= self.counts.len() {
                self.counts.resize(bin + 1, 0);
            }
            self.counts[bin] += 1;
        }
    }

    /// The largest component, if anything moves.
    pub fn largest(&self) -> Option<f32> {
        Some(self.largest).filter(|largest| largest.is_normal())
    }

    /// The speed that so many in a hundred of the pixels that move stay within, rounded up, if anything moves.
    pub fn percentile(&self, percent: f64) -> Option<f32> {
        let still = bin_of(STILL * self.largest()?);
        let moving = || self.counts.iter().zip(0..).skip(still + 1);
        let rank = moving().map(|(count, _)| count).sum::<u64>() as f64 * percent / 100.0;
        let mut passed = 0;
        let (_, bin) = moving().find(|&(count, _)| {
            passed += count;
            passed as f64 >= rank
        })?;
        Some(f32::from_bits(bin * BIN).min(f32::MAX))
    }
}

fn bin_of(speed: f32) -> usize {
    speed.to_bits().div_ceil(BIN) as usize
}
