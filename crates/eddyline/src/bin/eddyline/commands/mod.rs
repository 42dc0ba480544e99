//! One module for each subcommand.

pub mod adapters;
pub mod bench;
pub mod check;
pub mod completions;
pub mod doctor;
#[cfg(feature = "editor")]
pub mod edit;
pub mod farm;
pub mod graphs;
pub mod new;
pub mod nodes;
pub mod plan;
#[cfg(feature = "editor")]
pub mod play;
mod ports;
mod reference;
pub mod render;
pub mod task;
