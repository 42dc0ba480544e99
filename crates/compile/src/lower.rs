//! Lowering: rewrites the packing for a driver that runs on the CPU. Nothing else in the compiler knows of one.
//!
//! Such a driver, which in practice is Mesa's lavapipe, runs eight invocations as the lanes of a vector:
//!
//! - Up to Mesa 22, it gathers a uniform lane by lane once inside a branch or a loop. So a kernel copies them first.
//! - It pays for each texel that it touches, almost whatever its width, and samples one sooner than it loads one. So
//!   the scalars that a repeat works on lie in strips, and a five-point stencil reads six texels for four cells.
//! - Up to Mesa 22, it reads a buffer one lane at a time. So every value lies in a texture, and the CPU steers the loops.
//! - It pays for lanes that fall past a row's end. So workgroups run on from row to row.
//! - Its cores take long to pass a line of memory back and forth. So each half of the points adds into sums of its own.
//! - It may run both sides of a branch. So a masked grid is dispatched only over the tiles that its mask reaches,
//!   and one with masks inside it only over those where it can be other than zero.

use std::collections::HashSet;

use eddyline_graph::{ClockUse, Edge};

use crate::cost::MARCHING;
use crate::expanded::LoopKind;
use crate::form::{Form, Walk};
use crate::fuse::{Fusion, Reach};
use crate::hoist::{Placement, Rate};
use crate::pack::{Packing, families};
use crate::typed::{Bound, Typed, Value, ValueId};
use crate::types::FieldType;
use crate::{Format, Storage, Target, points};

const LANES: u32 = 8;
const THREADS: u32 = 64;
/// A barrier is expensive, so an invocation of a reduction takes many cells before it comes to one.
const REDUCED_RUN: u32 = 16;
/// The most sums that stay in a core's cache.
const MOST_TALLIED: u64 = 1 << 18;
/// The most texels that a kernel can tell the rows of by dividing floats, and that one row of workgroups covers.
const LONGEST_LINE: u64 = (1 << 22) - THREADS as u64;

pub(crate) fn lower(
    packing: Packing,
    typed: &Typed,
    placement: &Placement,
    fusion: &Fusion,
    target: &Target,
) -> Packing {
    let Packing { mut resources, mut forms } = packing;
    for (resource, value) in resources.iter_mut().zip(&typed.values) {
        if resource.storage != Storage::Texture && !value.is_dispatch() {
            *resource = value.ty.texture(target);
        }
    }

    let is_scalar_grid =
        |id: &ValueId| resources[*id].format == Format::F32(1) && can_lie_in_strips(&typed.values[*id].ty, forms[*id]);
    let scalars: Vec<_> = (0..resources.len()).filter(is_scalar_grid).collect();
    // Those outside the repeat lie in strips too, so that all of one size can share textures.
    let swept: HashSet<_> =
        scalars.iter().filter(|&&id| is_repeated(typed, placement, id)).map(|&id| resources[id]).collect();
    let families = families(typed);
    let kept_plain: HashSet<_> = unsuited(typed, fusion).into_iter().map(|id| families[id]).collect();
    for id in scalars {
        if swept.contains(&resources[id]) && !kept_plain.contains(&families[id]) {
            resources[id].storage = Storage::Strips;
        }
    }

    for (id, (form, value)) in forms.iter_mut().zip(&typed.values).enumerate() {
        if let (Walk::Points(_), true) = (form.walk, value.is_reduction()) {
            *form = Form::over_points(points::BLOCK / REDUCED_RUN);
        }
        if value.walked().points().is_some()
            && value.ty.layout().is_some_and(|layout| layout.tiles.is_none())
            && value.ty.grid().cells() * value.ty.channels() as u64 <= MOST_TALLIED
        {
            form.tallies = 2;
        }
        form.samples_texels = true;
        form.copies_uniforms =
            matches!(form.walk, Walk::Tiles(_) | Walk::Points(_) | Walk::Chain) || form.is_over_live_tiles();
        // How a reduction's inputs are stored depends on their other readers, which mustn't change the order of its sum.
        form.in_strips = match value.is_reduction() {
            true => {
                can_lie_in_strips(value.walked(), *form)
                    && !fusion.costs[id].is_expensive
                    && is_repeated(typed, placement, id)
            }
            false => resources[id].storage == Storage::Strips,
        };
        match form.walk {
            Walk::AtlasRows(_) if value.is_masked() => form.walk = Walk::ListedSlots(THREADS),
            Walk::AtlasRows(_) => form.walk = Walk::AtlasRows(THREADS),
            Walk::LiveTiles(_) => form.walk = Walk::LiveTiles(LANES),
            _ => {}
        }
        if let Walk::Tiles(_) | Walk::Chain = form.walk {
            let is_probed = placement.values[id] != Rate::Once && has_still_masks(typed, fusion, id);
            form.walk = walk(value, *form, is_probed);
            form.run = if value.is_reduction() { REDUCED_RUN } else { 1 };
        }
    }
    Packing { resources, forms }
}

