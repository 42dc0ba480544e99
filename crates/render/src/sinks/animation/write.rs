//! Lays the slots out in pictures and in a mesh, and publishes those with their manifest.

use std::path::Path;

use eddyline_flipbook::Texture;
use eddyline_graph::Role;
use eddyline_io::{Baked, Coding, Depth, Draft, Format, Layer, Mesh, Part, Raster, Vertex};
use serde_json::json;

use super::Animation;
use super::slots::{Slots, Texel};
use crate::engine::{self, PointAnimation};
use crate::{Error, Report, Stored, textures};

const LONGEST_SIDE: usize = 16384;
/// A slot's number is in the mesh as its remainder and its quotient by this, which half floats hold exactly.
const RADIX: usize = 1024;
const MOST_SLOTS: usize = 2048 * RADIX;
/// Two slots stay empty, for the quads that give the mesh the box of all the frames.
const CORNERS: usize = 2;
/// Half the side of a quad at rest, as a share of that box. Importers drop triangles that have no area.
const QUAD: f32 = 0.005;

/// The slots run along a row and on into the next, and each frame's rows lie below the last's.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    width: usize,
    /// In each frame.
    rows: usize,
}

impl Layout {
    /// The narrowest that is no taller than it is wide, or that has one row for each frame.
    pub fn new(slots: usize, frames: u64) -> Result<Self, String> {
        let all = slots + CORNERS;
        let layouts =
            (2..=LONGEST_SIDE.ilog2()).map(|power| Self { width: 1 << power, rows: all.div_ceil(1 << power) });
        let height = |layout: &Self| layout.rows as u64 * frames;
        let mut fitting = layouts.filter(|layout| height(layout) <= LONGEST_SIDE as u64);
        match fitting.find(|layout| layout.rows == 1 || height(layout) <= layout.width as u64) {
            _ if all > MOST_SLOTS => Err(format!("{slots} slots are over the limit of {}", MOST_SLOTS - CORNERS)),
            Some(layout) => Ok(layout),
            None => Err(format!("{slots} slots in {frames} frames don't fit in {LONGEST_SIDE} texels a side")),
        }
    }
}

pub(super) fn publish(
    sink: &Animation,
    slots: &Slots,
    layout: Layout,
    fps: f64,
    report: &mut Report,
) -> Result<(), Error> {
    let (manifest, [positions, colours]) = (sink.manifest_path(), sink.texture_paths());
    let fine = if sink.options.bits == Some(16) { Depth::Half } else { Depth::Float };
    let light = if sink.options.bits == Some(32) { Depth::Float } else { Depth::Half };
    let place = |&Texel { position: [x, y, z], radius, .. }: &Texel| [x, y, z, radius];
    let drafts = [
        picture(&positions, slots, layout, fine, place)?,
        picture(&colours, slots, layout, light, |texel| texel.colour)?,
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

fn picture(
    path: &Path,
    slots: &Slots,
    Layout { width, rows }: Layout,
    depth: Depth,
    numbers: impl Fn(&Texel) -> [f32; 4],
) -> Result<Draft, Error> {
    let strips = slots.frames.iter().flat_map(|frame| (0..rows).map(move |row| (frame, row))).map(|(frame, row)| {
        let values = (row * width..).take(width).flat_map(|slot| frame.get(slot).map(&numbers).unwrap_or_default());
        let row = Raster { width: width as u32, height: 1, channels: 4, values: values.collect() };
        [Layer::encode("", &row, Coding::Linear, depth)]
    });
    Ok(Draft::of_strips(path, Format::Exr, (rows * slots.frames.len()) as u32, strips)?)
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
            numbers.push([(slot % RADIX) as f32, (slot / RADIX) as f32]);
        }
    }
    let legend = json!({"slot": format!("TEXCOORD_1.x + {RADIX} * TEXCOORD_1.y")});
    let mesh = Mesh { vertices, parts: vec![Part { name: "points".into(), triangles }] };
    (mesh, Baked { uv_sets: vec![numbers], legend, ..Baked::default() })
}
