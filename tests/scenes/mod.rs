//! Meshes and cameras from files: on grids, in solvers and on the stage.

mod colliders;
mod damage;
mod playing;
mod stage;
mod volumes;
