//! TGA, with what its extension area says of gamma and alpha.

use std::io::{self, Read, SeekFrom};
use std::path::Path;

use image::DynamicImage;
use image::codecs::tga::TgaDecoder;

use super::{Samples, StoredPicture};
use crate::colour::{ColourSpace, Curve};
use crate::source::Bytes;
use crate::{Error, Recorded};

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let extension = Extension::read(&mut bytes).ok();
    let (header, comment) = start(&mut bytes).map_err(|cause| Error::read(path, cause))?;
    let (has_fourth_byte, alpha_bits) = (header[16] == 32, header[17] & 0xf);

    let mut picture = StoredPicture::of(path, TgaDecoder::new(bytes))?;
    picture.recorded = Recorded::in_comment(&comment).map_err(|detail| Error::damaged(path, detail))?;
    match extension.map(|extension| extension.attributes) {
        Some(0..=2) if has_fourth_byte => picture = opaque_if(picture, |_| true),
        Some(4) => (picture.samples, picture.is_revised) = (Samples::Associated, true),
        // Many programs write an alpha and don't count its bits, so only one that is all zero is taken for padding.
        None if has_fourth_byte && alpha_bits == 0 => picture = opaque_if(picture, |alpha| alpha == 0),
        _ => {}
    }
    match extension {
        Some(Extension { has_correction_table: true, .. }) => picture.space = Err("a colour correction table".into()),
        Some(Extension { gamma, .. }) if gamma.is_normal() => {
            picture.space = Ok(ColourSpace::srgb().with_curve(Curve::of_gamma(gamma)));
        }
        _ => {}
    }
    Ok(picture)
}

/// The header and the comment that follows it. The file is left at its start.
fn start(bytes: &mut impl Bytes) -> io::Result<([u8; 18], Vec<u8>)> {
    let (mut header, mut comment) = ([0; 18], Vec::new());
    bytes.rewind()?;
    bytes.read_exact(&mut header)?;
    bytes.by_ref().take(header[0].into()).read_to_end(&mut comment)?;
    bytes.rewind().map(|()| (header, comment))
}

/// Drops the alpha, if that of every pixel passes a test.
fn opaque_if(picture: StoredPicture<'_>, test: fn(u8) -> bool) -> StoredPicture<'_> {
    let stored = picture.decode;
    let decode = Box::new(move || {
        let image: DynamicImage = stored()?;
        let is_padded = image.as_rgba8().is_some_and(|rgba| rgba.pixels().all(|pixel| test(pixel[3])));
        Ok(if is_padded { image.into_rgb8().into() } else { image })
    });
    StoredPicture { decode, is_revised: true, ..picture }
}

#[derive(Clone, Copy)]
struct Extension {
    /// NaN or zero if it isn't given.
    gamma: f32,
    has_correction_table: bool,
    /// Up to 2 the fourth channel is no alpha, at 3 it is straight, and at 4 the colours are multiplied by it.
    attributes: u8,
}

impl Extension {
    /// Fails if the file has none.
    fn read(bytes: &mut impl Bytes) -> io::Result<Self> {
        let (mut footer, mut area) = ([0; 26], [0; 495]);
        bytes.seek(SeekFrom::End(-26))?;
        bytes.read_exact(&mut footer)?;
        let offset = u32::from_le_bytes([footer[0], footer[1], footer[2], footer[3]]);
        if offset == 0 || !footer.ends_with(b"TRUEVISION-XFILE.\0") {
            return Err(io::ErrorKind::NotFound.into());
        }
        bytes.seek(SeekFrom::Start(offset.into()))?;
        bytes.read_exact(&mut area)?;
        let short = |at: usize| f32::from(u16::from_le_bytes([area[at], area[at + 1]]));
        Ok(Self {
            gamma: short(478) / short(480),
            has_correction_table: area[482..486] != [0; 4],
            attributes: area[494],
        })
    }
}
