//! Puts a pass's kernel together from its stages, and gathers what the runtime must give it.

use std::collections::BTreeSet;

use eddyline_graph::Diagnostic;
use indexmap::IndexSet;

use super::bindings::Bindings;
use super::entry::entry;
use super::stage::{self, Context, Written};
use super::uniforms::Uniforms;
use super::{INDEXING, PRELUDE};
use crate::form::Walk;
use crate::namespace::prefixed;
use crate::points::{self, Room};
use crate::schedule::{self, Job};
use crate::tiles::{self, Tiles};
use crate::typed::Typed;
use crate::types::FieldType;
use crate::{Kernel, Part, Pass, Reservation, Resource, ResourceId, Source, Workgroups};

const MOST_UNIFORMS: usize = 4096;
/// How many points a pass is taken to go over, in judging its work.
const USUAL_POINTS: u64 = 1 << 18;

/// The pass's `kernel` is left to be filled in. `overrun_flag` is a resource that it may take.
pub(super) fn write(
    pass: &schedule::Pass,
    context: Context<'_>,
    resources: &[Resource],
    overrun_flag: ResourceId,
) -> Result<(Kernel, Pass), Diagnostic> {
    let Context { typed, fusion, resource_of, request } = context;
    let mut bindings = Bindings::new(resources);
    let mut written = match pass.form.walk {
        Walk::Chain => chain(pass, context, &mut bindings)?,
        _ => stage::write(&pass.parts, pass, context, &mut bindings, overrun_flag)?,
    };
    let list = pass.list.map(|slot| resource_of[slot]);
    let (stage, entry) = entry(pass.form, list.map(|list| bindings.buffer(list, false)));
    let (declarations, layout, bound) = bindings.finish();
    let uniforms = written.uniforms.declare(pass.form.copies_uniforms);

    let modules = written.modules.iter().map(|name| request.library.modules[*name].text.as_str());
    let partials = written.reduces.then_some(include_str!("wgsl/partials.wgsl"));
    let atlas = written
        .has_tiles
        .then(|| format!("const ACROSS = {};\n{}", tiles::ACROSS, include_str!("wgsl/sparse/atlas.wgsl")));
    let own = [&uniforms, &declarations, &written.code, &entry].map(String::as_str);
    let source = [PRELUDE, INDEXING]
        .into_iter()
        .chain(modules)
        .chain(partials)
        .chain(atlas.as_deref())
        .chain(own)
        .collect::<Vec<_>>();
    let is_whole = matches!(pass.form.walk, Walk::Whole { .. });
    let kernel = Kernel {
        source: source.join("\n"),
        stage,
        bindings: layout,
        has_unbounded_loops: written.has_users_loops && !written.counts_loops,
        needs_zeroed_memory: is_whole,
    };

    let work_of = |part: &schedule::Part| match part.job {
        Job::Cells => fusion.costs[part.value].work.saturating_mul(cells_of(typed.values[part.value].walked())),
        Job::Total(_) | Job::Resolve(_) | Job::List(_) | Job::ListLive(_) | Job::Probe(_) => 1,
    };
    let costliest = pass.parts.iter().max_by_key(|part| work_of(part)).expect("a pass has a part").value;
    let costliest = &typed.values[fusion.marcher_in(typed, costliest)];
    if written.uniforms.entries.len() > MOST_UNIFORMS {
        return Err(stage::too_large(costliest, &format!("{MOST_UNIFORMS} numbers in a pass")));
    }
    let work = pass.parts.iter().map(work_of).fold(0, u64::saturating_add);
    let workgroups = match (list, pass.form.walk) {
        (Some(list), _) => Workgroups::Counted(list),
        (_, Walk::AtlasRows(_) | Walk::LiveTiles(_)) => rows(pass, typed),
        (_, Walk::Picture | Walk::Draw(_)) => Workgroups::Pieces(Vec::new()),
        _ => Workgroups::cut(pass.form.workgroups(pass.extent), work),
    };
    let parts = pass.parts.iter().zip(written.fused).map(|(part, fused)| describe(part, fused, pass, context));
    let pass = Pass {
        name: costliest.origin.path(),
        parts: parts.collect(),
        kernel: 0,
        bound,
        uniforms: written.uniforms.entries,
        places: written.uniforms.places,
        workgroups,
        clears: is_whole
            || matches!(pass.form.walk, Walk::ListedTiles(_) | Walk::ListedSlots(_) | Walk::ProbedTiles(_))
            || matches!(pass.parts[0].job, Job::List(_) | Job::ListLive(_) | Job::Probe(_)),
        reservations: pass.parts.iter().filter_map(|part| reservation(part, context)).collect(),
        overrun_flag: written.counts_loops.then_some(overrun_flag),
        work,
    };
    Ok((kernel, pass))
}

