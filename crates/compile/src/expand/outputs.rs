//! Finds what is wanted of a graph: its outputs, any node by its path, and its assertions.

use std::sync::Arc;

use eddyline_graph::{Cause, Diagnostic, Graph, Placed, Role, Wire};

use super::graft::preview_scope;
use super::scope::{Outputs, Scope, output_at};
use super::{Expander, Wish};
use crate::expanded::{Argument, Output};
use crate::origin::Origin;
use crate::{Encoding, Wanted};

impl<'a> Expander<'a, '_> {
    /// What the request wants, in its order, and then the assertions.
    pub(super) fn top_outputs(&mut self, graph: &'a Graph, scope: &mut Scope<'a>) -> Vec<Output> {
        let values = self.outputs(graph, scope);
        let mut outputs = Vec::new();
        for (index, Wanted { name, encoding }) in self.request.outputs.iter().enumerate() {
            // A preview names nodes alone, so that one isn't hidden by an output of the same name.
            let Wire { node: first, output: fields } = name.as_str().into();
            let is_output = |(index, ..): &(usize, _, _)| fields.is_none() || values[*index].1.fields().is_some();
            let found =
                match graph.outputs.get_full(&first).filter(is_output).filter(|_| self.request.preview.is_none()) {
                    Some((index, _, output)) => values[index].1.at(name.split('.').skip(1)).map(|item| {
                        (
                            Placed { item, place: output.value.place.clone() },
                            output.role.filter(|role| !role.is_check()),
                        )
                    }),
                    None => self.probed_value(name, graph).map(|value| (value, None)),
                };
            let exported = self.request.document.export.file_of(name).and_then(|path| path.place.as_ref());
            if let Some((mut value, role)) = self.errors.keep(found.map_err(|error| error.at(exported))) {
                let origin = Origin::new(name, value.place.as_ref(), None);
                if let Some(lens) = self.request.preview.and_then(|preview| preview.lenses.get(index)?.as_ref()) {
                    let mut apart = preview_scope(scope);
                    apart.parameters.values.insert("viewed", value.item);
                    let seen =
                        self.node(&lens.kind, lens, &origin, &mut apart).and_then(|outputs| outputs.into_iter().next());
                    value.item = seen.map_or(Argument::Broken, |(_, first)| first);
                }
                outputs.push(Output { value, role, complaint: String::new(), encoding: *encoding, origin });
            }
        }
        if !self.request.preview.is_some_and(|preview| preview.follows) {
            outputs.append(&mut self.assertions);
        }
        outputs
    }

    /// The outputs of one use of a graph.
    pub(super) fn outputs(&mut self, graph: &'a Graph, scope: &mut Scope<'a>) -> Outputs<'a> {
        let outputs = graph.outputs.iter().map(|(name, output)| {
            let origin = Origin::new(name, output.value.place.as_ref(), scope.group.as_ref());
            let value = self.argument(name, &output.value, Wish::First, scope, &origin);
            if output.role.is_some_and(Role::is_check) {
                let origin = scope.group.clone().unwrap_or(origin);
                let value = Placed { item: value.item.clone(), place: origin.place.clone() };
                let complaint = with_texts(&output.help, scope);
                self.assertions.push(Output {
                    value,
                    role: output.role,
                    complaint,
                    encoding: Encoding::Floats,
                    origin,
                });
            }
            (name.as_str(), value.item)
        });
        outputs.collect()
    }

    /// Keeps a node's outputs if the request may be naming it.
    pub(super) fn probe(&mut self, origin: &Arc<Origin>, outputs: Option<&Outputs<'a>>) {
        if self.is_probing {
            let broken = || vec![("value", Argument::Broken)];
            self.probed.push((origin.clone(), outputs.cloned().unwrap_or_else(broken)));
        }
    }

    /// `name` is a node's path, such as `fire/solver/step`, with `.output` if it isn't the first.
    fn probed_value(&self, name: &str, graph: &Graph) -> Result<Placed<Argument>, Diagnostic> {
        let Wire { node, output } = name.into();
        let is_named = |(origin, _): &(Arc<Origin>, _)| node.ends_with(&origin.name) && origin.path() == node;
        let Some(index) = self.probed.iter().position(is_named) else {
            let paths: Vec<_> = self.probed.iter().map(|(origin, _)| origin.path()).collect();
            let outputs = graph.outputs.keys().map(String::as_str);
            let nearest =
                Diagnostic::unknown("output or node", name, outputs.clone().chain(paths.iter().map(String::as_str)));
            let help = nearest.help.clone().or(Diagnostic::unknown("output", name, outputs).help);
            return Err(Diagnostic { help, ..nearest }.because(Cause::UnknownOutput(name.into())));
        };
        let (origin, outputs) = &self.probed[index];
        let outputs = outputs.iter().map(|(name, value)| (*name, value));
        let first = outputs.clone().next().map_or("", |(name, _)| name);
        let item = output_at(&node, output.as_deref().unwrap_or(first), outputs, true);
        Ok(Placed {
            item: item.map_err(|error| error.because(Cause::UnknownOutput(name.into())))?,
            place: origin.place.clone(),
        })
    }
}

/// An assertion's help, with each `{name}` of a file, a choice or a text replaced by what that parameter holds.
fn with_texts(help: &str, scope: &Scope<'_>) -> String {
    scope.parameters.values.iter().fold(help.into(), |help, (name, value)| match value {
        Argument::Text(text, _) => help.replace(&format!("{{{name}}}"), text),
        _ => help,
    })
}
