//! PNG, and what its chunks say.

use std::io::Seek;
use std::path::Path;

use image::codecs::png::PngDecoder;
use png::Info;

use super::StoredPicture;
use crate::colour::{ColourSpace, Curve, Primaries, Tagged};
use crate::source::Bytes;
use crate::{Error, Recorded};

pub(super) fn open<'a>(path: &'a Path, mut bytes: Box<dyn Bytes + 'a>) -> Result<StoredPicture<'a>, Error> {
    // A header that is damaged says nothing, and is left for the decoder to refuse.
    let info = png::Decoder::new(&mut bytes).read_info().map(|reader| reader.info().clone()).unwrap_or_default();
    bytes.rewind().map_err(|cause| Error::read(path, cause))?;
    let text = |key: &str| Some(info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == key)?.text.clone());
    let recorded = Recorded::parse(text).map_err(|detail| Error::damaged(path, detail))?;
    let picture = StoredPicture::of(path, PngDecoder::new(bytes))?;
    let is_animated = info.animation_control.is_some_and(|control| control.num_frames > 1);
    let (space, is_revised) = (space(&info, picture.bits), picture.is_turned());
    Ok(StoredPicture { recorded, space, is_animated, is_revised, ..picture })
}

/// In the order of precedence that the specification gives. `sBIT` changes nothing, since samples span their whole range.
fn space(info: &Info<'_>, bits: u8) -> Tagged {
    let mut space = ColourSpace::srgb();
    if let Some(points) = info.coding_independent_code_points {
        let space = ColourSpace::of_code_points(points.color_primaries, points.transfer_function);
        let space = space.map_err(|tag| format!("{tag} in its cICP chunk"))?;
        return Ok(if points.is_video_full_range_image { space } else { space.narrowed(bits) });
    }
    if let Some(profile) = &info.icc_profile {
        return space.with_profile(profile, false);
    }
    if info.srgb.is_some() {
        return Ok(space);
    }
    if let Some(gamma) = info.gama_chunk.map(|gamma| gamma.into_value()).filter(|&gamma| gamma > 0.0) {
        space = space.with_curve(Curve::of_gamma(gamma.recip()));
    }
    let Some(chunk) = info.chrm_chunk else { return Ok(space) };
    let points = [chunk.red, chunk.green, chunk.blue, chunk.white];
    let primaries = Primaries(points.map(|(x, y)| [x, y].map(|coordinate| coordinate.into_value())));
    space.with_primaries(primaries, "cHRM chromaticities")
}
