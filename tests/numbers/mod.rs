//! What graphs work out on the GPU, against mathematics.

mod boundaries;
mod clock;
mod colours;
mod formulas;
mod grids;
mod loops;
mod operators;
mod patterns;
mod state;
mod volumes;
mod warps;
