//! JPEG, with its orientation, its profile or a camera's own colour space, and inks.

use std::io::{Cursor, Read};
use std::path::Path;

use image::codecs::jpeg::JpegDecoder;
use image::{DynamicImage, ImageDecoder, RgbaImage};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace::CMYK;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Samples, StoredPicture, undecodable};
use crate::colour::{ColourSpace, Curve, Primaries};
use crate::source::Bytes;
use crate::{Error, Recorded};

pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let (file, components, recorded) = whole(path, bytes)?;
    let mut decoder = JpegDecoder::new(Cursor::new(file.clone())).map_err(|cause| undecodable(path, cause))?;
    let (profile, exif) = (decoder.icc_profile().ok().flatten(), decoder.exif_metadata().ok().flatten());
    let mut picture = StoredPicture::of(path, Ok(decoder))?;
    match profile {
        Some(profile) if components == 4 => {
            let size = picture.size;
            picture.decode = Box::new(move || inks(path, &file, size));
            picture.space = ColourSpace::srgb().with_profile(&profile, true);
            (picture.samples, picture.is_revised) = (Samples::Inks, true);
        }
        None if exif.is_some_and(says_adobe_rgb) => {
            let curved = ColourSpace::srgb().with_curve(Curve::power(563.0 / 256.0));
            picture.space = curved.with_primaries(Primaries::ADOBE_RGB, "primaries");
        }
        _ => {}
    }
    Ok(StoredPicture { recorded, ..picture })
}

/// A camera embeds no profile. It calls the colours uncalibrated, and names the option file of DCF 2.0.
fn says_adobe_rgb(exif: Vec<u8>) -> bool {
    let Ok(exif) = exif::Reader::new().read_raw(exif) else { return false };
    let value = |tag| exif.get_field(tag, exif::In::PRIMARY).map(|field| &field.value);
    value(exif::Tag::ColorSpace).is_some_and(|space| space.get_uint(0) != Some(1))
        && matches!(value(exif::Tag::InteroperabilityIndex), Some(exif::Value::Ascii(index)) if *index == [b"R03"])
}

/// Adobe, whose convention every program follows, stores no ink as the highest code.
fn inks(path: &Path, file: &[u8], (width, height): (u32, u32)) -> Result<DynamicImage, Error> {
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(CMYK);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let decoded = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(file), options).decode();
    let inks = decoded.map_err(|cause| Error::damaged(path, cause))?.into_iter().map(|code| !code).collect();
    RgbaImage::from_raw(width, height, inks).map(Into::into).ok_or_else(|| Error::damaged(path, "it lacks some inks"))
}

/// The file, how many components its pixels have, and what its comment records. The decoder fills what is missing with
/// grey, so the markers are followed to the one that ends the picture.
fn whole(path: &Path, mut bytes: impl Read) -> Result<(Vec<u8>, u8, Recorded), Error> {
    let mut file = Vec::new();
    bytes.read_to_end(&mut file).map_err(|cause| Error::read(path, cause))?;
    let (mut rest, mut components, mut recorded) = (file.as_slice(), 0, Recorded::default());
    loop {
        if let [0xff, 0xc0..=0xc2, _, _, _, _, _, _, _, count, ..] = *rest {
            components = count;
        }
        let skipped = match *rest {
            [0xff, 0xd9, ..] => return Ok((file, components, recorded)),
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        if let Some([0xff, 0xfe, _, _, comment @ ..]) = rest.get(..skipped) {
            recorded = Recorded::in_comment(comment).map_err(|detail| Error::damaged(path, detail))?;
        }
        rest = rest.get(skipped..).ok_or_else(|| Error::damaged(path, "it is cut short"))?;
    }
}
