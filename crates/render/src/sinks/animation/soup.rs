//! A surface whose triangles differ in every frame, as a soup: a mesh of loose triangles with a slot for each corner.

use std::path::{Path, PathBuf};

use eddyline_compile::{Encoding, Output, Plan, Wanted, readable_bytes};
use eddyline_graph::{Diagnostic, ExportOptions, FrameRange, Role};
use eddyline_io::{Coding, Depth, Draft, Format, Mesh, Part, Pattern, Surface, Vertex, Voxel};
use glam::Vec3;

use super::layout::{self, Layout};
use crate::destination::File;
use crate::engine::{self, Game, SurfaceAnimation};
use crate::sinks::surface::{Mesher, VELOCITY, last_part};
use crate::sinks::{Frame, Open, Order, Sink};
use crate::{Error, Report, Stored, textures};

/// What a slot takes in each frame while a picture is encoded, and in the mesh.
const BYTES_A_TEXEL: u64 = 16;
const BYTES_A_CORNER: u64 = 200;
/// The side of a triangle at rest, as a share of the box of all the frames. Importers drop those that have no area.
const SIDE: f32 = 0.005;
/// The first and the last triangle lie at the corners of that box.
const FEWEST_TRIANGLES: usize = 2;

#[derive(Clone, Debug)]
pub(in crate::sinks) struct Soup {
    file: File,
    frames: FrameRange,
    options: ExportOptions,
}

impl Soup {
    pub fn new(file: File, Order { frames, options, .. }: &Order) -> Self {
        Self { file, frames: *frames, options: options.clone() }
    }

    fn manifest_path(&self) -> PathBuf {
        self.file.pattern.at(0).with_extension("json")
    }

    /// The pictures of the positions, the normals and each further output.
    fn texture_paths(&self) -> Vec<PathBuf> {
        let names = ["position", "normal"].into_iter().chain(self.file.outputs[1..].iter().map(|name| last_part(name)));
        names.map(|name| super::texture_path(&self.file, name)).collect()
    }

    fn refusal(&self, reason: String) -> Diagnostic {
        let error = Diagnostic::new(format!("cannot write {}: {reason}", self.file.pattern));
        error.help("bake fewer frames or a coarser grid, or put #### in its name for a mesh a frame")
    }
}

impl Sink for Soup {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn companions(&self) -> Vec<PathBuf> {
        let manifest = self.manifest_path();
        Game::of(&self.options).map(|game| game.shader_path(&manifest)).into_iter().chain([manifest]).collect()
    }

    fn textures(&self) -> Vec<Pattern> {
        self.texture_paths().iter().map(|path| Pattern::new(path)).collect()
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let (mesher, step) = (Mesher::new(outputs, &self.file)?, self.frames.step() as f64);
        Layout::new(3 * FEWEST_TRIANGLES, self.frames.count()).map_err(|reason| self.refusal(reason))?;
        let (fps, interval) = (plan.timing.fps() / step, plan.timing.after(0).dt * step);
        Ok(Box::new(Baker { sink: self.clone(), mesher, fps, interval, surfaces: Vec::new(), spare: u64::MAX }))
    }
}

struct Baker {
    sink: Soup,
    mesher: Mesher,
    fps: f64,
    interval: f64,
    surfaces: Vec<Surface>,
    /// The bytes that it may take.
    spare: u64,
}

impl Baker {
    /// As many as the fullest frame has.
    fn triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.triangles.len()).fold(FEWEST_TRIANGLES, usize::max)
    }

    /// Refuses triangles that all the frames would not have room for, in a picture or in memory.
    fn layout(&self) -> Result<Layout, Diagnostic> {
        let (triangles, frames) = (self.triangles(), self.sink.frames.count());
        let layout = Layout::new(3 * triangles, frames).map_err(|reason| self.sink.refusal(reason))?;
        // A closed surface has half as many vertices as triangles.
        let kept = (size_of::<[u32; 3]>() + size_of::<Vec3>() * (2 + self.mesher.coats.len()) / 2) as u64;
        let needed = triangles as u64 * (frames * (3 * BYTES_A_TEXEL + kept) + 3 * BYTES_A_CORNER);
        if needed > self.spare {
            let [needed, spare] = [needed, self.spare].map(readable_bytes);
            let reason =
                format!("{triangles} triangles in {frames} frames need {needed} of memory, and {spare} is left");
            return Err(self.sink.refusal(reason));
        }
        Ok(layout)
    }

    /// What each corner's vertex has. The slots that a frame has no use for are zero, so their triangles vanish.
    fn picture(&self, path: &Path, depth: Depth, of: impl Fn(&Surface, usize) -> Vec3) -> Result<Draft, Error> {
        self.layout()?.picture(path, &self.surfaces, depth, |surface, slot| {
            Some(of(surface, *surface.triangles.as_flattened().get(slot)? as usize).extend(1.0).into())
        })
    }

    /// The low and the high corner of the box of all the frames.
    fn bounds(&self) -> [Vec3; 2] {
        let positions = || self.surfaces.iter().flat_map(|surface| surface.positions.iter().copied());
        [positions().reduce(Vec3::min).unwrap_or(Vec3::NEG_ONE), positions().reduce(Vec3::max).unwrap_or(Vec3::ONE)]
    }
}

