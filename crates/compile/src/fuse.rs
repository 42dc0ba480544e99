//! Fusion: decides which values are stored.
//!
//! A grid is stored unless all its readers read only their own cell and lie in one pass, in which case it is
//! worked out inside that pass. Gridless values are always worked out where they are read.

use std::collections::{BTreeMap, BTreeSet};

use eddyline_graph::{Diagnostic, Edge, Port, Read};

use crate::Target;
use crate::cost::{self, Cost};
use crate::hoist::Placement;
use crate::split;
use crate::typed::{Field, Loop, Typed, Value, ValueId};
use crate::types::FieldType;

/// Longer kernels compile slowly and run out of registers, for little more gain.
const MOST_FUSED: usize = 48;
/// The same, with the gridless nodes that they read.
const HEAVIEST_FUSED: usize = 2 * split::HEAVIEST;

pub(crate) struct Fusion {
    /// Whether each value is worked out inside its readers' passes.
    pub is_inlined: Vec<bool>,
    /// The stored values that working out each value reads.
    pub reads: Vec<Reads>,
    /// What working out each value costs, with all that is inlined in it.
    pub costs: Vec<Cost>,
}

pub(crate) type Reads = BTreeMap<ValueId, Reach>;

/// The most that a reader asks of a stored value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Only the point that is being worked out, so that one pass could make both.
    OwnCell,
    AnyCell,
    BetweenCells,
}

/// The values that read one, if they all read only their own cell and nothing else needs it.
type Readers = Option<Vec<ValueId>>;

pub(crate) fn fuse(typed: &Typed, placement: &Placement, target: &Target) -> Result<Fusion, Diagnostic> {
    let readers = readers(typed);
    let is_inlined = typed.values.iter().map(|value| value.ty.is_gridless()).collect();
    let mut fusion = Fusion { is_inlined, reads: Vec::new(), costs: cost::own_costs(typed) };
    let (mut sizes, mut weights) = (Vec::<usize>::new(), split::weights(typed));
    for (id, value) in typed.values.iter().enumerate() {
        let inputs: BTreeSet<_> = value.reads().map(|(_, field)| field.id).collect();
        let mut size = 1;
        for &input in &inputs {
            let is_candidate = target.fuses
                && readers[input].as_deref() == Some(&[id])
                && placement.values[input] == placement.values[id]
                && can_inline(&typed.values[input], fusion.costs[input], value);
            if !is_candidate || size + sizes[input] > MOST_FUSED || weights[id] + weights[input] > HEAVIEST_FUSED {
                continue;
            }
            fusion.is_inlined[input] = true;
            if fusion.read_through(typed, value, value.reads()).len() <= target.textures_per_pass {
                size += sizes[input];
                weights[id] += weights[input];
            } else {
                fusion.is_inlined[input] = false;
            }
        }
        let reads = fusion.read_through(typed, value, value.reads());
        if reads.len() > target.textures_per_pass {
            let limit = target.textures_per_pass;
            let error = Diagnostic::new(format!("it reads {} grids at once, over the limit of {limit}", reads.len()));
            return Err(value.origin.blame(error.help("combine some of them on a `grid` first"), None));
        }
        let inlined = inputs.iter().filter(|&&input| fusion.is_inlined[input]);
        fusion.costs[id] = inlined.fold(fusion.costs[id], |cost, &input| cost + fusion.costs[input]);
        fusion.reads.push(reads);
        sizes.push(size);
    }
    if target.fuses && fusion.fuse_shared(typed, placement, &readers, &mut sizes, &mut weights, target) {
        fusion.recount(typed, &readers);
    }
    Ok(fusion)
}

impl Fusion {
    /// Goes back from the results, and fuses each value whose readers have all come to lie in one pass. Says whether any did.
    fn fuse_shared(
        &mut self,
        typed: &Typed,
        placement: &Placement,
        readers: &[Readers],
        sizes: &mut [usize],
        weights: &mut [usize],
        target: &Target,
    ) -> bool {
        let (mut pass_of, mut has_fused) = (Vec::from_iter(0..typed.values.len()), false);
        for (id, readers) in readers.iter().enumerate().rev() {
            let Some(readers @ [first, others @ ..]) = readers.as_deref() else { continue };
            let (value, pass) = (&typed.values[id], pass_of[*first]);
            let takes_it = |&reader: &ValueId| {
                pass_of[reader] == pass
                    && placement.values[reader] == placement.values[id]
                    && can_inline(value, self.costs[id], &typed.values[reader])
            };
            // All of an f16 grid's readers must see it rounded.
            let is_shared = !self.is_inlined[id] && !others.is_empty() && !value.ty.is_f16();
            if is_shared && readers.iter().chain([&pass]).all(takes_it) {
                let mut reads = self.reads[pass].clone();
                reads.remove(&id);
                reads.extend(&self.reads[id]);
                let (size, weight) = (sizes[pass] + sizes[id], weights[pass] + weights[id]);
                if size <= MOST_FUSED && weight <= HEAVIEST_FUSED && reads.len() <= target.textures_per_pass {
                    (self.is_inlined[id], self.reads[pass], sizes[pass], weights[pass]) = (true, reads, size, weight);
                    has_fused = true;
                }
            }
            if self.is_inlined[id] && !value.ty.is_gridless() {
                pass_of[id] = pass;
            }
        }
        has_fused
    }

