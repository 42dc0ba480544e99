//! Makes a group of some nodes, keeps its users right as it changes, and copies one into the document to be changed.

use indexmap::IndexMap;

use super::clipboard::kinds_used;
use super::formulas::formula_calls;
use super::nodes::rekey;
use super::{Draft, Offered, Part, Refusal, Side, Socket, check_name, free_name, is_unnamed, plain_name};
use crate::formula::{self, TEXT};
use crate::{Construct, Document, Graph, Group, Input, Kind, Node, Port, PortType, Promotion, Value, Wire};

impl Graph {
    /// Replaces some nodes by one of the kind `kind`. Gives its name, and the graph for that kind.
    /// What they promoted, the group promotes of them, and this graph of the group.
    fn group(&mut self, names: &[&str], kind: &str, offers: &[Offered]) -> Result<(String, Self), Refusal> {
        let mut group = self.excerpt(names);
        if group.all_nodes().any(|node| node.is(Construct::Parameters)) {
            return Err("In another group, Parameters would mean that group's. Leave it out".into());
        }
        let offers: Vec<_> = offers.iter().filter(|offered| group.promotions.contains_key(&offered.node)).collect();
        let is_offered = |side, name: &str| offers.iter().any(|offered| offered.side == side && offered.outer == name);
        let nests: Vec<_> = group.nodes.keys().filter_map(|name| self.nest_of(name)).collect();
        let nest = nests.first().ok_or("Select some nodes to group")?;
        if nests.iter().any(|other| other != nest) {
            return Err("The nodes of a group must all be in one zone, or all outside".into());
        }
        let name = free_name(kind, |name| self.nest_of(name).is_some());
        let mut node = Node::new(kind, &name);
        self.hand_parameters_to(&mut group, &mut node, &offers)?;
        group.hand_iteration_from(&mut node)?;

        let (mut brought, mut taken, mut rewired) = (IndexMap::new(), IndexMap::new(), Vec::new());
        for (plug, socket) in self.wires() {
            let is_inside = |node: Option<&str>| node.is_some_and(|node| group.nest_of(node).is_some());
            match (is_inside(plug.node()), is_inside(socket.node())) {
                (false, true) if plug.node().is_some() => {
                    let parameter = brought.entry(plug.clone()).or_insert_with(|| {
                        let is_taken =
                            |name: &str| is_offered(Side::Input, name) || group.parameters.contains_key(name);
                        let name = free_name(plain_name(socket.name()), is_taken);
                        group.add_parameter(&name, &Port::of(PortType::Any))
                    });
                    node.inputs.insert(parameter.clone(), plug.input().into());
                    group.set(&socket, Some(Input::Param(parameter.clone())));
                }
                (true, false) => {
                    let output = taken.entry(plug.clone()).or_insert_with(|| {
                        let is_taken = |name: &str| is_offered(Side::Output, name) || group.outputs.contains_key(name);
                        let name = free_name(plug.node().filter(|name| !is_unnamed(name)).unwrap_or("value"), is_taken);
                        group.add_output(&name)
                    });
                    group.set(&Socket::Output(output.clone()), Some(plug.input()));
                    let is_first = group.outputs.get_index_of(output) == Some(0);
                    rewired.push((socket, Wire { node: name.clone(), output: (!is_first).then(|| output.clone()) }));
                }
                _ => {}
            }
        }
        let is_remark = |node: &Node| Construct::named(&node.kind) == Some(Construct::Annotation);
        let last = group.nodes.iter().rfind(|(_, node)| !is_remark(node)).map(|(name, _)| name.clone());
        let mut promotion = Promotion::default();
        for offered in offers.iter().filter(|offered| self.is_made_inside(offered)) {
            promotion.list(offered.side, &offered.outer, &offered.outer);
        }
        if let (true, Some(last)) = (group.outputs.is_empty() && promotion.outputs.is_empty(), last) {
            let output = Socket::Output(group.add_output("value"));
            group.set(&output, Some(Input::From(last.as_str().into())));
        }
        let stuck = self.stuck();
        self.attempt(|draft| {
            draft.nodes_in(nest).retain(|name, _| !group.nodes.contains_key(name));
            draft.nodes_in(nest).insert(name.clone(), node.into());
            if let Some(index) = draft.promotions.keys().position(|node| group.promotions.contains_key(node)) {
                draft.promotions.retain(|node, _| !group.promotions.contains_key(node));
                draft.promotions.shift_insert(index, name.clone(), promotion.into());
            }
            draft.layout.retain(|key, _| !group.layout.contains_key(key));
            let count = group.layout.len() as f64;
            let middle = group.layout.values().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1));
            draft.layout.extend(middle.map(|(x, y)| (name.clone(), ((x / count).round(), (y / count).round()))));
            rewired.iter().for_each(|(socket, wire)| draft.set(socket, Some(Input::From(wire.clone()))));
            if draft.stuck() > stuck {
                return Err("A wire leaves the selection and comes back in. Select the nodes between as well".into());
            }
            Ok(())
        })?;
        let (left, top) =
            group.layout.values().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default();
        for (row, parameter) in brought.into_values().enumerate() {
            group.layout.insert(Part::Parameter(parameter).key(), (left - 240.0, top + 52.0 * row as f64));
        }
        Ok((name, group))
    }

    /// A group doesn't see the `iteration` of a repeat around it, so it gets a parameter of that name from its `node`.
    fn hand_iteration_from(&mut self, node: &mut Node) -> Result<(), Refusal> {
        const NAME: &str = "iteration";
        let is_repeat = |zone: &str| self.node(zone).is_some_and(|zone| zone.is(Construct::Repeat));
        let reads_it = |(socket, input): &(Socket, &Input)| {
            matches!(input, Input::Expr(text) if formula::names(text).iter().any(|used| used.name == NAME))
                && !self.nest_at(socket).iter().any(|(zone, _)| is_repeat(zone))
        };
        if self.parameters.contains_key(NAME) || !self.sockets().iter().any(reads_it) {
            return Ok(());
        }
        if self.all_nodes().any(|node| node.is(Construct::Repeat)) {
            return Err(
                "`iteration` would mean two repeats in one group. Leave out the nodes that read the outer one".into()
            );
        }
        let plain = Input::Expr(NAME.into());
        self.add_parameter(NAME, &Port::of(PortType::Scalar));
        self.for_each_input(&mut |input| {
            if *input == plain {
                *input = Input::Param(NAME.into());
            }
        });
        node.inputs.insert(NAME.into(), plain.into());
        Ok(())
    }

    /// Gives `group` a parameter for each of this graph's that it uses, and `node` a wire to it.
    fn hand_parameters_to(&self, group: &mut Self, node: &mut Node, offers: &[&Offered]) -> Result<(), Refusal> {
        let promoted = offers.iter().filter(|offered| offered.side == Side::Input);
        let mut used = group.parameters_used();
        used.extend(promoted.clone().map(|offered| offered.outer.clone()));
        used.retain(|name| !promoted.clone().any(|offered| self.is_made_inside(offered) && offered.outer == *name));
        for (name, port) in self.parameters.iter().filter(|(name, _)| used.contains(name)) {
            if port.leaves_default {
                return Err(format!("Only its node knows the default of `{name}`. Give it a value there first"));
            }
            let default = port.default.clone().filter(|default| matches!(default.item, Input::Value(_)));
            group.add_parameter(name, &Port { default, ..port.item.clone() });
            node.inputs.insert(name.clone(), Input::Param(name.clone()).into());
        }
        Ok(())
    }

    /// Whether a new group gets a parameter by promoting it, and not by being handed this graph's.
    fn is_made_inside(&self, offered: &Offered) -> bool {
        offered.is_source || self.parameters.get(&offered.outer).is_some_and(|port| port.leaves_default)
    }
}

