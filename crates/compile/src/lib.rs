//! Compiles a document into a [`Plan`]: passes, resources and generated WGSL.
//!
//! Each pass is a plain function from one value to the next; [`compile`] lists them. Nothing here
//! touches a device or a file: limits and the headers of assets come in as data.
//!
//! Internal to eddyline: its interface changes without notice.

mod allocate;
mod anticipate;
mod attributes;
mod cloud;
mod code;
mod cost;
mod cull;
mod emit;
mod expand;
mod expanded;
mod footage;
mod form;
mod fuse;
mod hoist;
mod implicit;
mod infer;
mod lineage;
mod list;
mod live;
mod lower;
mod merge;
mod namespace;
mod objects;
mod order;
mod origin;
mod pack;
mod plan;
mod points;
mod print;
mod prune;
mod request;
mod scene;
mod schedule;
mod solids;
mod spline;
mod split;
mod survey;
mod tiles;
mod typed;
mod types;
mod upload;
mod validate;
mod vectorise;
mod viewpoint;
mod volume;

use eddyline_graph::{Cause, Diagnostic, Diagnostics};

pub use attributes::{attributes, with_attributes};
pub use cloud::{AttributeHeader, Clouds};
pub use code::{Code, built_in_code};
pub use eddyline_graph::{Clock, FrameIndex, Live, Numbers, Pointer};
pub use emit::copy;
pub use footage::{Clip, footage};
pub use lineage::{Lineage, Lineages};
pub use live::{Assumptions, live_value, parameter_value};
pub use objects::{Instance, Meshes};
pub use plan::{
    Assertion, Binding, Count, Format, Kernel, LiveTiles, Output, Part, Pass, Piece, Plan, Programs, Reservation,
    Resource, ResourceId, Rough, Sampler, Source, Stage, State, Step, Storage, Timing, Uniform, Workgroups,
};
pub use points::MOST as MOST_POINTS;
pub use print::readable_bytes;
pub use request::{ClipHeader, Encoding, FileHeader, MeshHeader, Overrides, Preview, Request, Runs, Target, Wanted};
pub use scene::{Followed, Motion, Placement, SceneHeader, Scenes, Selection, Sketch, Staging};
pub use solids::solid_outputs;
pub use survey::{Content, Signal, Space, Survey, survey};
pub use upload::{Contents, Playback, Upload};
pub use validate::validate_kind;
pub use viewpoint::{Graft, VIEWPOINT};
pub use volume::{VolumeHeader, VolumeImport};

/// Compiles the outputs that `request` wants, or reports everything that is wrong.
pub fn compile(request: &Request<'_>) -> Result<Plan, Diagnostics> {
    let unset = request.unset_parameters().map(|(name, port)| {
        let error = Diagnostic::new(format!("the parameter `{name}` has no default")).at(port.place.as_ref());
        error.help(format!("give it a value with --set {name}=…"))
    });
    let typed = analyse(request, Diagnostics(unset.collect()))?;
    let lineage = request.preview.filter(|preview| !preview.follows).and_then(|_| lineage::of_state(&typed, request));
    let typed = split::split(typed);
    let placement = hoist::hoist(&typed)?;
    let fusion = fuse::fuse(&typed, &placement, request.target)?;
    let mut packing = pack::pack(&typed, &fusion, request.target);
    if request.target.is_cpu {
        packing = lower::lower(packing, &typed, &placement, &fusion, request.target);
    }
    let schedule = order::order(&typed, &placement, &fusion, &packing, request);
    let schedule = merge::merge(schedule, &typed, &fusion, request.target);
    let plan = emit::emit(&typed, &fusion, &schedule, allocate::allocate(&schedule), request)?;
    check_memory(&plan, request.target)?;
    Ok(Plan { lineage, ..plan })
}

/// Reports everything that is wrong. A group, whose parameters need no defaults, is checked as far
/// as it can be without them. No file can hold a list, or a record but of points, so such an output is only expanded.
pub fn check(request: &Request<'_>) -> Result<(), Diagnostics> {
    let mut outputs = expand::plain_outputs(request);
    if outputs.len() < request.outputs.len() {
        outputs = expand::plain_outputs(&Request { outputs: &with_attributes(request), ..*request });
    }
    let request = &Request { outputs: &outputs, ..*request };
    match request.unset_parameters().next() {
        Some(_) => analyse(request, Diagnostics::default()).map(drop),
        None => compile(request).map(drop),
    }
}

/// Traces what the states and the outputs of a request's plan are made from.
pub fn lineages(request: &Request<'_>) -> Result<Lineages, Diagnostics> {
    Ok(lineage::trace(analyse(request, Diagnostics::default())?, Timing::new(request.settings), request.library))
}

/// The passes that can find many faults at once: each goes on past what the last found broken.
fn analyse(request: &Request<'_>, mut errors: Diagnostics) -> Result<typed::Typed, Diagnostics> {
    let expanded = expand::expand(request, &mut errors);
    let expanded = cull::cull(anticipate::anticipate(expanded), request.preview.is_some());
    let known = errors.0.len();
    let (typed, _) = infer::infer(&expanded, request, &mut errors);
    validate::validate(&typed, request.library, &mut errors);
    let wanted = typed.outputs.iter().filter(|output| !output.is_assertion).count();
    let is_whole = errors.0.len() == known
        && wanted == request.outputs.len()
        && typed.loops.iter().all(|looped| !looped.carries.is_empty());
    let typed = if request.preview.is_some() && is_whole { typed } else { errors.or(typed)? };
    Ok(vectorise::vectorise(prune::prune(typed), request.target.fuses))
}

fn check_memory(plan: &Plan, target: &Target) -> Result<(), Diagnostic> {
    let in_arena = plan.resources.iter().filter(|resource| resource.is_in_arena());
    let arena = in_arena.map(|resource| resource.bytes().next_multiple_of(16)).sum();
    let buffers = plan.resources.iter().filter(|resource| resource.storage == Storage::Buffer);
    let largest = buffers.map(|resource| resource.bytes()).fold(arena, u64::max);
    if largest > target.largest_buffer {
        let (needed, limit) = (readable_bytes(largest), readable_bytes(target.largest_buffer));
        let error =
            Diagnostic::new(format!("the graph needs a buffer of {needed}, over this device's limit of {limit}"));
        return Err(error.help("use smaller grids for the nodes that add into one, such as `scatter`"));
    }
    if plan.memory_bytes() <= target.memory_budget {
        return Ok(());
    }
    let (needed, budget) = (readable_bytes(plan.memory_bytes()), readable_bytes(target.memory_budget));
    Err(Diagnostic::new(format!("the graph needs {needed} of memory, over the limit of {budget}"))
        .help("use smaller grids, or raise the limit with --memory")
        .because(Cause::Memory { needed: plan.memory_bytes(), limit: target.memory_budget }))
}
