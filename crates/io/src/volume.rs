//! Grids of voxels, and how they are turned and resampled to suit another program.

use std::array;

use glam::Vec3;

/// One grid of a VDB file, as dense numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// The name that other programs find it by.
    pub name: String,
    /// What each voxel holds.
    pub voxel: Voxel,
    /// Where they lie.
    pub lattice: Lattice,
    /// The voxels, with components varying fastest, then x, y and z.
    pub values: Vec<f32>,
}

/// The same with only some boxes of its voxels, which don't overlap. The rest are zero.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseVolume {
    /// The name that other programs find it by.
    pub name: String,
    /// What each voxel holds.
    pub voxel: Voxel,
    /// Where all of them would lie.
    pub lattice: Lattice,
    /// The boxes, each on a part of that lattice.
    pub blocks: Vec<Volume>,
}

/// What each voxel of a [`Volume`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voxel {
    /// One number.
    Scalar,
    /// A signed distance, which is negative inside. Where there is no voxel is outside.
    Distance,
    /// A vector at its centre, which turns with the volume.
    Vector,
    /// Three numbers that are no direction, such as a colour.
    Triple,
}

impl Voxel {
    /// How many numbers that is.
    pub fn channels(self) -> usize {
        if matches!(self, Self::Scalar | Self::Distance) { 1 } else { 3 }
    }
}

/// Where the voxels of a [`Volume`] lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// Voxels along x, y and z.
    pub size: [usize; 3],
    /// The low corner of the first voxel, in world units.
    pub corner: [f64; 3],
    /// The side of a voxel, in world units.
    pub voxel_size: f64,
}

impl Lattice {
    /// A box of its voxels.
    pub fn part(self, first: [usize; 3], size: [usize; 3]) -> Self {
        Self { size, corner: array::from_fn(|axis| self.corner[axis] + first[axis] as f64 * self.voxel_size), ..self }
    }

    /// Where its voxels whose centres lie in another's box start and end, along each axis.
    pub(crate) fn span_of(self, other: Self) -> [[usize; 3]; 2] {
        [0, 1].map(|end| {
            array::from_fn(|axis| {
                let side = other.corner[axis] + (end * other.size[axis]) as f64 * other.voxel_size;
                (((side - self.corner[axis]) / self.voxel_size).round() as usize).min(self.size[axis])
            })
        })
    }

    /// The same as a program whose z is up would have it.
    fn with_z_up(self, handedness: Handedness) -> Self {
        let Self { size: [nx, ny, nz], corner: [x, y, z], voxel_size } = self;
        let depth = if handedness == Handedness::Right { -z - nz as f64 * voxel_size } else { z };
        Self { size: [nx, nz, ny], corner: [x, depth, y], voxel_size }
    }

    /// The finer of the two, grown by whole voxels to cover the other.
    pub fn union(self, other: Self) -> Self {
        /// The share of a voxel that is only rounding.
        const SLACK: f64 = 1e-6;
        let (fine, coarse) = if other.voxel_size < self.voxel_size { (other, self) } else { (self, other) };
        let mut union = fine;
        for axis in 0..3 {
            let start = (coarse.corner[axis] - fine.corner[axis]) / fine.voxel_size;
            let end = start + coarse.size[axis] as f64 * coarse.voxel_size / fine.voxel_size;
            let (first, end) = ((start + SLACK).floor().min(0.0), (end - SLACK).ceil().max(fine.size[axis] as f64));
            union.corner[axis] += first * fine.voxel_size;
            union.size[axis] = (end - first) as usize;
        }
        union
    }

    /// For each of another's voxels along an axis, the two of its own to mix and the share of the second, if it is there.
    fn taps(self, other: Self, axis: usize) -> Vec<Option<([usize; 2], f32)>> {
        let count = self.size[axis] as f64;
        let tap = |index: usize| {
            let at =
                (other.corner[axis] + (index as f64 + 0.5) * other.voxel_size - self.corner[axis]) / self.voxel_size;
            let between = (at - 0.5).clamp(0.0, count - 1.0);
            (0.0..count).contains(&at).then(|| ([between as usize, between.ceil() as usize], between.fract() as f32))
        };
        (0..other.size[axis]).map(tap).collect()
    }
}

/// Which way a program's y points, given that its x is to the right and its z is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handedness {
    /// Away from the viewer.
    Right,
    /// Towards the viewer.
    Left,
}

impl Handedness {
    /// A vector whose y was up, as such a program has it.
    pub fn turn(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x, if self == Self::Right { -z } else { z }, y]
    }
}

