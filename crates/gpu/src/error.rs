//! What can go wrong with a device.

use eddyline_compile::{Assertion, Count, MOST_POINTS, readable_bytes};

/// Why a plan could not be run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// There is no adapter at all.
    #[error(
        "no Vulkan, Metal or DirectX 12 driver was found; install your GPU's driver or, to render on the CPU, \
         Mesa's lavapipe (on Debian and Ubuntu, `mesa-vulkan-drivers` and `libvulkan1`)"
    )]
    NoDriver,
    /// No adapter has the name that was asked for.
    #[error("there is no adapter `{wanted}`; choose from:\n  {}", .known.join("\n  "))]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// What there is.
        known: Vec<String>,
    },
    /// Another program's device is of no use.
    #[error("OpenGL writes 3D textures wrongly; use a device on Vulkan, Metal or DirectX 12")]
    OpenGl,
    /// A loop in a user's WGSL had to be ended.
    #[error(
        "node `{node}` has a loop that doesn't end, at frame {frame}{}. A cell's loops may run 1,000,000 times in all, \
         or about 65,000 on Mesa's CPU driver",
        with(.fused)
    )]
    Endless {
        /// The path of the pass's node.
        node: String,
        /// The other nodes that it works out.
        fused: Vec<String>,
        /// The frame that was being made.
        frame: f64,
    },
    /// The device has no room for something, and can still be used.
    #[error(
        "the device has too little free memory for the {} that the graph needs; use smaller grids, or close other \
         programs that use the GPU",
        readable_bytes(*.bytes)
    )]
    OutOfMemory {
        /// What was asked of it.
        bytes: u64,
    },
    /// The driver refused something, or lost the device.
    #[error("the graphics driver failed: {0}")]
    Device(String),
    /// A frame of a video or a sequence could not be read.
    #[error("{0}")]
    Clip(String),
    /// Passes can't be timed.
    #[error("this adapter has no timestamps to time passes with")]
    NoTimestamps,
    /// An expression gave a NaN or an infinity.
    #[error("in node `{node}`, `{input}` is not a finite number at frame {frame}")]
    NotFinite {
        /// The path of the pass's node.
        node: String,
        /// The input.
        input: String,
        /// The frame that was being made.
        frame: f64,
    },
    /// A pass wrote a NaN or an infinity, while they were being looked for.
    #[error("node `{node}` is the first to give {value}{} at frame {frame}{}", in_cell(.cell), with(.fused))]
    Nan {
        /// The path of the pass's node.
        node: String,
        /// The gridless nodes that it works out as well.
        fused: Vec<String>,
        /// What it wrote.
        value: f32,
        /// Where, unless the grid is sparse.
        cell: Vec<usize>,
        /// The frame that was being made.
        frame: f64,
    },
    /// A simulation needs more steps in one frame than it may take.
    #[error("node `{node}` needs {needed} steps to reach frame {frame}, {}", past_limit(*.most))]
    TooManySteps {
        /// The simulation's path.
        node: String,
        /// How many it needs.
        needed: f32,
        /// How many it may take.
        most: u32,
        /// The frame that it was on its way to.
        frame: f64,
    },
    /// There is no room for a node's points.
    #[error("node `{node}` has {count} points{} at frame {frame}, {}", from(.sources), past_room(*.most))]
    TooManyPoints {
        /// The node's path.
        node: String,
        /// The nodes whose points are among them.
        sources: Vec<String>,
        /// How many there are.
        count: f32,
        /// How many there is room for.
        most: u32,
        /// The frame that was being made.
        frame: f64,
    },
    /// There is no room for a sparse grid's live tiles.
    #[error(
        "node `{node}` has {count} live tiles at frame {frame}, but there is room for {most}; use larger cells, let the gas thin sooner, or raise the limit with --memory"
    )]
    TooManyTiles {
        /// The node's path.
        node: String,
        /// How many there are.
        count: f32,
        /// How many there is room for.
        most: u32,
        /// The frame that was being made.
        frame: f64,
    },
    /// A sparse output was wanted as a dense array that memory can't hold.
    #[error("`{output}` is sparse, and its whole box would take {}; write it to a .vdb file", eddyline_compile::readable_bytes(*.bytes))]
    TooVast {
        /// Its name.
        output: String,
        /// The array's size.
        bytes: u64,
    },
    /// An assertion failed.
    #[error("an assertion failed at frame {frame}")]
    Assertion {
        /// The plan's.
        assertion: Box<Assertion>,
        /// Its value.
        excess: f32,
        /// The frame, which is negative in the pre-roll.
        frame: f64,
    },
}

fn in_cell(cell: &[usize]) -> String {
    if cell.is_empty() { String::new() } else { format!(", in cell {cell:?}") }
}

fn with(fused: &[String]) -> String {
    if fused.is_empty() { String::new() } else { format!("; its pass also works out `{}`", fused.join("`, `")) }
}

fn from(sources: &[String]) -> String {
    if sources.is_empty() { String::new() } else { format!(" from `{}`", sources.join("`, `")) }
}

fn past_room(most: u32) -> String {
    if most < MOST_POINTS {
        format!("but there is memory for {most}; emit fewer, shorten their lives, or raise the limit with --memory")
    } else {
        format!("over the limit of {most}; emit fewer, or shorten their lives")
    }
}

fn past_limit(most: u32) -> String {
    if most < Count::MOST_SUBSTEPS {
        format!("but `most_substeps` is {most}; raise that, or leave it out")
    } else {
        format!("over the limit of {most} in a frame; raise `fps`, lower `time_scale` or use a coarser grid")
    }
}

impl Error {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}
