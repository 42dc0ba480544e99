//! The surface where a 3D scalar is zero, as a mesh for each frame. The file's other outputs are read at its vertices.

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_graph::{Diagnostic, Element, Engine};
use eddyline_io::{Format, Handedness, Surface, Volume, Voxel};

use super::volume::Grid;
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::{Error, Report};

/// The name of the first vector's attribute, whatever its output is called.
pub(super) const VELOCITY: &str = "velocity";
/// What every vertex has, by the names that the formats give it.
const TAKEN: [&str; 8] = ["position", "normal", "x", "y", "z", "nx", "ny", "nz"];

/// Makes the surfaces of a file's outputs.
pub(super) struct Mesher {
    field: Grid,
    /// Each under its attribute's name.
    pub coats: Vec<(String, Grid)>,
    /// What to say if every frame is empty.
    emptiness: String,
    /// Whether any has had a triangle, once there has been one.
    has_any: Option<bool>,
}

impl Mesher {
    pub fn new(outputs: &[Output], file: &File) -> Result<Self, Diagnostic> {
        let refuse = |reason: String| Diagnostic::new(format!("cannot write {}: {reason}", file.pattern));
        if let Some(Output { name, .. }) = outputs.iter().find(|one| one.space.is_none_or(|space| space.axes != 3)) {
            let error = refuse(format!("a surface is made from 3D grids, and `{name}` is not one"));
            return Err(error.help("name a signed distance first, as in -o surface,velocity=liquid.####.ply"));
        }
        let grid =
            |output| Grid::of(output).map_err(|error| error.about(format_args!("cannot write {}", file.pattern)));
        let (field, name) = (grid(&outputs[0])?, &outputs[0].name);
        if field.voxel.channels() != 1 {
            let error = refuse(format!("a surface lies where a scalar is zero, and `{name}` is no scalar"));
            return Err(error.help("name a signed distance first, as in -o surface,velocity=liquid.####.ply"));
        }
        let mut coats = Vec::<(String, Grid)>::new();
        for output in &outputs[1..] {
            let is_free = |name: &str| {
                let mut names = TAKEN.into_iter().chain(coats.iter().map(|(name, _)| name.as_str()));
                !names.any(|taken| taken.eq_ignore_ascii_case(name))
            };
            let (grid, own) = (grid(output)?, last_part(&output.name));
            let name = match output.element {
                Element::Vector if is_free(VELOCITY) => VELOCITY,
                Element::Colour if is_free(Surface::COLOUR) => Surface::COLOUR,
                _ if is_free(own) => own,
                _ => return Err(refuse(format!("two of its attributes would be called `{own}`"))),
            };
            if file.format == Format::Obj && (name, grid.voxel) != (Surface::COLOUR, Voxel::Triple) {
                let error = refuse(format!("an OBJ's vertices hold a colour and no more, so not `{}`", output.name));
                return Err(error.help("write a .ply or a .glb, which hold velocities and other attributes"));
            }
            coats.push((name.into(), grid));
        }
        let emptiness = format!("`{name}` is nowhere below zero, so {} has no surface in these frames", file.pattern);
        Ok(Self { field, coats, emptiness, has_any: None })
    }

    /// A sparse grid is spread over its whole box.
    pub fn memory_bytes(&self) -> u64 {
        let grids = self.coats.iter().map(|(_, grid)| grid).chain([&self.field]);
        grids.filter(|grid| grid.output.tiles.is_some()).map(|grid| grid.output.dense_bytes()).max().unwrap_or(0)
    }

    pub fn surface(&mut self, frame: &Frame<'_>) -> Surface {
        let mut surface = Surface::of(&self.field.volume(&frame.contents[0]).dense());
        for ((name, grid), contents) in self.coats.iter().zip(&frame.contents[1..]) {
            surface.coat(&Volume { name: name.clone(), ..grid.volume(contents).dense() });
        }
        *self.has_any.get_or_insert_default() |= !surface.triangles.is_empty();
        surface
    }

    pub fn report(self, report: &mut Report) {
        report.warnings.extend((self.has_any == Some(false)).then_some(self.emptiness));
    }
}

/// An output's name, without the nodes and records that it lies in.
pub(super) fn last_part(name: &str) -> &str {
    name.rsplit(['.', '/']).next().unwrap_or_default()
}

#[derive(Clone, Debug)]
pub(super) struct Surfaces {
    file: File,
    target: Option<Engine>,
}

impl Surfaces {
    pub fn new(file: File, order: &Order) -> Result<Self, Diagnostic> {
        file.check_numbered(order.frames).map(|()| Self { file, target: order.options.target })
    }
}

impl Sink for Surfaces {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], _: &Plan) -> Result<Box<dyn Open>, Error> {
        Ok(Box::new(Sequence { sink: self.clone(), mesher: Mesher::new(outputs, &self.file)? }))
    }
}

struct Sequence {
    sink: Surfaces,
    mesher: Mesher,
}

impl Open for Sequence {
    fn memory_bytes(&self) -> u64 {
        self.mesher.memory_bytes()
    }

    /// Importers take y as up in a glTF or an OBJ and turn it themselves, though not the attributes that they don't know.
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (Surfaces { file, target }, mut surface) = (&self.sink, self.mesher.surface(frame));
        let handedness = match target {
            Some(Engine::Blender) => Some(Handedness::Right),
            Some(Engine::Unreal) => Some(Handedness::Left),
            Some(Engine::Unity | Engine::Godot) | None => None,
        };
        match handedness {
            Some(handedness) if file.format == Format::Ply => surface.turn_z_up(handedness),
            Some(handedness) => surface.turn_coats_z_up(handedness),
            None => {}
        }
        Ok(surface.write(&file.pattern.at(frame.number))?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        self.mesher.report(report);
        Ok(())
    }
}
