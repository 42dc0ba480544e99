//! What a file's tags say that its numbers mean, and the way from those to linear, premultiplied sRGB.

mod curve;
mod gamut;
mod icc;
mod primaries;

use std::path::Path;
use std::sync::Arc;

pub(crate) use curve::Curve;
pub use gamut::Gamut;
pub(crate) use gamut::rec_2020_profile;
use glam::{Mat3, Vec3};
use moxcms::ColorProfile;
pub(crate) use primaries::Primaries;

use crate::Error;

/// How far the matrices of one set of primaries differ, as programs round them.
const SAME_PRIMARIES: f32 = 3e-3;

/// A colour space, or else the tag that can't be honoured, as in "an ICC profile that is damaged".
pub(crate) type Tagged = Result<ColourSpace, String>;

/// What four numbers in a pixel stand for.
#[derive(Clone)]
pub(crate) struct ColourSpace {
    /// A profile that is one table, as a printer's is. It gives sRGB codes, which the rest then apply to.
    table: Option<Arc<ColorProfile>>,
    curves: [Curve; 3],
    /// From its own primaries to sRGB's.
    matrix: Mat3,
    /// The power of luminance that takes a scene's light to a display's, which only HLG has.
    system_gamma: Option<f32>,
    is_premultiplied: bool,
}

impl ColourSpace {
    /// What codes mean if nothing is said: sRGB, with straight alpha.
    pub fn srgb() -> Self {
        let curves = [Curve::srgb(), Curve::srgb(), Curve::srgb()];
        Self { table: None, curves, matrix: Mat3::IDENTITY, system_gamma: None, is_premultiplied: false }
    }

    /// What floats mean if nothing is said: linear light, premultiplied.
    pub fn linear() -> Self {
        Self::srgb().with_curve(Curve::linear()).premultiplied(true)
    }

    /// What samples of this many bits mean if nothing is said.
    pub fn usual(bits: u8) -> Self {
        if bits == 32 { Self::linear() } else { Self::srgb() }
    }

    /// From the code points of ITU-T H.273, which video and a PNG's `cICP` share.
    pub fn of_code_points(primaries: u8, transfer: u8) -> Tagged {
        let curve = Curve::of_code_point(transfer).ok_or(format!("the transfer characteristic {transfer}"))?;
        let own = Primaries::of_code_point(primaries).ok_or(format!("the colour primaries {primaries}"))?;
        let system_gamma = (transfer == curve::HLG).then_some(1.2);
        Self { system_gamma, ..Self::srgb() }.with_curve(curve).with_primaries(own, "colour primaries")
    }

    pub fn with_curve(self, curve: Curve) -> Self {
        self.with_curves([curve.clone(), curve.clone(), curve])
    }

    pub fn with_curves(self, curves: [Curve; 3]) -> Self {
        Self { curves, ..self }
    }

    /// `tag` is what the file's format calls them. Some programs write zeros for none.
    pub fn with_primaries(self, primaries: Primaries, tag: &str) -> Tagged {
        if primaries.0.as_flattened().iter().all(|&coordinate| coordinate == 0.0) {
            return Ok(self);
        }
        Ok(Self { matrix: primaries.to_srgb().ok_or(format!("{tag} that span no colours"))?, ..self })
    }

    pub fn premultiplied(self, is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..self }
    }

    /// The same with black at 16 and white at 235 of 255, or at those times 256 in 16 bits.
    pub fn narrowed(self, bits: u8) -> Self {
        let top = if bits == 8 { 255.0 } else { 65535.0 / 256.0 };
        let narrowed = |curve: Curve| Curve::new(move |code| curve.at(((code * top - 16.0) / 219.0).clamp(0.0, 1.0)));
        Self { curves: self.curves.map(narrowed), ..self }
    }

    /// Whether the two differ by no more than one program's profile of sRGB does from another's.
    fn resembles(&self, other: &Self) -> bool {
        self.table.is_none()
            && self.is_premultiplied == other.is_premultiplied
            && self.matrix.abs_diff_eq(other.matrix, SAME_PRIMARIES)
            && self.curves.iter().zip(&other.curves).all(|(own, other)| own.resembles(other))
    }
}

/// Whether a picture of this depth is in another space than the usual one. The error is a whole message.
pub(crate) fn is_unusual(path: &Path, tagged: &Tagged, bits: u8) -> Result<bool, String> {
    let space = tagged.as_ref().map_err(|tag| refusal(path, tag).to_string())?;
    Ok(!space.resembles(&ColourSpace::usual(bits)))
}

fn refusal(path: &Path, tag: &str) -> Error {
    let wanted = "a copy in another colour space, or `space: \"data\"` for its plain numbers";
    Error::unsupported(path, format!("has {tag}, so its colours can't be known"), wanted)
}

/// Turns a file's pixels into light.
pub(crate) struct Converter {
    space: ColourSpace,
    table: Option<icc::Table>,
}

impl Converter {
    pub fn new(path: &Path, tagged: &Tagged) -> Result<Self, Error> {
        let mut space = tagged.clone().map_err(|tag| refusal(path, &tag))?;
        let table = space.table.as_deref().map(icc::Table::new).transpose().map_err(|tag| refusal(path, &tag))?;
        if space.matrix.abs_diff_eq(Mat3::IDENTITY, SAME_PRIMARIES) {
            space.matrix = Mat3::IDENTITY;
        }
        space.curves = Curve::tabulated(&space.curves);
        Ok(Self { space, table })
    }

    pub fn convert(&self, pixels: &mut [[f32; 4]]) {
        /// Of BT.2020's primaries, which HLG is defined on.
        const LUMINANCE: Vec3 = Vec3::new(0.2627, 0.6780, 0.0593);
        let ColourSpace { curves, matrix, system_gamma, is_premultiplied, .. } = &self.space;
        self.table.iter().for_each(|table| table.apply(pixels));
        for [colour @ .., alpha] in pixels {
            // Premultiplied light may have no alpha at all, as a flame's hasn't.
            let cover = if *is_premultiplied && *alpha <= 0.0 { 1.0 } else { *alpha };
            let straight = if *is_premultiplied { colour.map(|value| value / cover) } else { *colour };
            let mut light = Vec3::from([0, 1, 2].map(|channel| curves[channel].at(straight[channel])));
            if let Some(gamma) = system_gamma {
                light *= curve::HLG_PEAK * light.dot(LUMINANCE).powf(gamma - 1.0);
            }
            *colour = (*matrix * light * cover).into();
        }
    }
}
