//! OpenVDB files of sparse grids.
//!
//! A grid is a tree: a root, upper nodes of 32³ entries, lower nodes of 16³, and leaves of 8³ voxels. An entry is a
//! child, or a tile with one value throughout. The topology comes first, with the tiles, and then the leaves' values.
//! Everywhere z varies fastest.

mod affine;
mod archive;
mod blosc;
mod canvas;
mod dense;
mod input;
mod place;
mod tree;
mod values;
mod write;

pub use archive::{Vdb, VdbGrid};
pub use place::Placement;
pub use write::write_vdb;

const MAGIC: u64 = 0x5644_4220;
const UUID_LENGTH: usize = 36;
/// The kind of compression in which a node stores only its active values.
const ACTIVE_VALUES_ONLY: u32 = 2;
/// Starts a node's values, to say that all the others are the background.
const REST_IS_BACKGROUND: u8 = 0;
/// The same, to say that a mask follows: they are the background where it is set, and minus that where it isn't.
const REST_IS_SIGNED: u8 = 3;
/// Log₂ of the entries along a side of an upper node, a lower node and a leaf.
const LEVELS: [u32; 3] = [5, 4, 3];

/// The voxels along a side of a node that has these levels in it.
fn span(levels: &[u32]) -> usize {
    1 << levels.iter().sum::<u32>()
}