fn cells_of(ty: &FieldType) -> u64 {
    match ty.tiles() {
        Some(tiles) => u64::from(tiles::ACROSS * tiles.side.pow(3)),
        None if ty.points().is_some() => USUAL_POINTS,
        None => ty.grid().cells(),
    }
}

fn rows(pass: &schedule::Pass, typed: &Typed) -> Workgroups {
    let value = &typed.values[pass.parts[0].value];
    let Tiles { set, side } = value.ty.tiles().or(value.walked().tiles()).expect("it goes over live tiles");
    // After a step, a simulation's tiles are those that it last made.
    let mut carries = typed.loops.iter().flat_map(|looped| &looped.carries);
    let next = carries.find(|carry| carry.result == typed.sets[set].count).map(|carry| carry.next);
    let counted = next.and_then(|next| typed.sets.iter().position(|set| set.count == next));
    let (across, population) = (pass.form.workgroups_in_row(side), points::populations(typed)[set].number);
    Workgroups::Rows { across, population, set: counted.unwrap_or(set) }
}

fn reservation(part: &schedule::Part, Context { typed, resource_of, .. }: Context<'_>) -> Option<Reservation> {
    let id = typed.sets.iter().position(|set| (set.dispatch, set.room) == (part.value, Room::Reserved))?;
    let set = &typed.sets[id];
    Some(Reservation {
        population: points::populations(typed)[id].number,
        set: id,
        is_of_tiles: set.tiling.is_some(),
        count: resource_of[part.reads[&set.count]],
        node: typed.values[part.value].origin.path(),
        sources: points::sources(typed, set),
    })
}

/// Each part is a stage, and a row of a table says which code it runs and where its own rows start. So like stages,
/// such as those of a pyramid's levels, share their code.
fn chain<'a>(
    pass: &schedule::Pass,
    context: Context<'a>,
    bindings: &mut Bindings<'_>,
) -> Result<Written<'a>, Diagnostic> {
    let mut whole = Written { uniforms: Uniforms::of_stage(), modules: BTreeSet::new(), ..Written::default() };
    let (mut kinds, mut rows, header) = (IndexSet::new(), Uniforms::of_stage(), 2 + pass.parts.len());
    whole.uniforms.add_numbers("first_workgroup", &[0.0]);
    whole.uniforms.add_numbers("stages", &[pass.parts.len() as f64]);
    for part in &pass.parts {
        let stage = stage::write(std::slice::from_ref(part), pass, context, bindings, 0)?;
        let (kind, _) = kinds.insert_full(stage.code + include_str!("wgsl/stage.wgsl"));
        whole.uniforms.add_numbers("stage", &[kind as f64, (header + rows.entries.len()) as f64]);
        rows.append(stage.uniforms);
        whole.modules.extend(stage.modules);
        whole.fused.extend(stage.fused);
        whole.reduces |= stage.reduces;
        whole.has_tiles |= stage.has_tiles;
    }
    whole.uniforms.append(rows);

    let mut cases = String::new();
    for (kind, code) in kinds.iter().enumerate() {
        whole.code += &prefixed(code, &format!("stage{kind}__"), &[""; 0]);
        cases += &format!("        case {kind} {{ stage{kind}__take_all(thread); }}\n");
    }
    whole.code += &format!(
        "\nfn take_stage(kind: i32, thread: i32) {{\n    switch kind {{\n{cases}        default {{}}\n    }}\n}}\n"
    );
    Ok(whole)
}

fn describe(part: &schedule::Part, fused: Vec<String>, pass: &schedule::Pass, context: Context<'_>) -> Part {
    let path = |value: usize| context.typed.values[value].origin.path();
    let source = |slot| {
        let in_registers = pass.parts.iter().position(|made| made.writes == slot && pass.form.walk != Walk::Chain);
        in_registers.map_or_else(|| Source::Resource(context.resource_of[slot]), Source::Part)
    };
    Part {
        name: path(part.value),
        fused,
        reads: part.sources().map(source).collect(),
        sources: part.reads.keys().copied().map(path).collect(),
        writes: part.is_stored.then(|| context.resource_of[part.writes]),
    }
}