impl Open for Baker {
    fn memory_bytes(&self) -> u64 {
        self.mesher.memory_bytes()
    }

    fn allow_bytes(&mut self, spare: u64) {
        self.spare = spare;
    }

    fn rehearse(&mut self) -> Result<(), Error> {
        super::check_listed(&self.sink.manifest_path(), self.sink.texture_paths())
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        self.surfaces.push(self.mesher.surface(frame));
        Ok(self.layout().map(drop)?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        let (Soup { file, frames, options }, manifest) = (&self.sink, self.sink.manifest_path());
        let ([fine, coarse], layout, bounds) = (super::depths(options), self.layout()?, self.bounds());
        let (mut drafts, mut described) = (Vec::new(), Vec::new());
        for (index, path) in self.sink.texture_paths().iter().enumerate() {
            let (output, role, depth) = match index.checked_sub(2).map(|coat| &self.mesher.coats[coat]) {
                Some((name, grid)) if grid.voxel == Voxel::Triple => (name.as_str(), Role::Colour, coarse),
                Some((name, _)) => (name.as_str(), Role::Data, coarse),
                None => [("position", Role::Data, fine), ("normal", Role::Data, coarse)][index],
            };
            drafts.push(self.picture(path, depth, |surface, vertex| match index.checked_sub(2) {
                Some(coat) if surface.coats[coat].voxel.channels() == 1 => {
                    Vec3::splat(surface.coats[coat].values[vertex])
                }
                Some(coat) => Vec3::from_slice(&surface.coats[coat].values[3 * vertex..]),
                None => [&surface.positions, &surface.normals][index][vertex],
            })?);
            let stored = Stored { output: output.into(), role, channels: 4, coding: Coding::Linear, depth };
            described.extend(textures::describe(path, Format::Exr, &[stored], options, &manifest));
        }
        let texture_of = |wanted: (&str, Voxel)| {
            self.mesher.coats.iter().position(|(name, grid)| (name.as_str(), grid.voxel) == wanted).map(|coat| coat + 2)
        };
        let animation = SurfaceAnimation {
            mesh: file.pattern.at(0).file_name().unwrap_or_default().to_string_lossy().into(),
            triangles: self.triangles(),
            frames: frames.iter().collect(),
            fps: self.fps,
            duration: frames.count() as f64 / self.fps,
            interval: self.interval,
            size: [layout.width, layout.rows * self.surfaces.len()],
            rows_per_frame: layout.rows,
            bounds: bounds.map(Vec3::into),
            textures: described,
            velocities: texture_of((VELOCITY, Voxel::Vector)),
            colours: texture_of((Surface::COLOUR, Voxel::Triple)),
        };
        drafts.extend(engine::equip_surface(&animation, options, &manifest, report)?);
        let SurfaceAnimation { mesh, triangles, size: [width, height], duration, .. } = animation;
        eddyline_io::write_gltf(&file.pattern.at(0), &at_rest(triangles, bounds), &layout::numbered(0..3 * triangles))?;
        drafts.into_iter().try_for_each(Draft::publish)?;
        let note = format!("{mesh}: {triangles} triangles, in textures of {width}x{height}, plays for {duration:.2} s");
        report.notes.push(note);
        self.mesher.report(report);
        Ok(())
    }
}

/// Loose triangles along the box's diagonal, so that an engine culls the mesh by that box.
fn at_rest(triangles: usize, [low, high]: [Vec3; 2]) -> Mesh {
    let side = SIDE * (high - low).max_element();
    let corners = |triangle: usize| {
        let start = low.lerp(high, triangle as f32 / (triangles - 1) as f32);
        [Vec3::ZERO, Vec3::X, Vec3::Y].map(|to| Vertex {
            position: start + side * to,
            normal: Vec3::Z,
            uv: to.truncate(),
        })
    };
    let loose = (0..triangles as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    let parts = vec![Part { name: "surface".into(), triangles: loose.collect() }];
    Mesh { vertices: (0..triangles).flat_map(corners).collect(), parts }
}
