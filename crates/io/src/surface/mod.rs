//! The closed surface round what is below zero in a volume, and the files that hold one.

mod contour;
mod obj;

use std::path::Path;

use glam::Vec3;

use crate::points::ply;
use crate::{Attribute, Error, Format, Handedness, Volume, Voxel, mesh};

/// Triangles that share their vertices, and wind anticlockwise when seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Which way is out there.
    pub normals: Vec<Vec3>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// What else each vertex has.
    pub coats: Vec<Coat>,
}

/// A field's values at the vertices of a [`Surface`].
#[derive(Clone, Debug, PartialEq)]
pub struct Coat {
    /// The name of its attribute.
    pub name: String,
    /// What each vertex has. Three numbers that are no vector are linear light.
    pub voxel: Voxel,
    /// The numbers, with components varying fastest.
    pub values: Vec<f32>,
}

impl Surface {
    /// The name of the coat that is the vertices' own colour.
    pub const COLOUR: &str = "colour";

    /// Where a field of scalars is zero. The sides of its box close whatever reaches them.
    pub fn of(field: &Volume) -> Self {
        contour::contour(field)
    }

    /// Gives each vertex a field's value there, under its name. One that isn't finite becomes zero.
    pub fn coat(&mut self, field: &Volume) {
        let at = |&position| (0..field.voxel.channels()).map(move |channel| field.sample(position, channel));
        let values = self.positions.iter().flat_map(at).map(|value| if value.is_finite() { value } else { 0.0 });
        self.coats.push(Coat { name: field.name.clone(), voxel: field.voxel, values: values.collect() });
    }

    /// Turns it as a program whose z is up would have it.
    pub fn turn_z_up(&mut self, handedness: Handedness) {
        for vector in self.positions.iter_mut().chain(&mut self.normals) {
            *vector = handedness.turn(vector.to_array()).into();
        }
        if handedness == Handedness::Left {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.turn_coats_z_up(handedness);
    }

    /// Turns only the vectors of its coats, for a program that turns the rest as it reads them.
    pub fn turn_coats_z_up(&mut self, handedness: Handedness) {
        let coats = self.coats.iter_mut().filter(|coat| coat.voxel == Voxel::Vector);
        coats.flat_map(|coat| coat.values.as_chunks_mut().0).for_each(|vector| *vector = handedness.turn(*vector));
    }

    /// Writes it as glTF, PLY or OBJ. An OBJ has no coat but the colour.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        match Format::of(path)? {
            Format::Gltf => mesh::write_surface(path, self),
            Format::Ply => self.write_ply(path),
            Format::Obj => obj::write(path, self),
            _ => Err(Error::unencodable(path, "a surface goes in a glTF, a PLY or an OBJ file")),
        }
    }

    fn write_ply(&self, path: &Path) -> Result<(), Error> {
        let positions: Vec<_> = self.positions.iter().flat_map(Vec3::to_array).collect();
        let normals = [0, 1, 2].map(|axis| Vec::from_iter(self.normals.iter().map(|normal| normal[axis])));
        let own = [("position", Voxel::Vector), ("nx", Voxel::Scalar), ("ny", Voxel::Scalar), ("nz", Voxel::Scalar)];
        let attributes = own.into_iter().chain(self.coats.iter().map(|coat| (coat.name.as_str(), coat.voxel))).map(
            |(name, voxel)| Attribute {
                name: name.into(),
                channels: voxel.channels(),
                is_colour: voxel == Voxel::Triple,
            },
        );
        let values = [&positions].into_iter().chain(&normals).chain(self.coats.iter().map(|coat| &coat.values));
        ply::write(path, &Vec::from_iter(attributes), &Vec::from_iter(values.map(Vec::as_slice)), Some(&self.triangles))
    }
}

impl Coat {
    /// Whether it is the vertices' own colour.
    pub fn is_colour(&self) -> bool {
        self.name == Surface::COLOUR && self.voxel == Voxel::Triple
    }
}
