//! Kernels, and the passes that run them.

use std::borrow::Cow;

use eddyline_graph::{Clock, Element, Expr};

use super::{Format, ResourceId};
use crate::tiles;

/// A shader and the layout of its one bind group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// Its WGSL. A compute kernel starts at `main`; the others at `vertex` and `fragment`.
    pub source: String,
    /// What kind of pass runs it.
    pub stage: Stage,
    /// Its bindings, in order.
    pub bindings: Vec<Binding>,
    /// Whether it has loops of a user's that it doesn't end itself.
    pub has_unbounded_loops: bool,
    /// Whether it may read workgroup memory that it hasn't written.
    pub needs_zeroed_memory: bool,
}

/// What kind of pass runs a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A dispatch.
    Compute,
    /// One triangle that covers an 8-bit picture.
    Picture,
    /// This many triangles, with a depth test.
    Draw(u32),
}

/// One entry of a bind group. Each texture and buffer is the next of [`Pass::bound`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The pass's uniforms, at a dynamic offset.
    Uniforms,
    /// A sampler.
    Sampler(Sampler),
    /// The buffer that all small resources lie in.
    Arena {
        /// Whether the pass may write to it.
        is_written: bool,
    },
    /// A buffer of one resource's own.
    Buffer {
        /// Whether the pass writes to it.
        is_written: bool,
    },
    /// A texture that is read.
    Read {
        /// Whether it is a volume.
        is_3d: bool,
        /// Whether a sampler filters it.
        is_filtered: bool,
    },
    /// A texture that is written.
    Write {
        /// Whether it is a volume.
        is_3d: bool,
        /// Its format.
        format: Format,
    },
}

/// The ways that a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    /// Linearly, keeping the last texel past each side.
    Clamping,
    /// Linearly, wrapping round.
    Repeating,
    /// One texel as it is.
    Nearest,
}

/// One use of a kernel.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The path of its costliest node.
    pub name: String,
    /// What it makes, in order.
    pub parts: Vec<Part>,
    /// An index into [`Plan::kernels`](super::Plan::kernels).
    pub kernel: usize,
    /// The resources of its kernel's textures and buffers.
    pub bound: Vec<ResourceId>,
    /// Its uniform buffer, in entries of four floats. The first is for the runtime to fill with [`Piece::first`].
    pub uniforms: Vec<Uniform>,
    /// The uniforms that the runtime fills with where a resource lies in the arena, in units of four floats.
    pub places: Vec<(usize, ResourceId)>,
    /// How much of it is dispatched.
    pub workgroups: Workgroups,
    /// Whether what it writes must be zeroed first, because it adds to that or leaves some out.
    pub clears: bool,
    /// The value that it sets if it has had to end a user's loop.
    pub overrun_flag: Option<ResourceId>,
    /// The points that it counts, and that there must be room for before the next pass.
    pub reservations: Vec<Reservation>,
    /// About how many texels it reads, at worst. Over live tiles, that is for each row of them.
    pub work: u64,
}

/// A claim on the textures of a population.
#[derive(Clone, Debug)]
pub struct Reservation {
    /// As [`Resource::population`](super::Resource::population) has it.
    pub population: usize,
    /// Tells it from the population's other claims.
    pub set: usize,
    /// Whether the points are live tiles.
    pub is_of_tiles: bool,
    /// One value: how many points there are.
    pub count: ResourceId,
    /// The path of the node that makes them.
    pub node: String,
    /// The nodes whose points are among them.
    pub sources: Vec<String>,
}

/// One result of a pass.
#[derive(Clone, Debug)]
pub struct Part {
    /// The path of its node.
    pub name: String,
    /// The paths of the other nodes that are worked out for it.
    pub fused: Vec<String>,
    /// What it is made from.
    pub reads: Vec<Source>,
    /// The paths of the nodes that made those.
    pub sources: Vec<String>,
    /// Where it goes, unless only the pass's later parts want it.
    pub writes: Option<ResourceId>,
}

/// Where a part finds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// In memory.
    Resource(ResourceId),
    /// In registers, from the part of its own pass with this index.
    Part(usize),
}

