//! BMP, with the colour space of its later headers.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use image::codecs::bmp::BmpDecoder;

use super::StoredPicture;
use crate::Error;
use crate::colour::{ColourSpace, Curve, Primaries, Tagged};
use crate::source::Bytes;

/// Where the bitmap's header starts, which the offsets below count from.
const HEADER: u64 = 14;
const VERSION_4_BYTES: u32 = 108;

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    let space = space(&mut bytes).and_then(|space| bytes.rewind().map(|()| space));
    let space = space.map_err(|cause| Error::read(path, cause))?;
    Ok(StoredPicture { space, ..StoredPicture::of(path, BmpDecoder::new(bytes))? })
}

fn space(bytes: &mut impl Bytes) -> io::Result<Tagged> {
    if words::<1>(bytes, 0)?[0] < VERSION_4_BYTES {
        return Ok(Ok(ColourSpace::srgb()));
    }
    Ok(match &words::<1>(bytes, 56)?[0].to_be_bytes() {
        [0, 0, 0, 0] => calibrated(words(bytes, 60)?, words(bytes, 96)?),
        b"LINK" => Err("an ICC profile that is linked, not embedded".into()),
        b"MBED" => {
            let ([offset, length], mut profile) = (words(bytes, 112)?, Vec::new());
            bytes.seek(SeekFrom::Start(HEADER + u64::from(offset)))?;
            bytes.take(length.into()).read_to_end(&mut profile)?;
            ColourSpace::srgb().with_profile(&profile, false)
        }
        _ => Ok(ColourSpace::srgb()),
    })
}

/// The XYZ of each primary, and each channel's gamma in 16.16 fixed point. Zeros say nothing.
fn calibrated(endpoints: [u32; 9], gammas: [u32; 3]) -> Tagged {
    let curves = gammas.map(|gamma| if gamma == 0 { Curve::srgb() } else { Curve::of_gamma(gamma as f32 / 65536.0) });
    let (space, mut primaries) = (ColourSpace::srgb().with_curves(curves), Primaries::SRGB);
    if endpoints == [0; 9] {
        return Ok(space);
    }
    for (primary, xyz) in primaries.0.iter_mut().zip(endpoints.as_chunks::<3>().0) {
        let [x, y, z] = xyz.map(|fixed| fixed.cast_signed() as f32);
        *primary = [x, y].map(|part| part / (x + y + z));
    }
    space.with_primaries(primaries, "calibrated endpoints")
}

fn words<const N: usize>(bytes: &mut impl Bytes, offset: u64) -> io::Result<[u32; N]> {
    let mut words = [[0; 4]; N];
    bytes.seek(SeekFrom::Start(HEADER + offset))?;
    bytes.read_exact(words.as_flattened_mut())?;
    Ok(words.map(u32::from_le_bytes))
}
