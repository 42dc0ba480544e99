//! The `eddyline` command, run as a user runs it.

mod colour_spaces;
mod describing;
mod engines;
mod export_options;
mod farms;
mod faults;
mod named_exports;
mod own_files;
mod pictures;
mod point_files;
mod probing;
mod reference;
mod rendering;
mod resuming;
mod safety;
mod scales;
mod shell;
mod sound;
mod statuses;
mod surfaces;
mod variations;
mod video;
mod volumes;
