//! Finds the attributes of outputs that are records of points, which a file takes whole.

use eddyline_graph::Diagnostics;
use indexmap::IndexMap;

use crate::expand::POSITION;
use crate::expanded::{Argument, Expanded};
use crate::{Request, Wanted, anticipate, cull, expand, infer};

/// The wanted outputs that are a record of points or their `position`, each with the outputs that it stands for.
/// What is wrong with the graph is left for compiling to report.
pub fn attributes(request: &Request<'_>) -> IndexMap<String, Vec<String>> {
    let mut errors = Diagnostics::default();
    let mut expanded = expand::expand(request, &mut errors);
    expanded.outputs.retain(|output| match output.value.fields() {
        Some(fields) => matches!(fields.get(POSITION), Some(Argument::Wire(_))),
        None => output.origin.name.rsplit(['.', '/']).next() == Some(POSITION),
    });
    let leaves = expanded.outputs.iter().map(|output| {
        let leaves = output.value.leaves(&output.origin.name).into_iter();
        let leaves =
            leaves.filter(|(_, leaf)| matches!(leaf, Argument::Wire(_) | Argument::Numbers(_) | Argument::Broken));
        (output.origin.name.clone(), leaves.map(|(name, _)| name).collect())
    });
    let leaves: Vec<_> = leaves.collect();
    if leaves.is_empty() {
        return IndexMap::new();
    }
    let mut expanded = cull::cull(anticipate::anticipate(by_positions(expanded)), false);
    let positions = std::mem::take(&mut expanded.outputs);
    let fields = infer::infer(&expanded, request, &mut errors).1.fields;
    // A broken position is taken to be of points, so that what broke it is reported.
    let is_of_points = |position: &Argument| match *position {
        Argument::Wire(id) => fields[id].as_ref().map_or(!errors.0.is_empty(), |field| field.ty.points().is_some()),
        _ => false,
    };
    leaves
        .into_iter()
        .zip(positions)
        .filter(|(_, position)| is_of_points(&position.value))
        .map(|(all, _)| all)
        .collect()
}

/// The wanted outputs, with each record of points as its attributes.
pub fn with_attributes(request: &Request<'_>) -> Vec<Wanted> {
    let attributes = attributes(request);
    let spread = |Wanted { name, encoding }: &Wanted| {
        let names = attributes.get(name).map_or(std::slice::from_ref(name), Vec::as_slice);
        names.iter().map(|name| Wanted { name: name.clone(), encoding: *encoding }).collect::<Vec<_>>()
    };
    request.outputs.iter().flat_map(spread).collect()
}

/// The same with each output that is a record with a `position` as just that.
pub(crate) fn by_positions(mut expanded: Expanded) -> Expanded {
    for output in &mut expanded.outputs {
        if let Some(position) = output.value.fields().and_then(|fields| fields.get(POSITION)) {
            output.value.item = position.clone();
        }
    }
    expanded
}
