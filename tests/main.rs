//! End-to-end tests: graphs go in as text, and plans, numbers or errors come out.

mod back_ends;
mod built_in;
mod compositing;
mod edits;
mod errors;
mod files;
mod flow_maps;
mod footage;
mod gallery;
mod groups;
mod harness;
mod lattice;
mod looping;
mod numbers;
mod passes;
mod plans;
mod probes;
mod random;
mod runtime;
mod scaling;
mod sheets;
mod solvers;
mod tuning;
mod water;
