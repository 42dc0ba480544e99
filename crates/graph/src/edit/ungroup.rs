//! Replaces a group's node by the nodes inside it.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::clipboard::kinds_used;
use super::nest::visit_input;
use super::{Draft, Offered, Part, Refusal, Side, Socket, head, replace_names, tail};
use crate::{Construct, Graph, Input, Kind, Node, Wire, formula};

/// What each of a group's parameters is set to.
type Arguments = IndexMap<String, Input>;

/// An input that was promoted through the group, to be promoted straight from the node that has it.
struct Passed {
    inner: Offered,
    outer: String,
    given: Option<Input>,
}

impl Draft<'_> {
    /// Gives the names of the nodes that take its place. A kind of the document's that is then unused goes.
    pub fn ungroup(&mut self, name: &str) -> Result<Vec<String>, Refusal> {
        let node = self.graph().node(name).ok_or("There is no such node")?.clone();
        if node.is_bypassed() {
            return Err("Switch the group back on before you ungroup it".into());
        }
        let (written, mut group) = self.graphs_of(&node.kind)?;
        let inner: Vec<_> = written.offers(&group).into_iter().filter(|offered| offered.side == Side::Input).collect();
        let passed = self.stop_promoting(name, &inner)?;

        // Where nothing is given for a promoted input, it goes back to how it was written.
        let graph = self.document.graph_mut(self.own);
        let is_given = |parameter: &str| {
            let given = graph.input(&Socket::Input(name.into(), parameter.into()));
            given.is_some() && passed.iter().all(|passed| passed.inner.outer != parameter)
        };
        for offered in inner.iter().filter(|offered| offered.is_source && !is_given(&offered.outer)) {
            group.set(&offered.socket(), written.input(&offered.socket()).cloned());
        }
        let given = |parameter: &str| graph.input(&Socket::Input(name.into(), parameter.into()));
        let unknown =
            group.parameters.extract_if(.., |parameter, port| port.leaves_default && given(parameter).is_none());
        let unknown: Vec<_> = unknown.map(|(parameter, _)| Input::Param(parameter)).collect();
        let left = group.sockets().into_iter().filter(|(_, input)| unknown.contains(input));
        Vec::from_iter(left.map(|(socket, _)| socket)).iter().for_each(|socket| group.set(socket, None));

        let mut place = graph.promotions.get_index_of(name).unwrap_or_default();
        let names = graph.ungroup(name, group)?;
        for Passed { inner, outer, given } in passed {
            let node = &names[&inner.node];
            if !graph.promotions.contains_key(node) {
                graph.promotions.shift_insert(place, node.clone(), crate::Promotion::default().into());
                place += 1;
            }
            graph.promotion(node).list(Side::Input, &inner.inner, &outer);
            given
                .into_iter()
                .for_each(|given| graph.set(&Socket::Input(node.clone(), inner.inner.clone()), Some(given)));
        }
        let document = &mut self.document;
        let mut used =
            document.groups.values().chain([&document.graph]).flat_map(Graph::all_nodes).flat_map(kinds_used);
        let is_used = used.any(|kind| kind == node.kind);
        drop(used);
        if !is_used {
            document.groups.shift_remove(&node.kind);
        }
        Ok(names.into_values().collect())
    }

    /// A group's graph as it was written and with its promotions resolved, both with their formulas wired.
    fn graphs_of(&mut self, kind: &str) -> Result<(Graph, Graph), Refusal> {
        let kinds = self.kinds;
        let mut written = match (self.document.groups.get(kind), kinds(kind)) {
            (Some(own), _) => own.clone(),
            (_, Some(Kind::Group(group))) => self.document.import(group, &|name| kinds(name).is_some())?,
            _ => return Err("Select a group to ungroup".into()),
        };
        if !self.document.groups.contains_key(kind) {
            let whole = self.document.resolve(&written, kinds, &[]);
            self.wire_formulas(&mut written, &whole);
        }
        let resolved = self.document.resolve(&written, kinds, &[]);
        Ok((written, resolved))
    }

    /// Wires up what is promoted of a node as if it were declared. Most then is, but for the inputs that this gives.
    fn stop_promoting(&mut self, name: &str, inner: &[Offered]) -> Result<Vec<Passed>, Refusal> {
        let (graph, mut passed, mut lost) = (self.document.graph_mut(self.own), Vec::new(), None);
        self.offers.retain(|offered| {
            if offered.node != name {
                return true;
            }
            if offered.side == Side::Output {
                let wire = Wire { node: name.into(), output: Some(offered.inner.clone()) };
                graph.set(&Socket::Output(offered.outer.clone()), Some(Input::From(wire)));
                return false;
            }
            let source =
                inner.iter().find(|source| offered.is_source && source.is_source && source.outer == offered.inner);
            // A default that the group works out can't be declared outside it.
            if graph.parameters[&offered.outer].leaves_default
                && inner.iter().all(|it| !it.is_source || it.outer != offered.inner)
            {
                lost = Some(offered.inner.clone());
                return true;
            }
            let given = graph.input(&offered.socket()).cloned();
            passed.extend(source.map(|source| Passed { inner: source.clone(), outer: offered.outer.clone(), given }));
            graph.set(&offered.socket(), Some(Input::Param(offered.outer.clone())));
            source.is_some()
        });
        match lost.filter(|_| self.own.is_some()) {
            Some(input) => {
                Err(format!("This group's users may set `{input}`. Give it a value here, or withdraw it, first"))
            }
            None => Ok(passed),
        }
    }
}

