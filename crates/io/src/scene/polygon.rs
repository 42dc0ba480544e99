//! Cuts a face into triangles by clipping ears, since a fan would spill out of a concave one.

use glam::Vec3;

/// The work can grow as the cube of this.
pub(super) const MOST_CORNERS: usize = 1024;

pub(super) fn triangulate(face: &[u32], position: impl Fn(u32) -> Vec3) -> Vec<[u32; 3]> {
    if let &[a, b, c] = face {
        return vec![[a, b, c]];
    }
    let area = |[a, b, c]: [u32; 3]| (position(b) - position(a)).cross(position(c) - position(a));
    let normal: Vec3 = face.windows(2).map(|edge| area([face[0], edge[0], edge[1]])).sum();
    let turn = |corners| area(corners).dot(normal);

    let (mut left, mut triangles) = (face.to_vec(), Vec::new());
    while left.len() >= 3 {
        let around = |tip: usize| [tip + left.len() - 1, tip, tip + 1].map(|index| left[index % left.len()]);
        let is_ear = |ear @ [a, b, c]: [u32; 3]| {
            let is_inside = |other| [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| turn([from, to, other]) >= 0.0);
            turn(ear) > 0.0 && !left.iter().any(|&other| !ear.contains(&other) && is_inside(other))
        };
        // A face that crosses itself may have no ear.
        let tip = (1..=left.len()).find(|&tip| is_ear(around(tip))).unwrap_or(1) % left.len();
        triangles.push(around(tip));
        left.remove(tip);
    }
    triangles
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_triangles_of_a_star_cover_it_once(radii in prop::collection::vec(0.1_f32..1.0, 3..12)) {
            let (count, angle) = (radii.len(), TAU / radii.len() as f32);
            let position = |index: u32| {
                let (sin, cos) = (index as f32 * angle).sin_cos();
                radii[index as usize] * Vec3::new(cos, 0.6 * sin, 0.8 * sin)
            };
            let exact: f32 = (0..count).map(|index| 0.5 * radii[index] * radii[(index + 1) % count] * angle.sin()).sum();
            let triangles = triangulate(&(0..count as u32).collect::<Vec<_>>(), position);
            let areas = triangles.iter().map(|corners| corners.map(position)).map(|[a, b, c]| (b - a).cross(c - a));
            prop_assert!((areas.map(|area| 0.5 * area.length()).sum::<f32>() - exact).abs() < 1e-5);
        }
    }
}
