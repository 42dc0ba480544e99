//! A smooth curve through some points in the plane.

use crate::Spline;

/// A path or a function's graph, given by the points that it passes through.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Each has x, y and a weight, such as a river's width there, which is 1 unless it is given.
    pub points: Vec<[f64; 3]>,
}

impl Curve {
    /// Many points along it, from its first to its last, as a [`Spline`] has them.
    pub fn polyline(&self) -> Vec<[f64; 3]> {
        let points = self.points.iter().map(|&[x, y, weight]| [x, y, 0.0, weight]).collect();
        Spline { points, is_closed: false }.polyline().into_iter().map(|[x, y, _, weight]| [x, y, weight]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn points_on_a_circle_give_a_circle() {
        let on_circle = |index| (f64::from(index) * 0.4).sin_cos();
        let curve = Curve { points: (0..12).map(on_circle).map(|(y, x)| [x, y, 1.0]).collect() };
        // The first and last spans have no neighbour to bend towards.
        for [x, y, _] in &curve.polyline()[16..160] {
            assert!((x.hypot(*y) - 1.0).abs() < 1e-3, "({x}, {y}) is off the circle");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_passes_through_every_point_and_keeps_its_weights_in_range(
            given in prop::collection::vec((-3..3_i32, -3..3_i32, 0.5..2_f64), 1..8),
        ) {
            let points: Vec<_> = given.iter().map(|&(x, y, weight)| [x.into(), y.into(), weight]).collect();
            let polyline = Curve { points: points.clone() }.polyline();
            prop_assert!(points.iter().all(|point| polyline.iter().any(|on| on[..2] == point[..2])));
            prop_assert!(polyline.iter().all(|[x, y, weight]| (x + y).is_finite() && (0.5..=2.0).contains(weight)));
        }
    }
}
