//! Packing: picks the resource that each value is stored in, and the form of the pass that makes it.
//!
//! Small values lie in the arena and are made by chains, since a dispatch costs more than they do.
//! Any other is a texture, or a buffer where that takes fewer bytes and nothing filters it.

use std::collections::HashSet;

use eddyline_graph::{Port, Read};
use petgraph::unionfind::UnionFind;

use crate::cost::{self, Cost};
use crate::expanded::LoopKind;
use crate::form::{Form, Walk};
use crate::fuse::{Fusion, Reach};
use crate::points::{self, Population};
use crate::typed::{Field, Loop, Op, Typed, Value, ValueId};
use crate::{Contents, Format, Resource, Storage, Target};

/// One workgroup goes through this many cells in about the time that a dispatch and its barrier take.
const MOST_CHAINED_CELLS: u64 = 4096;
const MOST_CHAINED_WORK: u64 = 1 << 21;
/// A smaller grid stays in a device's cache, whatever its padding.
const FEWEST_BUFFERED_CELLS: u64 = 1 << 18;
/// The cells that an invocation of a reduction takes before its workgroup joins them.
const REDUCED_RUN: u32 = 4;
/// The invocations of a workgroup over live tiles.
const TILE_THREADS: u32 = 128;

/// By value.
pub(crate) struct Packing {
    pub resources: Vec<Resource>,
    pub forms: Vec<Form>,
}

pub(crate) fn pack(typed: &Typed, fusion: &Fusion, target: &Target) -> Packing {
    let small = small_sizes(typed);
    let ids = 0..typed.values.len();
    let mut forms: Vec<_> = ids.clone().map(|id| form(typed, &typed.values[id], fusion.costs[id], small[id])).collect();

    let (families, populations) = (families(typed), points::populations(typed));
    let in_textures: HashSet<_> = needing_textures(typed, fusion, &forms).map(|id| families[id]).collect();
    let with_aprons: HashSet<_> = needing_aprons(typed, fusion).map(|id| families[id]).collect();
    for (id, form) in forms.iter_mut().enumerate() {
        form.has_apron = typed.values[id].ty.tiles().is_some() && with_aprons.contains(&families[id]);
    }
    // Where a texture of a kind is needed anyway, others can take turns in it and cost no more memory.
    let needed = seen_outside(typed).chain(in_textures.iter().copied());
    let padded: HashSet<_> = needed.map(|id| typed.values[id].ty.texture(target)).collect();
    let resource = |id: ValueId| {
        let value = &typed.values[id];
        let texture = value.ty.texture(target);
        if let Some(Population { number, rows }) = value.ty.set().map(|set| populations[set]) {
            return Resource { size: [points::ROW, rows, 1], population: Some(number), ..texture };
        }
        if let Some(tiles) = value.ty.tiles() {
            return value.ty.atlas(tiles.side + u32::from(forms[id].has_apron), populations[tiles.set].number, target);
        }
        let unpadded = Resource { format: Format::F32(3), storage: Storage::Buffer, ..texture };
        let suits_buffer = (value.ty.channels(), texture.format) == (3, Format::F32(4))
            && (FEWEST_BUFFERED_CELLS * 12..=target.largest_buffer).contains(&unpadded.bytes())
            && !padded.contains(&texture);
        match value.call() {
            Some(call) if call.is_display => Resource { format: Format::Rgba8, ..texture },
            _ if value.is_dispatch() => Resource::list(1, Format::U32(4), Storage::Buffer),
            _ if in_textures.contains(&families[id]) => texture,
            _ if value.ty.grid().cells() <= small[families[id]] => {
                Resource { format: Format::F32(texture.format.channels()), storage: Storage::Arena, ..texture }
            }
            _ if suits_buffer => unpadded,
            _ => texture,
        }
    };
    let mut resources: Vec<_> = ids.map(resource).collect();
    keep_to_bindings(typed, fusion, &mut resources, target);
    Packing { resources, forms }
}

/// For each value, the most cells that count as small: far fewer than in the largest grid that it is made from. Nothing
/// else has a say, since the form of a reduction shows in its rounding, and an output must not change a simulation.
fn small_sizes(typed: &Typed) -> Vec<u64> {
    let mut largest: Vec<u64> = Vec::new();
    for (id, value) in typed.values.iter().enumerate() {
        let sources: Vec<_> = match value.op {
            Op::Call(ref call) => call.fields().map(|field| field.id).collect(),
            Op::Carried(looped) | Op::Result(looped) => {
                let carry =
                    typed.loops[looped].carries.iter().find(|carry| [carry.carried, carry.result].contains(&id));
                carry.into_iter().flat_map(|carry| [carry.initial, carry.next]).filter(|&end| end < id).collect()
            }
            Op::Upload { .. } => Vec::new(),
        };
        largest.push(sources.into_iter().map(|source| largest[source]).fold(value.ty.grid().cells(), u64::max));
    }
    largest.into_iter().map(|cells| (cells / 8).clamp(1, MOST_CHAINED_CELLS)).collect()
}

