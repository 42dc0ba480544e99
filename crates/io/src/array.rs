//! The plain values that reading a file gives.

use crate::Recorded;
use crate::colour::Converter;

/// What a file holds, known without decoding it.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    /// An array's own shape, or `[height, width, 4]` for a picture turned upright.
    pub shape: Vec<usize>,
    /// 8 or 16 for a picture's encoded, straight RGBA, and 32 for a picture's linear floats. An array has none.
    pub picture_bits: Option<u8>,
    /// Whether it is a picture with no colour channels, such as a height map.
    pub is_grey: bool,
    /// Whether its tags give it other colours than its bits would have, so that it must be read as
    /// [light](crate::Reading::Light). The error names a tag that can't be honoured.
    pub is_tagged: Result<bool, String>,
    /// What it says of the vectors in it.
    pub recorded: Recorded,
    /// Whether version 0.1.0 read other numbers from it, so that what was saved from those no longer holds.
    pub is_revised: bool,
}

/// Numbers on a grid of any rank.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length of each axis, slowest first.
    pub shape: Vec<usize>,
    /// The numbers, in C order.
    pub values: Vec<f32>,
}

impl Array {
    /// Whether it holds no NaN and no infinity.
    pub fn is_finite(&self) -> bool {
        self.values.iter().all(|value| value.is_finite())
    }
}

/// A file's contents, all finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The contents.
    pub array: Array,
    /// How many values were NaN, infinite or too large for `f32`, and so became 0.
    pub replaced: usize,
    /// How many pixels were marked as having no data, and so took their neighbours' values and no alpha.
    pub filled: usize,
}

impl Loaded {
    pub(crate) fn made_finite(mut array: Array) -> Self {
        let mut replaced = 0;
        for value in &mut array.values {
            if !value.is_finite() {
                *value = 0.0;
                replaced += 1;
            }
        }
        Self { array, replaced, filled: 0 }
    }

    /// A picture as light, if there is a converter.
    pub(crate) fn converted(mut self, converter: Option<Converter>) -> Self {
        let Some(converter) = converter else { return self };
        converter.convert(self.array.values.as_chunks_mut().0);
        let light = Self::made_finite(self.array);
        Self { replaced: self.replaced + light.replaced, filled: self.filled, ..light }
    }
}

/// How many values a shape holds, unless that overflows.
pub(crate) fn count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length))
}
