//! Reads pictures. Each format's module gives its pixels as they are stored, and what its tags say of them.

mod bmp;
mod dds;
mod jpeg;
mod png;
mod radiance;
mod raw;
mod tga;
mod tiff;
mod voids;
mod webp;

use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Rgba32FImage};
pub(crate) use webp::Frames as WebPFrames;

use crate::colour::{self, ColourSpace, Converter, Tagged};
use crate::source::Bytes;
use crate::{Array, Error, Header, Loaded, Reading, Recorded};

/// 16384² pixels, which fill the largest texture on most GPUs and take 4 GiB as floats.
const MAX_PIXELS: usize = 1 << 28;

/// Reads one format's header.
pub(crate) type Opener = for<'a> fn(&'a Path, Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error>;

/// The opener that a file's first bytes call for. Formats with no signature are known by their extensions.
pub(crate) fn opener(path: &Path, start: &[u8]) -> Option<Opener> {
    let is_named = |name: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    Some(match image::guess_format(start).ok() {
        Some(ImageFormat::Png) => png::open,
        Some(ImageFormat::Jpeg) => jpeg::open,
        Some(ImageFormat::WebP) => webp::open,
        Some(ImageFormat::Dds) => dds::open,
        Some(ImageFormat::Gif) => gif,
        Some(ImageFormat::Tiff) => tiff::open,
        _ if tiff::BIG_SIGNATURES.iter().any(|signature| start.starts_with(signature)) => tiff::open,
        _ if is_named("tga") => tga::open,
        _ if raw::EXTENSIONS.into_iter().any(is_named) => raw::open,
        // These two signatures are short enough to start a terrain by chance.
        Some(ImageFormat::Bmp) => bmp::open,
        _ if start.starts_with(b"#?") => radiance::open,
        _ => return None,
    })
}

/// A picture that is not yet decoded.
pub(crate) struct StoredPicture<'a> {
    path: &'a Path,
    /// Width and height as stored.
    size: (u32, u32),
    orientation: Orientation,
    /// As [`Header::picture_bits`].
    bits: u8,
    is_grey: bool,
    samples: Samples,
    pub space: Tagged,
    pub is_animated: bool,
    recorded: Recorded,
    is_revised: bool,
    decode: Box<dyn FnOnce() -> Result<DynamicImage, Error> + 'a>,
}

/// What a decoder gives in a pixel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    Rgba,
    /// Codes that have been multiplied by alpha.
    Associated,
    /// RGBA, or NaNs where the file says that it has no data.
    WithVoids,
    /// Cyan, magenta, yellow and black, which the colour space has a profile of.
    Inks,
}

impl<'a> StoredPicture<'a> {
    /// Upright, in colour and with no tags.
    fn new(
        path: &'a Path,
        size: (u32, u32),
        bits: u8,
        decode: impl FnOnce() -> Result<DynamicImage, Error> + 'a,
    ) -> Result<Self, Error> {
        check_shape(path, size.0 as usize, size.1 as usize)?;
        Ok(Self {
            path,
            size,
            orientation: Orientation::NoTransforms,
            bits,
            is_grey: false,
            samples: Samples::Rgba,
            space: Ok(ColourSpace::usual(bits)),
            is_animated: false,
            recorded: Recorded::default(),
            is_revised: false,
            decode: Box::new(decode),
        })
    }

    /// What one of `image`'s decoders has, with its orientation and its ICC profile.
    fn of(path: &'a Path, decoder: Result<impl ImageDecoder + 'a, ImageError>) -> Result<Self, Error> {
        let undecodable = move |cause| undecodable(path, cause);
        let mut decoder = decoder.map_err(undecodable)?;
        let (size, colour) = (decoder.dimensions(), decoder.color_type());
        let bits = 8 * (colour.bytes_per_pixel() / colour.channel_count());
        let orientation = decoder.orientation().map_err(undecodable)?;
        let profile = decoder.icc_profile().map_err(undecodable)?;
        let usual = ColourSpace::usual(bits);
        let space = profile.map_or(Ok(usual.clone()), |profile| usual.with_profile(&profile, false));
        let plain = Self::new(path, size, bits, move || DynamicImage::from_decoder(decoder).map_err(undecodable))?;
        Ok(Self { orientation, is_grey: !colour.has_color(), space, ..plain })
    }

