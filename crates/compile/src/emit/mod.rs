//! Emission: writes a WGSL kernel for each pass, and gathers the plan.
//!
//! Numbers, grid sizes included, reach a kernel as uniforms. So changing a value never changes a
//! kernel's text, and the levels of a pyramid share their kernels. Choices and small counts are
//! written into the text, so that the driver can drop branches and unroll loops.

mod elements;
mod entry;
mod interface;
mod kernel;
mod namespace;
mod textures;
mod uniforms;
mod workgroup;

use eddyline_graph::Diagnostic;
use indexmap::IndexSet;

use crate::allocate::Allocation;
use crate::expanded::LoopKind;
use crate::fuse::Fusion;
use crate::order::Schedule;
use crate::typed::{Op, Typed, Value};
use crate::{Assertion, Output, Pass, Plan, Request, State, Texture, Timing, Upload};
pub(crate) use elements::wgsl_type;
pub(crate) use interface::Interface;
pub(crate) use namespace::{has_loops, significant_tokens};

pub(crate) const PRELUDE: &str = include_str!("wgsl/prelude.wgsl");

pub(crate) fn emit(
    typed: &Typed,
    fusion: &Fusion,
    stored: &[Texture],
    schedule: &Schedule,
    allocation: Allocation,
    request: &Request<'_>,
) -> Result<Plan, Diagnostic> {
    let Allocation { textures, texture_of, programs } = allocation;
    let mut kernels = IndexSet::new();
    let mut passes = Vec::new();
    for pass in &schedule.passes {
        let written = kernel::write(pass.value, typed, fusion, stored, request)?;
        passes.push(Pass {
            name: typed.values[pass.value].origin.path(),
            fused: written.fused,
            kernel: kernels.insert_full(written.kernel).0,
            reads: written.reads.iter().map(|value| texture_of[pass.reads[value]]).collect(),
            sources: written.reads.iter().map(|&value| typed.values[value].origin.path()).collect(),
            writes: texture_of[pass.writes],
            uniforms: written.uniforms,
        });
    }
    let uploads = schedule.uploads.iter().map(|&(value, slot)| {
        let Op::Upload { contents, channels } = &typed.values[value].op else {
            unreachable!("only files and lists are uploaded")
        };
        Upload { contents: contents.clone(), channels: *channels, texture: texture_of[slot] }
    });
    let (assertions, outputs): (Vec<_>, Vec<_>) =
        typed.outputs.iter().zip(&schedule.outputs).partition(|(output, _)| output.is_assertion);
    let assertions = assertions.into_iter().map(|(output, &slot)| Assertion {
        texture: texture_of[slot],
        failure: Diagnostic {
            help: Some(output.complaint.clone()).filter(|complaint| !complaint.is_empty()),
            ..output.origin.blame(Diagnostic::new("the assertion failed"), None)
        },
    });
    let outputs = outputs.into_iter().map(|(output, &slot)| {
        let ty = &typed.values[output.value].ty;
        let (axes, channels) = (ty.layout().map_or(0, |layout| layout.grid.axes), ty.channels());
        let cells = schedule.slots[slot].size.into_iter().take(axes).rev().map(|side| side as usize);
        let shape = cells.chain((channels > 1).then_some(channels)).collect();
        Output {
            name: output.origin.name.clone(),
            encoding: output.encoding,
            role: output.role,
            element: ty.element,
            space: ty.layout().map(|layout| layout.grid.into()),
            texture: texture_of[slot],
            channels,
            shape,
            is_on_faces: ty.is_on_faces(),
        }
    });
    let simulations = typed.loops.iter().filter(|looped| looped.kind == LoopKind::Simulation);
    let states = simulations.flat_map(|looped| &looped.carries).zip(&schedule.states).map(|(carry, &slot)| {
        let Value { ty, origin, .. } = &typed.values[carry.carried];
        let sources = [carry.initial, carry.next].map(|value| typed.values[value].origin.path());
        State {
            name: origin.path(),
            sources,
            texture: texture_of[slot],
            space: ty.layout().map(|layout| layout.grid.into()),
            element: ty.element,
            is_on_faces: ty.is_on_faces(),
        }
    });
    Ok(Plan {
        states: states.collect(),
        timing: Timing::new(request.settings),
        textures,
        kernels: kernels.into_iter().collect(),
        passes,
        uploads: uploads.collect(),
        programs,
        outputs: outputs.collect(),
        assertions: assertions.collect(),
    })
}
