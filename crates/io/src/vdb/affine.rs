//! Affine maps in f64, since a voxel's index may be far larger than f32 can count.

use std::array::from_fn;

pub(super) type Vector = [f64; 3];

#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    /// What each axis becomes.
    pub axes: [Vector; 3],
    pub origin: Vector,
}

impl Affine {
    pub fn scaling([x, y, z]: Vector, origin: Vector) -> Self {
        Self { axes: [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]], origin }
    }

    pub fn vector(&self, vector: Vector) -> Vector {
        from_fn(|along| dot(self.axes.map(|axis| axis[along]), vector))
    }

    pub fn point(&self, point: Vector) -> Vector {
        let moved = self.vector(point);
        from_fn(|axis| moved[axis] + self.origin[axis])
    }

    pub fn after(&self, first: Self) -> Self {
        Self { axes: first.axes.map(|axis| self.vector(axis)), origin: self.point(first.origin) }
    }

    pub fn inverse(&self) -> Self {
        let (rows, determinant) = (self.cofactors(), self.determinant());
        let axes = from_fn(|axis| rows.map(|row| row[axis] / determinant));
        Self { axes, origin: rows.map(|row| -dot(row, self.origin) / determinant) }
    }

    pub fn determinant(&self) -> f64 {
        dot(self.axes[0], self.cofactors()[0])
    }

    /// The lengths that a unit cube's sides get.
    pub fn sides(&self) -> Vector {
        self.axes.map(|axis| dot(axis, axis).sqrt())
    }

    fn cofactors(&self) -> [Vector; 3] {
        from_fn(|axis| cross(self.axes[(axis + 1) % 3], self.axes[(axis + 2) % 3]))
    }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
