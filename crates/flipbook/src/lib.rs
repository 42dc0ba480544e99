//! Flipbook sheets, their motion vectors, and their replay. It knows no graph, GPU or file format.
//!
//! A [`Schedule`] picks the frames, and a [`Recorder`] takes them as they are rendered. The [`Recording`] that it
//! leaves gives the sheets, the vectors and the [`Manifest`]. A [`Flipbook`] plays those as an engine would, which is
//! how they are checked and previewed.
//!
//! Internal to eddyline: its interface changes without notice.

mod checks;
mod dissolve;
mod error;
mod extent;
mod fill;
mod findings;
mod framed;
mod framing;
mod layout;
mod manifest;
mod motion;
mod outline;
mod raster;
mod recorder;
mod recording;
mod relight;
mod replay;
mod resample;
mod schedule;
mod sheet;
mod spool;
mod tight;
mod vectors;

pub use checks::{Checks, Clipped, Finding, Overlap, ReplayError, Seam, Side};
pub use dissolve::{dissolve, mix};
pub use error::Error;
pub use framing::Framing;
pub use glam::{Vec2, Vec3, Vec4};
pub use layout::Layout;
pub use manifest::{Alpha, Green, Manifest, Role, Texture};
pub use raster::{Image, Raster, Window};
pub use recorder::{Layer, Needs, Recorder, Scene, Velocity};
pub use recording::Recording;
pub use relight::relight;
pub use replay::{Blend, Flipbook};
pub use schedule::{Schedule, Stretch};
pub use sheet::Sheet;
pub use spool::Store;
pub use vectors::Vectors;

/// The same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
