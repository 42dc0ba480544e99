//! TIFF and BigTIFF. The `tiff` crate unpacks the samples, and the tags say here what they stand for.

mod bands;
mod tags;

use std::path::Path;

use image::metadata::Orientation;
use tiff::TiffError;
use tiff::tags::{SampleFormat, Tag};

use self::tags::Tags;
use super::{Samples, StoredPicture, unprofiled, unread_feature};
use crate::Error;
use crate::colour::{ColourSpace, Curve, Primaries, Tagged};
use crate::source::Bytes;

pub(super) const BIG_SIGNATURES: [&[u8]; 2] = [b"II+\0", b"MM\0+"];

/// What the samples of a pixel stand for: its `PhotometricInterpretation`.
enum Model {
    Grey {
        is_inverted: bool,
    },
    /// RGB, or up to four bands of numbers.
    Channels(usize),
    Palette(Vec<[f32; 3]>),
    /// The shares of red, green and blue in luma, and each sample's codes for none and for all.
    YCbCr {
        luma: [f32; 3],
        ranges: [[f32; 2]; 3],
    },
    Inks,
}

impl Model {
    fn bands(&self) -> usize {
        match self {
            Self::Grey { .. } | Self::Palette(_) => 1,
            Self::Channels(count) => *count,
            Self::YCbCr { .. } => 3,
            Self::Inks => 4,
        }
    }
}

/// The way from a pixel's samples to RGBA.
struct Pixels {
    model: Model,
    /// Whether the band after the model's is alpha.
    has_alpha: bool,
    /// The code that stands for 1. Floats, and whole numbers that are measurements, have none.
    top: Option<f32>,
    /// What GDAL says that a measurement is to be multiplied by, and what is then added.
    calibration: [f32; 2],
    no_data: Option<f32>,
}

impl Pixels {
    fn rgba(&self, samples: [f32; 4]) -> [f32; 4] {
        let bands = self.model.bands();
        if self.no_data.is_some_and(|marker| samples[..bands].iter().all(|&sample| is_marker(sample, marker))) {
            return [f32::NAN; 4];
        }
        let [scale, offset] = self.calibration;
        let values = samples.map(|sample| self.top.map_or(sample * scale + offset, |top| sample / top));
        let [red, green, blue] = match self.model {
            Model::Inks | Model::Channels(4) => return values,
            Model::Grey { is_inverted } => [if is_inverted { 1.0 - values[0] } else { values[0] }; 3],
            Model::Channels(count) => [values[0], values[1], if count > 2 { values[2] } else { 0.0 }],
            Model::Palette(ref colours) => colours.get(samples[0] as usize).copied().unwrap_or_default(),
            Model::YCbCr { luma, ranges } => {
                let [y, cb, cr] =
                    [0, 1, 2].map(|band| (samples[band] - ranges[band][0]) / (ranges[band][1] - ranges[band][0]));
                let [red, blue] = [(cr, luma[0]), (cb, luma[2])].map(|(chroma, share)| y + chroma * (1.0 - share));
                [red, (y - luma[0] * red - luma[2] * blue) / luma[1], blue].map(|code| code.clamp(0.0, 1.0))
            }
        };
        [red, green, blue, if self.has_alpha { values[bands] } else { 1.0 }]
    }
}

/// The marker is written as text, in which the largest floats are often rounded.
fn is_marker(sample: f32, marker: f32) -> bool {
    sample == marker || sample.is_nan() && marker.is_nan() || sample.abs().min(marker.abs()) > 3.4e38
}

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let mut tags = Tags::open(path, &mut bytes)?;
    let (layout, extra) = (tags.layout()?, tags.first(Tag::ExtraSamples)?);
    let (is_unsigned, calibration) = (layout.format == SampleFormat::Uint, tags.calibration()?);
    let top = (is_unsigned && calibration.is_none()).then(|| 2_f32.powi(layout.bits.into()) - 1.0);
    let bits = top.map_or(32, |_| layout.bits.clamp(8, 16).next_power_of_two());

    let model = tags.model(&layout, matches!(extra, Some(1 | 2)))?;
    let is_unlabelled_rgba = extra.is_none() && layout.bands == 4;
    let has_alpha = layout.bands > model.bands() && (matches!(extra, Some(1 | 2)) || is_unlabelled_rgba);
    let (is_grey, holds_inks) = (matches!(model, Model::Grey { .. }), matches!(model, Model::Inks));
    if holds_inks && has_alpha {
        return Err(unread_feature(path, "CMYK with alpha"));
    }
    let no_data = tags.no_data()?;
    let profile = tags.profile()?;
    let samples = match extra {
        _ if holds_inks && profile.is_some() => Samples::Inks,
        _ if no_data.is_some() => Samples::WithVoids,
        Some(1) if bits < 32 => Samples::Associated,
        _ => Samples::Rgba,
    };
    let usual = ColourSpace::usual(bits).premultiplied(bits == 32 && extra != Some(2) && no_data.is_none());
    let space = match profile {
        Some(profile) => usual.with_profile(&profile, holds_inks),
        None => colorimetry(usual, &mut tags)?,
    };
    let orientation = tags.first(Tag::Orientation)?.and_then(|code| Orientation::from_exif(code as u8));
    let is_revised = holds_inks || no_data.is_some() || calibration.is_some() || is_grey && has_alpha;

    let pixels = Pixels { model, has_alpha, top, calibration: calibration.unwrap_or([1.0, 0.0]), no_data };
    let picture = StoredPicture::new(path, layout.size, bits, move || {
        let mut image = bands::read(path, bytes, &layout)?;
        for pixel in image.pixels_mut() {
            let rgba = pixels.rgba(pixel.0);
            pixel.0 = if holds_inks && samples != Samples::Inks { unprofiled(rgba) } else { rgba };
        }
        Ok(image.into())
    })?;
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);
    Ok(StoredPicture { orientation, is_grey, samples, space, is_revised, ..picture })
}

/// TIFF's own tags for a colour space, which are older than ICC profiles.
fn colorimetry(mut space: ColourSpace, tags: &mut Tags<'_, impl Bytes>) -> Result<Tagged, Error> {
    let transfer: Vec<_> = tags.numbers(tags::TRANSFER_FUNCTION)?.iter().map(|code| *code as f32 / 65535.0).collect();
    if transfer.len() > 1 {
        // One table serves every channel, or each has its own. A table's length is a power of two.
        let length = if transfer.len().is_multiple_of(3) { (transfer.len() / 3).max(2) } else { transfer.len() };
        let tables: Vec<_> = transfer.chunks_exact(length).map(|table| Curve::through(table.into())).collect();
        space = space.with_curves([0, 1, 2].map(|channel| tables[channel % tables.len()].clone()));
    }
    let mut primaries = Primaries::SRGB;
    for (tag, points) in [(tags::PRIMARY_CHROMATICITIES, 0..3), (tags::WHITE_POINT, 3..4)] {
        let given: Vec<_> = tags.numbers(tag)?.into_iter().map(|coordinate| coordinate as f32).collect();
        if given.len() == 2 * points.len() && given.iter().any(|&coordinate| coordinate > 0.0) {
            primaries.0[points].as_flattened_mut().copy_from_slice(&given);
        }
    }
    Ok(space.with_primaries(primaries, "PrimaryChromaticities"))
}

fn undecodable(path: &Path, cause: TiffError) -> Error {
    match cause {
        TiffError::IoError(cause) => Error::read(path, cause),
        TiffError::UnsupportedError(cause) => unread_feature(path, cause),
        other => Error::damaged(path, other),
    }
}
