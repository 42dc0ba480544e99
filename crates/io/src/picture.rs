//! Pictures of 8-bit pixels.

use std::path::Path;

use image::{ImageBuffer, Rgba};

use crate::array::count;
use crate::{Error, Format};

/// Pixels ready for an 8-bit file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Encoded, straight RGBA, **top** row first.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The pixels as an image, if they match the size and the format can hold that size.
    pub(crate) fn checked(&self, path: &Path, format: Format) -> Result<ImageBuffer<Rgba<u8>, &[u8]>, Error> {
        let &Self { width, height, ref rgba } = self;
        format.check_size(path, width, height)?;
        ImageBuffer::from_raw(width, height, rgba.as_slice())
            .filter(|_| count(&[height as usize, width as usize, 4]) == Some(rgba.len()))
            .ok_or_else(|| {
                let detail = format!("{} bytes make no {width}x{height} picture", rgba.len());
                Error::unencodable(path, detail)
            })
    }
}