impl Graph {
    /// Changes the kinds of its nodes, those that its formulas call, and those of its records.
    fn rename_kinds(&mut self, renamed: &dyn Fn(&str) -> Option<String>) {
        for port in self.parameters.values_mut() {
            if let PortType::Record(kind) | PortType::List(kind) = &mut port.item.ty {
                *kind = renamed(kind).unwrap_or(kind.clone());
            }
        }
        self.each_node(&mut |node| {
            node.kind = renamed(&node.kind).unwrap_or(node.kind.clone());
            let Some(mut text) = node.formula_text().map(String::from) else { return };
            for (name, start) in formula_calls(&text.clone()).into_iter().rev() {
                renamed(name).into_iter().for_each(|new| text.replace_range(start..start + name.len(), &new));
            }
            node.inputs[TEXT].item = Input::Value(Value::Text(text));
        });
    }
}

impl Draft<'_> {
    /// Replaces some nodes by one of a new kind of the document's. Gives its name.
    pub fn group(&mut self, names: &[&str]) -> Result<String, Refusal> {
        let kind = self.document.free_kind("group", &|name| (self.kinds)(name).is_some());
        let (name, group) = self.document.graph_mut(self.own).group(names, &kind, &self.offers)?;
        self.document.groups.insert(kind, group);
        Ok(name)
    }
}

