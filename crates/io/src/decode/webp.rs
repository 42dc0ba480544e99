//! WebP, still or animated. ffmpeg 5.1 reads no animated one.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::webp::WebPDecoder;

use super::StoredPicture;
use crate::Error;
use crate::source::Bytes;

pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let decoder = WebPDecoder::new(bytes);
    let is_animated = decoder.as_ref().is_ok_and(WebPDecoder::has_animation);
    let picture = StoredPicture::of(path, decoder)?;
    Ok(StoredPicture { is_animated, is_revised: picture.is_turned(), ..picture })
}

/// An animation's frames, in order.
pub(crate) struct Frames {
    path: PathBuf,
    decoder: image_webp::WebPDecoder<Cursor<Vec<u8>>>,
}

impl Frames {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = fs::read(path).map_err(|cause| Error::read(path, cause))?;
        let decoder = image_webp::WebPDecoder::new(Cursor::new(file)).map_err(|cause| Error::damaged(path, cause))?;
        if !decoder.is_animated() {
            return Err(Error::damaged(path, "it is no longer an animation"));
        }
        Ok(Self { path: path.into(), decoder })
    }

    /// The seconds that each frame lasts. One that lasts no time gets a tenth, as it does in a browser.
    pub fn durations(path: &Path) -> Result<Vec<f64>, Error> {
        let file = fs::read(path).map_err(|cause| Error::read(path, cause))?;
        let (mut rest, mut durations) = (file.get(12..).unwrap_or_default(), Vec::new());
        while let Some((&[name @ .., a, b, c, d], data)) = rest.split_first_chunk::<8>() {
            if let (b"ANMF", Some(&[low, middle, high])) = (&name, data.get(12..15)) {
                let milliseconds = u32::from_le_bytes([low, middle, high, 0]);
                durations.push(if milliseconds == 0 { 0.1 } else { f64::from(milliseconds) / 1000.0 });
            }
            rest = data.get((u32::from_le_bytes([a, b, c, d]) as usize).next_multiple_of(2)..).unwrap_or_default();
        }
        Ok(durations)
    }

    /// The next frame as 8-bit RGBA, bottom row first.
    pub fn read(&mut self, rgba: &mut [u8]) -> Result<(), Error> {
        let (width, channels) = (self.decoder.dimensions().0 as usize, if self.decoder.has_alpha() { 4 } else { 3 });
        let mut stored = vec![0; self.decoder.output_buffer_size().unwrap_or_default()];
        self.decoder.read_frame(&mut stored).map_err(|cause| Error::damaged(&self.path, cause))?;
        let upwards = stored.chunks_exact(width * channels).rev().flat_map(|row| row.chunks_exact(channels));
        for (pixel, stored) in rgba.as_chunks_mut().0.iter_mut().zip(upwards) {
            *pixel = [stored[0], stored[1], stored[2], stored.get(3).copied().unwrap_or(u8::MAX)];
        }
        Ok(())
    }
}
