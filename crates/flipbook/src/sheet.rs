//! A sheet as its file holds it, in no more memory than that.

use std::ops::Range;

use glam::{Vec2, Vec4};
use half::f16;

use crate::raster::{Rect, bilinear};
use crate::{Image, Texture};

/// Texels of one to four channels, **bottom** row first. Codes stand for 0 to 1.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(crate) width: usize,
    pub(crate) height: usize,
    channels: usize,
    samples: Samples,
}

#[derive(Clone, Debug)]
enum Samples {
    Eight(Vec<u8>),
    Sixteen(Vec<u16>),
    Half(Vec<f16>),
    Float(Vec<f32>),
}

impl Sheet {
    /// Zeros, as fine as a texture's file has them.
    pub fn blank([width, height]: [usize; 2], channels: usize, texture: &Texture) -> Self {
        let count = width * height * channels;
        let samples = match (texture.bits, texture.is_float) {
            (8, false) => Samples::Eight(vec![0; count]),
            (16, false) => Samples::Sixteen(vec![0; count]),
            (16, true) => Samples::Half(vec![f16::ZERO; count]),
            _ => Samples::Float(vec![0.0; count]),
        };
        Self { width, height, channels, samples }
    }

    /// Stores a picture, with its bottom left texel at a column and a row.
    pub fn paste(&mut self, [left, bottom]: [usize; 2], part: &Image) {
        let places = Rect { left, bottom, width: part.width, height: part.height }.places();
        places.zip(&part.texels).for_each(|((x, y), &texel)| self.set(x, y, texel));
    }

    /// The numbers of some rows, with as many to a texel as it has channels.
    pub fn rows(&self, rows: Range<usize>) -> Vec<f32> {
        let run = rows.start * self.width * self.channels..rows.end * self.width * self.channels;
        match &self.samples {
            Samples::Eight(all) => all[run].iter().map(|&code| f32::from(code) / 255.0).collect(),
            Samples::Sixteen(all) => all[run].iter().map(|&code| f32::from(code) / 65535.0).collect(),
            Samples::Half(all) => all[run].iter().map(|half| half.to_f32()).collect(),
            Samples::Float(all) => all[run].into(),
        }
    }

    /// The channels that it doesn't have are zero.
    #[inline]
    pub(crate) fn texel(&self, x: usize, y: usize) -> Vec4 {
        #[inline]
        fn gather<T: Copy>(own: &[T], number: impl Fn(T) -> f32) -> Vec4 {
            Vec4::from_array(std::array::from_fn(|channel| own.get(channel).copied().map_or(0.0, &number)))
        }
        let run = self.run(x, y);
        match &self.samples {
            Samples::Eight(all) => gather(&all[run], f32::from) / 255.0,
            Samples::Sixteen(all) => gather(&all[run], f32::from) / 65535.0,
            Samples::Half(all) => gather(&all[run], f16::to_f32),
            Samples::Float(all) => gather(&all[run], f32::from),
        }
    }

    /// Stores the nearest that it can to a texel.
    pub(crate) fn set(&mut self, x: usize, y: usize, texel: Vec4) {
        fn scatter<T>(own: &mut [T], texel: Vec4, sample: impl Fn(f32) -> T) {
            own.iter_mut().zip(texel.to_array()).for_each(|(own, number)| *own = sample(number));
        }
        let run = self.run(x, y);
        match &mut self.samples {
            Samples::Eight(all) => scatter(&mut all[run], texel * 255.0 + 0.5, |code| code as u8),
            Samples::Sixteen(all) => scatter(&mut all[run], texel * 65535.0 + 0.5, |code| code as u16),
            Samples::Half(all) => scatter(&mut all[run], texel, f16::from_f32),
            Samples::Float(all) => scatter(&mut all[run], texel, f32::from),
        }
    }

    /// What a sampler gives between the texels, if it is the sheet of this texture.
    #[inline]
    pub(crate) fn sample(&self, at: Vec2, texture: &Texture) -> Vec4 {
        bilinear(self.width, self.height, at, |x, y| texture.sampled(self.texel(x, y)))
    }

    #[inline]
    fn run(&self, x: usize, y: usize) -> Range<usize> {
        let first = (y * self.width + x) * self.channels;
        first..first + self.channels
    }
}