    /// Works out the reads and the costs afresh. A grid that several read costs only the first of them.
    fn recount(&mut self, typed: &Typed, readers: &[Readers]) {
        self.costs = cost::own_costs(typed);
        for (id, value) in typed.values.iter().enumerate() {
            self.reads[id] = self.read_through(typed, value, value.reads());
            for input in BTreeSet::from_iter(value.reads().map(|(_, field)| field.id)) {
                let is_first = readers[input].as_ref().is_none_or(|readers| readers[0] == id);
                if self.is_inlined[input] && (is_first || typed.values[input].ty.is_gridless()) {
                    self.costs[id] = self.costs[id] + self.costs[input];
                }
            }
        }
    }

    /// The node that marches rays for a value, if one is inlined in it; otherwise the value itself.
    pub fn marcher_in(&self, typed: &Typed, value: ValueId) -> ValueId {
        let marches = |&id: &ValueId| {
            self.is_inlined[id] && self.costs[id].peak >= cost::MARCHING && !typed.values[id].ty.is_gridless()
        };
        let inner = |&id: &ValueId| typed.values[id].reads().map(|(_, field)| field.id).find(marches);
        std::iter::successors(Some(value), inner).last().unwrap_or(value)
    }

    /// The stored values behind some of a value's inputs.
    pub fn read_through<'a>(
        &self,
        typed: &Typed,
        reader: &Value,
        inputs: impl Iterator<Item = (&'a Port, &'a Field)>,
    ) -> Reads {
        let mut reads = Reads::new();
        let mut note = |id, reach: Reach| _ = reads.insert(id, reach.max(*reads.get(&id).unwrap_or(&reach)));
        for (port, field) in inputs {
            let reach = reach(reader, port, field);
            if self.is_inlined[field.id] {
                self.reads[field.id].iter().for_each(|(&id, &inner)| note(id, inner.max(reach.min(Reach::AnyCell))));
            } else {
                note(field.id, reach);
            }
        }
        typed.tile_reads(reader).into_iter().for_each(|id| note(id, Reach::AnyCell));
        reads
    }
}

fn reach(reader: &Value, port: &Port, field: &Field) -> Reach {
    let (Some(call), Some(axes)) = (reader.call(), field.ty.axes()) else { return Reach::AnyCell };
    let is_regridded = port.reads.contains(&Read::Cell)
        && port.ty.takes_wires()
        && field.ty.layout().is_some_and(|layout| layout.grid != reader.walked().grid());
    if port.reads.contains(&Read::Sample) || is_regridded {
        return Reach::BetweenCells;
    }
    // What waits behind a mask, or goes into a reduction's join, is worked out in a function of its own.
    let is_in_line = call.first_input().is_none_or(|(_, first, _)| std::ptr::eq(first, port));
    let is_own = is_own_cell(port, &field.ty) && shares_points(&field.ty, reader);
    if is_own && is_in_line && call.axes(axes) == axes { Reach::OwnCell } else { Reach::AnyCell }
}

fn readers(typed: &Typed) -> Vec<Readers> {
    let mut readers = vec![Some(Vec::new()); typed.values.len()];
    for (id, value) in typed.values.iter().enumerate() {
        for (port, field) in value.reads() {
            match &mut readers[field.id] {
                Some(known) if is_own_cell(port, &field.ty) => known.extend((known.last() != Some(&id)).then_some(id)),
                other => *other = None,
            }
        }
    }
    let kept = typed.loops.iter().flat_map(Loop::reads).chain(typed.outputs.iter().map(|output| output.value));
    kept.chain(typed.sets.iter().filter_map(|set| Some(set.tiling?.list))).for_each(|id| readers[id] = None);
    readers
}

/// Where a side repeats, the last face is read from the first, which is another cell's.
fn is_own_cell(port: &Port, ty: &FieldType) -> bool {
    let repeats = ty.layout().is_some_and(|layout| layout.boundary.any(|side| side.edge == Edge::Repeat));
    port.reads == [Read::Cell] && !(ty.is_on_faces() && repeats)
}

/// A masked grid keeps a pass that can leave cells out. Long work keeps one that can be cut into pieces, and in
/// which an invocation takes only one cell.
fn can_inline(producer: &Value, cost: Cost, reader: &Value) -> bool {
    let is_by_cells = producer.call().is_some_and(|call| call.drawn().is_none() && call.kernel().is_none());
    let needs_short_work = reader.is_reduction() || reader.call().is_some_and(|call| call.is_display);
    is_by_cells
        && !producer.is_masked()
        && !(needs_short_work && cost.peak >= cost::TRACING)
        && shares_points(&producer.ty, reader)
}

/// Whether a reader is worked out at the points of `ty`. At a face only one component is, so there it must want no other.
fn shares_points(ty: &FieldType, reader: &Value) -> bool {
    if ty.points().is_some() {
        return ty.points() == reader.walked().points();
    }
    let (Some(call), Some(from), Some(to)) = (reader.call(), ty.layout(), reader.walked().layout()) else {
        return false;
    };
    let is_on_faces = reader.ty.is_on_faces();
    let components_fit = !is_on_faces || call.primitive.manifest.per_component;
    (from.grid, from.tiles, ty.is_on_faces()) == (to.grid, to.tiles, is_on_faces)
        && components_fit
        && call.drawn().is_none()
}
