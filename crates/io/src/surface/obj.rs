//! Writes a surface as Wavefront OBJ.

use std::fmt::{self, Write};
use std::path::Path;

use super::Surface;
use crate::layer::to_srgb;
use crate::{Draft, Error};

pub(super) fn write(path: &Path, surface: &Surface) -> Result<(), Error> {
    Draft::of_bytes(path, text(surface).expect("a string takes any text").as_bytes())?.publish()
}

/// A colour follows its position as sRGB, which is how Blender, Houdini and MeshLab read one.
fn text(Surface { positions, normals, triangles, coats }: &Surface) -> Result<String, fmt::Error> {
    let colours = coats.iter().find(|coat| coat.is_colour()).map_or(&[][..], |coat| coat.values.as_chunks::<3>().0);
    let mut text = String::from("# eddyline\no surface\ns 1\n");
    for (index, position) in positions.iter().enumerate() {
        write!(text, "v {} {} {}", position.x, position.y, position.z)?;
        for light in colours.get(index).into_iter().flatten() {
            write!(text, " {:.4}", to_srgb(light.clamp(0.0, 1.0)))?;
        }
        text.push('\n');
    }
    for normal in normals {
        writeln!(text, "vn {:.5} {:.5} {:.5}", normal.x, normal.y, normal.z)?;
    }
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|index| index + 1)) {
        writeln!(text, "f {a}//{a} {b}//{b} {c}//{c}")?;
    }
    Ok(text)
}
