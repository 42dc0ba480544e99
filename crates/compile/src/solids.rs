//! Finds the outputs that are 3D grids, which a file of meshes takes as a surface.

use eddyline_graph::Diagnostics;

use crate::expanded::{Argument, Output};
use crate::{Request, anticipate, cull, expand, infer};

/// Those of the wanted outputs that are 3D grids; or what is wrong with the graph, if that keeps it from being known.
pub fn solid_outputs(request: &Request<'_>) -> Result<Vec<String>, Diagnostics> {
    let mut errors = Diagnostics::default();
    let mut expanded = cull::cull(anticipate::anticipate(expand::expand(request, &mut errors)), false);
    let outputs = std::mem::take(&mut expanded.outputs);
    let fields = infer::infer(&expanded, request, &mut errors).1.fields;
    let is_solid = |output: &Output| match output.value.item {
        Argument::Wire(id) => {
            fields[id].as_ref().and_then(|field| field.ty.layout()).is_some_and(|it| it.grid.axes == 3)
        }
        _ => false,
    };
    let names: Vec<_> = outputs.into_iter().filter(is_solid).map(|output| output.origin.name.clone()).collect();
    // Compiling has more to say of a parameter with no value.
    if names.is_empty() && request.unset_parameters().next().is_none() { errors.or(names) } else { Ok(names) }
}
