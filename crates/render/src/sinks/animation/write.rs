//! Lays the slots of points out in pictures and in a mesh, and publishes those with their manifest.

use std::path::Path;

use eddyline_flipbook::Texture;
use eddyline_graph::Role;
use eddyline_io::{Baked, Coding, Depth, Draft, Format, Mesh, Part, Vertex};

use super::Animation;
use super::layout::{self, Layout};
use super::slots::{Slots, Texel};
use crate::engine::{self, PointAnimation};
use crate::{Error, Report, Stored, textures};

/// Half the side of a quad at rest, as a share of the box of all the frames. Importers drop triangles that have no area.
const QUAD: f32 = 0.005;

pub(super) fn publish(
    sink: &Animation,
    slots: &Slots,
    layout: Layout,
    fps: f64,
    report: &mut Report,
) -> Result<(), Error> {
    let (manifest, [positions, colours]) = (sink.manifest_path(), sink.texture_paths());
    let [fine, light] = super::depths(&sink.options);
    let place = |&Texel { position: [x, y, z], radius, .. }: &Texel| [x, y, z, radius];
    let drafts = [
        layout.picture(&positions, &slots.frames, fine, |frame, slot| frame.get(slot).map(place))?,
        layout.picture(&colours, &slots.frames, light, |frame, slot| frame.get(slot).map(|texel| texel.colour))?,
    ];
    let describe = |(path, output, role, depth): (&Path, &str, Role, Depth)| -> Vec<Texture> {
        let stored = Stored { output: output.into(), role, channels: 4, coding: Coding::Linear, depth };
        textures::describe(path, Format::Exr, &[stored], &sink.options, &manifest)
    };
    let pictures = [(&*positions, "position", Role::Data, fine), (&*colours, "colour", Role::Colour, light)];
    let (mesh_path, frames, bounds) = (sink.file.pattern.at(0), slots.frames.len(), bounds(slots));
    let animation = PointAnimation {
        mesh: mesh_path.file_name().unwrap_or_default().to_string_lossy().into(),
        slots: slots.count(),
        frames: sink.frames.iter().collect(),
        fps,
        duration: frames as f64 / fps,
        size: [layout.width, layout.rows * frames],
        rows_per_frame: layout.rows,
        bounds,
        textures: pictures.into_iter().flat_map(describe).collect(),
    };
    let equipment = engine::equip_points(&animation, &sink.options, &manifest, report)?;
    let (mesh, baked) = quads(slots, bounds);
    eddyline_io::write_gltf(&mesh_path, &mesh, &baked)?;
    drafts.into_iter().chain(equipment).try_for_each(Draft::publish)?;
    let PointAnimation { mesh, slots, size: [width, height], duration, .. } = animation;
    report.notes.push(format!("{mesh}: {slots} slots, in textures of {width}x{height}, plays for {duration:.2} s"));
    Ok(())
}

/// The low and the high corner of the box that holds every point, whole, in every frame.
fn bounds(slots: &Slots) -> [[f32; 3]; 2] {
    let shown = || slots.frames.iter().flatten().filter(|texel| texel.radius > 0.0);
    let side = |axis: usize, sign: f32| {
        let reaches = shown().map(|texel| sign * texel.position[axis] + texel.radius);
        sign * reaches.filter(|reach| reach.is_finite()).reduce(f32::max).unwrap_or(1.0)
    };
    [-1.0, 1.0].map(|sign| [0, 1, 2].map(|axis| side(axis, sign)))
}

/// At rest, each quad lies where its slot's first point is born.
fn quads(slots: &Slots, [low, high]: [[f32; 3]; 2]) -> (Mesh, Baked) {
    let half = QUAD * (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f32::max);
    let first = |slot: usize| {
        let mut shown = slots.frames.iter().filter_map(|frame| frame.get(slot)).filter(|texel| texel.radius > 0.0);
        shown.find(|texel| texel.position.iter().all(|part| part.is_finite())).map_or(low, |texel| texel.position)
    };
    let (mut vertices, mut triangles, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for (slot, [x, y, z]) in (0..slots.count()).map(first).chain([low, high]).enumerate() {
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| vertices.len() as u32 + corner)));
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
            let position = [x + half * (2.0 * u - 1.0), y + half * (2.0 * v - 1.0), z].into();
            vertices.push(Vertex { position, normal: [0.0, 0.0, 1.0].into(), uv: [u, v].into() });
            numbers.push(slot);
        }
    }
    let mesh = Mesh { vertices, parts: vec![Part { name: "points".into(), triangles }] };
    (mesh, layout::numbered(numbers.into_iter()))
}
