//! What a node asks of a VDB file, and what the compiler is told of it.

use crate::ClipHeader;
use crate::expanded::{Argument, Call};

/// One of a file's grids, and how the file's world lies in the graph's. Checkpoints hold a digest of its `Debug`.
#[derive(Clone, Debug, PartialEq)]
pub struct VolumeImport {
    /// The grid's name.
    pub grid: String,
    /// Whether the file's z is up.
    pub is_z_up: bool,
    /// The length of its unit.
    pub scale: f64,
    /// Where its origin goes.
    pub offset: [f64; 3],
    /// Whether the grid's values turn and scale with it.
    pub has_vectors: bool,
}

impl VolumeImport {
    /// The grid that a node names, left where the file puts it.
    pub(crate) fn named_by(call: &Call) -> Self {
        let index = call.primitive.manifest.inputs.get_index_of("grid").expect("the manifest has a grid");
        let grid = if let Argument::Text(name, _) = &call.arguments[index].item { name.clone() } else { String::new() };
        Self { grid, is_z_up: false, scale: 1.0, offset: [0.0; 3], has_vectors: false }
    }
}

/// The cells that hold a grid in every one of its frames.
#[derive(Clone, Debug, PartialEq)]
pub struct VolumeHeader {
    /// Along x, y and z.
    pub resolution: [u32; 3],
    /// The low corner of their box.
    pub origin: [f64; 3],
    /// The side of each.
    pub cell_size: f64,
    /// The grid's value beyond them: one number, or three.
    pub background: Vec<f64>,
    /// Its frames, if it is a sequence of files.
    pub clip: Option<ClipHeader>,
}
