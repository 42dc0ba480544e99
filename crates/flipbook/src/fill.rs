//! Spreads known values into the gaps between them: colour under transparency, and vectors past a silhouette.

use crate::raster::{Raster, Texel, centre};

/// Keeps each value as far as its weight, from 0 to 1, trusts it, and makes up the rest from those nearest to it.
/// This is the pull and push of Gortler and others, "The Lumigraph" (1996). With no weight anywhere, all is zero.
pub(crate) fn fill<T: Texel>(values: &Raster<T>, weights: &Raster<f32>) -> Raster<T> {
    let mut filled = values.clone();
    push(&mut filled, weights);
    filled
}

/// The same at half the size, given the value and the weight at each column and row.
pub(crate) fn fill_halved<T: Texel>(
    width: usize,
    height: usize,
    known: &dyn Fn(usize, usize) -> (T, f32),
) -> Raster<T> {
    let mut weights = Raster::blank(width.div_ceil(2), height.div_ceil(2));
    let mut values = Raster::from_fn(weights.width, weights.height, |x, y| {
        let block = [(2 * x, 2 * y), (2 * x + 1, 2 * y), (2 * x, 2 * y + 1), (2 * x + 1, 2 * y + 1)];
        let block = block.into_iter().filter(|&(x, y)| x < width && y < height).map(|(x, y)| known(x, y));
        let (sum, total) = block
            .filter(|&(_, weight)| weight > 1e-20)
            .fold((T::default(), 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
        weights[(x, y)] = f32::min(total, 1.0);
        if total > 0.0 { sum * total.recip() } else { sum }
    });
    if values.texels.len() > 1 {
        push(&mut values, &weights);
    }
    values
}

fn push<T: Texel>(values: &mut Raster<T>, weights: &Raster<f32>) {
    let coarse = fill_halved(values.width, values.height, &|x, y| (values[(x, y)], weights[(x, y)]));
    for y in 0..values.height {
        for x in (0..values.width).filter(|&x| weights[(x, y)] < 1.0) {
            let weight = weights[(x, y)];
            values[(x, y)] = values[(x, y)] * weight + coarse.sample(centre(x, y) / 2.0) * (1.0 - weight);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_gap_takes_after_its_nearer_side() {
        let values = Raster::from_fn(64, 8, |x, _| if x < 32 { 1.0 } else { 0.0 });
        let filled = fill(&values, &Raster::from_fn(64, 8, |x, _| if (9..55).contains(&x) { 0.0 } else { 1.0 }));
        assert!(filled[(10, 4)] > 0.95 && filled[(53, 4)] < 0.05);
        assert_eq!((filled[(8, 4)], filled[(55, 4)]), (1.0, 0.0));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn one_known_value_fills_everything(size in (1..40usize, 1..40usize), at: usize, weight in 1e-6..1f32) {
            let (mut values, mut weights) = (Raster::from_fn(size.0, size.1, |_, _| -9.0), Raster::blank(size.0, size.1));
            let at = at % values.texels.len();
            (values.texels[at], weights.texels[at]) = (3.0f32, weight);
            prop_assert!(fill(&values, &weights).texels.iter().all(|value| (value - 3.0).abs() < 1e-4));
        }
    }
}
