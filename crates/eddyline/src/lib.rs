//! Fire, smoke, water and flow maps from node graphs, on any GPU or with none.
//!
//! Open a [`Graph`] and give its parameters values. A [`Player`] then steps it on a [`Device`], and gives each frame as
//! a picture, as numbers or as a wgpu texture. A [`Render`] writes it to files, as the command does.
//!
//! ```
//! use eddyline::{Device, Graph, Output, Player};
//!
//! let mut graph = Graph::open("reference/plume")?; // a file, or a built-in graph
//! graph.set("size", "32,48")?;
//!
//! let mut player = Player::new(&Device::new()?, &graph, &[Output::numbers("density")])?;
//! player.seek(20)?;
//! player.step()?;
//!
//! let density = player.array("density")?;
//! assert_eq!((player.frame(), density.shape), (21, vec![48, 32]));
//! assert!(density.values.iter().any(|&smoke| smoke > 0.5));
//! # Ok::<(), eddyline::Error>(())
//! ```
//!
//! The feature `editor`, which is on by default, adds only the command's windows. A library has no use for it.
//!
//! What is public here stays so in every later release, but for [`wgpu`], which follows wgpu's own releases.
//! The `eddyline-*` crates behind it are internal.

mod device;
mod error;
mod frame;
mod graph;
mod player;
mod render;

pub use device::Device;
pub use error::{Error, ErrorKind, Mistake};
pub use frame::{Array, Picture};
pub use graph::Graph;
pub use player::{Output, Player};
pub use render::{Progress, Render, Rendered};
/// The version of wgpu whose devices and textures are shared with you. It follows wgpu's releases.
pub use wgpu;
