//! Estimates what working out a value costs: a driver to compile it, and a device to run it for one cell.

use std::collections::HashMap;
use std::ops::Add;
use std::sync::Arc;

use eddyline_graph::{PortType, Read};

use crate::namespace::has_loops;
use crate::typed::{Bound, Call, Typed, Value};

/// The work of a node that follows a flow or a light through a volume.
pub(crate) const TRACING: u64 = 256;
/// That of one which filters or marches across a picture, or searches a scene.
pub(crate) const STREAKING: u64 = 1024;
/// That of one which marches a ray through a volume, or has loops that only its author knows the length of.
pub(crate) const MARCHING: u64 = 4096;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Nodes, with one that several read counted for each.
    pub nodes: usize,
    /// No fewer than the uniforms that they need.
    pub numbers: usize,
    /// About how many texels a cell reads, at worst.
    pub work: u64,
    /// The same for the costliest node alone.
    pub peak: u64,
    /// Whether any of them samples, loops or calls a module, so that its code shouldn't be repeated.
    pub is_expensive: bool,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            numbers: self.numbers.saturating_add(other.numbers),
            work: self.work.saturating_add(other.work),
            peak: self.peak.max(other.peak),
            is_expensive: self.is_expensive || other.is_expensive,
        }
    }
}

/// The cost of each value's own node.
pub(crate) fn own_costs(typed: &Typed) -> Vec<Cost> {
    let mut kinds = HashMap::new();
    let cost = |value: &Value| {
        let Some(call @ Call { primitive, .. }) = value.call() else { return Cost::default() };
        let loops = *kinds.entry(Arc::as_ptr(primitive)).or_insert_with(|| has_loops(&primitive.wgsl.text));
        let samples = value.reads().any(|(port, _)| port.reads.contains(&Read::Sample));
        let calls_module = !primitive.manifest.uses.is_empty();
        let is_flat = value.ty.grid().axes == 2;
        let work = match (loops, samples) {
            (true, _) if primitive.is_users() => MARCHING,
            (true, _) if call.ports().any(|(_, port, _)| port.ty == PortType::Scene) => STREAKING,
            (true, true) if is_flat && call.axes(2) == 3 => MARCHING,
            (true, true) if is_flat => STREAKING,
            (true, true) => TRACING,
            _ if loops || calls_module => 32,
            _ => 1 + value.reads().count() as u64,
        };
        let numbers = call.inputs.iter().map(|bound| match bound {
            Bound::Ramp(stops) => 2 * stops.len(),
            Bound::Field(field) | Bound::List(field) if !field.ty.is_gridless() => 9,
            _ => 1,
        });
        let numbers = numbers.sum::<usize>() + call.uniforms.len() + 9;
        Cost { nodes: 1, numbers, work, peak: work, is_expensive: loops || samples || calls_module }
    };
    typed.values.iter().map(cost).collect()
}
