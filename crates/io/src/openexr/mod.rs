//! OpenEXR stills, in and out.

mod read;
mod write;

pub(crate) use read::{MAGIC, StoredExr};
pub(crate) use write::Planes;
