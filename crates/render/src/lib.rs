//! The headless job: loads a graph, binds its files, steps it, and writes its frames.
//!
//! Internal to eddyline: its interface changes without notice.

mod assets;
mod bench;
pub mod built_in;
mod copy;
mod destination;
pub mod device;
mod disk;
pub mod doctor;
mod effect;
mod encoder;
mod engine;
mod error;
mod exports;
mod footage;
mod frames;
mod job;
mod looping;
mod named_files;
mod options;
mod overwrites;
mod report;
mod resume;
mod schedule;
mod sinks;
mod stepper;
mod textures;
mod vary;
mod writer;

pub use assets::{Edition, keep_listings, recall_listings, start};
pub use bench::Bench;
pub use destination::Destination;
pub use disk::Disk;
pub use eddyline_io::discard_drafts;
pub use effect::Effect;
pub use error::Error;
pub use job::{Division, Job, Manner};
pub use report::{Report, Stored, WrittenPicture};
pub use resume::{Digests, Part, Saving};
pub use sinks::load_flipbook;
pub use stepper::Progress;
pub use vary::{Finished, Variation, Variations, Varied};
