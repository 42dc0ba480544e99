//! Transfer functions, from a stored value to linear light.

use std::sync::Arc;

/// The code points of the two HDR curves.
pub(super) const PQ: u8 = 16;
pub(super) const HLG: u8 = 18;

/// The luminance that is read as 1, in cd/m²: the white of graphics in ITU-R BT.2408.
const HDR_WHITE: f32 = 203.0;
/// The light of a full HLG signal, on its reference display of 1000 cd/m².
pub(super) const HLG_PEAK: f32 = 1000.0 / HDR_WHITE;

#[derive(Clone)]
pub(crate) struct Curve(Arc<dyn Fn(f32) -> f32 + Send + Sync>);

impl Curve {
    pub fn new(light: impl Fn(f32) -> f32 + Send + Sync + 'static) -> Self {
        Self(Arc::new(light))
    }

    pub fn linear() -> Self {
        Self::new(|value| value)
    }

    pub fn srgb() -> Self {
        Self::new(|code| if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) })
    }

    pub fn power(exponent: f32) -> Self {
        Self::new(move |code| code.abs().powf(exponent).copysign(code))
    }

    /// From a tag that can only be a power, where 2.2 is how programs say sRGB.
    pub fn of_gamma(exponent: f32) -> Self {
        if (exponent - 2.2).abs() < 1e-3 { Self::srgb() } else { Self::power(exponent) }
    }

    /// Straight lines between values that are evenly spread from 0 to 1. There are at least two.
    pub fn through(values: Vec<f32>) -> Self {
        Self::new(move |code| interpolate(&values, code.clamp(0.0, 1.0)))
    }

    /// From ITU-T H.273. The curves of SDR cameras are shown as sRGB, as players on a desktop show them.
    pub(super) fn of_code_point(code: u8) -> Option<Self> {
        Some(match code {
            1 | 2 | 6 | 7 | 11..=15 => Self::srgb(),
            4 => Self::power(2.2),
            5 => Self::power(2.8),
            8 => Self::linear(),
            PQ => Self::new(|code| perceptual_quantiser(code) / HDR_WHITE),
            17 => Self::new(|code| code.powf(2.6) * 52.37 / 48.0),
            HLG => Self::new(hybrid_log_gamma),
            _ => return None,
        })
    }

    pub fn at(&self, code: f32) -> f32 {
        self.0(code)
    }

    pub(super) fn resembles(&self, other: &Self) -> bool {
        (0..=32_u8).map(|step| f32::from(step) / 32.0).all(|code| (self.at(code) - other.at(code)).abs() < 2e-3)
    }

    /// The same curves, looked up from 0 to 1 in tables that hold every 16-bit code.
    pub(super) fn tabulated(curves: &[Self; 3]) -> [Self; 3] {
        let tabulate = |exact: &Self| {
            let table: Vec<_> = (0..=u16::MAX).map(|code| exact.at(f32::from(code) / 65535.0)).collect();
            let exact = exact.clone();
            Self::new(move |code| if (0.0..=1.0).contains(&code) { interpolate(&table, code) } else { exact.at(code) })
        };
        let red = tabulate(&curves[0]);
        curves.each_ref().map(|curve| if Arc::ptr_eq(&curve.0, &curves[0].0) { red.clone() } else { tabulate(curve) })
    }
}

fn interpolate(values: &[f32], share: f32) -> f32 {
    let place = share * (values.len() - 1) as f32;
    let before = (place as usize).min(values.len() - 2);
    values[before] + (values[before + 1] - values[before]) * (place - before as f32)
}

/// SMPTE ST 2084, in cd/m².
fn perceptual_quantiser(code: f32) -> f32 {
    let (m1, m2) = (2610.0 / 16384.0, 2523.0 / 32.0);
    let (c1, c2, c3) = (3424.0 / 4096.0, 2413.0 / 128.0, 2392.0 / 128.0);
    let root = f64::from(code.clamp(0.0, 1.0)).powf(1.0 / m2);
    (1e4 * ((root - c1).max(0.0) / (c2 - c3 * root)).powf(1.0 / m1)) as f32
}

/// The scene's light, from 0 to 1, by ITU-R BT.2100.
fn hybrid_log_gamma(code: f32) -> f32 {
    let (a, b, c) = (0.178_832_77, 0.284_668_92, 0.559_910_7);
    if code <= 0.5 { code * code / 3.0 } else { (((code - c) / a).exp() + b) / 12.0 }
}
