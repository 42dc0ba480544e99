//! The editor and the player, driven by pointer and keys as a user drives them.

mod building;
mod exporting;
mod faults;
mod files;
mod painting;
mod pictures;
mod user;
mod viewing;
