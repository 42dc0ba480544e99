//! Meshes and cameras from files: on grids, in solvers and on the stage.

mod colliders;
mod stage;
