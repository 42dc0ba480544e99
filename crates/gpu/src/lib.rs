//! Runs a [`Plan`](eddyline_compile::Plan) on a wgpu device. Has no disk, thread, wall clock or UI.
//!
//! Internal to eddyline: its interface changes without notice.

mod adapter;
mod canvas;
mod device;
mod dispatcher;
mod error;
mod gates;
mod host;
mod memory;
mod pipeline;
mod pipelines;
mod readback;
mod recorder;
mod runtime;
mod stopwatch;
mod store;
mod tally;
mod tiles;

pub use adapter::Adapter;
pub use device::Gpu;
pub use error::Error;
pub use host::Host;
pub use recorder::Counts;
pub use runtime::{Capture, Checkpoint, Created, Frame, Frames, Poses, Runtime, Snapshot};
pub use stopwatch::Spent;
pub use tiles::{Tile, Tiles};
