//! Where flat points are seen from. They have no box, so the view takes in wherever they have been.

use eddyline_compile::Space;

/// How much more than the points a view takes in, so that it seldom has to move.
const MARGIN: f32 = 0.15;

/// How the window wants points shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointsView {
    /// The picture's width and height.
    pub size: [u32; 2],
    /// Where the user has moved the view to, if anywhere.
    pub framing: Option<Framing>,
    /// Goes up whenever the view is to forget where the points have been.
    pub fits: u32,
}

impl Default for PointsView {
    fn default() -> Self {
        Self { size: [512; 2], framing: None, fits: 0 }
    }
}

/// The place at the middle of a picture, and the length of its shorter side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub centre: [f32; 2],
    pub span: f32,
}

/// A box, by its low corner and its high one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub [f32; 3], pub [f32; 3]);

impl Bounds {
    pub const UNIT: Self = Self([0.0; 3], [1.0; 3]);

    /// Itself if it holds the other, and otherwise a box that holds both with room to spare.
    pub fn grown_to(self, other: Self) -> Self {
        let both = Self(each(|axis| self.0[axis].min(other.0[axis])), each(|axis| self.1[axis].max(other.1[axis])));
        if both == self { self } else { both.padded() }
    }

    pub fn padded(self) -> Self {
        let spare = self.extent().map(|side| 0.5 * MARGIN * side);
        Self(each(|axis| self.0[axis] - spare[axis]), each(|axis| self.1[axis] + spare[axis]))
    }

    pub fn is_finite(&self) -> bool {
        self.extent().iter().all(|side| (side * side).is_finite())
    }

    pub fn framing(&self) -> Framing {
        let [width, height, _] = self.extent();
        let (centre, span) = ([0, 1].map(|axis| self.0[axis].midpoint(self.1[axis])), width.max(height));
        Framing { centre, span: if span > 1e-9 { span } else { 1.0 } }
    }

    fn extent(&self) -> [f32; 3] {
        each(|axis| self.1[axis] - self.0[axis])
    }
}

/// A view of flat points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub framing: Framing,
    pub size: [u32; 2],
}

impl Sight {
    pub fn pixels_per_unit(&self) -> f32 {
        self.size[0].min(self.size[1]) as f32 / self.framing.span
    }

    /// How many pixels a place is seen to the right of the middle, and above it.
    pub fn offset_of(&self, place: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (place[axis] - self.framing.centre[axis]) * self.pixels_per_unit())
    }

    /// The framing once the picture is magnified by `zoom` about its middle, and then slid by so many pixels.
    pub fn moved(&self, zoom: f32, slide: [f32; 2]) -> Framing {
        let span = (self.framing.span / zoom).clamp(1e-6, 1e9);
        let pixel = span / self.framing.span / self.pixels_per_unit();
        Framing { centre: [0, 1].map(|axis| self.framing.centre[axis] - pixel * slide[axis]), span }
    }

    /// The box that it shows.
    pub fn space(&self) -> Space {
        let ([columns, rows], [x, y]) = (self.size, self.framing.centre.map(f64::from));
        let [width, height] = self.size.map(|side| f64::from(side as f32 / self.pixels_per_unit()));
        let (origin, extent) = ([x - 0.5 * width, y - 0.5 * height, 0.0], [width, height, 1.0]);
        Space { axes: 2, resolution: [columns, rows, 1], origin, extent }
    }
}

fn each(along: impl FnMut(usize) -> f32) -> [f32; 3] {
    std::array::from_fn(along)
}
