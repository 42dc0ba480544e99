//! What the compiler is asked for, and what it is told about the world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eddyline_graph::{
    Asset, Diagnostics, Document, Graph, Library, Namespace, Node, Placed, Port, Settings, Source, Value,
};
use indexmap::IndexMap;

use crate::{Graft, VolumeHeader, VolumeImport};

type ReadHeader<'a> = dyn Fn(&Asset, Option<&str>) -> Result<FileHeader, String> + 'a;

/// Everything that a plan depends on.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The graph's file.
    pub document: &'a Document,
    /// Its graph, with the promotions resolved.
    pub graph: &'a Graph,
    /// What was wrong with those.
    pub faults: &'a Diagnostics,
    /// The text that it was read from, which its paths are relative to.
    pub source: &'a Source,
    /// Its own groups and imports.
    pub namespace: &'a Namespace,
    /// All other kinds.
    pub library: &'a Library,
    /// Its clock and seed, which may differ from the document's.
    pub settings: Settings,
    /// Values for its parameters. Paths in them start from the working directory.
    pub parameters: &'a IndexMap<String, Value>,
    /// Those of them whose values the clock will hold, in the order of their slots.
    pub live: &'a [&'a str],
    /// What an editor lays over it.
    pub overrides: &'a Overrides,
    /// The outputs to make.
    pub outputs: &'a [Wanted],
    /// Looks into an image or array file, or into one of its layers.
    pub header: &'a ReadHeader<'a>,
    /// Looks into a mesh file.
    pub mesh: &'a dyn Fn(&Asset) -> Result<MeshHeader, String>,
    /// Looks into a scene file.
    pub scenes: &'a dyn crate::Scenes,
    /// Looks into a VDB file, or a sequence of them.
    pub volume: &'a dyn Fn(&Asset, &VolumeImport) -> Result<VolumeHeader, String>,
    /// Looks into a file of points, or a sequence of them.
    pub clouds: &'a dyn crate::Clouds,
    /// The adapter to compile for.
    pub target: &'a Target,
    /// How an editor wants it, if one is asking.
    pub preview: Option<&'a Preview>,
}

/// Changes that last only while something is dragged or hidden, and are no part of the document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The values that the clock's live slots take the place of, in order, and how many components each has.
    /// Each is a parameter's name, or a node's path with `.input`. It may be keyed, but mustn't shape the plan.
    pub steered: IndexMap<String, usize>,
    /// The paths of the objects that are to have no effect.
    pub hidden: BTreeSet<String>,
}

impl Overrides {
    /// Whether they change nothing.
    pub fn is_empty(&self) -> bool {
        self.steered.is_empty() && self.hidden.is_empty()
    }
}

/// A plan for looking at a graph while it is being made. Faults that no wanted value needs are let pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    /// For each wanted value, a node to put it through, which reads it as `Param("viewed")`.
    pub lenses: Vec<Option<Node>>,
    /// Whether its state will be copied from another plan's, so that it needn't simulate.
    pub follows: bool,
    /// The zones to look into, by their paths: at which iteration of a repeat, item of a list or level of a pyramid.
    /// Past the last, it is the last.
    pub runs: Runs,
    /// What is to be changed in one of its groups.
    pub graft: Option<Graft>,
}

/// A number, from 0, for each of some zones.
pub type Runs = BTreeMap<String, u32>;

impl Preview {
    /// After the path of a zone that is looked into, this names a node whose outputs are the state that the run starts with.
    pub const START: &str = "__start";
}

impl Request<'_> {
    /// The parameters that have neither a value nor a default.
    pub(crate) fn unset_parameters(&self) -> impl Iterator<Item = (&String, &Placed<Port>)> {
        let parameters = self.graph.parameters.iter();
        parameters.filter(|(name, port)| port.default.is_none() && !self.parameters.contains_key(*name))
    }
}

/// An output of the graph, and the form that it is wanted in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// Its name.
    pub name: String,
    /// Its form.
    pub encoding: Encoding,
}

