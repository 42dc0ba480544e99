//! Primaries and white points, and the matrix from any of them to sRGB's.

use glam::{Mat3, Vec3};
use moxcms::{Matrix3d, Xyz};

const D65: [f32; 2] = [0.3127, 0.3290];
const ILLUMINANT_C: [f32; 2] = [0.310, 0.316];
const ACES_WHITE: [f32; 2] = [0.32168, 0.33767];

/// The chromaticities of red, green, blue and white, as CIE x and y.
#[derive(Clone, Copy)]
pub(crate) struct Primaries(pub [[f32; 2]; 4]);

impl Primaries {
    pub const SRGB: Self = Self([[0.64, 0.33], [0.30, 0.60], [0.15, 0.06], D65]);
    pub const ADOBE_RGB: Self = Self([[0.64, 0.33], [0.21, 0.71], [0.15, 0.06], D65]);
    pub const BT_2020: Self = Self([[0.708, 0.292], [0.170, 0.797], [0.131, 0.046], D65]);
    pub const DISPLAY_P3: Self = Self([[0.680, 0.320], [0.265, 0.690], [0.150, 0.060], D65]);
    pub const ACES_AP0: Self = Self([[0.7347, 0.2653], [0.0, 1.0], [0.0001, -0.0770], ACES_WHITE]);
    pub const ACES_AP1: Self = Self([[0.713, 0.293], [0.165, 0.830], [0.128, 0.044], ACES_WHITE]);
    const XYZ: Self = Self([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [1.0 / 3.0; 2]]);

    /// From ITU-T H.273, in which 2 is unspecified.
    pub(super) fn of_code_point(code: u8) -> Option<Self> {
        Some(match code {
            1 | 2 => Self::SRGB,
            4 => Self([[0.67, 0.33], [0.21, 0.71], [0.14, 0.08], ILLUMINANT_C]),
            5 => Self([[0.64, 0.33], [0.29, 0.60], [0.15, 0.06], D65]),
            6 | 7 => Self([[0.630, 0.340], [0.310, 0.595], [0.155, 0.070], D65]),
            8 => Self([[0.681, 0.319], [0.243, 0.692], [0.145, 0.049], ILLUMINANT_C]),
            9 => Self::BT_2020,
            10 => Self::XYZ,
            11 => Self([[0.680, 0.320], [0.265, 0.690], [0.150, 0.060], [0.314, 0.351]]),
            12 => Self::DISPLAY_P3,
            22 => Self([[0.630, 0.340], [0.295, 0.605], [0.155, 0.077], D65]),
            _ => return None,
        })
    }

    /// White stays white, by Bradford's adaptation. Plain XYZ has no white of its own, and so gets none.
    pub(super) fn to_srgb(self) -> Option<Mat3> {
        let white = if self.0[..3] == Self::XYZ.0[..3] { D65 } else { self.0[3] };
        let [from, to] = [white, D65].map(tristimulus).map(|at| Xyz::new(at.x, at.y, at.z));
        let adaptation = of_rows(moxcms::adaption_matrix_d(from, to));
        Some(Self::SRGB.to_xyz().inverse() * adaptation * self.to_xyz()).filter(Mat3::is_finite)
    }

    /// SMPTE RP 177: each primary is scaled so that the three add up to white.
    fn to_xyz(self) -> Mat3 {
        let [red, green, blue, _] = self.0.map(|[x, y]| Vec3::new(x, y, 1.0 - x - y));
        let unscaled = Mat3::from_cols(red, green, blue);
        unscaled * Mat3::from_diagonal(unscaled.inverse() * tristimulus(self.0[3]))
    }
}

fn tristimulus([x, y]: [f32; 2]) -> Vec3 {
    Vec3::new(x, y, 1.0 - x - y) / y
}

pub(super) fn of_rows(matrix: Matrix3d) -> Mat3 {
    Mat3::from_cols_array_2d(&matrix.v.map(|row| row.map(|entry| entry as f32))).transpose()
}
