//! Hoisting: finds how often each value changes, so that it is made no more often than that.

use eddyline_graph::{ClockUse, Diagnostic};

use crate::Contents;
use crate::expanded::LoopKind;
use crate::typed::{Loop, LoopId, Op, Typed, ValueId};

/// How often something has to be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rate {
    Once,
    EachFrame,
    /// In each run of this loop's body.
    Within(LoopId),
}

pub(crate) struct Placement {
    pub values: Vec<Rate>,
    pub loops: Vec<Rate>,
}

/// What a value changes with: bit 0 for the frame, and one more for each enclosing loop.
type Changes = u32;
const FRAME: Changes = 1;

fn bit(looped: &Loop) -> Changes {
    2 << looped.depth
}

pub(crate) fn hoist(typed: &Typed) -> Result<Placement, Diagnostic> {
    let mut changes: Vec<Changes> = Vec::with_capacity(typed.values.len());
    let mut uses: Vec<ClockUse> = Vec::with_capacity(typed.values.len());
    for value in &typed.values {
        // A gridless value is worked out by its reader, on the reader's clock.
        let inlined = value.reads().filter(|(_, field)| field.ty.is_gridless()).map(|(_, field)| uses[field.id]);
        let own = value
            .call()
            .map(|call| call.uses() | value.ty.layout().map(|layout| layout.boundary.uses()).unwrap_or_default());
        let used = inlined.fold(own.unwrap_or_default(), |all, used| all | used);
        changes.push(match value.op {
            Op::Carried(id) => bit(&typed.loops[id]),
            Op::Result(id) => loop_changes(typed, id, &changes),
            Op::Upload { contents: Contents::Scene { ref staging, .. }, .. } => {
                clock_changes(typed, value.within, staging.0.iter().fold(used, |all, part| all | part.uses()))
            }
            Op::Upload { ref contents, .. } => contents.playback().map_or(0, |_| FRAME),
            Op::Call(_) => {
                let sources =
                    value.reads().map(|(_, field)| field.id).chain(typed.sets_of(value).map(|set| set.dispatch));
                let sources = sources.chain(typed.tile_reads(value));
                sources.fold(clock_changes(typed, value.within, used), |all, source| all | changes[source])
            }
        });
        uses.push(used);
    }
    check_initials(typed, &changes)?;

    let mut values: Vec<_> =
        typed.values.iter().zip(&changes).map(|(value, &changes)| rate(typed, value.within, changes)).collect();
    let loops: Vec<_> = (0..typed.loops.len())
        .map(|id| rate(typed, typed.loops[id].within, loop_changes(typed, id, &changes)))
        .collect();
    keep_fills_beside_repeats(typed, &loops, &mut values);
    Ok(Placement { values, loops })
}

fn clock_changes(typed: &Typed, within: Option<LoopId>, used: ClockUse) -> Changes {
    let simulation =
        typed.enclosing(within).map(|id| &typed.loops[id]).find(|looped| looped.kind == LoopKind::Simulation);
    let time = if used.time { FRAME | simulation.map_or(0, bit) } else { 0 };
    time | Changes::from(used.iterations) << 1
}

/// A simulation steps whenever the body around it runs. A repeat changes with what it reads.
fn loop_changes(typed: &Typed, id: LoopId, changes: &[Changes]) -> Changes {
    let looped = &typed.loops[id];
    let outside = bit(looped) - 1;
    match looped.kind {
        LoopKind::Simulation => outside,
        LoopKind::Repeat => looped.reads().fold(0, |all, value| all | changes[value]) & outside,
    }
}

fn rate(typed: &Typed, within: Option<LoopId>, changes: Changes) -> Rate {
    match typed.enclosing(within).find(|&id| changes & bit(&typed.loops[id]) != 0) {
        Some(id) => Rate::Within(id),
        // A preview may read what is inside a simulation from outside it.
        None if changes != 0 => Rate::EachFrame,
        None => Rate::Once,
    }
}

/// A simulation starts before any repeat has run.
fn check_initials(typed: &Typed, changes: &[Changes]) -> Result<(), Diagnostic> {
    for simulation in typed.loops.iter().filter(|looped| looped.kind == LoopKind::Simulation) {
        let around = typed.enclosing(simulation.within).map(|id| &typed.loops[id]);
        let repeats = around.filter(|looped| looped.kind == LoopKind::Repeat).fold(0, |all, looped| all | bit(looped));
        if simulation.carries.iter().any(|carry| changes[carry.initial] & repeats != 0) {
            let error = Diagnostic::new("a simulation's initial state can't depend on the repeat around it");
            return Err(simulation.origin.blame(error, None));
        }
    }
    Ok(())
}

/// A repeat overwrites its initial value. Filling that afresh is no costlier than copying it from a
/// hoisted texture, and needs no memory.
fn keep_fills_beside_repeats(typed: &Typed, loops: &[Rate], values: &mut [Rate]) {
    let mut readers = vec![0_usize; values.len()];
    let by_calls = typed.values.iter().flat_map(|value| value.reads().map(|(_, field)| field.id));
    let by_others = typed.loops.iter().flat_map(Loop::reads).chain(typed.outputs.iter().map(|output| output.value));
    by_calls.chain(by_others).for_each(|id| readers[id] += 1);
    let is_fill = |id: ValueId| typed.values[id].call().is_some_and(|call| call.reads().next().is_none());
    for (looped, &rate) in typed.loops.iter().zip(loops).filter(|(looped, _)| looped.kind == LoopKind::Repeat) {
        for carry in &looped.carries {
            if readers[carry.initial] == 1 && values[carry.initial] == Rate::Once && is_fill(carry.initial) {
                values[carry.initial] = rate;
            }
        }
    }
}
