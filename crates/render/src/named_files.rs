//! Lists the files that a graph is made from: those that its values name, and those of its user's own kinds.

use std::collections::BTreeSet;
use std::path::PathBuf;

use eddyline_graph::{Asset, Graph, Input, Kind, Namespace, Placed, Value};

use crate::Effect;

impl Effect {
    /// All that it names, whichever output or branch reads it.
    /// Any text may be a path: a choice is the name of no file, and so does no harm.
    pub fn named_assets(&self) -> BTreeSet<Asset> {
        let set = self.parameters.values().filter_map(as_path).map(|path| Asset::named(path, None));
        let named = |input: &Placed<Input>| {
            let Input::Value(value) = &input.item else { return None };
            Some(Asset::named(as_path(value)?, Some(input.place.as_ref().map_or(&self.source, |place| &place.source))))
        };
        let users = self.namespaces().skip(1).flat_map(inputs_of_kinds);
        set.chain(inputs_of_graph(&self.graph).chain(users).filter_map(named)).collect()
    }

    /// The files and folders of kinds that it imports, and those that its user's groups import in turn.
    pub fn imports(&self) -> BTreeSet<PathBuf> {
        let own = self.document.imports.iter().map(|import| self.source.resolve(import));
        own.chain(self.namespaces().skip(1).flat_map(imports_of_kinds)).collect()
    }
}

fn imports_of_kinds(namespace: &Namespace) -> Vec<PathBuf> {
    let nested = namespace.kinds.values().flat_map(|kind| match kind {
        Kind::Primitive(_) => Vec::new(),
        Kind::Group(group) => imports_of_kinds(&group.namespace),
    });
    namespace.imports.iter().cloned().chain(nested).collect()
}

/// A colour's `#` would pass for a sequence's.
pub(crate) fn as_path(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) if value.colour().is_none() => Some(text),
        _ => None,
    }
}

fn inputs_of_graph(graph: &Graph) -> impl Iterator<Item = &Placed<Input>> {
    let defaults = graph.parameters.values().filter_map(|port| port.default.as_ref());
    defaults.chain(graph.all_nodes().flat_map(|node| node.own_inputs()))
}

fn inputs_of_kinds(namespace: &Namespace) -> Vec<&Placed<Input>> {
    let inputs = namespace.kinds.values().map(|kind| match kind {
        Kind::Primitive(_) => kind.inputs().values().filter_map(|port| port.default.as_ref()).collect::<Vec<_>>(),
        Kind::Group(group) => inputs_of_graph(group.graph()).chain(inputs_of_kinds(&group.namespace)).collect(),
    });
    inputs.flatten().collect()
}
