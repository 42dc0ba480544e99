//! Describes a picture file's contents, as a manifest lists them.

use std::path::{self, Path};

use eddyline_flipbook::{self as flipbook, Texture};
use eddyline_graph::{ExportOptions, Green, Role};
use eddyline_io::{Alpha, Coding, Depth, Format};

use crate::Stored;

/// An entry for each output in a file, for the manifest at `manifest`.
pub(crate) fn describe(
    file: &Path,
    format: Format,
    layers: &[Stored],
    options: &ExportOptions,
    manifest: &Path,
) -> Vec<Texture> {
    let (file, is_exr) = (relative(file, manifest), format == Format::Exr);
    // An EXR's own picture is its first output, and for a flow, up to two lone numbers that follow it.
    let spare = layers[1..].iter().take(2).take_while(|layer| layers[0].role == Role::Flow && layer.channels == 1);
    let in_picture = if is_exr { 1 + spare.count() } else { layers.len() };
    let texture = |(index, &Stored { ref output, role, channels, coding, depth }): (usize, &Stored)| {
        let first: usize =
            if index >= in_picture { 0 } else { layers[..index].iter().map(|layer| layer.channels).sum() };
        Texture {
            output: output.clone(),
            file: file.clone(),
            channels: "rgba"[first..first + channels].into(),
            layer: (index >= in_picture).then(|| output.clone()),
            role: manifest_role(role),
            bits: depth.bits(),
            is_float: is_float(depth),
            srgb: role == Role::Colour && !is_float(depth),
            alpha: match (coding, role) {
                (Coding::Colour(Alpha::Straight, _), _) => flipbook::Alpha::Straight,
                (_, Role::Colour | Role::SixWayA) => flipbook::Alpha::Premultiplied,
                _ => flipbook::Alpha::Data,
            },
            green: match role {
                Role::Flow | Role::Motion => Some(green(options.flow_green())),
                Role::Normal => Some(green(options.normal_green())),
                _ => None,
            },
            flow_scale: if let Coding::Flow { scale, .. } = coding { Some(scale) } else { None },
        }
    };
    layers.iter().enumerate().map(texture).collect()
}

pub(crate) fn green(green: Green) -> flipbook::Green {
    match green {
        Green::Up => flipbook::Green::Up,
        Green::Down => flipbook::Green::Down,
    }
}

pub(crate) fn is_float(depth: Depth) -> bool {
    matches!(depth, Depth::Half | Depth::Float)
}

fn manifest_role(role: Role) -> flipbook::Role {
    match role {
        Role::Colour => flipbook::Role::Colour,
        Role::Data | Role::Depth | Role::Distance | Role::Assertion | Role::Warning => flipbook::Role::Data,
        Role::Flow => flipbook::Role::Flow,
        Role::Motion => flipbook::Role::Motion,
        Role::Normal => flipbook::Role::Normal,
        Role::SixWayA => flipbook::Role::SixWayA,
        Role::SixWayB => flipbook::Role::SixWayB,
    }
}

/// A file's path from the manifest's folder, with forward slashes.
fn relative(file: &Path, manifest: &Path) -> String {
    let real = |path: &Path| {
        let path = path::absolute(path).unwrap_or(path.into());
        path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
    };
    let folder = pathdiff::diff_paths(real(file), real(manifest)).unwrap_or_else(|| real(file));
    folder.join(file.file_name().unwrap_or_default()).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}