impl Document {
    /// Renames a box of one of its groups, or of the graph itself, and mends what uses that from outside.
    pub(super) fn rename(&mut self, group: Option<&str>, part: &Part, new: &str) -> Result<(), Refusal> {
        self.graph_mut(group).rename(part, new)?;
        match (group, part) {
            (None, Part::Output(old)) => self.all_exports_mut().for_each(|export| export.rename(old, Some(new))),
            (None, Part::Parameter(old)) => {
                self.exports.values_mut().for_each(|named| rekey(&mut named.item.set, old, new));
            }
            (Some(kind), Part::Output(old)) => self.for_each_use(kind, |graph, name| {
                graph.rename_wires(name, old, new);
                graph.follow(name, Side::Output, old, new);
            }),
            (Some(kind), Part::Parameter(old)) => self.for_each_use(kind, |graph, name| {
                graph.node_mut(name).into_iter().for_each(|node| rekey(&mut node.inputs, old, new));
                graph.follow(name, Side::Input, old, new);
            }),
            _ => {}
        }
        Ok(())
    }

    /// Removes a box of one of its groups, or of the graph itself, and whatever uses that from outside.
    pub(super) fn remove(&mut self, group: Option<&str>, part: &Part) {
        match (group, part) {
            (_, Part::Output(output)) => {
                group.into_iter().for_each(|kind| self.name_first_output(kind));
                self.forget_output(group, output);
            }
            (None, Part::Parameter(name)) => {
                self.exports.values_mut().for_each(|named| _ = named.item.set.shift_remove(name));
            }
            (Some(kind), Part::Parameter(input)) => self.for_each_use(kind, |graph, name| {
                graph.set(&Socket::Input(name.into(), input.clone()), None);
                graph.forget(name, Side::Input, input);
            }),
            _ => {}
        }
        self.graph_mut(group).remove(part);
    }

    /// Removes whatever uses an output from outside.
    pub(super) fn forget_output(&mut self, group: Option<&str>, output: &str) {
        let Some(kind) = group else { return self.all_exports_mut().for_each(|export| export.rename(output, None)) };
        self.for_each_use(kind, |graph, name| {
            graph.cut_wires_from(name, output);
            graph.forget(name, Side::Output, output);
        });
    }

    /// Makes an output the first, with every wire from outside still meaning what it did.
    pub fn put_first(&mut self, group: Option<&str>, output: &str) {
        group.into_iter().for_each(|kind| self.name_first_output(kind));
        let outputs = &mut self.graph_mut(group).outputs;
        outputs.get_index_of(output).into_iter().for_each(|index| outputs.move_index(index, 0));
    }

