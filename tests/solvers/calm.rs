//! Gas in the unit square, on which nothing acts but what a test asks for.

use std::collections::BTreeMap;

use eddyline_io::Array;

use super::numbers;
use crate::harness::{Run, graph_with, run};
use crate::lattice::Lattice;

/// The flow's cells along each side. The gas has twice as many.
pub const SIDE: usize = 24;

/// A graph file in format 2.
pub fn graph(fps: u64, nodes: &str, wires: &[&str]) -> String {
    graph_with(&format!("fps: {fps},"), nodes, wires).replacen("format: 1", "format: 2", 1)
}

/// A node called `gas`, with these of its inputs set.
pub fn node(walls: &str, changes: &[(&str, &str)]) -> String {
    let air = format!(r#"air(size: ({SIDE}, {SIDE}), width: 1, walls: "{walls}")"#);
    let off = ["lift", "drag", "cooling", "thinning", "swirl", "turbulence", "wisps", "margin"].map(|name| (name, "0"));
    let inputs: BTreeMap<_, _> = [("air", &*air)].into_iter().chain(off).chain(changes.iter().copied()).collect();
    let inputs: String = inputs.iter().map(|(name, value)| format!("{name}: {value}, ")).collect();
    format!(r#""gas": gas({inputs})"#)
}

pub fn gas(fps: u64, walls: &str, changes: &[(&str, &str)], wires: &[&str]) -> Run {
    run(&graph(fps, &node(walls, changes), wires))
}

/// An emitter that neither flickers nor blows.
pub fn disc(radius: f64, inputs: &str) -> String {
    let shape = format!("sphere(centre: (0, 0, 0), radius: {radius})");
    format!("emitter(shape: {shape}, noise: 0, jitter: 0, inherit: 0, velocity: (0, 0), {inputs})")
}

/// The integral of a scalar times a weight that depends on x and y.
pub fn moment(field: &Array, weight: impl Fn(f64, f64) -> f64) -> f64 {
    let places = Lattice::new(&field.shape).centres().zip(numbers(field)).collect::<Vec<_>>();
    places.into_iter().map(|([x, y, _], amount)| amount * weight(x, y)).sum::<f64>() / field.values.len() as f64
}

pub fn total(field: &Array) -> f64 {
    moment(field, |_, _| 1.0)
}

/// The channels of the cell that holds a place.
pub fn at(field: &Array, x: f64, y: f64) -> Vec<f64> {
    let (rows, columns, channels) = (field.shape[0], field.shape[1], field.shape.get(2).copied().unwrap_or(1));
    let cell = (y * rows as f64) as usize * columns + (x * columns as f64) as usize;
    numbers(field).skip(cell * channels).take(channels).collect()
}
