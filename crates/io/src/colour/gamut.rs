//! The primaries that colour can be written in, and the tags that name them.

use glam::Mat3;
use moxcms::ColorProfile;

use super::Primaries;

/// Where an ICC profile says when it was made.
const ICC_DATE: std::ops::Range<usize> = 24..36;

/// The primaries and the white of a file's colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gamut {
    /// Those of ITU-R BT.709 and sRGB, which graphs work in.
    #[default]
    Rec709,
    /// Those of ITU-R BT.2020.
    Rec2020,
    /// AP1, with the white of ACES.
    AcesCg,
}

impl Gamut {
    pub(crate) fn primaries(self) -> Primaries {
        match self {
            Self::Rec709 => Primaries::SRGB,
            Self::Rec2020 => Primaries::BT_2020,
            Self::AcesCg => Primaries::ACES_AP1,
        }
    }

    /// The matrix from its linear light to a graph's, unless they are the same.
    pub(crate) fn to_rec_709(self) -> Option<Mat3> {
        (self != Self::Rec709).then(|| self.primaries().to_srgb().expect("its primaries span colours"))
    }

    /// The Color Interop Forum's name for its linear light.
    pub(crate) fn interop_id(self) -> &'static str {
        match self {
            Self::Rec709 => "lin_rec709_scene",
            Self::Rec2020 => "lin_rec2020_scene",
            Self::AcesCg => "lin_ap1_scene",
        }
    }
}

/// An ICC profile of BT.2020's primaries with sRGB's curve.
pub(crate) fn rec_2020_profile() -> Vec<u8> {
    let (mut profile, srgb) = (ColorProfile::new_bt2020(), ColorProfile::new_srgb());
    (profile.red_trc, profile.green_trc, profile.blue_trc) = (srgb.red_trc, srgb.green_trc, srgb.blue_trc);
    let mut bytes = profile.encode().expect("curves and a matrix can be written");
    // A fixed date, so that a frame's bytes are the same in every render.
    bytes[ICC_DATE].copy_from_slice([2020, 1, 1, 0, 0, 0].map(u16::to_be_bytes).as_flattened());
    bytes
}