    /// One of its groups, or the graph itself.
    pub fn graph_mut(&mut self, group: Option<&str>) -> &mut Graph {
        group.and_then(|name| self.groups.get_mut(name)).unwrap_or(&mut self.graph)
    }

    /// Whether using the kind `outer` means using `inner`.
    pub fn nests(&self, outer: &str, inner: &str) -> bool {
        let (mut pending, mut seen) = (vec![outer.to_owned()], std::collections::HashSet::new());
        while let Some(kind) = pending.pop() {
            let is_new = seen.insert(kind.clone());
            let nodes = self.groups.get(&kind).filter(|_| is_new).into_iter().flat_map(Graph::all_nodes);
            pending.extend(nodes.flat_map(kinds_used));
        }
        seen.contains(inner)
    }

    /// Spells out the wires that mean a group's first output by leaving its name out.
    fn name_first_output(&mut self, kind: &str) {
        let first = self.groups.get(kind).and_then(|group| group.outputs.keys().next()).cloned();
        first.into_iter().for_each(|first| self.name_output(kind, &first));
    }

    pub(super) fn name_output(&mut self, kind: &str, first: &str) {
        self.for_each_use(kind, |graph, name| {
            graph.for_each_input(&mut |input| match input {
                Input::From(Wire { node, output: output @ None }) if node == name => *output = Some(first.into()),
                _ => {}
            });
        });
    }

    /// Renames one of its groups.
    pub fn rename_group(&mut self, old: &str, new: &str, is_kind: &dyn Fn(&str) -> bool) -> Result<(), Refusal> {
        check_name(new, is_kind(new) || Construct::named(new).is_some())?;
        rekey(&mut self.groups, old, new);
        let renamed = |kind: &str| (kind == old).then(|| new.to_owned());
        self.groups.values_mut().chain([&mut self.graph]).for_each(|graph| graph.rename_kinds(&renamed));
        Ok(())
    }

    /// Visits each node of a kind, by its graph and its name.
    fn for_each_use(&mut self, kind: &str, mut visit: impl FnMut(&mut Graph, &str)) {
        for graph in self.groups.values_mut().chain([&mut self.graph]) {
            let users: Vec<_> = graph
                .named_nodes()
                .into_iter()
                .filter(|(_, node, _)| node.kind == kind)
                .map(|(name, ..)| name.to_owned())
                .collect();
            users.iter().for_each(|name| visit(graph, name));
        }
    }

    /// A name for a new group, which is none of the document's and which `is_kind` doesn't know.
    pub fn free_kind(&self, wanted: &str, is_kind: &dyn Fn(&str) -> bool) -> String {
        free_name(wanted, |name| self.groups.contains_key(name) || is_kind(name))
    }

    /// The graph of a group from elsewhere, made fit to live here: the groups that only it could see
    /// are copied in.
    pub fn import(&mut self, group: &Group, is_kind: &dyn Fn(&str) -> bool) -> Result<Graph, Refusal> {
        let mut names = IndexMap::new();
        for (name, kind) in &group.namespace.kinds {
            let Kind::Group(_) = kind else {
                return Err(format!("This group brings the node `{name}` with it. Edit its own file"));
            };
            names.insert(name, self.free_kind(name, is_kind));
            self.groups.insert(names[name].clone(), Graph::default());
        }
        let renamed = |mut graph: Graph| {
            graph.unfold();
            graph.rename_kinds(&|kind| names.get(&kind.to_owned()).cloned());
            graph
        };
        for (name, kind) in &group.namespace.kinds {
            if let Kind::Group(inner) = kind {
                let graph = renamed(self.import(inner, is_kind)?);
                self.groups[&names[name]] = graph;
            }
        }
        Ok(renamed(group.written.clone()))
    }
}
