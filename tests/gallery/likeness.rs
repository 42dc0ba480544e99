//! How unlike two pictures look: SSIM's terms of contrast and structure, and the difference of their local colours.
//!
//! Wang, Bovik, Sheikh and Simoncelli, "Image quality assessment: from error visibility to structural similarity", 2004.
//! SSIM's term of luminance is left out: it takes one code in the dark for more than a tenth of the light.

use std::fmt;

use eddyline_io::Picture;

/// The paper's window, and the constant that keeps flat places from dividing by zero.
const SIGMA: f32 = 1.5;
const RADIUS: i32 = 5;
const C2: f32 = 0.03 * 0.03;
/// An effect may fill little of its picture, so errors are averaged over each square of this side, and the worst counts.
const PATCH: usize = 16;

/// A change of one code at random gives 0.013, and a step that is 1/256 longer up to 0.02. A blur of one pixel gives 0.04 to 0.25.
const DETAIL_TOLERANCE: f32 = 0.04;
/// Of the whole range: in the worst patch, and over the picture.
const COLOUR_TOLERANCES: (f32, f32) = (0.02, 0.005);

/// A number for each pixel.
#[derive(Clone)]
pub struct Plane {
    width: usize,
    values: Vec<f32>,
}

impl Plane {
    /// Red, green and blue over black, and alpha, from 0 to 1.
    fn channels(picture: &Picture) -> [Self; 4] {
        std::array::from_fn(|channel| {
            let shares =
                picture.rgba.as_chunks().0.iter().map(|pixel: &[u8; 4]| pixel.map(|code| f32::from(code) / 255.0));
            let values = shares.map(|pixel| pixel[channel] * if channel < 3 { pixel[3] } else { 1.0 }).collect();
            Self { width: picture.width as usize, values }
        })
    }

    fn with(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            width: self.width,
            values: self.values.iter().zip(&other.values).map(|(&a, &b)| combine(a, b)).collect(),
        }
    }

    fn local_mean(&self) -> Self {
        self.smoothed_and_turned().smoothed_and_turned()
    }

    /// Smooths each row, and makes it a column.
    fn smoothed_and_turned(&self) -> Self {
        let taps = Vec::from_iter((-RADIUS..=RADIUS).map(|step| (step, (-0.5 * (step as f32 / SIGMA).powi(2)).exp())));
        let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
        let smoothed = |row: &[f32], x: i32| {
            let at = |step: i32| row[(x + step).clamp(0, self.width as i32 - 1) as usize];
            taps.iter().map(|&(step, weight)| weight * at(step)).sum::<f32>() / total
        };
        let columns =
            (0..self.width as i32).flat_map(|x| self.values.chunks(self.width).map(move |row| smoothed(row, x)));
        Self { width: self.values.len() / self.width, values: columns.collect() }
    }

    fn local_variance(&self) -> Self {
        self.with(self, |a, b| a * b).local_mean().with(&self.local_mean(), |square, mean| square - mean * mean)
    }

    pub fn mean(&self) -> f32 {
        self.values.iter().sum::<f32>() / self.values.len() as f32
    }

    fn worst_patch(&self) -> f32 {
        let starts = |side: usize| (0..side - PATCH).step_by(PATCH / 2).chain([side - PATCH]);
        let total = |x: usize, y: usize| -> f32 {
            self.values.chunks(self.width).skip(y).take(PATCH).flat_map(|row| &row[x..][..PATCH]).sum()
        };
        let totals = starts(self.values.len() / self.width).flat_map(|y| starts(self.width).map(move |x| total(x, y)));
        totals.fold(0.0, f32::max) / (PATCH * PATCH) as f32
    }
}

/// Each is that of the pixel's worst channel.
pub struct Errors {
    /// One less the product of contrast and structure, which comes to σ²(a − b) / (σ²(a) + σ²(b) + C₂).
    pub detail: Plane,
    pub colour: Plane,
}

impl Errors {
    /// The pictures are of one size.
    pub fn between(a: &Picture, b: &Picture) -> Self {
        let channels = Plane::channels(a).into_iter().zip(Plane::channels(b)).map(|(a, b)| {
            let (difference, variances) =
                (a.with(&b, |a, b| a - b), a.local_variance().with(&b.local_variance(), |a, b| a + b));
            let (detail, shift) =
                (difference.local_variance().with(&variances, |lost, all| lost / (all + C2)), difference.local_mean());
            Self { detail, colour: shift.with(&shift, |shift, _| shift.abs()) }
        });
        let worse = |a: Self, b: Self| Self {
            detail: a.detail.with(&b.detail, f32::max),
            colour: a.colour.with(&b.colour, f32::max),
        };
        channels.reduce(worse).expect("there are four")
    }

    pub fn are_slight(&self) -> bool {
        self.detail.worst_patch() <= DETAIL_TOLERANCE
            && self.colour.worst_patch() <= COLOUR_TOLERANCES.0
            && self.colour.mean() <= COLOUR_TOLERANCES.1
    }

    /// Red for detail and cyan for colour. Each is half bright at its tolerance.
    pub fn map(&self) -> Picture {
        let rgba = self.detail.values.iter().zip(&self.colour.values).flat_map(|(detail, colour)| {
            let [red, cyan] =
                [detail / DETAIL_TOLERANCE, colour / COLOUR_TOLERANCES.0].map(|share| (128.0 * share) as u8);
            [red, cyan, cyan, 255]
        });
        let Plane { width, values } = &self.detail;
        Picture { width: *width as u32, height: (values.len() / width) as u32, rgba: rgba.collect() }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (detail, patch, whole) = (self.detail.worst_patch(), self.colour.worst_patch(), self.colour.mean());
        let (for_patch, for_whole) = COLOUR_TOLERANCES;
        write!(formatter, "detail {detail:.4} of {DETAIL_TOLERANCE}, ")?;
        write!(formatter, "colour {patch:.4} of {for_patch} in a patch and {whole:.4} of {for_whole} overall")
    }
}
