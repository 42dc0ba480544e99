//! The plan: everything that a device must do for a graph, as plain data.

use std::collections::HashSet;

use eddyline_graph::{Clock, Diagnostic, Element, Expr, FrameIndex, Role, Settings};

use crate::{Encoding, Space, Upload};

/// An index into [`Plan::textures`].
pub type TextureId = usize;

/// A compiled graph.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its clock.
    pub timing: Timing,
    /// Every texture that it uses.
    pub textures: Vec<Texture>,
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
}

/// One piece of a simulation's state.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Its path, which ends in its zone's name and its own.
    pub name: String,
    /// The texture that holds it between frames.
    pub texture: TextureId,
    /// The paths of its initial and its next value.
    pub sources: [String; 2],
    /// Its grid, unless it is one value.
    pub space: Option<Space>,
    /// What it holds.
    pub element: Element,
    /// Whether it lies on faces.
    pub is_on_faces: bool,
}

/// One number that fails a render if it is above zero.
#[derive(Clone, Debug)]
pub struct Assertion {
    /// The texture that the `check` program leaves it in.
    pub texture: TextureId,
    /// The error to give, which has the node's path and place.
    pub failure: Diagnostic,
}

impl Plan {
    /// The size of all its textures.
    pub fn memory_bytes(&self) -> u64 {
        // Meshes are drawn on a canvas for each size, with four floats and a depth to a texel.
        let drawn = self.passes.iter().filter(|pass| matches!(self.kernels[pass.kernel].stage, Stage::Draw(_)));
        let canvases: HashSet<_> = drawn.map(|pass| self.textures[pass.writes]).collect();
        let canvases = canvases.into_iter().map(|canvas| canvas.bytes() / 4 * 5);
        self.textures.iter().map(|texture| texture.bytes()).chain(canvases).fold(0, u64::saturating_add)
    }

    /// Whether its simulations are sure to go just as those of `other` do.
    pub fn steps_like(&self, other: &Self) -> bool {
        let same_pass = |a: &Pass, b: &Pass| {
            self.kernels[a.kernel] == other.kernels[b.kernel]
                && a.uniforms == b.uniforms
                && (&a.name, &a.sources) == (&b.name, &b.sources)
        };
        let (ours, theirs) = (self.stepping(), other.stepping());
        let same_work = ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|pair| match pair {
                (Step::Pass(a), Step::Pass(b)) => same_pass(&self.passes[*a], &other.passes[*b]),
                (Step::Repeat { count: a, .. }, Step::Repeat { count: b, .. })
                | (Step::Simulate { count: a, .. }, Step::Simulate { count: b, .. }) => a.most == b.most,
                _ => false,
            });
        same_work
            && self.timing == other.timing
            && self.stepped_uploads().eq(other.stepped_uploads())
            && self.handed_on() == other.handed_on()
    }

    /// The passes and loops that state depends on, laid flat.
    fn stepping(&self) -> Vec<&Step> {
        self.before_present().filter(|step| !matches!(step, Step::Copy { .. } | Step::Move { .. })).collect()
    }

    /// What state depends on from outside. Strokes that are painted over its result are no part of that.
    fn stepped_uploads(&self) -> impl Iterator<Item = &crate::Contents> {
        let is_read = |upload: &&Upload| {
            self.before_present().any(|step| match step {
                Step::Pass(pass) => self.passes[*pass].reads.contains(&upload.texture),
                Step::Copy { from, .. } => *from == upload.texture,
                Step::Move { .. } | Step::Repeat { .. } | Step::Simulate { .. } => false,
            })
        };
        self.uploads.iter().filter(is_read).map(|upload| &upload.contents)
    }

    fn before_present(&self) -> impl Iterator<Item = &Step> {
        let Programs { constant, start, advance, .. } = &self.programs;
        [constant, start, advance].into_iter().flatten().flat_map(Step::flattened)
    }

    fn handed_on(&self) -> Vec<&[String; 2]> {
        self.states.iter().map(|state| &state.sources).collect()
    }

    /// Whether a frame depends on the frames before it.
    pub fn has_state(&self) -> bool {
        !self.programs.start.is_empty() || !self.programs.advance.is_empty()
    }
}