/// The workgroups of a dispatch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Workgroups {
    /// Known beforehand, and in several pieces if one would keep a slow device for too long. A render pass has none.
    Pieces(Vec<Piece>),
    /// As many as the first three numbers of this buffer say.
    Counted(ResourceId),
    /// Along y, one for each row of some live tiles.
    Rows {
        /// How many there are along x.
        across: u32,
        /// The tiles' population, as [`Resource::population`](super::Resource::population) has it.
        population: usize,
        /// The [reservation](Reservation::set) that counts them.
        set: usize,
    },
}

/// A box of workgroups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its low corner.
    pub first: [u32; 3],
    /// How many it has along each axis.
    pub count: [u32; 3],
}

impl Pass {
    /// The most [work](Self::work) in a piece or a submission. An integrated GPU does it well within the two seconds
    /// after which Windows resets one.
    pub const MOST_WORK: u64 = 1 << 32;

    /// Its dispatches, if their counts are the CPU's to give. `tiles` is how many live ones it may have to go over.
    pub fn pieces(&self, tiles: u32) -> Cow<'_, [Piece]> {
        match self.workgroups {
            Workgroups::Pieces(ref pieces) => pieces.into(),
            Workgroups::Counted(_) => Cow::default(),
            Workgroups::Rows { across, .. } => {
                let rows = tiles.div_ceil(tiles::ACROSS).max(1);
                Piece::cut([across, rows, 1], self.work_over(tiles)).into()
            }
        }
    }

    /// Its whole work, given the same.
    pub fn work_over(&self, tiles: u32) -> u64 {
        let rows = self.workgroups.population().map_or(1, |_| tiles.div_ceil(tiles::ACROSS));
        self.work.saturating_mul(rows.into())
    }

    /// The resources that its parts read.
    pub fn reads(&self) -> impl Iterator<Item = ResourceId> {
        self.parts.iter().flat_map(|part| &part.reads).filter_map(|source| match *source {
            Source::Resource(resource) => Some(resource),
            Source::Part(_) => None,
        })
    }

    /// The resources that its parts write.
    pub fn writes(&self) -> impl Iterator<Item = ResourceId> {
        self.parts.iter().filter_map(|part| part.writes)
    }

    /// The paths of all the nodes that it works out, besides the one that it is named after.
    pub fn others(&self) -> Vec<String> {
        let nodes = self.parts.iter().flat_map(|part| part.fused.iter().chain([&part.name]));
        let nodes: indexmap::IndexSet<_> = nodes.filter(|node| **node != self.name).cloned().collect();
        nodes.into_iter().collect()
    }
}

impl Workgroups {
    /// That of the live tiles that it goes over, if it does.
    pub fn population(&self) -> Option<usize> {
        if let Self::Rows { population, .. } = *self { Some(population) } else { None }
    }

    pub(crate) fn cut(whole: [u32; 3], work: u64) -> Self {
        Self::Pieces(Piece::cut(whole, work))
    }
}

impl Piece {
    /// A whole dispatch, cut across its longest side into pieces of no more than [`Pass::MOST_WORK`].
    fn cut(whole: [u32; 3], work: u64) -> Vec<Self> {
        let axis = (0..3).max_by_key(|&axis| whole[axis]).unwrap_or_default();
        let layers = (u64::from(whole[axis]) / work.div_ceil(Pass::MOST_WORK).max(1)).max(1) as u32;
        let pieces = (0..whole[axis]).step_by(layers as usize).map(|layer| {
            let mut piece = Self { first: [0; 3], count: whole };
            (piece.first[axis], piece.count[axis]) = (layer, layers.min(whole[axis] - layer));
            piece
        });
        pieces.collect()
    }
}

/// Four floats of a uniform buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    /// The path of the node that it belongs to.
    pub node: String,
    /// The node and the input that it is for.
    pub name: String,
    /// Its value.
    pub value: Expr,
    /// What it is read as.
    pub element: Element,
}

impl Uniform {
    /// Its floats at one moment. One number fills them all, and an RGB is opaque.
    pub fn evaluate(&self, clock: &Clock) -> [f32; 4] {
        let numbers = self.value.evaluate(clock);
        let is_rgb = self.element == Element::Colour && (2..4).contains(&numbers.len());
        std::array::from_fn(|index| if is_rgb && index == 3 { 1.0 } else { numbers.component(index) as f32 })
    }
}
