//! The form that frames are asked for in, and the way from that to RGBA codes.

/// How a frame arrives from its decoder.
#[derive(Clone, Copy)]
pub(super) enum Pixels {
    /// As RGBA, which ffmpeg makes with the matrix of this name.
    Rgba { is_deep: bool, matrix: &'static str },
    /// As planes of more than 8 bits. ffmpeg's own conversion of those puts white at 65280 of 65535.
    Planes(Planes),
}

/// Luma, chroma at every pixel, and alpha.
#[derive(Clone, Copy)]
pub(super) struct Planes {
    pub bits: u8,
    /// The shares of red and of blue in luma. Grey has no chroma.
    pub weights: Option<[f32; 2]>,
    pub has_alpha: bool,
    pub is_full_range: bool,
}

impl Pixels {
    pub const RGBA8: Self = Self::Rgba { is_deep: false, matrix: "auto" };

    pub fn picture_bits(self) -> u8 {
        if matches!(self, Self::Rgba { is_deep: false, .. }) { 8 } else { 16 }
    }

    /// The bytes in a pixel.
    pub fn bytes(self) -> usize {
        match self {
            Self::Rgba { is_deep, .. } => 4 << u8::from(is_deep),
            Self::Planes(Planes { weights, has_alpha, .. }) => 2 * (weights.map_or(1, |_| 3) + usize::from(has_alpha)),
        }
    }

    /// ffmpeg's name for the format, and options for its scaler.
    pub fn request(self) -> (String, String) {
        match self {
            Self::Rgba { is_deep, matrix } => {
                (if is_deep { "rgba64le" } else { "rgba" }.into(), format!("in_color_matrix={matrix}"))
            }
            Self::Planes(Planes { bits, weights, has_alpha, .. }) => {
                let planes = weights.map_or("gray", |_| if has_alpha { "yuva444p" } else { "yuv444p" });
                // With one range at both ends, whichever it is, the codes are left alone.
                (format!("{planes}{bits}le"), "in_range=full:out_range=full".into())
            }
        }
    }

    /// Straight codes, from 0 to 1.
    pub fn rgba(self, frame: &[u8]) -> Vec<f32> {
        let words = frame.as_chunks().0;
        match self {
            Self::Rgba { is_deep: false, .. } => frame.iter().map(|&code| f32::from(code) / 255.0).collect(),
            Self::Rgba { .. } => words.iter().map(|&code| f32::from(u16::from_le_bytes(code)) / 65535.0).collect(),
            Self::Planes(planes) => {
                let count = frame.len() / self.bytes();
                let pixel = |at| planes.rgba(|plane| u16::from_le_bytes(words[plane * count + at]).into());
                (0..count).map(pixel).collect::<Vec<_>>().into_flattened()
            }
        }
    }
}

impl Planes {
    /// By ITU-T H.273.
    fn rgba(self, code: impl Fn(usize) -> f32) -> [f32; 4] {
        let (step, top) = ((1 << (self.bits - 8)) as f32, ((1 << self.bits) - 1) as f32);
        let [black, luma_range, chroma_range] =
            if self.is_full_range { [0.0, top, top] } else { [16.0, 219.0, 224.0].map(|codes| codes * step) };
        let luma = (code(0) - black) / luma_range;
        let [red, green, blue] = self.weights.map_or([luma; 3], |[red_share, blue_share]| {
            let channel = |plane, share: f32| luma + 2.0 * (1.0 - share) * (code(plane) - 128.0 * step) / chroma_range;
            let (red, blue) = (channel(2, red_share), channel(1, blue_share));
            [red, (luma - red_share * red - blue_share * blue) / (1.0 - red_share - blue_share), blue]
        });
        [red, green, blue, if self.has_alpha { code(3) / top } else { 1.0 }].map(|code| code.clamp(0.0, 1.0))
    }
}