/// The lists of work that make a plan.
#[derive(Clone, Debug)]
pub struct Programs<T> {
    /// What doesn't change with time. It runs once, before `start`.
    pub constant: Vec<T>,
    /// Sets every simulation to its initial state.
    pub start: Vec<T>,
    /// Takes every simulation one frame on.
    pub advance: Vec<T>,
    /// Works out the assertions from the state, at every frame.
    pub check: Vec<T>,
    /// Makes the outputs from the state. It runs only for the frames that are wanted.
    pub present: Vec<T>,
}

impl<T> Programs<T> {
    /// Each program with its name.
    pub fn named(&self) -> [(&'static str, &[T]); 5] {
        let Self { constant, start, advance, check, present } = self;
        [("constant", constant), ("start", start), ("advance", advance), ("check", check), ("present", present)]
    }

    pub(crate) fn map<U>(&self, mut program: impl FnMut(&[T]) -> Vec<U>) -> Programs<U> {
        let [constant, start, advance, check, present] = self.named().map(|(_, items)| program(items));
        Programs { constant, start, advance, check, present }
    }
}

/// One item of a program.
#[derive(Clone, Debug)]
pub enum Step {
    /// Runs the pass with this index.
    Pass(usize),
    /// Copies one texture to another of the same size and format.
    Copy {
        /// The source.
        from: TextureId,
        /// The destination.
        to: TextureId,
    },
    /// Hands a simulation its next state by trading two textures for good. The first is then free.
    Move {
        /// The source.
        from: TextureId,
        /// The destination.
        to: TextureId,
    },
    /// Runs a body several times. With a control, it stops once that is above zero after a run;
    /// if the number of runs was then odd, the second texture of each pair is copied to the first.
    Repeat {
        /// The node's path.
        name: String,
        /// How many times.
        count: Count,
        /// Which of the clock's iterations it counts.
        depth: usize,
        /// Pairs of textures that trade places, within the body, on every other run.
        swaps: Vec<(TextureId, TextureId)>,
        /// One run.
        body: Vec<Step>,
    },
    /// Cuts the current step of time into substeps, and runs a body for each. With a control, their
    /// number is that value rounded up, or else follows its pace.
    Simulate {
        /// The node's path.
        name: String,
        /// How many substeps.
        count: Count,
        /// One substep.
        body: Vec<Step>,
    },
}

impl Step {
    /// Itself, and then all that is in its body.
    pub fn flattened(&self) -> Vec<&Self> {
        let body = if let Self::Repeat { body, .. } | Self::Simulate { body, .. } = self { &body[..] } else { &[] };
        [self].into_iter().chain(body.iter().flat_map(Self::flattened)).collect()
    }
}

/// How many times a body runs.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// This many, unless the control says fewer.
    pub most: u32,
    /// A texture of one value that steers the loop.
    pub control: Option<TextureId>,
    /// Whether the control is a simulation's `pace`.
    pub is_paced: bool,
}

impl Count {
    /// The most steps that any simulation may take in a frame.
    pub const MOST_SUBSTEPS: u32 = 10_000;
}

/// A graph's clock. Steps are counted from the start of the pre-roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    fps: f64,
    time_scale: f64,
    pre_roll_frames: u64,
}

impl Timing {
    pub(crate) fn new(Settings { fps, time_scale, pre_roll, .. }: Settings) -> Self {
        Self { fps, time_scale, pre_roll_frames: (pre_roll * fps / time_scale).round() as u64 }
    }

    /// Frames a second.
    pub fn fps(self) -> f64 {
        self.fps
    }

    /// How many steps lead to a frame.
    pub fn steps_to(self, frame: FrameIndex) -> u64 {
        self.pre_roll_frames + frame
    }

    /// The clock once `steps` steps have been taken.
    pub fn after(self, steps: u64) -> Clock {
        let frame = steps as f64 - self.pre_roll_frames as f64;
        Clock { time: frame / self.fps * self.time_scale, dt: self.time_scale / self.fps, frame, ..Clock::default() }
    }
}

