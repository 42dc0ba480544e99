//! The mesh that takes the place of a flipbook's quad, so that fewer empty pixels are blended.

use std::path::{Path, PathBuf};

use eddyline_flipbook::{Manifest, Vec2};
use eddyline_io::Draft;

use super::{beside, sealed};
use crate::Error;

pub(super) fn path(manifest: &Path) -> PathBuf {
    beside(manifest, "_cutout.obj")
}

/// Each vertex's x and y from the pivot, in the picture's units, and then its u and v.
pub(super) fn vertices(manifest: &Manifest) -> impl Iterator<Item = [f32; 4]> {
    manifest.cutout.iter().map(|&[u, v]| {
        let Vec2 { x, y } = (Vec2::new(u, v) - Vec2::from(manifest.pivot)) * Vec2::from(manifest.world_size);
        [x, y, u, v]
    })
}

/// A fan of triangles that faces +z.
pub(super) fn draft(manifest: &Manifest, manifest_path: &Path) -> Result<Draft, Error> {
    let vertices = vertices(manifest).map(|[x, y, u, v]| format!("v {x} {y} 0\nvt {u} {v}\n"));
    let triangles = (2..manifest.cutout.len()).map(|a| format!("f 1/1/1 {a}/{a}/1 {b}/{b}/1\n", b = a + 1));
    let head = "# The part of a flipbook's quad that any frame shows. Written by eddyline.\no cutout\nvn 0 0 1\n";
    sealed(&path(manifest_path), &[head.into()].into_iter().chain(vertices).chain(triangles).collect::<String>(), "#")
}
