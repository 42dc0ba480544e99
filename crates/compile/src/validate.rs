//! Checks a node's WGSL on its own with naga, so that errors fall on its author's own lines.

use std::collections::HashSet;
use std::convert::Infallible;
use std::error::Error;
use std::ops::Range;
use std::sync::Arc;

use eddyline_graph::{Diagnostic, Diagnostics, Element, Library, Place, Primitive};
use naga::AddressSpace;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::emit::{Interface, PRELUDE, wgsl_type};
use crate::typed::Typed;

/// What every device has.
const MOST_WORKGROUP_BYTES: u64 = 16384;

/// Checks each of the user's kinds, once for each way that it is used. Tests cover the built-in ones.
pub(crate) fn validate(typed: &Typed, library: &Library, errors: &mut Diagnostics) {
    let mut seen = HashSet::new();
    for value in &typed.values {
        let Some(call) = value.call().filter(|call| call.primitive.wgsl.folder.is_some()) else { continue };
        if seen.insert((Arc::as_ptr(&call.primitive), call.generic, value.ty.element)) {
            let result = validate_kind(&call.primitive, library, call.generic, value.ty.element);
            errors.keep(result.map_err(|error| value.origin.blame(error, None)));
        }
    }
}

/// Checks a kind's WGSL in 2D and in 3D, with these elements for its `Any` inputs and its output.
pub fn validate_kind(
    primitive: &Primitive,
    library: &Library,
    generic: Element,
    output: Element,
) -> Result<(), Diagnostic> {
    let mut modules = String::new();
    for name in &primitive.manifest.uses {
        let unknown =
            || Diagnostic::unknown("module", name, library.modules.keys().map(String::as_str)).at(name.place.as_ref());
        modules += &library.modules.get(&name.item).ok_or_else(unknown)?.text;
    }
    for axes in (2..=3).filter(|axes| primitive.manifest.axes.is_none_or(|only| only == *axes)) {
        let interface = Interface::new(primitive, "", axes, generic, output);
        let Ok((declarations, _)) = interface.declare(|input, accessor| {
            Ok::<_, Infallible>(accessor.placeholder(interface.element(&primitive.manifest.inputs[input])))
        });
        let (ty, text) = (wgsl_type(output), &primitive.wgsl.text);
        let around = match primitive.manifest.kernel {
            Some(_) => format!(
                "fn written_grid() -> Grid {{ return Grid(); }}\nfn write_cell(index: vec3i, value: {ty}) {{}}\n\
                 fn checked_kernel() {{ run(Thread(), Inputs()); }}\n"
            ),
            None => format!(
                "fn output_grid() -> Grid {{ return Grid(); }}\n\
                 fn checked_result() -> {ty} {{ return value(Cell(), Inputs()); }}\n"
            ),
        };
        let text = format!("{text}\n{declarations}{PRELUDE}{modules}{around}");
        check(&text, primitive.manifest.kernel.is_some())
            .map_err(|(message, spans)| blame(primitive, message, spans, output))?;
    }
    Ok(())
}

/// A message, and the spans that it is about, most exact first.
fn check(text: &str, is_whole_kernel: bool) -> Result<(), (String, Vec<Range<usize>>)> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        (error.message().to_owned(), error.labels().filter_map(|(span, _)| span.to_range()).collect())
    })?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
        spans.reverse();
        (causes.last().map(ToString::to_string).unwrap_or_default(), spans)
    })?;
    let spaces = || module.global_variables.iter().map(|(_, global)| global.space);
    let whole = || vec![Range { start: 0, end: 0 }];
    if !is_whole_kernel && spaces().any(|space| space == AddressSpace::WorkGroup) {
        return Err(("only a node whose manifest has a `kernel` can declare workgroup memory".into(), whole()));
    }
    let mut layouter = naga::proc::Layouter::default();
    layouter.update(module.to_ctx()).map_err(|error| (error.to_string(), whole()))?;
    let shared = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::WorkGroup);
    let bytes: u64 = shared.map(|(_, global)| u64::from(layouter[global.ty].size.next_multiple_of(16))).sum();
    if bytes > MOST_WORKGROUP_BYTES {
        return Err((
            format!("it has {bytes} bytes of workgroup memory, over the limit of {MOST_WORKGROUP_BYTES}"),
            whole(),
        ));
    }
    let is_shared = spaces().any(|space| ![AddressSpace::Private, AddressSpace::WorkGroup].contains(&space));
    if is_shared || !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err((
            "a node can't declare bindings, overrides or entry points: the compiler writes those".into(),
            whole(),
        ));
    }
    Ok(())
}

fn blame(primitive: &Primitive, message: String, spans: Vec<Range<usize>>, output: Element) -> Diagnostic {
    let source = primitive.wgsl.clone();
    let own = spans.into_iter().find(|span| span.end <= source.text.len());
    let end = source.text.trim_end().len();
    let error = Diagnostic::new(message).at(Some(&Place { span: own.clone().unwrap_or(end..end), source }));
    let needed = match primitive.manifest.kernel {
        Some(_) => "fn run(thread: Thread, in: Inputs)".into(),
        None => format!("fn value(cell: Cell, in: Inputs) -> {}", wgsl_type(output)),
    };
    match own {
        Some(_) => error,
        None => error.help(format!("it needs `{needed}`, all its brackets closed, and inputs whose names WGSL allows")),
    }
}
