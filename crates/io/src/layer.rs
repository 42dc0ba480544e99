//! Turns light, vectors and plain numbers into the values that a picture file stores, and back.

use glam::{Mat3, Vec3};
use half::f16;

use crate::raster::{rgba, vector};
use crate::{Gamut, Raster};

/// How finely a file keeps a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// 256 codes from 0 to 1.
    Eight,
    /// 65536 codes from 0 to 1.
    Sixteen,
    /// A 16-bit float.
    Half,
    /// A 32-bit float.
    Float,
}

impl Depth {
    /// The bits in a sample.
    pub fn bits(self) -> u8 {
        match self {
            Self::Eight => 8,
            Self::Sixteen | Self::Half => 16,
            Self::Float => 32,
        }
    }

    /// The highest code. Floats have none.
    fn levels(self) -> Option<f32> {
        match self {
            Self::Eight => Some(255.0),
            Self::Sixteen => Some(65535.0),
            Self::Half | Self::Float => None,
        }
    }

    /// The nearest value that can be stored. It is always finite.
    fn nearest(self, value: f32) -> f32 {
        match self.levels() {
            _ if value.is_nan() => 0.0,
            Some(levels) => (value.clamp(0.0, 1.0) * levels).round() / levels,
            None if self == Self::Half => f16::from_f32(value).clamp(f16::MIN, f16::MAX).to_f32(),
            None => value.clamp(f32::MIN, f32::MAX),
        }
    }
}

/// What a file of codes does with a colour's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// Divides the colour by it, having raised it to cover light that hides nothing.
    Straight,
    /// Keeps both as they are.
    Premultiplied,
    /// Drops it, which leaves the colour over black.
    OverBlack,
}

/// How numbers become codes. A file of floats takes no curve and no bias: only the gamut, scale and green apply.
/// A vector that is too long for the codes is shortened, and keeps its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coding {
    /// Linear, premultiplied light, in some primaries and with sRGB's curve.
    Colour(Alpha, Gamut),
    /// Numbers from 0 to 1, as they are.
    Linear,
    /// The same for the distance from the camera, which has a channel of its own in an EXR.
    Z,
    /// A vector over its scale, with both middle codes as still.
    Flow {
        /// The speed of a full channel.
        scale: f32,
        /// Whether y is turned over.
        is_green_down: bool,
    },
    /// A displacement over its scale, as 0.5 + 0.5 × value.
    Motion {
        /// The displacement of a full channel.
        scale: f32,
        /// Whether y is turned over.
        is_green_down: bool,
    },
    /// A unit vector, as 0.5 + 0.5 × value. A missing z is worked out.
    Normal {
        /// Whether y is turned over.
        is_green_down: bool,
    },
}

/// How much of a picture its file can't hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clipping {
    /// The pixels that lie beyond the file's range.
    pub beyond: usize,
    /// Those that aren't zero.
    pub in_use: usize,
}

impl Clipping {
    /// Counts a picture, or a part of one. Codes are meant to clip light, so that isn't counted.
    pub fn add(&mut self, plain: &Raster, coding: Coding, depth: Depth) {
        let (least, most, channels) = match (coding, depth) {
            (_, Depth::Half) => (f16::MIN.to_f32(), f16::MAX.to_f32(), plain.channels),
            (_, Depth::Float) | (Coding::Colour(..) | Coding::Normal { .. }, _) => return,
            (Coding::Linear | Coding::Z, _) => (0.0, 1.0, plain.channels),
            (Coding::Flow { scale, .. } | Coding::Motion { scale, .. }, _) => (-scale, scale, plain.channels.min(2)),
        };
        let slack = (most - least) / 255.0;
        for pixel in plain.values.chunks_exact(plain.channels) {
            let (mut is_beyond, mut is_in_use) = (false, false);
            for &value in &pixel[..channels] {
                is_beyond |= value < least - slack || value > most + slack;
                is_in_use |= value != 0.0;
            }
            self.beyond += usize::from(is_beyond);
            self.in_use += usize::from(is_in_use);
        }
    }

    /// The share of the pixels in use that are clipped.
    pub fn share(self) -> f32 {
        self.beyond as f32 / self.in_use.max(1) as f32
    }
}

/// One output as a file stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The output's name.
    pub name: String,
    /// How it was encoded.
    pub coding: Coding,
    /// How finely.
    pub depth: Depth,
    /// What reading the file would give: codes over the highest code, or floats.
    pub stored: Raster,
}

impl Layer {
    /// Encodes plain numbers. A colour has four channels, flow and motion two, and a normal three.
    pub fn encode(name: &str, plain: &Raster, coding: Coding, depth: Depth) -> Self {
        let levels = depth.levels();
        let biased = |value: f32| if levels.is_some() { 0.5 + 0.5 * value } else { value };
        let shares = |pixel: &[f32], scale: f32, is_green_down| {
            let shares = turned(vector(pixel), is_green_down).map(|part| part / scale);
            if levels.is_some() { shortened(shares) } else { shares }
        };
        let mut stored = match (coding, levels) {
            (Coding::Linear | Coding::Z, _) => plain.clone(),
            (Coding::Colour(alpha, gamut), _) => {
                let matrix = gamut.to_rec_709().map(|matrix| matrix.inverse());
                plain.map(|pixel| {
                    let light = converted(rgba(pixel), matrix);
                    levels.map_or(light, |levels| colour_codes(light, alpha, levels))
                })
            }
            (Coding::Flow { scale, is_green_down }, _) => plain.map(|pixel| {
                shares(pixel, scale, is_green_down).map(|share| levels.map_or(share, |levels| flow_code(share, levels)))
            }),
            (Coding::Motion { scale, is_green_down }, _) => {
                plain.map(|pixel| shares(pixel, scale, is_green_down).map(biased))
            }
            (Coding::Normal { is_green_down }, _) => plain.map(|pixel| {
                let [x, y] = turned(vector(pixel), is_green_down);
                let normal = [x, y, pixel.get(2).copied().unwrap_or_else(|| (1.0 - x * x - y * y).max(0.0).sqrt())];
                if levels.is_some() { shortened(normal).map(biased) } else { normal }
            }),
        };
        stored.values.iter_mut().for_each(|value| *value = depth.nearest(*value));
        Self { name: name.into(), coding, depth, stored }
    }

