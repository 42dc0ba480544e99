//! The plan: everything that a device must do for a graph, as plain data.

mod pass;
mod resource;
mod step;
mod timing;

use std::collections::HashSet;

use eddyline_graph::{Asset, Diagnostic, Element, Role};

use crate::{Encoding, Lineage, Space, Upload};
pub use pass::{Binding, Kernel, Part, Pass, Piece, Reservation, Sampler, Source, Stage, Uniform, Workgroups};
pub use resource::{Format, Resource, ResourceId, Storage};
pub use step::{Count, Programs, Rough, Step};
pub use timing::Timing;

/// A compiled graph.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its clock.
    pub timing: Timing,
    /// Every texture and buffer that it uses.
    pub resources: Vec<Resource>,
    /// Its shaders, no two alike.
    pub kernels: Vec<Kernel>,
    /// Each use of a kernel.
    pub passes: Vec<Pass>,
    /// The files and lists that must be in their textures before anything runs.
    pub uploads: Vec<Upload>,
    /// The order of the passes.
    pub programs: Programs<Step>,
    /// The outputs, in the order that they were asked for.
    pub outputs: Vec<Output>,
    /// What must hold at every frame.
    pub assertions: Vec<Assertion>,
    /// All that outlives a frame.
    pub states: Vec<State>,
    /// What that is made from, if it is a preview that simulates.
    pub lineage: Option<Lineage>,
}

/// One piece of a simulation's state.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Its path, which ends in its zone's name and its own.
    pub name: String,
    /// The resource that holds it between frames.
    pub resource: ResourceId,
    /// The paths of its initial and its next value.
    pub sources: [String; 2],
    /// Its grid, unless it is one value.
    pub space: Option<Space>,
    /// What it holds.
    pub element: Element,
    /// Whether it lies on faces.
    pub is_on_faces: bool,
    /// Whether it lies on points.
    pub is_on_points: bool,
    /// Where its cells are, if it is sparse. Their count and their list are state too.
    pub tiles: Option<LiveTiles>,
    /// How many points it lies on, if that never changes.
    pub fixed_count: Option<u32>,
    /// What it means.
    pub holds: eddyline_graph::Holds,
}

/// One number that fails a render if it is above zero.
#[derive(Clone, Debug)]
pub struct Assertion {
    /// The resource that the `check` program leaves it in.
    pub resource: ResourceId,
    /// Whether it is only reported, and the render goes on.
    pub is_warning: bool,
    /// The error to give, which has the node's path and place.
    pub failure: Diagnostic,
}

impl Plan {
    /// The size of all that a runtime allocates for it, before any of its points or live tiles need more room.
    pub fn memory_bytes(&self) -> u64 {
        self.memory_with(&self.resources)
    }

    /// The same once its resources have grown to these.
    pub fn memory_with(&self, resources: &[Resource]) -> u64 {
        // Meshes are drawn on a canvas for each size, with four floats and a depth to a texel.
        let drawn = self.passes.iter().filter(|pass| matches!(self.kernels[pass.kernel].stage, Stage::Draw(_)));
        let canvases: HashSet<_> = drawn.flat_map(Pass::writes).map(|id| self.resources[id]).collect();
        let canvases = canvases.into_iter().map(|canvas| canvas.bytes() / 4 * 5);
        let copies = if self.guesses() { Self::LAG } else { 0 };
        let copies = self.states.iter().map(|state| copies as u64 * resources[state.resource].bytes());
        resources.iter().map(|resource| resource.bytes()).chain(canvases).chain(copies).fold(0, u64::saturating_add)
    }

    /// How many steps may be under way before anything that the first of them found out is known.
    pub const LAG: usize = 2;

    /// Whether a step is recorded by a guess at how much work or room it needs, so that it may have to be taken again.
    pub fn guesses(&self) -> bool {
        let Programs { advance, check, present, .. } = &self.programs;
        let guesses_room = [advance, check, present].into_iter().flatten().flat_map(Step::flattened).any(|step| {
            let is_guessed = |reservation: &Reservation| self.resources[reservation.count].is_in_arena();
            matches!(*step, Step::Pass(pass) if self.passes[pass].reservations.iter().any(is_guessed))
        });
        guesses_room
            || self.programs.advance.iter().flat_map(Step::flattened).any(|step| match *step {
                Step::Repeat { count, gate, .. } => gate.is_some() && count.most > Count::MOST_RECORDED,
                Step::Simulate { earlier_pace, .. } => earlier_pace.is_some_and(|id| self.resources[id].is_in_arena()),
                _ => false,
            })
    }

    /// Whether both are previews with the same simulations, so that the state of one is that of the other.
    pub fn steps_like(&self, other: &Self) -> bool {
        fn forms(plan: &Plan) -> impl Iterator<Item = (&str, [u32; 3], Format)> {
            plan.states.iter().map(|state| {
                let Resource { size, format, .. } = plan.resources[state.resource];
                (state.name.as_str(), size, format)
            })
        }
        self.lineage.is_some() && self.lineage == other.lineage && forms(self).eq(forms(other))
    }

    /// The files that a preview's state is made from.
    pub fn stepped_files(&self) -> impl Iterator<Item = &Asset> {
        self.lineage.iter().flat_map(|lineage| &lineage.assets)
    }

    /// Whether a frame depends on the frames before it.
    pub fn has_state(&self) -> bool {
        !self.programs.start.is_empty() || !self.programs.advance.is_empty()
    }
}

/// One result of a plan.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its name in the graph.
    pub name: String,
    /// Its form.
    pub encoding: Encoding,
    /// What it means: its own role, or else its element's.
    pub role: Role,
    /// What it holds.
    pub element: Element,
    /// Its grid, unless it is one value.
    pub space: Option<Space>,
    /// The resource that holds it once `present` has run.
    pub resource: ResourceId,
    /// How many of each texel's numbers belong to it.
    pub channels: usize,
    /// If it lies on points, the resource that holds how many are alive.
    pub points: Option<ResourceId>,
    /// Where its cells are, if it is sparse. Its resource is then an atlas.
    pub tiles: Option<LiveTiles>,
    /// Its shape as an array: (z, y, x), then components unless there is only one. For points, the first is 0.
    pub shape: Vec<usize>,
    /// Whether it lies on faces, so that the last entries along each axis hold one component only.
    pub is_on_faces: bool,
}

/// The live tiles of a sparse grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LiveTiles {
    /// The cells along each.
    pub side: u32,
    /// The resource that holds how many there are.
    pub count: ResourceId,
    /// The one that holds each one's place in the box, counted in tiles.
    pub list: ResourceId,
}

impl Output {
    /// The size of its numbers as an array, unless it lies on points.
    pub fn dense_bytes(&self) -> u64 {
        self.shape.iter().fold(size_of::<f32>() as u64, |bytes, &side| bytes.saturating_mul(side as u64))
    }

    /// Its shape in a frame in which it comes to this many numbers.
    pub fn shape_of(&self, numbers: usize) -> Vec<usize> {
        let mut shape = self.shape.clone();
        if self.points.is_some() {
            shape[0] = numbers / self.channels;
        }
        shape
    }
}
