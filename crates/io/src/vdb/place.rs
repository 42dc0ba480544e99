//! Brings grids from their own index space onto a lattice of upright cubes.

use std::array::from_fn;
use std::path::Path;

use super::VdbGrid;
use super::affine::{Affine, Vector};
use super::archive::Class;
use super::canvas::Bounds;
use super::dense::Cells;
use super::input::Input;
use crate::{Error, Lattice, Loaded, Source};

/// The share of a voxel that is only rounding. Other programs keep their transforms in f32.
const SLACK: f64 = 1.0 / 256.0;

/// How a file's world lies in the graph's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Whether its z is up and its y points away from the viewer, as in Blender.
    pub is_z_up: bool,
    /// The length of its unit.
    pub scale: f64,
    /// Where its origin goes.
    pub offset: [f64; 3],
    /// Whether a grid of three numbers holds vectors, which turn and scale with it, and not colours.
    pub has_vectors: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self { is_z_up: false, scale: 1.0, offset: [0.0; 3], has_vectors: true }
    }
}

impl Placement {
    /// The smallest lattice that holds each of one or more grids, with the finest of their voxels. Errors name `path`.
    pub fn lattice(&self, path: &Path, grids: &[&VdbGrid]) -> Result<Lattice, Error> {
        // An empty grid often has a transform that nobody set.
        let filled: Vec<_> = grids.iter().filter(|grid| !grid.voxels.bounds.is_empty()).collect();
        if let Some(VdbGrid { name, .. }) = filled.iter().find(|grid| !is_sound(self.transform(grid))) {
            let found = format!("has a transform in `{name}` that is flat or out of range");
            return Err(Error::unsupported(path, found, "voxels of 1e-9 to 1e9 units"));
        }
        let transforms = filled.iter().map(|grid| self.transform(grid));
        let Some(finest) = transforms.min_by(|a, b| shortest_side(a).total_cmp(&shortest_side(b))) else {
            return Ok(Lattice { size: [1; 3], corner: self.offset, voxel_size: self.scale });
        };
        let (corner, voxel_size) = (finest.point([-0.5; 3]), shortest_side(&finest));
        let places: Vec<_> = filled.iter().flat_map(|grid| self.onto(grid, corner, voxel_size).corners()).collect();
        let along = |axis: usize| places.iter().map(move |place| place[axis] + 0.5);
        let first: Vector = from_fn(|axis| (along(axis).fold(f64::MAX, f64::min) + 4.0 * SLACK).floor());
        let end: Vector = from_fn(|axis| (along(axis).fold(f64::MIN, f64::max) - 4.0 * SLACK).ceil());
        let size = from_fn(|axis| (end[axis] - first[axis]).max(1.0));
        filled[0].check_size(path, size)?;
        let corner = from_fn(|axis| corner[axis] + first[axis] * voxel_size);
        Ok(Lattice { size: size.map(|side| side as usize), corner, voxel_size })
    }

    /// A grid's value where it has no voxels, with a number for each channel.
    pub fn background(&self, grid: &VdbGrid) -> Vec<f32> {
        let mut numbers = grid.background();
        self.convert(grid, &mut numbers);
        numbers
    }

    /// A grid on a lattice that was [made](Self::lattice) for it, as `(z, y, x, channel)`. Voxels that fall on the
    /// lattice's own are copied, and any others are filtered linearly.
    pub fn read(&self, source: Source<'_>, grid: &VdbGrid, lattice: Lattice) -> Result<Loaded, Error> {
        let input = &mut Input::open(source)?;
        let size = lattice.size.map(|side| side as i64);
        let onto = self.onto(grid, lattice.corner, lattice.voxel_size);
        let mut loaded = match onto.cells() {
            _ if grid.voxels.bounds.is_empty() => Loaded::made_finite(grid.blank(input.path, size)?),
            Some(cells) => grid.copied(input, size, cells)?,
            None => grid.filtered(input, size, onto.transform.inverse())?,
        };
        self.convert(grid, &mut loaded.array.values);
        Ok(loaded)
    }

    fn affine(&self) -> Affine {
        let Affine { axes: [x, y, z], origin } = Affine::scaling([self.scale; 3], self.offset);
        Affine { axes: if self.is_z_up { [x, z.map(|along| -along), y] } else { [x, y, z] }, origin }
    }

    fn transform(&self, grid: &VdbGrid) -> Affine {
        self.affine().after(grid.transform)
    }

    fn onto(&self, grid: &VdbGrid, corner: Vector, voxel_size: f64) -> Onto {
        let to_cells = Affine::scaling([1.0 / voxel_size; 3], corner.map(|low| -low / voxel_size - 0.5));
        Onto { transform: to_cells.after(self.transform(grid)), bounds: grid.voxels.bounds, stagger: grid.stagger() }
    }

    /// A file's vectors and distances are in its world, whatever their grid's transform.
    fn convert(&self, grid: &VdbGrid, numbers: &mut [f32]) {
        let (affine, finite) = (self.affine(), |number: f64| (number as f32).clamp(f32::MIN, f32::MAX));
        if grid.channels() == 3 && self.has_vectors {
            let vectors = numbers.as_chunks_mut().0.iter_mut();
            vectors.for_each(|vector| *vector = affine.vector(vector.map(f64::from)).map(finite));
        } else if grid.class == Class::LevelSet {
            numbers.iter_mut().for_each(|distance| *distance = finite(f64::from(*distance) * self.scale));
        }
    }
}

/// How a grid's voxels fall on a lattice's cells. In both, whole numbers are centres.
struct Onto {
    transform: Affine,
    bounds: Bounds,
    stagger: f64,
}

impl Onto {
    /// `None` unless each voxel is one cell.
    fn cells(&self) -> Option<Cells> {
        let (first, steps) = (self.transform.point(self.bounds.low.map(|low| low as f64)), self.transform.axes);
        let is_whole =
            |place: Vector, times: i64| place.iter().all(|at| (at - at.round()).abs() * (times as f64) < SLACK);
        let is_unit = |step: Vector| step.iter().map(|along| along.round().abs()).sum::<f64>() == 1.0;
        let is_step = |axis: usize| is_unit(steps[axis]) && is_whole(steps[axis], self.bounds.size()[axis]);
        let whole = |place: Vector| place.map(|at| i64::from(at.round() as i32));
        (self.stagger == 0.0 && is_whole(first, 1) && (0..3).all(is_step))
            .then(|| Cells { first: whole(first), steps: steps.map(whole) })
    }

    /// Those of the box in which it differs from its background. A filtered voxel reaches its neighbours' centres.
    fn corners(&self) -> [Vector; 8] {
        let (Bounds { low, high }, margin) = (self.bounds, if self.cells().is_some() { 0.5 } else { 1.0 });
        let ends = [low.map(|low| low as f64 - margin - self.stagger), high.map(|high| high as f64 + margin)];
        from_fn(|corner| self.transform.point(from_fn(|axis| ends[corner >> axis & 1][axis])))
    }
}

fn shortest_side(transform: &Affine) -> f64 {
    transform.sides().into_iter().fold(f64::MAX, f64::min)
}

fn is_sound(transform: Affine) -> bool {
    let sides = transform.sides();
    sides.iter().all(|side| (1e-9..=1e9).contains(side))
        && transform.origin.iter().all(|along| along.abs() <= 1e12)
        && transform.determinant().abs() > 0.01 * sides.iter().product::<f64>()
}
