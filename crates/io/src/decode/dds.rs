//! A DDS texture's largest level.

use std::path::Path;

use dds::header::{AlphaMode, Dx9PixelFormat, Header, ParseOptions, PixelFormatFlags, RgbBitCount};
use dds::{Channels, ColorFormat, Decoder, DecodingError, Format, HeaderError, ImageViewMut, Precision};

use super::{Samples, StoredPicture, canvas, unread_feature};
use crate::Error;
use crate::colour::ColourSpace;
use crate::source::Bytes;

pub(super) fn open<'a>(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let mut decoder = decoder(bytes).map_err(|cause| undecodable(path, cause))?;
    let (header, format, size) = (decoder.header(), decoder.format(), decoder.main_size());
    let kinds =
        [(header.is_cube_map(), "cube map"), (header.is_volume(), "volume"), (header.array_size() > 1, "array")];
    if let Some((_, kind)) = kinds.into_iter().find(|(is, _)| *is) {
        return Err(Error::unsupported(path, format!("is a DDS {kind}"), "a single 2D texture"));
    }
    let alpha = match format {
        // The decoder divides these by their alpha itself.
        Format::BC2_UNORM_PREMULTIPLIED_ALPHA | Format::BC3_UNORM_PREMULTIPLIED_ALPHA => AlphaMode::Straight,
        _ => header.alpha_mode(),
    };
    let bits = match format.precision() {
        Precision::U8 => 8,
        Precision::U16 => 16,
        Precision::F32 => 32,
    };
    let mut picture = StoredPicture::new(path, (size.width, size.height), bits, move || {
        let mut image = canvas(path, (size.width, size.height))?;
        let view = ImageViewMut::new(bytemuck::cast_slice_mut(&mut image), size, ColorFormat::RGBA_F32);
        decoder.read_surface(view.expect("it has that size")).map_err(|cause| undecodable(path, cause))?;
        if matches!(format, Format::BC5_UNORM | Format::BC5_SNORM) {
            image.pixels_mut().for_each(|pixel| pixel[2] = normal_z(pixel[0], pixel[1]));
        }
        if alpha == AlphaMode::Opaque {
            image.pixels_mut().for_each(|pixel| pixel[3] = 1.0);
        }
        Ok(image.into())
    })?;
    picture.is_grey = format.channels() == Channels::Grayscale;
    match (alpha, bits) {
        (AlphaMode::Custom, _) => picture.space = Err("a custom alpha mode".into()),
        (AlphaMode::Premultiplied, 8 | 16) => picture.samples = Samples::Associated,
        (AlphaMode::Straight | AlphaMode::Unknown, 32) if format.channels() == Channels::Rgba => {
            picture.space = Ok(ColourSpace::linear().premultiplied(false));
        }
        _ => {}
    }
    Ok(picture)
}

/// Programs differ on the masks of 8-bit grey, which needs none.
fn decoder<R: Bytes>(mut bytes: R) -> Result<Decoder<R>, DecodingError> {
    let header = Header::read(&mut bytes, &ParseOptions::new_permissive(None))?;
    match header.dx9().map(|header| &header.pixel_format) {
        Some(Dx9PixelFormat::Mask(masks))
            if (masks.flags, masks.rgb_bit_count) == (PixelFormatFlags::LUMINANCE, RgbBitCount::Count8) =>
        {
            Decoder::from_header_with(bytes, header, Format::R8_UNORM)
        }
        _ => Decoder::from_header(bytes, header),
    }
}

/// BC5 is the format of normal maps, which leave it to their reader to work out the third component.
fn normal_z(red: f32, green: f32) -> f32 {
    let [x, y] = [red, green].map(|code| 2.0 * code - 1.0);
    0.5 + 0.5 * (1.0 - x * x - y * y).max(0.0).sqrt()
}

fn undecodable(path: &Path, cause: DecodingError) -> Error {
    match cause {
        DecodingError::Io(cause) | DecodingError::Header(HeaderError::Io(cause)) => Error::read(path, cause),
        DecodingError::Format(cause) => unread_feature(path, cause),
        other => Error::damaged(path, other),
    }
}
