//! What the compiler is told about files of points.

use std::sync::Arc;

use eddyline_graph::Asset;

use crate::ClipHeader;
use crate::expanded::{Argument, Call};

/// Looks into files of points, or sequences of them.
pub trait Clouds {
    /// The names of the attributes.
    fn attributes(&self, asset: &Asset) -> Result<Vec<String>, String>;

    /// Describes one of them. With no name, that is the position or else the only one.
    fn header(&self, asset: &Asset, name: &str) -> Result<AttributeHeader, String>;
}

/// One attribute of a file's points.
#[derive(Clone, Debug, PartialEq)]
pub struct AttributeHeader {
    /// As the file has it.
    pub name: String,
    /// Its numbers for each point.
    pub channels: usize,
    /// Whether those are light.
    pub is_colour: bool,
    /// The components of the points' positions, if the file has any.
    pub axes: Option<usize>,
    /// How many points each file has.
    pub counts: Arc<[u32]>,
    /// Its frames, if it is a sequence.
    pub clip: Option<ClipHeader>,
}

/// The attribute that a node asks for.
pub(crate) fn named_by(call: &Call) -> &str {
    match call.primitive.manifest.inputs.get_index_of("name").map(|index| &call.arguments[index].item) {
        Some(Argument::Text(name, _)) => name.trim(),
        _ => "",
    }
}
