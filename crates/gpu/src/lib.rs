//! Runs a [`Plan`](eddyline_compile::Plan) on a wgpu device. Has no disk, thread, wall clock or UI.
//!
//! Internal to eddyline: its interface changes without notice.

mod adapter;
mod canvas;
mod device;
mod error;
mod host;
mod memory;
mod pipeline;
mod pipelines;
mod readback;
mod recorder;
mod runtime;
mod stopwatch;
mod tally;
mod texture;

pub use adapter::Adapter;
pub use device::Gpu;
pub use error::Error;
pub use host::Host;
pub use readback::Capture;
pub use runtime::{Checkpoint, Created, Frame, Frames, Runtime, Snapshot};
pub use stopwatch::Spent;
