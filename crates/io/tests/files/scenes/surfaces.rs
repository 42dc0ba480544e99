//! Dirty meshes are turned to face outwards, which shows in the volume that their rows enclose.

use std::fmt::Write;

use eddyline_io::scene::Surface;
use glam::{Vec3, Vec4};
use proptest::prelude::*;

use super::read;
use crate::seeded;

type Triangle = [Vec3; 3];

fn cube(low: f32, side: f32) -> Vec<Triangle> {
    let corner = |index: u8| low + side * Vec3::from([4, 2, 1].map(|bit| f32::from(index & bit != 0)));
    let sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|corners| corners.map(corner)).collect()
}

fn flipped(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// By the divergence theorem.
fn volume(triangles: &[Triangle]) -> f32 {
    let mut text = String::new();
    for [a, b, c] in triangles {
        [a, b, c].iter().for_each(|corner| writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z).unwrap());
        text += "f -3 -2 -1\n";
    }
    let scene = read("a.obj", text).unwrap();
    let shape = scene.shape(&[0], &scene.joined([]), 0.0);
    let rows = Surface::new(&scene, &[0], &shape).rows(&shape);
    assert!(rows.len() <= Surface::most_rows(triangles.len(), shape.positions.len()));
    let corners = rows[rows[0][1] as usize..].as_chunks::<3>().0.iter().take(triangles.len());
    corners.map(|rows| rows.map(|row| Vec4::from(row).truncate())).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn a_hollow_stays_hollow_even_inside_out() {
    let hollow = [cube(0.0, 3.0), flipped(cube(1.0, 1.0))].concat();
    assert_eq!([volume(&hollow), volume(&flipped(hollow))].map(f32::round), [26.0; 2]);
}

#[test]
fn a_flipped_part_is_no_hollow_for_being_in_the_box_round_another() {
    let (origin, [x, y, z]) = (Vec3::ZERO, Vec3::AXES.map(|axis| 6.0 * axis));
    let wedge = vec![[x, y, z], [origin, y, x], [origin, z, y], [origin, x, z]];
    assert_eq!(volume(&[wedge, flipped(cube(4.0, 1.0))].concat()).round(), 36.0 + 1.0);
}

#[test]
fn faces_that_are_not_joined_face_out_together() {
    let shrunk = |triangle: Triangle| triangle.map(|corner| corner.lerp(triangle.iter().sum::<Vec3>() / 3.0, 0.001));
    let tilt = glam::Quat::from_scaled_axis(Vec3::new(0.3, 0.5, 0.7));
    let loose = Vec::from_iter(cube(1.0, 2.0).into_iter().map(|triangle| shrunk(triangle.map(|corner| tilt * corner))));
    assert_eq!([volume(&loose), volume(&flipped(loose))].map(f32::round), [8.0; 2]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn overlapping_cubes_face_out_whichever_faces_are_flipped(flips in prop::collection::vec(any::<[bool; 12]>(), 1..9)) {
        let cubes = (0..flips.len()).flat_map(|index| cube(0.3 * index as f32, 1.0));
        let mixed = cubes.zip(flips.as_flattened()).map(|([a, b, c], &flip)| if flip { [a, c, b] } else { [a, b, c] });
        prop_assert!((volume(&mixed.collect::<Vec<_>>()) - flips.len() as f32).abs() < 1e-3);
    }
}
