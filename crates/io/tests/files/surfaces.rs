//! Surfaces from fields, against the mathematics of their shapes.

use std::collections::HashSet;
use std::f32::consts::PI;

use eddyline_io::{Handedness, Lattice, Surface, Volume, Voxel};
use glam::Vec3;
use proptest::prelude::*;

/// A field over the unit cube.
fn field(side: usize, value: impl Fn(Vec3) -> f32) -> Volume {
    let centre = |at: usize| Vec3::from([1, side, side * side].map(|stride| (at / stride % side) as f32 + 0.5));
    let values = (0..side.pow(3)).map(|at| value(centre(at) / side as f32)).collect();
    let lattice = Lattice { size: [side; 3], corner: [0.0; 3], voxel_size: 1.0 / side as f64 };
    Volume { name: "field".into(), voxel: Voxel::Scalar, lattice, values }
}

fn corners(surface: &Surface) -> impl Iterator<Item = [Vec3; 3]> {
    surface.triangles.iter().map(|triangle| triangle.map(|index| surface.positions[index as usize]))
}

fn volume(surface: &Surface) -> f32 {
    corners(surface).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn area(surface: &Surface) -> f32 {
    corners(surface).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// Its Euler characteristic, once each edge is seen to be run along once in each direction.
#[track_caller]
fn characteristic(surface: &Surface) -> isize {
    let edges: HashSet<_> = surface.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert_eq!(edges.len(), 3 * surface.triangles.len(), "an edge has more than two triangles");
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "there is a hole");
    (surface.positions.len() + surface.triangles.len()) as isize - edges.len() as isize / 2
}

#[test]
fn a_spheres_volume_and_area_converge_at_second_order_and_its_normals_are_radial() {
    let (centre, radius) = (Vec3::new(0.49, 0.5, 0.52), 0.35);
    let errors = [16, 32].map(|side| {
        let sphere = Surface::of(&field(side, |at| at.distance(centre) - radius));
        assert_eq!(characteristic(&sphere), 2);
        let mut vertices = sphere.positions.iter().zip(&sphere.normals);
        assert!(vertices.all(|(&at, &normal)| normal.distance((at - centre).normalize()) < 0.01));
        [1.0 - volume(&sphere) / (4.0 / 3.0 * PI * radius.powi(3)), 1.0 - area(&sphere) / (4.0 * PI * radius.powi(2))]
    });
    for (coarse, fine) in errors[0].into_iter().zip(errors[1]) {
        assert!(fine.abs() < 0.006 && (3.5..4.5).contains(&(coarse / fine)), "{errors:?}");
    }
}

#[test]
fn a_ring_has_its_hole() {
    let ring = |at: Vec3| ((at.x - 0.5).hypot(at.z - 0.5) - 0.3).hypot(at.y - 0.5) - 0.1;
    assert_eq!(characteristic(&Surface::of(&field(20, ring))), 0);
}

#[test]
fn the_sides_of_the_box_close_a_pool_exactly_in_any_axes() {
    for handedness in [Handedness::Left, Handedness::Right] {
        let mut pool = Surface::of(&field(8, |at| at.y - 0.4));
        pool.turn_z_up(handedness);
        assert_eq!(characteristic(&pool), 2);
        assert!((volume(&pool) - 0.4).abs() < 1e-5 && (area(&pool) - 3.6).abs() < 1e-4);
        let is_flat = |triangle: &[u32; 3], normal: Vec3| {
            triangle.iter().all(|&at| pool.normals[at as usize].dot(normal) > 0.9999)
        };
        let faces = corners(&pool).map(|[a, b, c]| (b - a).cross(c - a).normalize_and_length()).zip(&pool.triangles);
        let bent: f32 = faces
            .filter(|((normal, _), triangle)| !is_flat(triangle, *normal))
            .map(|((_, twice), _)| twice / 2.0)
            .sum();
        assert!(bent < 0.02 * 3.6, "an area of {bent} is shaded as if it were curved");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_field_gives_a_closed_manifold_with_no_flat_triangle(
        size in prop::array::uniform3(1..6_usize),
        values in prop::collection::vec(
            prop_oneof![6 => -1.0..1.0_f32, 1 => prop::sample::select(vec![0.0, 1.0, -1.0, f32::NAN, f32::MAX, f32::NEG_INFINITY])],
            125,
        ),
    ) {
        let lattice = Lattice { size, corner: [0.0; 3], voxel_size: 1.0 };
        let values = values[..size.iter().product::<usize>()].to_vec();
        let has_inside = values.iter().any(|&value| value < 0.0);
        let surface = Surface::of(&Volume { name: String::new(), voxel: Voxel::Scalar, lattice, values });
        prop_assert_eq!(characteristic(&surface) % 2, 0);
        prop_assert_eq!(!surface.triangles.is_empty(), has_inside);
        prop_assert!(volume(&surface) > -1e-4 && surface.normals.iter().all(|normal| normal.is_normalized()));
        prop_assert!(corners(&surface).all(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO));
    }
}