fn form(typed: &Typed, value: &Value, cost: Cost, small: u64) -> Form {
    let Some(call) = value.call() else { return Form::of(Walk::Chain) };
    let points = value.walked().grid();
    let loads_much = |(port, field): (&Port, &Field)| {
        port.reads.contains(&Read::Load) && field.ty.grid().cells() > 8 * small && field.ty.grid() != points
    };
    let is_slight = points.cells() <= small
        && cost.peak < cost::MARCHING
        && cost.work.saturating_mul(points.cells()) <= MOST_CHAINED_WORK
        && !value.reads().any(loads_much);
    Form::of(match (call.drawn().and_then(|rows| typed.values[rows.id].contents()), call.kernel()) {
        (Some(Contents::Mesh { header, .. }), _) => Walk::Draw(header.triangles as u32),
        (_, Some(kernel)) => Walk::Whole { threads: kernel.threads, block: kernel.block.unwrap_or(kernel.threads) },
        _ if call.is_display => Walk::Picture,
        _ if value.walked().points().is_some() => return Form::over_points(points::BLOCK),
        _ if value.walked().tiles().is_some() && value.is_reduction() => Walk::LiveTiles(TILE_THREADS),
        _ if value.walked().tiles().is_some() => Walk::AtlasRows(TILE_THREADS),
        _ if is_slight => Walk::Chain,
        _ => {
            let run = if value.is_reduction() { REDUCED_RUN } else { 1 };
            return Form { run, ..Form::of(Walk::Tiles(Form::tile(points.axes == 3))) };
        }
    })
}

/// For each value, one that stands for all those that a loop hands it to or from. They are best stored alike.
/// A simulation takes its initial value only once, so that may as well be converted.
pub(crate) fn families(typed: &Typed) -> Vec<ValueId> {
    let mut families = UnionFind::new(typed.values.len());
    for looped in &typed.loops {
        for carry in &looped.carries {
            let initial = (looped.kind == LoopKind::Repeat).then_some(carry.initial);
            [carry.next, carry.result]
                .into_iter()
                .chain(initial)
                .for_each(|other| _ = families.union(carry.carried, other));
        }
    }
    families.into_labeling()
}

/// What is uploaded or drawn, is wanted in halves, or is filtered by more cells than a chain has.
fn needing_textures<'a>(typed: &'a Typed, fusion: &'a Fusion, forms: &'a [Form]) -> impl Iterator<Item = ValueId> {
    let stored = (0..typed.values.len()).filter(|&id| !fusion.is_inlined[id]);
    let filtered = stored.clone().filter(|&id| forms[id].walk != Walk::Chain).flat_map(|id| &fusion.reads[id]);
    let filtered = filtered.filter(|(_, reach)| **reach == Reach::BetweenCells).map(|(&id, _)| id);
    let is_filled = |&id: &ValueId| typed.values[id].contents().is_some() || matches!(forms[id].walk, Walk::Draw(_));
    let in_halves = kept_exactly(typed).into_iter().filter(|&id| typed.values[id].ty.is_f16());
    stored.filter(is_filled).chain(filtered).chain(in_halves)
}

/// What is sampled, and what lies on faces, whose last in each tile are in its apron. State may be sampled by another plan.
fn needing_aprons<'a>(typed: &'a Typed, fusion: &'a Fusion) -> impl Iterator<Item = ValueId> {
    let sampled = fusion.reads.iter().flatten().filter(|(_, reach)| **reach == Reach::BetweenCells).map(|(&id, _)| id);
    let on_faces = (0..typed.values.len()).filter(|&id| typed.values[id].ty.is_on_faces());
    sampled.chain(on_faces).chain(typed.states().flat_map(|state| [state.carry.carried, state.carry.initial]))
}

/// The outputs, and all that any state is made from. Any other value may be kept more exactly than it asks to be.
fn kept_exactly(typed: &Typed) -> HashSet<ValueId> {
    let simulations = typed.loops.iter().filter(|looped| looped.kind == LoopKind::Simulation);
    let (mut found, mut pending) = (HashSet::new(), simulations.flat_map(Loop::reads).collect::<Vec<_>>());
    while let Some(id) = pending.pop() {
        match typed.values[id].op {
            _ if !found.insert(id) => {}
            Op::Result(looped) if typed.loops[looped].kind == LoopKind::Repeat => {
                pending.extend(typed.loops[looped].reads());
            }
            _ => pending.extend(typed.values[id].reads().map(|(_, field)| field.id)),
        }
    }
    found.extend(seen_outside(typed));
    found
}

/// The outputs and the state, whose entries have the same channels on every adapter.
fn seen_outside(typed: &Typed) -> impl Iterator<Item = ValueId> {
    typed.outputs.iter().map(|output| output.value).chain(typed.states().map(|state| state.carry.carried))
}

/// Puts grids back in textures where a pass would have more buffers than a device can bind beside its own few.
fn keep_to_bindings(typed: &Typed, fusion: &Fusion, resources: &mut [Resource], target: &Target) {
    for reads in &fusion.reads {
        let buffered: Vec<_> = reads.keys().copied().filter(|&id| resources[id].storage == Storage::Buffer).collect();
        for id in buffered.into_iter().skip(target.buffers_per_pass.saturating_sub(2)) {
            resources[id] = typed.values[id].ty.texture(target);
        }
    }
}
