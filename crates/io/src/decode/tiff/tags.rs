//! The tags of a TIFF's first picture.

use std::path::Path;

use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::{SampleFormat, Tag};

use super::bands::Layout;
use super::{Model, undecodable};
use crate::Error;
use crate::decode::unread_feature;
use crate::source::Bytes;

pub(super) const TRANSFER_FUNCTION: Tag = Tag::Unknown(301);
pub(super) const WHITE_POINT: Tag = Tag::Unknown(318);
pub(super) const PRIMARY_CHROMATICITIES: Tag = Tag::Unknown(319);
const INK_SET: Tag = Tag::Unknown(332);
const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);
const GDAL_METADATA: Tag = Tag::Unknown(42112);
const JPEG_COMPRESSION: u32 = 7;

pub(super) struct Tags<'a, R: Bytes> {
    path: &'a Path,
    decoder: Decoder<R>,
}

impl<'a, R: Bytes> Tags<'a, R> {
    pub fn open(path: &'a Path, bytes: R) -> Result<Self, Error> {
        Ok(Self { path, decoder: Decoder::new(bytes).map_err(|cause| undecodable(path, cause))? })
    }

    fn find(&mut self, tag: Tag) -> Result<Option<Value>, Error> {
        self.decoder.find_tag(tag).map_err(|cause| undecodable(self.path, cause))
    }

    /// There are none if the tag is missing.
    pub fn numbers(&mut self, tag: Tag) -> Result<Vec<f64>, Error> {
        let number = |value| match value {
            Value::Rational(over, under) => Some(f64::from(over) / f64::from(under)),
            other => other.into_u64().ok().map(|whole| whole as f64),
        };
        Ok(match self.find(tag)? {
            Some(Value::List(values)) => values.into_iter().filter_map(number).collect(),
            lone => lone.into_iter().filter_map(number).collect(),
        })
    }

    pub fn first(&mut self, tag: Tag) -> Result<Option<u32>, Error> {
        Ok(self.numbers(tag)?.first().map(|&number| number as u32))
    }

    fn text(&mut self, tag: Tag) -> Result<String, Error> {
        Ok(self.find(tag)?.and_then(|value| value.into_string().ok()).unwrap_or_default())
    }

    fn array<const N: usize>(&mut self, tag: Tag) -> Result<Option<[f32; N]>, Error> {
        Ok(<[f64; N]>::try_from(self.numbers(tag)?).ok().map(|numbers| numbers.map(|number| number as f32)))
    }

    pub fn layout(&mut self) -> Result<Layout, Error> {
        let bits = self.first(Tag::BitsPerSample)?.unwrap_or(1) as u8;
        let format = SampleFormat::from_u16_exhaustive(self.first(Tag::SampleFormat)?.unwrap_or(1) as u16);
        match (format, bits) {
            (SampleFormat::Uint, 1 | 2 | 4) | (SampleFormat::Uint | SampleFormat::Int, 8 | 16 | 32 | 64) => {}
            (SampleFormat::IEEEFP, 16 | 32 | 64) => {}
            _ => return Err(unread_feature(self.path, format!("BitsPerSample {bits} with SampleFormat {format:?}"))),
        }
        if self.first(Tag::FillOrder)? == Some(2) {
            return Err(unread_feature(self.path, "FillOrder 2"));
        }
        let lengths = [self.numbers(Tag::StripByteCounts)?, self.numbers(Tag::TileByteCounts)?].concat();
        Ok(Layout {
            size: self.decoder.dimensions().map_err(|cause| undecodable(self.path, cause))?,
            bands: self.first(Tag::SamplesPerPixel)?.unwrap_or(1) as usize,
            bits,
            format,
            is_planar: self.first(Tag::PlanarConfiguration)? == Some(2),
            directory: self.decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize),
            is_stored: lengths.into_iter().map(|length| length > 0.0).collect(),
            absent: self.no_data()?.unwrap_or_default(),
        })
    }

    pub fn model(&mut self, layout: &Layout, has_alpha: bool) -> Result<Model, Error> {
        let path = self.path;
        let refuse = |feature: &str| Err(unread_feature(path, feature));
        let is_measured = layout.format != SampleFormat::Uint;
        let model = match self.first(Tag::PhotometricInterpretation)?.unwrap_or_default() {
            // GDAL calls any bands of measurements grey, such as the two of a velocity.
            1 if is_measured && layout.bands > 1 && !has_alpha => Model::Channels(layout.bands.min(4)),
            0 if layout.format == SampleFormat::Int => return refuse("signed samples that are MinIsWhite"),
            grey @ (0 | 1) => Model::Grey { is_inverted: grey == 0 },
            2 => Model::Channels(3),
            3 => Model::Palette(self.palette()?),
            5 if self.first(INK_SET)? == Some(2) => return refuse("an InkSet other than CMYK"),
            5 => Model::Inks,
            6 if self.first(Tag::Compression)? != Some(JPEG_COMPRESSION)
                && self.array(Tag::ChromaSubsampling)? != Some([1.0, 1.0]) =>
            {
                return refuse("YCbCrSubSampling without JPEG compression");
            }
            6 => {
                let levels = 2_f32.powi(layout.bits.into());
                let full = [0.0, levels - 1.0, levels / 2.0, levels - 1.0, levels / 2.0, levels - 1.0];
                let luma = self.array(YCBCR_COEFFICIENTS)?.unwrap_or([0.299, 0.587, 0.114]);
                Model::YCbCr { luma, ranges: bytemuck::cast(self.array(REFERENCE_BLACK_WHITE)?.unwrap_or(full)) }
            }
            8..=10 => return refuse("Lab colour"),
            other => return refuse(&format!("PhotometricInterpretation {other}")),
        };
        if layout.bands < model.bands() {
            return Err(Error::damaged(path, "its SamplesPerPixel is too few for its PhotometricInterpretation"));
        }
        Ok(model)
    }

    /// All the reds come first, then the greens, then the blues.
    fn palette(&mut self) -> Result<Vec<[f32; 3]>, Error> {
        let map = self.numbers(Tag::ColorMap)?;
        let count = map.len() / 3;
        if count == 0 {
            return Err(Error::damaged(self.path, "it has no ColorMap"));
        }
        // Entries have 16 bits, of which many programs fill only the high byte.
        let top = if map.iter().all(|entry| entry % 256.0 == 0.0) { 65280.0 } else { 65535.0 };
        Ok((0..count).map(|index| [0, 1, 2].map(|channel| (map[channel * count + index] / top) as f32)).collect())
    }

    pub fn profile(&mut self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.find(Tag::IccProfile)?.map(|value| value.into_u8_vec().unwrap_or_default()))
    }

    pub fn no_data(&mut self) -> Result<Option<f32>, Error> {
        Ok(self.text(Tag::GdalNodata)?.trim().parse().ok())
    }

    /// The scale and the offset of the first band, from items such as `<Item name="SCALE" role="scale">0.1</Item>`.
    pub fn calibration(&mut self) -> Result<Option<[f32; 2]>, Error> {
        let metadata = self.text(GDAL_METADATA)?;
        let item = |role: &str| {
            let (_, rest) = metadata.split_once(&format!("role=\"{role}\""))?;
            rest.split(['>', '<']).nth(1)?.trim().parse().ok()
        };
        Ok(Some([item("scale").unwrap_or(1.0), item("offset").unwrap_or(0.0)]).filter(|&given| given != [1.0, 0.0]))
    }
}
