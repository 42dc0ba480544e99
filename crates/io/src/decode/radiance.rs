//! Radiance HDR, with its exposure and its primaries.

use std::path::Path;

use image::codecs::hdr::{HdrDecoder, HdrMetadata};

use super::{StoredPicture, undecodable};
use crate::Error;
use crate::colour::{ColourSpace, Curve, Primaries, Tagged};
use crate::source::Bytes;

pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    // The strict decoder refuses the signature `#?RGBE`, which many programs write.
    let decoder = HdrDecoder::with_strictness(bytes, false).map_err(|cause| undecodable(path, cause))?;
    Ok(StoredPicture { space: space(&decoder.metadata()), ..StoredPicture::of(path, Ok(decoder))? })
}

fn space(header: &HdrMetadata) -> Tagged {
    let numbers = |name: &str| -> Option<Vec<f32>> {
        let (_, text) = header.custom_attributes.iter().rfind(|(key, _)| key == name)?;
        text.split_whitespace().map(|word| word.parse().ok()).collect()
    };
    // Some programs write the power that encodes, and some the one that decodes.
    let curve = match numbers("GAMMA").as_deref() {
        Some(&[gamma]) if gamma > 0.0 => Curve::of_gamma(gamma.max(gamma.recip())),
        _ => Curve::linear(),
    };
    // Both are factors that have been applied to the pixels.
    let (exposure, correction) = (header.exposure.unwrap_or(1.0), header.color_correction.unwrap_or((1.0, 1.0, 1.0)));
    let curves = <[f32; 3]>::from(correction).map(|correction| {
        let (curve, factor) = (curve.clone(), Some(exposure * correction).filter(|&all| all > 0.0).unwrap_or(1.0));
        Curve::new(move |value| curve.at(value) / factor)
    });
    let space = ColourSpace::linear().with_curves(curves);
    match numbers("PRIMARIES").unwrap_or_default().as_chunks().0.try_into() {
        Ok(primaries) => space.with_primaries(Primaries(primaries), "PRIMARIES"),
        Err(_) => Ok(space),
    }
}
