//! ICC profiles, through moxcms.

use std::sync::Arc;

use glam::Mat3;
use moxcms::{ColorProfile, DataColorSpace, Layout, ToneReprCurve, TransformF32Executor, TransformOptions};

use super::curve::{HLG, PQ};
use super::primaries::of_rows;
use super::{ColourSpace, Curve, Tagged};

impl ColourSpace {
    /// With the colours that a profile gives. A pixel holds four inks, or else RGBA.
    pub fn with_profile(self, bytes: &[u8], holds_inks: bool) -> Tagged {
        let profile = ColorProfile::new_from_slice(bytes).map_err(unusable)?;
        let curve = |curve: &Option<ToneReprCurve>| curve_of(curve.as_ref().ok_or(unusable("it has no curve"))?);
        let hdr = profile.cicp.filter(|cicp| [PQ, HLG].contains(&(cicp.transfer_characteristics as u8)));
        match (profile.color_space, holds_inks, hdr) {
            (DataColorSpace::Rgb, false, Some(cicp)) => {
                let space = Self::of_code_points(cicp.color_primaries as u8, cicp.transfer_characteristics as u8)?;
                Ok(space.premultiplied(self.is_premultiplied))
            }
            // Its own transforms clip to sRGB's gamut and white, which curves and a matrix needn't.
            (DataColorSpace::Rgb, false, _) if profile.is_matrix_shaper() => {
                let matrix = of_rows(profile.transform_matrix(&ColorProfile::new_srgb()));
                let curves = [curve(&profile.red_trc)?, curve(&profile.green_trc)?, curve(&profile.blue_trc)?];
                Ok(Self { matrix, curves, ..self })
            }
            (DataColorSpace::Gray, false, _) if profile.pcs == DataColorSpace::Xyz => {
                Ok(Self { matrix: Mat3::IDENTITY, ..self }.with_curve(curve(&profile.gray_trc)?))
            }
            (DataColorSpace::Rgb, false, _) | (DataColorSpace::Cmyk, true, _) => {
                Ok(Self { table: Some(profile.into()), ..Self::srgb() }.premultiplied(self.is_premultiplied))
            }
            (other, ..) => Err(format!("an ICC profile for {other:?}, which doesn't fit its pixels")),
        }
    }
}

/// A profile's curves end at white. Those that floats have are replaced by ones that go on.
fn curve_of(curve: &ToneReprCurve) -> Result<Curve, String> {
    let evaluator = curve.make_linear_evaluator().map_err(unusable)?;
    let own = Curve::new(move |code| evaluator.evaluate_value(code));
    Ok([Curve::linear(), Curve::srgb()].into_iter().find(|known| known.resembles(&own)).unwrap_or(own))
}

fn unusable(cause: impl ToString) -> String {
    format!("an ICC profile that can't be used ({})", cause.to_string())
}

/// The way from a profile that is a table to sRGB's codes.
pub(super) struct Table {
    transform: Arc<TransformF32Executor>,
    holds_inks: bool,
}

impl Table {
    pub fn new(profile: &ColorProfile) -> Result<Self, String> {
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let transform = profile.create_transform_f32(Layout::Rgba, &srgb, Layout::Rgb, options).map_err(unusable)?;
        Ok(Self { transform, holds_inks: profile.color_space == DataColorSpace::Cmyk })
    }

    pub fn apply(&self, pixels: &mut [[f32; 4]]) {
        for batch in pixels.chunks_mut(4096) {
            let mut codes = vec![[0.0; 3]; batch.len()];
            let done = self.transform.transform(batch.as_flattened(), codes.as_flattened_mut());
            done.expect("both hold the same number of pixels");
            for (pixel, [red, green, blue]) in batch.iter_mut().zip(codes) {
                *pixel = [red, green, blue, if self.holds_inks { 1.0 } else { pixel[3] }];
            }
        }
    }
}