/// The form that an output is made in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// The numbers themselves, bottom row first.
    Floats,
    /// The same at the centres of a grid, which must be 2D.
    Pixels,
    /// A colour as 8-bit sRGB with straight alpha, top row first. An output of any other role is made as pixels.
    Picture,
    /// The same over black, for files with no alpha.
    OpaquePicture,
}

/// What the compiler needs to know of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileHeader {
    /// As NumPy has it. A picture's is (height, width, 4).
    pub shape: Vec<usize>,
    /// The bits in each sample of a picture, which are 32 if it holds floats. An array has none.
    pub picture_bits: Option<u8>,
    /// Whether it is a picture with no colour channels.
    pub is_grey: bool,
    /// Whether its tags give it other colours than its bits would have. The error names one that can't be honoured.
    pub is_tagged: Result<bool, String>,
    /// The velocities that a full red and a full green stand for, if it is a flow map that records them.
    pub flow: Option<[f64; 2]>,
    /// Its frames, if it is a video or a sequence of files.
    pub clip: Option<ClipHeader>,
    /// The layer that all this is true of, if it isn't the file's own picture.
    pub layer: Option<String>,
    /// Whether version 0.1.0 read other numbers from it. In a plan, that allows for how its node reads it.
    pub is_revised: bool,
}

/// The frames of a video or a sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipHeader {
    /// At least one.
    pub frames: u64,
    /// Frames a second. A sequence doesn't say.
    pub rate: Option<f64>,
    /// Unless each lasts one period of the rate: when each frame starts and the last one ends, in such periods.
    pub starts: Option<Arc<[f64]>>,
    /// The number of a sequence's first file. A video's is 0.
    pub first_number: i64,
}

/// What the compiler needs to know of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshHeader {
    /// How many triangles it has.
    pub triangles: usize,
    /// How many rows it fills, as [`Contents::Mesh`](crate::Contents::Mesh) lays them out.
    pub rows: usize,
    /// The low and the high corner of its box.
    pub bounds: [[f64; 3]; 2],
}

/// What an adapter can do, and what suits it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The most texels along a side of a 2D and of a 3D texture.
    pub longest_side: [u32; 2],
    /// The most textures that one pass can read.
    pub textures_per_pass: usize,
    /// The most textures that one pass can write.
    pub outputs_per_pass: usize,
    /// The most buffers that one pass can bind.
    pub buffers_per_pass: usize,
    /// The most bytes of a buffer that a pass can bind, or that can be read back at once.
    pub largest_buffer: u64,
    /// Whether the plan is lowered for a driver that runs on the CPU.
    pub is_cpu: bool,
    /// Whether its samplers can filter 32-bit floats.
    pub filters_f32: bool,
    /// Whether it can store to 16-bit textures of one or two channels.
    pub stores_narrow_f16: bool,
    /// The most bytes of textures that a plan may ask for.
    pub memory_budget: u64,
    /// The most bytes that sheets and volumes may take as they are written. With none, they share the textures' budget.
    pub file_budget: Option<u64>,
    /// Whether nodes share passes. Off, every node's result can be looked at.
    pub fuses: bool,
}

impl Target {
    /// The same limits, with all the forms that suit a CPU driver or with none of them.
    #[must_use]
    pub fn tuned_for_cpu(self, is_cpu: bool) -> Self {
        Self { is_cpu, ..self }
    }

    /// The same adapter, with this many bytes for textures and files together.
    #[must_use]
    pub fn with_memory_budget(self, memory_budget: u64) -> Self {
        Self { memory_budget, file_budget: None, ..self }
    }
}

/// An ordinary desktop GPU.
impl Default for Target {
    fn default() -> Self {
        Self {
            longest_side: [16384, 2048],
            textures_per_pass: 16,
            outputs_per_pass: 8,
            buffers_per_pass: 8,
            largest_buffer: 1 << 30,
            is_cpu: false,
            filters_f32: true,
            stores_narrow_f16: true,
            memory_budget: 6 << 30,
            file_budget: None,
            fuses: true,
        }
    }
}