impl From<Volume> for SparseVolume {
    fn from(whole: Volume) -> Self {
        Self { name: whole.name.clone(), voxel: whole.voxel, lattice: whole.lattice, blocks: vec![whole] }
    }
}

impl SparseVolume {
    /// All its voxels, with the zeros.
    pub fn dense(self) -> Volume {
        let Self { name, voxel, lattice, mut blocks } = self;
        if let Some(whole) = blocks.pop_if(|block| block.lattice == lattice) {
            return whole;
        }
        let ([nx, ny, nz], channels) = (lattice.size, voxel.channels());
        let mut values = vec![0.0; nx * ny * nz * channels];
        for block in blocks {
            let ([[x, y, z], _], [width, height, _]) = (lattice.span_of(block.lattice), block.lattice.size);
            for (row, numbers) in block.values.chunks_exact((width * channels).max(1)).enumerate() {
                let start = x + nx * (y + row % height + ny * (z + row / height));
                values[start * channels..][..numbers.len()].copy_from_slice(numbers);
            }
        }
        Volume { name, voxel, lattice, values }
    }

    /// The same as a program whose z is up would have it.
    pub fn with_z_up(self, handedness: Handedness) -> Self {
        let blocks = self.blocks.into_iter().map(|block| block.with_z_up(handedness)).collect();
        Self { lattice: self.lattice.with_z_up(handedness), blocks, ..self }
    }

    /// The same on another lattice, filtered linearly within each box.
    pub fn resampled(self, lattice: Lattice) -> Self {
        let resampled = |block: Volume| {
            let [first, end] = lattice.span_of(block.lattice);
            block.resampled(lattice.part(first, array::from_fn(|axis| end[axis] - first[axis])))
        };
        Self { lattice, blocks: self.blocks.into_iter().map(resampled).collect(), ..self }
    }
}

impl Volume {
    /// One channel at a place, filtered linearly. Beyond the outermost centres it keeps their values.
    pub(crate) fn sample(&self, place: Vec3, channel: usize) -> f32 {
        let (Lattice { size, corner, voxel_size }, channels) = (self.lattice, self.voxel.channels());
        let [x, y, z] = array::from_fn(|axis| {
            let at = ((f64::from(place[axis]) - corner[axis]) / voxel_size - 0.5).clamp(0.0, size[axis] as f64 - 1.0);
            Some(([at as usize, at.ceil() as usize], at.fract() as f32))
        });
        let value = |x, y, z| self.values[((z * size[1] + y) * size[0] + x) * channels + channel];
        mix(z, |z| mix(y, |y| mix(x, |x| value(x, y, z))))
    }

    /// The same as a program whose z is up would have it.
    pub fn with_z_up(self, handedness: Handedness) -> Self {
        let [nx, ny, nz] = self.lattice.size;
        let (channels, is_reversed) = (self.voxel.channels(), handedness == Handedness::Right);
        let row = |y, z| &self.values[(z * ny + y) * nx * channels..][..nx * channels];
        let rows = (0..ny).flat_map(|y| (0..nz).map(move |z| row(y, if is_reversed { nz - 1 - z } else { z })));
        let mut values = rows.collect::<Vec<_>>().concat();
        if self.voxel == Voxel::Vector {
            values.as_chunks_mut().0.iter_mut().for_each(|vector| *vector = handedness.turn(*vector));
        }
        Self { lattice: self.lattice.with_z_up(handedness), values, ..self }
    }

    /// The same on another lattice, filtered linearly. Outside its own box it is zero.
    pub fn resampled(self, lattice: Lattice) -> Self {
        if lattice == self.lattice {
            return self;
        }
        let (channels, [nx, ny, _]) = (self.voxel.channels(), self.lattice.size);
        let [across, up, deep] = array::from_fn(|axis| self.lattice.taps(lattice, axis));
        let mut values = Vec::with_capacity(lattice.size.iter().product::<usize>() * channels);
        for (z, y) in deep.iter().flat_map(|&z| up.iter().map(move |&y| (z, y))) {
            for &x in &across {
                let value = |channel, x, y, z| self.values[((z * ny + y) * nx + x) * channels + channel];
                values.extend((0..channels).map(|at| mix(z, |z| mix(y, |y| mix(x, |x| value(at, x, y, z))))));
            }
        }
        Self { lattice, values, ..self }
    }
}

fn mix(tap: Option<([usize; 2], f32)>, value: impl Fn(usize) -> f32) -> f32 {
    tap.map_or(0.0, |([first, second], share)| value(first) * (1.0 - share) + value(second) * share)
}