impl Graph {
    /// Replaces a node by the nodes of `group`, which has no promotions. Gives the new name for each old one.
    fn ungroup(&mut self, name: &str, mut group: Self) -> Result<HashMap<String, String>, Refusal> {
        let (node, nest) = self.node(name).cloned().zip(self.nest_of(name)).ok_or("There is no such node")?;
        let mut arguments = Arguments::new();
        for (parameter, port) in std::mem::take(&mut group.parameters) {
            let argument = match (node.inputs.get(&parameter), port.item.default) {
                (Some(given), _) => given.item.clone(),
                (None, Some(mut default)) => {
                    default.item.each_node(&mut |node| give_parameters(node, &arguments));
                    visit_input(&mut default.item, &mut |input| substitute(input, &arguments));
                    default.item
                }
                (None, None) => return Err(format!("Wire `{parameter}` first")),
            };
            arguments.insert(parameter, argument);
        }
        group.each_node(&mut |node| {
            if node.is(Construct::Parameters) {
                node.kind = Construct::Record.name().into();
                node.inputs.extend(arguments.keys().map(|name| (name.clone(), Input::Param(name.clone()).into())));
            }
        });
        let corner = self.layout.get(name).copied().unwrap_or_default();
        let readers: Vec<_> = self.wires().into_iter().filter(|(plug, _)| plug.node() == Some(name)).collect();
        let mut outputs = IndexMap::new();
        let names = self.merge(group, &nest, corner, |inner| {
            inner.for_each_input(&mut |input| substitute(input, &arguments));
            outputs = inner.outputs.clone();
        });
        self.remove(&Part::Node(name.into()));
        for (plug, socket) in readers {
            let named = plug.path().and_then(|path| Some((outputs.get(head(path))?, tail(path))));
            let found = named.or_else(|| Some((outputs.values().next()?, plug.path())));
            self.set(&socket, found.map(|(output, fields)| output.value.member(fields)));
        }
        self.unfold();
        Ok(names)
    }
}

/// Gives a formula an input for each parameter that it names.
fn give_parameters(node: &mut Node, arguments: &Arguments) {
    let used: Vec<_> = node.free_names().filter(|name| arguments.contains_key(*name)).map(String::from).collect();
    node.inputs.extend(used.into_iter().map(|name| (name.clone(), Input::Param(name).into())));
}

/// Puts arguments in place of the parameters that an input uses. An expression that can't hold one becomes a formula.
fn substitute(input: &mut Input, arguments: &Arguments) {
    match input {
        Input::Param(path) => {
            *input = arguments.get(head(path)).map(|it| it.member(tail(path))).unwrap_or(input.clone());
        }
        Input::Expr(text) => {
            let used = formula::names(text).into_iter().filter_map(|used| arguments.get_key_value(used.name));
            let used: Vec<_> = used.map(|(name, argument)| (name.clone(), argument.clone())).collect();
            if used.iter().all(|(_, argument)| argument.as_expression().is_some()) {
                *text = replace_names(text, |name| arguments.get(name)?.as_expression());
            } else {
                let mut node = Node::formula(text);
                node.inputs.extend(used.into_iter().map(|(name, argument)| (name, argument.into())));
                *input = Input::Node(node.into());
            }
        }
        _ => {}
    }
}
