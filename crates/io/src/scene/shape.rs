//! The vertices of some objects at one moment, and how they are moving.

use glam::{Mat4, Vec3};

/// Each list has an item for each vertex, object after object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Where they are.
    pub positions: Vec<Vec3>,
    /// Of length 1, or zero if the file has none.
    pub normals: Vec<Vec3>,
    /// In units a second.
    pub velocities: Vec<Vec3>,
}

impl Shape {
    /// The low and the high corner of its box.
    pub fn bounds(&self) -> [Vec3; 2] {
        let positions = || self.positions.iter().copied();
        [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)]
    }

    /// Whether all its positions and velocities are numbers.
    pub fn is_finite(&self) -> bool {
        self.positions.iter().chain(&self.velocities).all(|vector| vector.is_finite())
    }

    /// The velocities that lead here from an earlier shape of the same vertices.
    pub fn velocities_since(&self, earlier: &Self, seconds: f32) -> Vec<Vec3> {
        self.positions.iter().zip(&earlier.positions).map(|(now, then)| (now - then) / seconds).collect()
    }

    /// Moves each vertex this share of the way to its place in another shape.
    pub fn blend(&mut self, other: &Self, share: f32) {
        self.positions.iter_mut().zip(&other.positions).for_each(|(own, other)| *own = own.lerp(*other, share));
    }

    /// Puts it through a matrix that doesn't stretch it, and that was `before` some seconds ago.
    pub fn place(&mut self, now: Mat4, before: Mat4, seconds: f32) {
        let change = (now - before) / seconds;
        for (position, velocity) in self.positions.iter_mut().zip(&mut self.velocities) {
            *velocity = (change * position.extend(1.0)).truncate() + before.transform_vector3(*velocity);
            *position = now.transform_point3(*position);
        }
        self.normals.iter_mut().for_each(|normal| *normal = now.transform_vector3(*normal).normalize_or_zero());
    }
}
