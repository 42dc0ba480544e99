//! `mesh_volume` on dirty meshes, against the distances to spheres and sheets.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use glam::Vec3;
use proptest::prelude::*;

use crate::harness::{Folder, Run, seeded};

const SIDE: usize = 30;
const CELL: f32 = 1.0 / SIDE as f32;
const QUADS: usize = 32;

type Quad = [Vec3; 4];

/// Part of a surface whose two coordinates run from 0 to 1.
fn patch(at: impl Fn(f32, f32) -> Vec3) -> Vec<Quad> {
    let corner = |i: usize, j: usize| at(i as f32 / QUADS as f32, j as f32 / QUADS as f32);
    let quad = |i, j| [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)];
    (0..QUADS * QUADS).map(|index| quad(index % QUADS, index / QUADS)).collect()
}

/// From its bottom up.
fn ball(centre: Vec3, radius: f32) -> Vec<Quad> {
    patch(|u, v| {
        let ((sin, cos), ring) = ((TAU * u.fract()).sin_cos(), (PI * v).sin().max(0.0));
        centre + radius * Vec3::new(ring * sin, -(PI * v).cos(), ring * cos)
    })
}

fn play(scene: &str, quads: &[Quad], thickness: f32) -> Run {
    let (folder, mut text) = (Folder::new(), String::new());
    for quad in quads {
        quad.iter().for_each(|corner| writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z).unwrap());
        text += "f -4 -3 -2 -1\n";
    }
    folder.write("it.obj", &text);
    folder.write("cart.gltf", include_str!("../fixtures/scenes/cart.gltf"));
    folder.run(&format!(
        r#"(format: 2, outputs: {{"distance": (value: mesh_volume(scene: {scene}, like: grid(size: ({SIDE}, {SIDE}, {SIDE})),
            thickness: {thickness}))}})"#
    ))
}

/// The sign is right wherever `exact` has a clear one, and so is the distance near the surface, outside it.
#[track_caller]
fn assert_distance(quads: &[Quad], thickness: f32, exact: impl Fn(Vec3) -> Option<f32>) {
    for (index, found) in play(r#""it.obj""#, quads, thickness).first(0).values.into_iter().enumerate() {
        let point = CELL * (Vec3::from([1, SIDE, SIDE * SIDE].map(|stride| (index / stride % SIDE) as f32)) + 0.5);
        let Some(exact) = exact(point) else { continue };
        let is_right = if (0.0..3.9 * CELL).contains(&exact) {
            (found - exact).abs() < 0.1 * CELL
        } else {
            found * exact > 0.0 || exact.abs() < 0.1 * CELL
        };
        assert!(is_right, "{found} at {point} should be {exact}");
    }
}

#[test]
fn a_ball_with_a_hole_still_has_an_inside() {
    let centre = Vec3::splat(0.5);
    let holed = &ball(centre, 0.4)[5 * QUADS..];
    assert_distance(holed, 0.0, |point| (point.y > 0.25).then(|| point.distance(centre) - 0.4));
}

#[test]
fn a_hollow_is_outside() {
    let (centre, mut quads) = (Vec3::splat(0.5), ball(Vec3::splat(0.5), 0.2));
    quads.iter_mut().for_each(|quad| quad.reverse());
    quads.extend(ball(centre, 0.4));
    assert_distance(&quads, 0.0, |point| Some((point.distance(centre) - 0.3).abs() - 0.1));
}

#[test]
fn a_sheet_has_no_inside_but_its_thickness() {
    let (normal, middle) = (Vec3::new(0.2, 1.0, -0.1).normalize(), Vec3::splat(0.5));
    let (along, across) = normal.any_orthonormal_pair();
    for (width, thickness) in [(2.0, 0.0), (2.0, 0.1), (100.0, 0.0)] {
        let sheet = patch(|u, v| middle + width * ((u - 0.5) * along + (v - 0.5) * across));
        assert_distance(&sheet, thickness, |point| Some(normal.dot(point - middle).abs() - thickness / 2.0));
    }
}

#[test]
fn a_ball_that_stands_in_a_wide_floor_keeps_its_inside() {
    let centre = Vec3::new(0.5, 0.4, 0.5);
    let quads = [ball(centre, 0.3), patch(|u, v| Vec3::new(100.0 * v - 50.0, 0.2, 100.0 * u - 50.0))].concat();
    assert_distance(&quads, 0.0, |point| Some((point.distance(centre) - 0.3).min((point.y - 0.2).abs())));
}

#[test]
fn a_still_mesh_costs_nothing_after_the_first_frame() {
    let passes = |objects: &str| {
        let mut run = play(&format!(r#"scene(file: "cart.gltf", objects: "{objects}")"#), &[], 0.0);
        [0, 1, 2].map(|frame| {
            run.0.render(frame).unwrap();
            run.0.take_counts().passes
        })
    };
    let ([first, later @ ..], moving) = (passes("Post, left"), passes("Chariot à foin"));
    assert!(first > 0 && later == [0; 2] && !moving.contains(&0), "{first}, {later:?} and {moving:?}");
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn overlapping_balls_with_flipped_faces_are_their_union(
        balls in prop::array::uniform3((prop::array::uniform3(0.3_f32..0.7), 0.1_f32..0.3)),
        flips in prop::collection::vec(any::<bool>(), 3 * QUADS * QUADS),
    ) {
        let mut quads = Vec::from_iter(balls.iter().flat_map(|&(centre, radius)| ball(centre.into(), radius)));
        quads.iter_mut().zip(flips).filter(|(_, flip)| *flip).for_each(|(quad, _)| quad.reverse());
        let union = |point: Vec3| balls.iter().map(|&(centre, radius)| point.distance(centre.into()) - radius).reduce(f32::min);
        assert_distance(&quads, 0.0, union);
    }
}