fn can_lie_in_strips(ty: &FieldType, form: Form) -> bool {
    ty.layout().is_some() && ty.tiles().is_none_or(|tiles| tiles.side.is_multiple_of(4) && !form.has_apron)
}

fn walk(value: &Value, form: Form, is_probed: bool) -> Walk {
    let texels: u64 = form.extent(value).into_iter().map(u64::from).product();
    let tile = Form::tile(value.ty.grid().axes == 3);
    match (value.is_masked(), is_probed) {
        (true, _) => Walk::ListedTiles(tile),
        (_, true) => Walk::ProbedTiles(tile),
        _ if texels <= LONGEST_LINE => Walk::Lines(THREADS),
        _ => Walk::Tiles([32, 2, 1]),
    }
}

/// Whether a grid is made from gridless nodes alone, some of them expensive, and all that changes in it waits behind masks
/// that don't. A flickering emitter that stays in its place is such a one.
fn has_still_masks(typed: &Typed, fusion: &Fusion, root: ValueId) -> bool {
    let (ty, cost) = (&typed.values[root].ty, fusion.costs[root]);
    let is_plain = ty.layout().is_some() && !ty.is_on_faces();
    if !(is_plain && fusion.reads[root].is_empty() && cost.is_expensive && cost.peak < MARCHING) {
        return false;
    }
    let (mut seen, mut pending) = (HashSet::new(), vec![root]);
    while let Some(id) = pending.pop() {
        let call = typed.values[id].call().expect("what is inlined is a call");
        let inputs: Vec<_> = match call.mask() {
            Some((.., Bound::Field(mask))) => vec![mask.id],
            _ if call.uses() != ClockUse::default() => return false,
            _ => call.reads().map(|(_, field)| field.id).collect(),
        };
        pending.extend(inputs.into_iter().filter(|&input| seen.insert(input)));
    }
    true
}

fn is_repeated(typed: &Typed, placement: &Placement, id: ValueId) -> bool {
    matches!(placement.values[id], Rate::Within(looped) if typed.loops[looped].kind == LoopKind::Repeat)
}

/// The values that strips would slow: those that are filtered, read by points, wrapped round or masked, and those whose
/// kernels are their nodes' own, or too expensive to compile four times over.
fn unsuited(typed: &Typed, fusion: &Fusion) -> Vec<ValueId> {
    let mut unsuited = Vec::new();
    for (id, value) in typed.values.iter().enumerate() {
        let is_over_points = value.walked().points().is_some();
        let scattered = fusion.reads[id].iter().filter(|(_, reach)| is_over_points || **reach == Reach::BetweenCells);
        unsuited.extend(scattered.map(|(&id, _)| id));
        unsuited.extend(value.reads().filter(|(_, field)| wraps(&field.ty)).map(|(_, field)| field.id));
        let is_whole = value.call().is_some_and(|call| call.kernel().is_some());
        unsuited.extend((fusion.costs[id].is_expensive || value.is_masked() || is_whole).then_some(id));
    }
    unsuited
}

fn wraps(ty: &FieldType) -> bool {
    ty.layout().is_some_and(|layout| layout.boundary.any(|side| matches!(side.edge, Edge::Repeat | Edge::Mirror)))
}
