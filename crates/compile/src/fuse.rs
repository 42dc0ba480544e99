//! Fusion: decides which values get a pass of their own.
//!
//! A grid is written to a texture unless its one reader reads only its own cell, in which case it is
//! worked out inside that reader's pass. Gridless values are always worked out where they are read.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use eddyline_graph::{Diagnostic, Edge, Primitive, Read};

use crate::Target;
use crate::emit::has_loops;
use crate::hoist::Placement;
use crate::split;
use crate::typed::{Loop, Typed, Value, ValueId};
use crate::types::FieldType;

/// Longer kernels compile slowly and run out of registers, for little more gain.
const MOST_FUSED: usize = 48;
/// The same, with the gridless nodes that they read.
const HEAVIEST_FUSED: usize = 2 * split::HEAVIEST;

pub(crate) struct Fusion {
    /// Whether each value is worked out inside its readers' passes.
    pub is_inlined: Vec<bool>,
    /// The stored values that working out each value reads.
    pub textures: Vec<BTreeSet<ValueId>>,
    /// Whether working out each value samples, loops or calls a module, so that its code shouldn't be repeated.
    pub is_dear: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// This value alone, at its own cell.
    OwnCell(ValueId),
    Other,
}

pub(crate) fn fuse(typed: &Typed, placement: &Placement, target: &Target) -> Result<Fusion, Diagnostic> {
    let readers = readers(typed);
    let is_inlined = typed.values.iter().map(|value| value.ty.is_gridless()).collect();
    let mut fusion = Fusion { is_inlined, textures: Vec::new(), is_dear: dear_nodes(typed) };
    let (mut sizes, mut weights) = (Vec::<usize>::new(), split::weights(typed));
    for (id, value) in typed.values.iter().enumerate() {
        let inputs: BTreeSet<_> = value.reads().map(|(_, field)| field.id).collect();
        let mut textures = fusion.read_through(&inputs);
        let mut size = 1;
        for &input in &inputs {
            // On a CPU, only a pass of its own can leave cells out. A reduction has too few invocations for dear work.
            let is_candidate = readers[input] == Readers::OwnCell(id)
                && placement.values[input] == placement.values[id]
                && !(target.is_cpu && typed.values[input].is_sparse())
                && !(value.is_reduction() && fusion.is_dear[input]);
            let fits = size + sizes[input] <= MOST_FUSED && weights[id] + weights[input] <= HEAVIEST_FUSED;
            if !(target.fuses && is_candidate && share_cells(typed, input, id) && fits) {
                continue;
            }
            let together: BTreeSet<_> =
                textures.union(&fusion.textures[input]).copied().filter(|&read| read != input).collect();
            if together.len() <= target.textures_per_pass {
                (textures, size) = (together, size + sizes[input]);
                weights[id] += weights[input];
                fusion.is_inlined[input] = true;
            }
        }
        if textures.len() > target.textures_per_pass {
            let error = Diagnostic::new(format!(
                "it reads {} grids at once, over the limit of {}",
                textures.len(),
                target.textures_per_pass
            ));
            return Err(value.origin.blame(error.help("combine some of them on a `grid` first"), None));
        }
        fusion.is_dear[id] |= inputs.iter().any(|&input| fusion.is_inlined[input] && fusion.is_dear[input]);
        fusion.textures.push(textures);
        sizes.push(size);
    }
    Ok(fusion)
}

impl Fusion {
    fn read_through(&self, inputs: &BTreeSet<ValueId>) -> BTreeSet<ValueId> {
        let (inlined, stored): (Vec<_>, Vec<_>) = inputs.iter().copied().partition(|&input| self.is_inlined[input]);
        inlined.into_iter().flat_map(|input| self.textures[input].iter().copied()).chain(stored).collect()
    }
}

/// Whether each value's own node is dear.
fn dear_nodes(typed: &Typed) -> Vec<bool> {
    let mut kinds = HashMap::new();
    let mut is_dear_kind = |kind: &Arc<Primitive>| {
        *kinds.entry(Arc::as_ptr(kind)).or_insert_with(|| !kind.manifest.uses.is_empty() || has_loops(&kind.wgsl.text))
    };
    let is_dear = |value: &Value| {
        value.is_reduction()
            || value.reads().any(|(port, _)| port.reads.contains(&Read::Sample))
            || value.call().is_some_and(|call| is_dear_kind(&call.primitive))
    };
    typed.values.iter().map(is_dear).collect()
}

fn readers(typed: &Typed) -> Vec<Readers> {
    let mut readers = vec![Readers::None; typed.values.len()];
    for (id, value) in typed.values.iter().enumerate() {
        for (port, field) in value.reads() {
            let is_own_cell = port.reads == [Read::Cell] && !wraps_faces(&field.ty);
            let is_only = is_own_cell && [Readers::None, Readers::OwnCell(id)].contains(&readers[field.id]);
            readers[field.id] = if is_only { Readers::OwnCell(id) } else { Readers::Other };
        }
    }
    let kept = typed.loops.iter().flat_map(Loop::reads).chain(typed.outputs.iter().map(|output| output.value));
    kept.for_each(|id| readers[id] = Readers::Other);
    readers
}

/// Where a side repeats, the last face is read from the first, which is another cell's.
fn wraps_faces(ty: &FieldType) -> bool {
    ty.is_on_faces() && ty.layout().is_some_and(|layout| layout.boundary.any(|side| side.edge == Edge::Repeat))
}

/// Whether two calls run at the same points. At a face only one component is worked out, so there
/// the reader must want no other.
fn share_cells(typed: &Typed, producer: ValueId, reader: ValueId) -> bool {
    let (producer, reader) = (&typed.values[producer], &typed.values[reader]);
    let (Some(made_by), Some(call), Some(from), Some(to)) =
        (producer.call(), reader.call(), producer.ty.layout(), reader.points().layout())
    else {
        return false;
    };
    let manifest = &call.primitive.manifest;
    let components_fit = !reader.ty.is_on_faces() || manifest.per_component;
    let is_drawn = call.is_display || call.drawn().or(made_by.drawn()).is_some();
    (from.grid, from.location) == (to.grid, to.location) && components_fit && !is_drawn
}