    /// The plain numbers that a reader gets back.
    pub fn decode(&self) -> Raster {
        let (stored, levels) = (&self.stored, self.depth.levels());
        let unbiased = |value: f32| if levels.is_some() { 2.0 * value - 1.0 } else { value };
        match (self.coding, levels) {
            (Coding::Linear | Coding::Z, _) => stored.clone(),
            (Coding::Colour(alpha, gamut), _) => {
                let matrix = gamut.to_rec_709();
                stored.map(|pixel| converted(levels.map_or(rgba(pixel), |_| colour_light(rgba(pixel), alpha)), matrix))
            }
            (Coding::Flow { scale, is_green_down }, _) => stored.map(|pixel| {
                let shares = vector(pixel).map(|value| levels.map_or(value, |levels| flow_share(value, levels)));
                turned(shares, is_green_down).map(|share| share * scale)
            }),
            (Coding::Motion { scale, is_green_down }, _) => {
                stored.map(|pixel| turned(vector(pixel).map(|value| unbiased(value) * scale), is_green_down))
            }
            (Coding::Normal { is_green_down }, _) => stored.map(|pixel| {
                let [x, y] = turned(vector(pixel).map(unbiased), is_green_down);
                [x, y, unbiased(pixel[2])]
            }),
        }
    }

    /// The primaries of any colour among a file's layers.
    pub fn gamut(layers: &[Self]) -> Option<Gamut> {
        layers.iter().find_map(|layer| if let Coding::Colour(_, gamut) = layer.coding { Some(gamut) } else { None })
    }

    /// The channels of several layers of one size, side by side.
    pub fn pack(layers: &[Self]) -> Raster {
        let Raster { width, height, .. } = layers[0].stored;
        let channels = layers.iter().map(|layer| layer.stored.channels).sum();
        let mut values = Vec::with_capacity(width as usize * height as usize * channels);
        for pixel in 0..width as usize * height as usize {
            for Self { stored, .. } in layers {
                values.extend_from_slice(&stored.values[pixel * stored.channels..][..stored.channels]);
            }
        }
        Raster { width, height, channels, values }
    }
}

/// As much of a vector as leaves each of its components from −1 to 1.
pub fn shortened<const N: usize>(vector: [f32; N]) -> [f32; N] {
    let vector = vector.map(|part| part.clamp(f32::MIN, f32::MAX));
    let largest = vector.iter().fold(1.0, |largest: f32, part| largest.max(part.abs()));
    vector.map(|part| part / largest)
}

fn turned([x, y]: [f32; 2], is_green_down: bool) -> [f32; 2] {
    [x, if is_green_down { -y } else { y }]
}

/// A colour in other primaries. It is made finite first, or one channel's NaN would spread to all three.
fn converted(colour: [f32; 4], matrix: Option<Mat3>) -> [f32; 4] {
    let Some(matrix) = matrix else { return colour };
    let [light @ .., alpha] = colour.map(|value| Depth::Float.nearest(value));
    (matrix * Vec3::from(light)).extend(alpha).into()
}

/// The compiler's `display.wgsl` does the same for 8 bits.
pub(crate) fn colour_codes(colour: [f32; 4], kind: Alpha, levels: f32) -> [f32; 4] {
    let [red, green, blue, opacity] = colour.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
    let brightest = red.max(green).max(blue);
    let (alpha, divisor) = match kind {
        Alpha::OverBlack => (1.0, 1.0),
        Alpha::Premultiplied => (opacity, 1.0),
        // Dividing by the alpha that is stored keeps a faint glow free of bands.
        Alpha::Straight if brightest > opacity * 1.001 => {
            let cover = (brightest * levels - 0.05).ceil().max((opacity * levels).round()) / levels;
            (cover, cover.max(brightest))
        }
        Alpha::Straight => (opacity, opacity.max(1e-20)),
    };
    let [red, green, blue] = [red, green, blue].map(|light| to_srgb(light / divisor));
    [red, green, blue, alpha]
}

fn colour_light([red, green, blue, alpha]: [f32; 4], kind: Alpha) -> [f32; 4] {
    let cover = if kind == Alpha::Straight { alpha } else { 1.0 };
    let [red, green, blue] = [red, green, blue].map(|code| from_srgb(code) * cover);
    [red, green, blue, alpha]
}

/// Both middle codes mean still, so each sign has the same number of steps.
fn flow_code(share: f32, levels: f32) -> f32 {
    let reach = (levels - 1.0) / 2.0;
    let steps = if share.is_nan() { 0.0 } else { (share * reach).round() };
    (steps + reach + f32::from(steps >= 0.0)) / levels
}

fn flow_share(stored: f32, levels: f32) -> f32 {
    let (code, reach) = ((stored * levels).round(), (levels - 1.0) / 2.0);
    (code - reach - f32::from(code > reach)) / reach
}

pub(crate) fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// The light that an sRGB code from 0 to 1 stands for.
pub fn from_srgb(code: f32) -> f32 {
    if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
}
