//! Emission: writes a WGSL kernel for each pass, and gathers the plan.
//!
//! Numbers, grid sizes included, reach a kernel as uniforms. So changing a value never changes a
//! kernel's text, and the levels of a pyramid share their kernels. Choices and small counts are
//! written into the text, so that the driver can drop branches and unroll loops.

mod bindings;
mod copy;
mod elements;
mod entry;
mod interface;
mod kernel;
mod sparse;
mod stage;
mod uniforms;
mod views;

use eddyline_graph::{Diagnostic, Holds};
use indexmap::IndexSet;

use crate::allocate::Allocation;
use crate::fuse::Fusion;
use crate::points::Room;
use crate::schedule::Schedule;
use crate::typed::{self, Op, Typed, Value};
use crate::{Assertion, Format, LiveTiles, Output, Plan, Request, Resource, State, Storage, Timing, Upload};
pub use copy::copy;
pub(crate) use elements::wgsl_type;
pub(crate) use interface::Interface;

const INDEXING: &str = include_str!("wgsl/indexing.wgsl");
pub(crate) const PRELUDE: &str = include_str!("wgsl/prelude.wgsl");

pub(crate) fn emit(
    typed: &Typed,
    fusion: &Fusion,
    schedule: &Schedule,
    allocation: Allocation<'_>,
    request: &Request<'_>,
) -> Result<Plan, Diagnostic> {
    let Allocation { mut resources, resource_of, passes: scheduled, programs } = allocation;
    let context = stage::Context { typed, fusion, resource_of: &resource_of, request };
    let (mut kernels, mut passes) = (IndexSet::new(), Vec::new());
    for pass in scheduled {
        let overrun_flag = resources.len();
        resources.push(Resource::list(1, Format::F32(1), Storage::Arena));
        let (kernel, mut pass) = kernel::write(pass, context, &resources, overrun_flag)?;
        resources.truncate(overrun_flag + usize::from(pass.overrun_flag.is_some()));
        pass.kernel = kernels.insert_full(kernel).0;
        passes.push(pass);
    }
    let uploads = schedule.uploads.iter().map(|&(value, slot)| {
        let Op::Upload { contents, channels } = &typed.values[value].op else {
            unreachable!("only files and lists are uploaded")
        };
        Upload { contents: contents.clone(), channels: *channels, resource: resource_of[slot] }
    });
    let (assertions, outputs): (Vec<_>, Vec<_>) =
        typed.outputs.iter().zip(&schedule.outputs).partition(|(output, _)| output.is_assertion);
    let assertions = assertions.into_iter().map(|(output, &slot)| Assertion {
        resource: resource_of[slot],
        is_warning: output.role == eddyline_graph::Role::Warning,
        failure: Diagnostic {
            help: Some(output.complaint.clone()).filter(|complaint| !complaint.is_empty()),
            ..output.origin.blame(Diagnostic::new("the assertion failed"), None)
        },
    });
    let outputs =
        outputs.into_iter().zip(schedule.counts.iter().zip(&schedule.lists)).map(|((output, &slot), (count, list))| {
            let ty = &typed.values[output.value].ty;
            let (axes, channels) = (ty.layout().map_or(0, |layout| layout.grid.axes), ty.channels());
            let cells = ty.texture(request.target).size.into_iter().take(axes).rev().map(|side| side as usize);
            let tiles = ty.tiles().zip(count.zip(*list)).map(|(tiles, (count, list))| LiveTiles {
                side: tiles.side,
                count: resource_of[count],
                list: resource_of[list],
            });
            let count = count.filter(|_| tiles.is_none());
            let shape = cells.chain(count.map(|_| 0)).chain((channels > 1).then_some(channels)).collect();
            Output {
                name: output.origin.name.clone(),
                encoding: output.encoding,
                role: output.role,
                element: ty.element,
                space: ty.layout().map(|layout| layout.grid.into()),
                resource: resource_of[slot],
                channels,
                points: count.map(|count| resource_of[count]),
                tiles,
                shape,
                is_on_faces: ty.is_on_faces(),
            }
        });
    let holder =
        |value| Some(resource_of[schedule.states[typed.states().position(|state| state.carry.carried == value)?]]);
    let states = typed.states().zip(&schedule.states).map(|(typed::State { carry, is_earlier_pace }, &slot)| {
        let Value { ty, origin, .. } = &typed.values[carry.carried];
        let sources = [carry.initial, carry.next].map(|value| typed.values[value].origin.path());
        State {
            // Two runs have different tiles, so their cells can't be blended.
            holds: ty.tiles().map_or(carry.holds.unwrap_or(ty.usually_holds()), |_| Holds::Coordinates),
            name: origin.path() + if is_earlier_pace { ", a frame before" } else { "" },
            sources,
            resource: resource_of[slot],
            space: ty.layout().map(|layout| layout.grid.into()),
            element: ty.element,
            is_on_faces: ty.is_on_faces(),
            is_on_points: ty.points().is_some(),
            tiles: ty.tiles().and_then(|tiles| {
                let (count, list) = (typed.sets[tiles.set].count, tiles.tiling(&typed.sets).list);
                Some(LiveTiles { side: tiles.side, count: holder(count)?, list: holder(list)? })
            }),
            fixed_count: ty
                .set()
                .and_then(|set| if let Room::Fixed(count) = typed.sets[set].room { Some(count) } else { None }),
        }
    });
    Ok(Plan {
        states: states.collect(),
        lineage: None,
        timing: Timing::new(request.settings),
        resources,
        kernels: kernels.into_iter().collect(),
        passes,
        uploads: uploads.collect(),
        programs,
        outputs: outputs.collect(),
        assertions: assertions.collect(),
    })
}
