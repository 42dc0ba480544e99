//! The cubic Bézier curve between two keys.

/// The handle on one side of a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tangent {
    /// The change of value in a second.
    pub slope: f64,
    /// How far it reaches, as a share of the time to the next key on its side.
    pub weight: f64,
}

impl Tangent {
    /// The weight at which time runs evenly along the curve.
    pub const EVEN: f64 = 1.0 / 3.0;

    /// A handle of that weight.
    pub fn even(slope: f64) -> Self {
        Self { slope, weight: Self::EVEN }
    }
}

/// The last three control points of each coordinate, of which the first is zero. Time runs to 1.
pub(super) struct Bezier {
    time: [f64; 3],
    value: [f64; 3],
}

impl Bezier {
    pub fn new(duration: f64, rise: f64, [from, to]: [Tangent; 2]) -> Self {
        let reach = |handle: Tangent| handle.slope * handle.weight * duration;
        Self { time: [from.weight, 1.0 - to.weight, 1.0], value: [reach(from), rise - reach(to), rise] }
    }

    /// How far the value has risen after this share of the time. `on_piece` hears how often it has turned back.
    pub fn walk(&self, share: f64, on_piece: &mut dyn FnMut(f64)) -> f64 {
        let along = self.parameter_at(share);
        on_piece(self.turns().into_iter().filter(|turn| (1e-6..along.min(1.0 - 1e-6)).contains(turn)).count() as f64);
        cubic(self.value, along)
    }

    /// Weights of at most 1 keep time from running backwards, so bisection finds the only answer.
    fn parameter_at(&self, share: f64) -> f64 {
        if self.time == [Tangent::EVEN, 1.0 - Tangent::EVEN, 1.0] {
            return share;
        }
        (1..=f64::MANTISSA_DIGITS)
            .map(|digit| 0.5_f64.powi(digit as i32))
            .fold(0.0, |along, step| if cubic(self.time, along + step) < share { along + step } else { along })
    }

    /// The roots of the value's derivative. Those that it lacks are not finite.
    fn turns(&self) -> [f64; 2] {
        let [p, q, r] = self.value;
        let (a, half_b, c) = (3.0 * (p - q) + r, q - 2.0 * p, p);
        let larger = -(half_b + (half_b * half_b - a * c).sqrt().copysign(half_b));
        [larger / a, c / larger]
    }
}

fn cubic([p, q, r]: [f64; 3], along: f64) -> f64 {
    let left = 1.0 - along;
    along * (3.0 * left * (left * p + along * q) + along * along * r)
}
