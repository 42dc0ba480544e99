//! Scenes, posed: against the formats' own formulas, and against Blender.

mod exports;
mod gltf;
mod surfaces;

use std::path::{Path, PathBuf};

use eddyline_io::scene::{Scene, read_scene};
use eddyline_io::{Error, Source};
use glam::Vec3;

fn fixture(name: &str) -> PathBuf {
    Path::new("../../tests/fixtures").join(name)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Scene, Error> {
    read_scene(Source::Embedded { name, bytes: bytes.as_ref() })
}

/// Every vertex, with all the animations playing.
fn positions(scene: &Scene, time: f64) -> Vec<Vec3> {
    let animation = scene.joined(0..scene.animation_names().count());
    scene.shape(&Vec::from_iter(0..scene.objects.len()), &animation, time).positions
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} should be {expected}");
}
