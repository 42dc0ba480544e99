//! Writes one picture, in the format that its path names.

use std::io::Write;
use std::path::Path;

use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::tga::TgaEncoder;
use png::{BitDepth, ColorType};

use crate::colour::rec_2020_profile;
use crate::raster::rgba;
use crate::{Depth, Draft, Error, Format, Gamut, Layer, Picture, Raster, Recorded, openexr};

const JPEG_QUALITY: u8 = 93;
const PNG_COMPRESSION: png::DeflateCompression = png::DeflateCompression::Level(2);
const PNG_CHUNK_BYTES: usize = 1 << 16;
const TGA_HEADER_BYTES: usize = 18;
/// By ITU-T H.273: BT.2020's primaries, sRGB's curve, no matrix and the full range.
const REC_2020_CICP: [u8; 4] = [9, 13, 0, 1];

/// What a file says of its numbers.
#[derive(Clone, Copy)]
struct Tags {
    recorded: Recorded,
    /// That of its colour, unless it holds data.
    gamut: Option<Gamut>,
}

impl Tags {
    /// An ICC profile, unless none is needed.
    fn profile(self) -> Option<Vec<u8>> {
        (self.gamut == Some(Gamut::Rec2020)).then(rec_2020_profile)
    }
}

/// Writes a JPEG, ignoring alpha.
pub fn write_jpeg(path: &Path, picture: &Picture) -> Result<(), Error> {
    Draft::of_picture(path, Format::Jpeg, picture)?.publish()
}

impl Draft {
    /// A PNG, JPEG or TGA of 8-bit sRGB.
    pub fn of_picture(path: &Path, format: Format, picture: &Picture) -> Result<Self, Error> {
        let tags = Tags { recorded: Recorded::default(), gamut: Some(Gamut::Rec709) };
        Self::of_bytes(path, &narrow(path, format, picture, tags)?)
    }

    /// A still of layers that have one size, and a depth and a gamut that the format has. An EXR keeps them apart. Any other
    /// packs them into four channels at most.
    pub fn of_layers(path: &Path, format: Format, layers: &[Layer]) -> Result<Self, Error> {
        Self::of_strips(path, format, layers[0].stored.height, [layers].into_iter())
    }

    /// The same from strips of the layers that come to some `height`, the top one first.
    pub fn of_strips(
        path: &Path,
        format: Format,
        height: u32,
        strips: impl Iterator<Item = impl AsRef<[Layer]>>,
    ) -> Result<Self, Error> {
        let mut strips = strips.peekable();
        let first = strips.peek().expect("a picture has a row").as_ref();
        let (width, depth) = (first[0].stored.width, first[0].depth);
        let tags = Tags { recorded: Recorded::of(first), gamut: Layer::gamut(first) };
        format.check_size(path, width, height)?;
        if format == Format::Exr {
            let (mut draft, mut planes) = (Self::create(path)?, openexr::Planes::new(first, height));
            strips.for_each(|strip| planes.add(strip.as_ref()));
            return planes.write(draft.file()).map(|()| draft).map_err(|cause| Error::unencodable(path, cause));
        }
        // A lone channel of 16 bits stays one, as the importers of height maps want.
        let is_lone = first.iter().map(|layer| layer.stored.channels).sum::<usize>() == 1;
        let form = match depth {
            Depth::Sixteen if is_lone => (ColorType::Grayscale, BitDepth::Sixteen),
            Depth::Sixteen => (ColorType::Rgba, BitDepth::Sixteen),
            _ => (ColorType::Rgba, BitDepth::Eight),
        };
        let codes = strips.map(|strip| codes(&Layer::pack(strip.as_ref()), form));
        if format == Format::Png {
            return Self::of_bytes(path, &png(path, (width, height), form, codes, tags)?);
        }
        let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
        codes.for_each(|codes| rgba.extend(codes));
        Self::of_bytes(path, &narrow(path, format, &Picture { width, height, rgba }, tags)?)
    }
}

fn codes(packed: &Raster, form: (ColorType, BitDepth)) -> Vec<u8> {
    match form {
        (ColorType::Grayscale, _) => packed.wide_codes(),
        (_, BitDepth::Sixteen) => packed.map(rgba).wide_codes(),
        _ => packed.to_picture().rgba,
    }
}

fn narrow(path: &Path, format: Format, picture: &Picture, tags: Tags) -> Result<Vec<u8>, Error> {
    let image = picture.checked(path, format)?;
    let mut bytes = Vec::new();
    match format {
        Format::Jpeg => {
            let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
            tags.profile().map_or(Ok(()), |profile| encoder.set_icc_profile(profile)).expect("a JPEG takes a profile");
            encoder.encode_image(&image)
        }
        Format::Tga => image.write_with_encoder(TgaEncoder::new(&mut bytes)),
        _ => return png(path, image.dimensions(), (ColorType::Rgba, BitDepth::Eight), [&picture.rgba], tags),
    }
    .map_err(|cause| Error::unencodable(path, cause))?;
    tags.recorded.comment().inspect(|comment| add_comment(&mut bytes, format, comment.as_bytes()));
    Ok(bytes)
}

/// A TGA has its comment after its header, which starts with the comment's length. A JPEG has it as a segment, which
/// must follow the first.
fn add_comment(file: &mut Vec<u8>, format: Format, comment: &[u8]) {
    let (at, start) = if format == Format::Tga {
        file[0] = comment.len() as u8;
        (TGA_HEADER_BYTES, Vec::new())
    } else {
        (4 + usize::from(u16::from_be_bytes([file[4], file[5]])), vec![0xff, 0xfe, 0, 2 + comment.len() as u8])
    };
    file.splice(at..at, start.iter().chain(comment).copied());
}

fn png(
    path: &Path,
    (width, height): (u32, u32),
    (colour, depth): (ColorType, BitDepth),
    strips: impl IntoIterator<Item = impl AsRef<[u8]>>,
    tags: Tags,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut info = png::Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (colour, depth);
    info.srgb = (tags.gamut == Some(Gamut::Rec709)).then_some(png::SrgbRenderingIntent::Perceptual);
    // Many programs know no `cICP` yet.
    info.icc_profile = tags.profile().map(Into::into);
    let encode = || {
        let mut encoder = png::Encoder::with_info(&mut bytes, info)?;
        encoder.set_deflate_compression(PNG_COMPRESSION);
        encoder.set_filter(png::Filter::Adaptive);
        tags.recorded.entries().try_for_each(|(key, text)| encoder.add_text_chunk(key.into(), text))?;
        let mut writer = encoder.write_header()?;
        if tags.gamut == Some(Gamut::Rec2020) {
            writer.write_chunk(png::chunk::cICP, &REC_2020_CICP)?;
        }
        let mut stream = writer.stream_writer_with_size(PNG_CHUNK_BYTES)?;
        strips.into_iter().try_for_each(|codes| stream.write_all(codes.as_ref()))?;
        stream.finish()?;
        writer.finish()
    };
    encode().map_err(|cause| Error::unencodable(path, cause))?;
    Ok(bytes)
}