/// A texture's size and format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Entries along each axis.
    pub size: [u32; 3],
    /// Whether it is a volume.
    pub is_3d: bool,
    /// What each entry holds.
    pub format: Format,
    /// Whether four entries of a row share a texel. The rows' bytes are the same either way.
    pub is_packed: bool,
}

impl Texture {
    /// It as a device sees it, with one entry to a texel. A volume of strips is flat, with a slice in
    /// each line, so that one render pass can write it.
    pub fn texels(self) -> Self {
        let [width, height, depth] = self.size;
        let across = width.div_ceil(4);
        let size = if self.is_3d { [across.saturating_mul(height), depth, 1] } else { [across, height, 1] };
        if self.is_packed { Self { size, is_3d: false, format: Format::F32(4), is_packed: false } } else { self }
    }

    /// Its size in memory.
    pub fn bytes(self) -> u64 {
        let Self { size, format, .. } = self.texels();
        size.iter().fold(format.texel_bytes() as u64, |bytes, &side| bytes.saturating_mul(side.into()))
    }
}

/// What a texel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// One, two or four 32-bit floats.
    F32(usize),
    /// One, two or four 16-bit floats.
    F16(usize),
    /// Four bytes.
    Rgba8,
}

impl Format {
    /// The numbers in a texel.
    pub fn channels(self) -> usize {
        match self {
            Self::F32(channels) | Self::F16(channels) => channels,
            Self::Rgba8 => 4,
        }
    }

    /// The size of a texel.
    pub fn texel_bytes(self) -> usize {
        match self {
            Self::F32(channels) => 4 * channels,
            Self::F16(channels) => 2 * channels,
            Self::Rgba8 => 4,
        }
    }
}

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
}

/// What kind of pass runs a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A dispatch over the texture that it stores to.
    Compute(Workgroup),
    /// One triangle that covers a target of this format.
    Render(Format),
    /// This many triangles, with a depth test.
    Draw(u32),
}

/// The texels that one workgroup covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Workgroup {
    /// This many along each axis.
    Tile([u32; 3]),
    /// This many of a slice, whose rows are laid end to end.
    Line(u32),
}

impl Workgroup {
    /// How many to dispatch along each axis, for a texture of this size.
    pub fn counts(self, size @ [width, height, depth]: [u32; 3]) -> [u32; 3] {
        match self {
            Self::Tile(tile) => std::array::from_fn(|axis| size[axis].div_ceil(tile[axis])),
            Self::Line(length) => [(width * height).div_ceil(length), 1, depth],
        }
    }
}

/// One entry of a bind group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The pass's uniforms, at a dynamic offset.
    Uniforms,
    /// A sampler.
    Sampler(Sampler),
    /// The next of the textures that the pass reads.
    Read {
        /// Whether it is a volume.
        is_3d: bool,
        /// Whether a sampler filters it.
        is_filtered: bool,
    },
    /// One texel of the pass's own, which it sets if it has had to end a loop.
    Alarm,
    /// The texture that the pass writes.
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
    /// The path of the node whose result it writes.
    pub name: String,
    /// The paths of the other nodes that are worked out in it.
    pub fused: Vec<String>,
    /// An index into [`Plan::kernels`].
    pub kernel: usize,
    /// The textures of its kernel's `Read` bindings.
    pub reads: Vec<TextureId>,
    /// The paths of the nodes that made those.
    pub sources: Vec<String>,
    /// The texture that it writes.
    pub writes: TextureId,
    /// Its uniform buffer, in entries of four floats.
    pub uniforms: Vec<Uniform>,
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
    /// The texture that holds it once `present` has run.
    pub texture: TextureId,
    /// How many of each texel's numbers belong to it.
    pub channels: usize,
    /// Its shape as an array: (z, y, x), then components unless there is only one.
    pub shape: Vec<usize>,
    /// Whether it lies on faces, so that the last entries along each axis hold one component only.
    pub is_on_faces: bool,
}
