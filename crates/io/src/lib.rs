//! Image and array files for eddyline. This crate is internal: its API may change in any release.
//!
//! It knows no graph and no GPU. Every write makes missing folders and is atomic, so a file
//! is either whole or absent.

mod animation;
mod array;
mod bundle;
mod colour;
mod contact;
mod decode;
mod digest;
mod draft;
mod error;
mod ffmpeg;
mod footage;
mod format;
mod layer;
mod level_set;
mod mesh;
mod npy;
mod openexr;
mod palette;
mod pattern;
mod picture;
mod points;
mod raster;
mod real_path;
mod recorded;
pub mod scene;
mod sequence;
mod source;
mod speeds;
mod still;
mod surface;
mod table;
mod vdb;
mod video;
mod volume;

pub use animation::Animation;
pub use array::{Array, Header, Loaded};
pub use bundle::{Bundle, Label, write_bundle};
pub use colour::Gamut;
pub use contact::{Contact, contact_sheet, thumbnail};
pub use digest::{Digest, digest, digest_file};
pub use draft::{Claim, Draft, SEAL, Share, check_sealed, discard_drafts, prepare, scratch, write_text};
pub use error::Error;
pub use ffmpeg::ffmpeg_version;
pub use footage::{Footage, Listing, Player, Soundtrack, Stretch, Timing};
pub use format::Format;
pub use layer::{Alpha, Clipping, Coding, Depth, Layer, from_srgb, shortened};
pub use mesh::{Baked, Mesh, Part, Vertex, write_gltf};
pub use npy::write_npy;
pub use pattern::Pattern;
pub use picture::Picture;
pub use points::{
    Attribute, PointTable, PointsHeader, check_attributes, read_attribute, read_points_header, write_points,
};
pub use raster::Raster;
pub use real_path::real_path;
pub use recorded::Recorded;
pub use scene::read_mesh;
pub use sequence::Sequence;
pub use source::{Reading, Source, read, read_as, read_header};
pub use speeds::Speeds;
pub use still::write_jpeg;
pub use surface::{Coat, Surface};
pub use table::Table;
pub use vdb::{Placement, Vdb, VdbGrid, write_vdb};
pub use video::{Reel, Video};
pub use volume::{Handedness, Lattice, SparseVolume, Volume, Voxel};