    pub fn is_turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms
    }

    pub fn header(&self) -> Header {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        let is_on_its_side = matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        Header {
            shape: if is_on_its_side { vec![width, height, 4] } else { vec![height, width, 4] },
            picture_bits: Some(self.bits),
            is_grey: self.is_grey,
            is_tagged: colour::is_unusual(self.path, &self.space, self.bits),
            recorded: self.recorded,
            is_revised: self.is_revised,
        }
    }

    pub fn decode(self, reading: Reading) -> Result<Loaded, Error> {
        let shape = self.header().shape;
        let Self { path, orientation, samples, space, decode, .. } = self;
        let converter = (reading == Reading::Light).then(|| Converter::new(path, &space)).transpose()?;
        let mut image = decode()?;
        image.apply_orientation(orientation);
        let mut values = bottom_up(path, image)?;
        let (pixels, mut filled) = (values.as_chunks_mut().0, 0);
        match samples {
            Samples::Associated => pixels.iter_mut().for_each(straighten),
            Samples::WithVoids => filled = voids::fill(pixels, shape[1]),
            Samples::Inks if converter.is_none() => pixels.iter_mut().for_each(|pixel| *pixel = unprofiled(*pixel)),
            Samples::Inks | Samples::Rgba => {}
        }
        Ok(Loaded { filled, ..Loaded::made_finite(Array { shape, values }) }.converted(converter))
    }
}

/// As one of a sequence. A GIF on its own is footage.
fn gif<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    StoredPicture::of(path, image::codecs::gif::GifDecoder::new(bytes))
}

/// RGBA floats, with never a second copy of them.
fn bottom_up(path: &Path, image: DynamicImage) -> Result<Vec<f32>, Error> {
    if let DynamicImage::ImageRgba32F(mut floats) = image {
        image::imageops::flip_vertical_in_place(&mut floats);
        return Ok(floats.into_raw());
    }
    let mut values = room(path, (image.width(), image.height()))?;
    for y in (0..image.height()).rev() {
        values.extend_from_slice(&image.crop_imm(0, y, image.width(), 1).into_rgba32f());
    }
    Ok(values)
}

fn room(path: &Path, (width, height): (u32, u32)) -> Result<Vec<f32>, Error> {
    let (shape, mut values) = ([height as usize, width as usize, 4], Vec::new());
    values.try_reserve_exact(shape.iter().product()).map_err(|_| Error::too_large(path, &shape))?;
    Ok(values)
}

/// A picture of zeros, for a decoder to fill.
fn canvas(path: &Path, (width, height): (u32, u32)) -> Result<Rgba32FImage, Error> {
    let mut values = room(path, (width, height))?;
    values.resize(4 * width as usize * height as usize, 0.0);
    Ok(Rgba32FImage::from_raw(width, height, values).expect("it has that size"))
}

fn straighten([colour @ .., alpha]: &mut [f32; 4]) {
    if *alpha > 0.0 {
        *colour = colour.map(|code| code / *alpha);
    }
}

/// The codes of ideal inks, each of which takes away its share of the light.
fn unprofiled([cyan, magenta, yellow, black]: [f32; 4]) -> [f32; 4] {
    let [red, green, blue] = [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black));
    [red, green, blue, 1.0]
}

/// A picture's shape as an array, if it has a size that can be read.
pub(crate) fn check_shape(path: &Path, width: usize, height: usize) -> Result<Vec<usize>, Error> {
    let shape = vec![height, width, 4];
    match width.checked_mul(height) {
        Some(0) => Err(Error::damaged(path, "it has no pixels")),
        Some(..=MAX_PIXELS) => Ok(shape),
        _ => Err(Error::too_large(path, &shape)),
    }
}

fn undecodable(path: &Path, cause: ImageError) -> Error {
    match cause {
        ImageError::IoError(cause) => Error::read(path, cause),
        ImageError::Limits(_) => Error::unsupported(path, "needs too much memory to decode", "a smaller picture"),
        ImageError::Unsupported(cause) => unread_feature(path, cause),
        other => Error::damaged(path, other.to_string().trim_end()),
    }
}

fn unread_feature(path: &Path, feature: impl ToString) -> Error {
    let found = format!("has a feature that is not read ({})", feature.to_string());
    Error::unsupported(path, found, "an ordinary PNG, JPEG or EXR")
}
