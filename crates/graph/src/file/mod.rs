//! Graph files and manifests as RON.
//!
//! `schema` is the file's own set of serde types, so the document can change without a migration.

mod animation;
mod export;
mod input;
mod read;
mod rewrite;
mod schema;
mod write;

pub(crate) use input::item_name;
pub(crate) use read::{ChangedDefault, changed_defaults};

/// The version of the file format that is written, and the newest that is read.
pub const FORMAT: u32 = 2;
