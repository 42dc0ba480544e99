//! Pictures as floats.

use crate::Picture;

/// A picture of one to four channels, **bottom** row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// Pixels across.
    pub width: u32,
    /// Pixels up.
    pub height: u32,
    /// The numbers in a pixel.
    pub channels: usize,
    /// Those of every pixel.
    pub values: Vec<f32>,
}

impl Raster {
    /// Another of the same size, made pixel by pixel.
    pub(crate) fn map<const N: usize>(&self, pixel: impl Fn(&[f32]) -> [f32; N]) -> Self {
        let values = self.values.chunks_exact(self.channels).map(pixel).collect::<Vec<_>>().into_flattened();
        Self { channels: N, values, ..*self }
    }

    /// Its pixels in a file's order, top row first.
    pub(crate) fn downwards(&self) -> impl Iterator<Item = &[f32]> {
        let rows = self.values.chunks_exact((self.width as usize * self.channels).max(1));
        rows.rev().flat_map(|row| row.chunks_exact(self.channels))
    }

    /// Multiplies every number.
    pub fn multiply(&mut self, factor: f32) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    /// Its values from 0 to 1 as 8-bit RGBA.
    pub fn to_picture(&self) -> Picture {
        let rgba = self.downwards().flat_map(rgba).map(|value| (value * 255.0).round() as u8).collect();
        Picture { width: self.width, height: self.height, rgba }
    }

    /// Its values from 0 to 1 as big-endian 16-bit codes, top row first.
    pub(crate) fn wide_codes(&self) -> Vec<u8> {
        self.downwards().flatten().flat_map(|value| ((value * 65535.0).round() as u16).to_be_bytes()).collect()
    }
}

/// A lone channel is grey, and what has no alpha is opaque.
pub(crate) fn rgba(pixel: &[f32]) -> [f32; 4] {
    match *pixel {
        [grey] => [grey, grey, grey, 1.0],
        [red, green] => [red, green, 0.0, 1.0],
        [red, green, blue] => [red, green, blue, 1.0],
        _ => std::array::from_fn(|channel| pixel[channel]),
    }
}

pub(crate) fn vector(pixel: &[f32]) -> [f32; 2] {
    [pixel[0], pixel.get(1).copied().unwrap_or(pixel[0])]
}
