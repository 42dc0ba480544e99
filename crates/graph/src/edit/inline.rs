//! Gives a name to each node that is written at an input, and takes it away again for saving.
//!
//! The name says where the node was written, as `reader__input`. So a file keeps its shape through an
//! editor, with nothing else to remember.

use std::sync::Arc;

use super::{Part, Socket, free_name, plain_name};
use crate::formula::BUILT_IN_NAMES;
use crate::{Document, Graph, Group, Input, Kind, Namespace, Node, Wire};

/// Whether a name was made up for a node that had none.
pub fn is_unnamed(name: &str) -> bool {
    name.contains("__")
}

pub(super) fn made_up_name(socket: &Socket) -> String {
    match socket {
        Socket::Input(node, input) => format!("{node}__{}", plain_name(input)),
        Socket::Initial(zone, state) => format!("{zone}__initial_{state}"),
        Socket::Next(zone, state) => format!("{zone}__next_{state}"),
        Socket::Output(output) => format!("{output}__value"),
    }
}

impl Graph {
    /// Names every node, except those in parameters' defaults.
    pub fn unfold(&mut self) {
        self.for_each_inline_formula(|formula, owner, meaning| {
            if formula.free_names().any(|name| name == owner) {
                formula.inputs.insert(owner.into(), meaning.clone().into());
            }
        });
        loop {
            let inline = self.sockets().into_iter().filter_map(|(socket, input)| Some((socket, input.node()?.clone())));
            let inline: Vec<_> = inline.collect();
            if inline.is_empty() {
                return;
            }
            for (socket, node) in inline {
                let name = free_name(&made_up_name(&socket), |name| self.nest_of(name).is_some());
                let nest = self.nest_at(&socket);
                let nodes = self.nodes_in(&nest);
                let index = socket.node().and_then(|reader| nodes.get_index_of(reader)).unwrap_or(nodes.len());
                nodes.shift_insert(index, name.clone(), node.into());
                self.set(&socket, Some(Input::From(Wire { node: name, output: None })));
            }
        }
    }

    /// Writes each node that still has its made-up name, and no other reader, back at its input.
    pub fn fold(&mut self) {
        let wires = self.wires();
        let has_one_reader = |name: &str| wires.iter().filter(|(plug, _)| plug.node() == Some(name)).count() == 1;
        let mut unnamed: Vec<_> = wires.iter().map(|(_, socket)| (made_up_name(socket), socket)).collect();
        // The innermost have the longest names.
        unnamed.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        for (name, socket) in unnamed {
            let nest = self.nest_at(socket);
            let is_wired = self.input(socket) == Some(&Input::From(Wire { node: name.clone(), output: None }));
            if is_wired
                && self.nodes_in(&nest).get(&name).is_some_and(|node| node.bodies.is_empty())
                && has_one_reader(&name)
            {
                let node = self.nodes_in(&nest).shift_remove(&name).map(|node| Input::Node(node.item.into()));
                self.set(socket, node);
            }
        }
        self.for_each_inline_formula(|formula, owner, meaning| {
            formula.inputs.retain(|name, input| name != owner || input.item != *meaning || input.place.is_some());
        });
    }

    /// Keeps the nodes that were written inside one named after it, so that they are written there again.
    pub(super) fn rename_inline_nodes(&mut self, old: &str, new: &str) {
        let names = self.named_nodes().into_iter().filter_map(|(name, ..)| name.strip_prefix(old)?.strip_prefix("__"));
        for rest in Vec::from_iter(names.map(String::from)) {
            // One whose new name is taken keeps the one that it has.
            _ = self.rename(&Part::Node(format!("{old}__{rest}")), &format!("{new}__{rest}"));
        }
    }

    /// A formula that is written in a node can't see that node, so the node's name means a parameter there. Once it has a
    /// name itself, it needs an input to say so. This visits each, with its owner's name and that input.
    fn for_each_inline_formula(&mut self, visit: impl Fn(&mut Node, &str, &Input)) {
        let has_formula =
            |node: &Node| node.all_nodes().into_iter().skip(1).any(|inner| inner.formula_text().is_some());
        let owners = self.named_nodes().into_iter().filter(|(_, node, _)| node.bodies.is_empty() && has_formula(node));
        for owner in Vec::from_iter(owners.map(|(name, ..)| name.to_owned())) {
            let meaning = match owner.as_str() {
                name if self.parameters.contains_key(name) || !BUILT_IN_NAMES.contains(&name) => {
                    Input::Param(name.into())
                }
                "position" => Input::Node(Node::new("position", "").into()),
                clock => Input::Expr(clock.into()),
            };
            for input in self.node_mut(&owner).into_iter().flat_map(|node| node.inputs.values_mut()) {
                input.item.each_node(&mut |node| {
                    if node.formula_text().is_some() {
                        visit(node, &owner, &meaning);
                    }
                });
            }
        }
    }
}

impl Document {
    /// Names every node, ready for editing.
    pub fn unfold(&mut self) {
        self.groups.values_mut().chain([&mut self.graph]).for_each(Graph::unfold);
    }

    /// Undoes [`Document::unfold`], ready for saving.
    pub fn fold(&mut self) {
        self.groups.values_mut().chain([&mut self.graph]).for_each(Graph::fold);
    }
}

impl Namespace {
    /// Names every node of every group, so that each can be shown and looked at.
    pub fn unfold(&mut self) {
        for kind in self.kinds.values_mut() {
            if let Kind::Group(group) = kind {
                let Group { written, resolved, namespace, .. } = Arc::make_mut(group);
                [written].into_iter().chain(resolved.get_mut()).for_each(Graph::unfold);
                namespace.unfold();
            }
        }
    }
}
