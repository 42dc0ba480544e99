//! The RAW terrain of Unity, Unreal, Gaea and World Machine: little-endian heights, top row first, with no header.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::{StoredPicture, canvas};
use crate::Error;
use crate::source::Bytes;

pub(super) const EXTENSIONS: [&str; 4] = ["r8", "r16", "r32", "raw"];

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let unreadable = |cause| Error::read(path, cause);
    let length = bytes.seek(SeekFrom::End(0)).map_err(unreadable)?;
    // No square is twice another, so the length tells 16 bits from 8.
    let depths: &[u8] = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("r8") => &[8],
        Some("r16") => &[16],
        Some("r32") => &[32],
        _ => &[16, 8],
    };
    let fitting = |size: &dyn Fn(u64) -> Option<(u32, u32)>| {
        depths.iter().find_map(|&bits| {
            let (width, height) = size(length / u64::from(bits / 8))?;
            let needed = (u64::from(width) * u64::from(height)).checked_mul((bits / 8).into());
            (needed == Some(length)).then_some(((width, height), bits))
        })
    };
    let square = |count: u64| Some((count.isqrt() as u32, count.isqrt() as u32));
    let (size, bits) = fitting(&|_| named_size(path)).or_else(|| fitting(&square)).ok_or_else(|| {
        let found = format!("has {length} bytes, which make no square of {}-bit heights", depths[0]);
        Error::unsupported(path, found, "a name that gives its size, as `valley_1025x513.r16` does")
    })?;
    let picture = StoredPicture::new(path, size, bits, move || {
        let (mut image, mut sample) = (canvas(path, size)?, [0; 4]);
        bytes.rewind().map_err(unreadable)?;
        for pixel in image.pixels_mut() {
            bytes.read_exact(&mut sample[..usize::from(bits / 8)]).map_err(unreadable)?;
            let height = match bits {
                32 => f32::from_le_bytes(sample),
                _ => u32::from_le_bytes(sample) as f32 / ((1 << bits) - 1) as f32,
            };
            pixel.0 = [height, height, height, 1.0];
        }
        Ok(image.into())
    })?;
    Ok(StoredPicture { is_grey: true, ..picture })
}

/// The last width and height in its name.
fn named_size(path: &Path) -> Option<(u32, u32)> {
    let name = path.file_stem()?.to_string_lossy().to_lowercase();
    let is_other = |character: char| !character.is_ascii_digit();
    name.rmatch_indices('x').find_map(|(at, _)| {
        let (width, height) = (name[..at].rsplit(is_other).next()?, name[at + 1..].split(is_other).next()?);
        width.parse().ok().zip(height.parse().ok())
    })
}
