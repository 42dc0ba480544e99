//! Gathers a TIFF's samples from its strips or tiles, whatever they stand for.

use std::io::{Cursor, Read};
use std::path::Path;

use image::Rgba32FImage;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{PhotometricInterpretation, SampleFormat, Tag};

use super::undecodable;
use crate::Error;
use crate::decode::canvas;
use crate::source::Bytes;

/// How the samples are stored.
pub(super) struct Layout {
    pub size: (u32, u32),
    /// The samples in a pixel.
    pub bands: usize,
    pub bits: u8,
    pub format: SampleFormat,
    pub is_planar: bool,
    /// Where the picture's tags start in the file.
    pub directory: usize,
    /// For each strip or tile, whether it is there. A sparse file leaves out those that hold only `absent`.
    pub is_stored: Vec<bool>,
    pub absent: f32,
}

/// The first four bands, as they are.
pub(super) fn read(path: &Path, mut bytes: impl Bytes, layout: &Layout) -> Result<Rgba32FImage, Error> {
    let mut file = Vec::new();
    bytes.rewind().and_then(|()| Read::read_to_end(&mut bytes, &mut file)).map_err(|cause| Error::read(path, cause))?;
    label_as_grey(&mut file, layout.directory).ok_or_else(|| Error::damaged(path, "its tags are out of place"))?;
    let mut limits = Limits::default();
    // A large height map is often one strip.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (u32::MAX as usize, u32::MAX as usize);
    let mut decoder = Decoder::new(Cursor::new(file)).map_err(|cause| undecodable(path, cause))?.with_limits(limits);

    let ((width, height), (chunk_width, chunk_height)) = (layout.size, decoder.chunk_dimensions());
    let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
    let interleaved = if layout.is_planar { 1 } else { layout.bands };
    let mut image = canvas(path, layout.size)?;
    for (chunk, &is_stored) in (0..4 * across * down).zip(&layout.is_stored) {
        let (plane, place) = ((chunk / (across * down)) as usize, chunk % (across * down));
        let (left, top) = (place % across * chunk_width, place / across * chunk_height);
        let (columns, rows) = (chunk_width.min(width - left), chunk_height.min(height - top));
        let samples = is_stored.then(|| decoder.read_chunk(chunk)).transpose();
        let samples = samples.map_err(|cause| undecodable(path, cause))?;
        // A row ends on a whole byte.
        let stride = (columns as usize * interleaved).next_multiple_of(8_usize.div_ceil(layout.bits.into()));
        for (y, x) in (0..rows).flat_map(|y| (0..columns).map(move |x| (y, x))) {
            let first = y as usize * stride + x as usize * interleaved;
            for (value, at) in image[(left + x, top + y)].0[plane..].iter_mut().zip(first..first + interleaved) {
                *value = samples.as_ref().map_or(layout.absent, |samples| sample(samples, at, layout.bits));
            }
        }
    }
    Ok(image)
}

/// The decoder unpacks any bands that are called grey, but refuses palettes, and grey with alpha that is inverted.
fn label_as_grey(file: &mut [u8], directory: usize) -> Option<()> {
    let is_big = super::BIG_SIGNATURES.iter().any(|signature| file.starts_with(signature));
    let in_order = if file.starts_with(b"II") { u16::to_le_bytes } else { u16::to_be_bytes };
    let (count_bytes, entry_bytes, value_offset) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let mut entries = file.get_mut(directory + count_bytes..)?.chunks_exact_mut(entry_bytes);
    let entry = entries.find(|entry| entry.starts_with(&in_order(Tag::PhotometricInterpretation.to_u16())))?;
    entry[2..4].copy_from_slice(&in_order(tiff::tags::Type::SHORT.to_u16()));
    entry[value_offset..][..2].copy_from_slice(&in_order(PhotometricInterpretation::BlackIsZero.to_u16()));
    Some(())
}

fn sample(samples: &DecodingResult, at: usize, bits: u8) -> f32 {
    match samples {
        DecodingResult::U8(packed) if bits < 8 => {
            let bit = at * usize::from(bits);
            f32::from(packed[bit / 8] << (bit % 8) >> (8 - bits))
        }
        DecodingResult::U8(all) => all[at].into(),
        DecodingResult::U16(all) => all[at].into(),
        DecodingResult::U32(all) => all[at] as f32,
        DecodingResult::U64(all) => all[at] as f32,
        DecodingResult::I8(all) => all[at].into(),
        DecodingResult::I16(all) => all[at].into(),
        DecodingResult::I32(all) => all[at] as f32,
        DecodingResult::I64(all) => all[at] as f32,
        DecodingResult::F16(all) => all[at].into(),
        DecodingResult::F32(all) => all[at],
        DecodingResult::F64(all) => all[at] as f32,
    }
}
