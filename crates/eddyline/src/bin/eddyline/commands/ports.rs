//! Describes the inputs of a node kind, or the parameters of a graph.

use eddyline_graph::{Placed, Port};
use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::terminal;

pub fn to_json<'a>(ports: impl IntoIterator<Item = (&'a String, &'a Placed<Port>)>) -> Value {
    let describe = |(name, port): (&String, &Placed<Port>)| {
        json!({
            "name": name,
            "type": port.ty.to_string(),
            "default": port.default.as_deref().map(ToString::to_string),
            "range": port.range,
            "limit": port.limit,
            "unit": port.unit,
            "help": port.help,
            "section": port.section,
            "takes_wires": port.takes_wires(),
        })
    };
    ports.into_iter().map(describe).collect()
}

/// The inputs under each heading. Those with none come first.
pub fn sections<'a>(
    ports: impl IntoIterator<Item = (&'a String, &'a Placed<Port>)>,
) -> IndexMap<&'a str, Vec<(&'a String, &'a Placed<Port>)>> {
    let mut sections = IndexMap::from([("", Vec::new())]);
    ports.into_iter().for_each(|(name, port)| sections.entry(&port.section).or_default().push((name, port)));
    sections
}

pub fn to_text<'a>(ports: impl IntoIterator<Item = (&'a String, &'a Placed<Port>)>) -> String {
    let describe = |(name, port): (&String, &Placed<Port>)| {
        let default = port.default.as_deref().map(|default| format!(" = {default} {}", port.unit)).unwrap_or_default();
        let limit = port.limit.map(|(least, most)| format!(" (from {least} to {most})")).unwrap_or_default();
        [(format!("  {name}"), format!("{}{}{limit}", port.ty, default.trim_end())), (String::new(), port.help.clone())]
    };
    let section = |(heading, ports): (&str, Vec<_>)| {
        let rows: Vec<_> = ports.into_iter().flat_map(describe).filter(|(_, text)| !text.is_empty()).collect();
        if heading.is_empty() { terminal::columns(&rows) } else { format!("{heading}\n{}", terminal::columns(&rows)) }
    };
    Vec::from_iter(sections(ports).into_iter().map(section).filter(|text| !text.is_empty())).join("\n\n")
}
