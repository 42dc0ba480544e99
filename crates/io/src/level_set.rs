//! Signed distances as OpenVDB's level sets have them: closed, and true in a narrow band.

use std::array;

use glam::{DVec3, Vec3};

use crate::{Lattice, SparseVolume, Volume};

/// The voxels of the band on each side of the surface, which is what OpenVDB's tools expect.
pub(crate) const HALF_WIDTH: usize = 3;

impl SparseVolume {
    /// A signed distance, cut off by the sides of its box. The box grows, to hold the band beyond them.
    pub fn closed(self) -> Self {
        let Lattice { size, corner, voxel_size } = self.lattice;
        let lattice = Lattice {
            size: size.map(|voxels| voxels + 2 * HALF_WIDTH),
            corner: corner.map(|low| low - HALF_WIDTH as f64 * voxel_size),
            voxel_size,
        };
        let close = |block: Volume| {
            let [first, end] = self.lattice.span_of(block.lattice);
            let low = first.map(|at| if at == 0 { 0 } else { at + HALF_WIDTH });
            let high = |axis: usize| if end[axis] == size[axis] { lattice.size[axis] } else { end[axis] + HALF_WIDTH };
            let grown = lattice.part(low, array::from_fn(|axis| high(axis) - low[axis]));
            let ([nx, ny, nz], own) = (grown.size, block.lattice.size);
            let voxels = (0..nz).flat_map(|z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])));
            let values = voxels.map(|voxel| {
                let at: [f64; 3] = array::from_fn(|axis| (voxel[axis] + low[axis]) as f64 - HALF_WIDTH as f64);
                let [x, y, z] = array::from_fn(|axis| (at[axis] as usize).min(size[axis] - 1) - first[axis]);
                let half = DVec3::from(size.map(|voxels| voxels as f64 / 2.0));
                let sides = ((DVec3::from(at) + 0.5 - half).abs() - half) * voxel_size;
                cut(block.values[(z * own[1] + y) * own[0] + x], sides.as_vec3())
            });
            Volume { lattice: grown, values: values.collect(), ..block }
        };
        Self { lattice, blocks: self.blocks.into_iter().map(close).collect(), ..self }
    }
}

/// The distance to what is within both a surface and a box's sides, which it is taken to meet squarely.
fn cut(distance: f32, sides: Vec3) -> f32 {
    let all = sides.extend(if distance.is_nan() { f32::INFINITY } else { distance });
    all.max_element().min(0.0) + all.max(glam::Vec4::ZERO).length()
}
