//! Which inputs a wire fits, and which kinds give what an input wants.

use eddyline_compile::{Content, Signal};
use eddyline_graph::{Construct, Element, ElementRule, Graph, Input, Kind, Node, Placed, Port, PortType};
use indexmap::IndexMap;

use crate::session::Level;

/// How many nodes and groups are followed back from an output, in search of the record that it is.
const DEEPEST: usize = 6;

pub fn takes(port: &Port, content: Option<&Content>, level: &Level<'_>) -> bool {
    let fits = |content: &Content| match (content, &port.ty) {
        (Content::Record(fields), PortType::Record(kind) | PortType::List(kind)) => {
            is_of_type(fields.iter().map(|(name, _)| name), kind, level)
        }
        (Content::List(_), ty) => matches!(ty, PortType::List(_) | PortType::Any),
        (Content::Field(signal), ty) => ty.element().is_none_or(|element| signal.fits(element)),
        _ => true,
    };
    port.takes_wires() && content.is_none_or(fits)
}

/// Whether a record with these fields is one of a kind: it has the kind's first input, or else only its others.
fn is_of_type<'a>(mut fields: impl Iterator<Item = &'a String> + Clone, kind: &str, level: &Level<'_>) -> bool {
    let Some(inputs) = level.kind(kind).map(Kind::inputs) else { return true };
    fields.clone().any(|name| inputs.get_index_of(name) == Some(0)) || fields.all(|name| inputs.contains_key(name))
}

/// The input that a wire most likely belongs at: one that must be wired, and wants just what it carries.
pub fn best_input<'a>(
    ports: &'a IndexMap<String, Placed<Port>>,
    content: Option<&Content>,
    level: &Level<'_>,
) -> Option<&'a String> {
    let (signal, is_compound) = (content.and_then(Content::signal), content.is_some_and(Content::is_compound));
    let is_converted = |port: &Port| match port.ty.element() {
        Some(element) => is_compound || signal.is_some_and(|signal| signal.element != element),
        None => false,
    };
    let is_likely =
        |port: &Port| takes(port, content, level) && !(is_converted(port) && (is_compound || port.range.is_some()));
    let is_other_sort = |port: &Port| is_compound == port.ty.takes_wires();
    let likely = ports.iter().filter(|(_, port)| is_likely(port));
    let best = likely.min_by_key(|(_, port)| {
        (is_other_sort(port), port.default.is_some(), port.range.is_some(), is_converted(port))
    });
    best.map(|(name, _)| name)
}

/// Whether a kind may give what an input of this type wants.
pub fn gives(name: &str, kind: &Kind, wanted: &PortType, level: &Level<'_>) -> bool {
    let rule = match (kind, wanted) {
        (_, PortType::Record(record) | PortType::List(record)) => return makes(name, record, level, DEEPEST),
        (Kind::Primitive(primitive), _) => &primitive.manifest.output.element,
        (Kind::Group(_), _) => return true,
    };
    let element = match rule {
        ElementRule::Scalar | ElementRule::Dot => Element::Scalar,
        ElementRule::Vector | ElementRule::Cross => Element::Vector,
        ElementRule::Axial => Element::Axial,
        ElementRule::Colour => Element::Colour,
        _ => return true,
    };
    let signal = Signal {
        tile: None,
        element,
        space: None,
        points: None,
        is_placed: false,
        varies: true,
        is_on_faces: false,
        is_repeated: false,
    };
    wanted.element().is_none_or(|wanted| signal.fits(wanted))
}

/// Whether some output of a kind is a record of the type `record`.
fn makes(kind: &str, record: &str, level: &Level<'_>, depth: usize) -> bool {
    let Some(Kind::Group(group)) = level.kind(kind) else { return false };
    let is_made = |output: &eddyline_graph::Output| is_record(&output.value, group.graph(), record, level, depth);
    kind == record || group.graph().outputs.values().any(is_made)
}

fn is_record(input: &Input, graph: &Graph, record: &str, level: &Level<'_>, depth: usize) -> bool {
    let named = if let Input::From(wire) = input { graph.node(&wire.node) } else { None };
    let Some((node, depth)): Option<(&Node, _)> = named.or(input.node()).zip(depth.checked_sub(1)) else {
        return false;
    };
    let mut parts = node.inputs.iter().filter(|(name, _)| *name == Construct::BASE || node.is(Construct::List));
    match Construct::named(&node.kind) {
        Some(Construct::Parameters) => is_of_type(graph.parameters.keys(), record, level),
        Some(Construct::Record) if !node.inputs.contains_key(Construct::BASE) => {
            is_of_type(node.inputs.keys(), record, level)
        }
        Some(_) => parts.any(|(_, part)| is_record(part, graph, record, level, depth)),
        // Of several outputs, it may be another that is taken, such as an emitter's mask.
        None => is_only_output(&node.kind, level) && makes(&node.kind, record, level, depth),
    }
}

fn is_only_output(kind: &str, level: &Level<'_>) -> bool {
    matches!(level.kind(kind), Some(Kind::Group(group)) if group.graph().outputs.len() == 1)
}
