//! Makes a group of some nodes, opens one back out, and copies one into the document to be changed.

use indexmap::IndexMap;

use super::nest::visit_input;
use super::nodes::rekey;
use super::{Part, Plug, Refusal, Socket, check_name, free_name, replace_names};
use crate::{Construct, Document, Graph, Group, Input, Kind, Node, Port, PortType, Wire};

impl Graph {
    /// Replaces some nodes by one of the kind `kind`. Gives its name, and the graph for that kind.
    pub fn group(&mut self, names: &[&str], kind: &str) -> Result<(String, Self), Refusal> {
        let mut group = self.excerpt(names);
        let nests: Vec<_> = group.nodes.keys().filter_map(|name| self.nest_of(name)).collect();
        let nest = nests.first().ok_or("Select some nodes to group")?;
        if nests.iter().any(|other| other != nest) {
            return Err("The nodes of a group must all be in one zone, or all outside".into());
        }
        let name = free_name(kind, |name| self.nest_of(name).is_some());
        let mut node = Node::new(kind, &name);
        self.hand_parameters_to(&mut group, &mut node);

        let (mut brought, mut taken, mut rewired) = (IndexMap::new(), IndexMap::new(), Vec::new());
        for (plug, socket) in self.wires() {
            let is_inside = |node: Option<&str>| node.is_some_and(|node| group.nest_of(node).is_some());
            match (is_inside(plug.node()), is_inside(socket.node())) {
                (false, true) if plug.node().is_some() => {
                    let parameter = brought
                        .entry(plug.clone())
                        .or_insert_with(|| group.add_parameter(socket.name(), &Port::of(PortType::Any)));
                    node.inputs.insert(parameter.clone(), plug.input().into());
                    group.set(&socket, Some(Input::Param(parameter.clone())));
                }
                (true, false) => {
                    let output =
                        taken.entry(plug.clone()).or_insert_with(|| group.add_output(plug.node().unwrap_or("value")));
                    group.set(&Socket::Output(output.clone()), Some(plug.input()));
                    let is_first = group.outputs.get_index_of(output) == Some(0);
                    rewired.push((socket, Wire { node: name.clone(), output: (!is_first).then(|| output.clone()) }));
                }
                _ => {}
            }
        }
        let is_remark = |node: &Node| Construct::named(&node.kind) == Some(Construct::Annotation);
        let last = group.nodes.iter().rfind(|(_, node)| !is_remark(node)).map(|(name, _)| name.clone());
        if let (true, Some(last)) = (group.outputs.is_empty(), last) {
            let output = Socket::Output(group.add_output("value"));
            group.set(&output, Some(Input::From(last.as_str().into())));
        }
        let stuck = self.stuck();
        self.attempt(|draft| {
            draft.nodes_in(nest).retain(|name, _| !group.nodes.contains_key(name));
            draft.nodes_in(nest).insert(name.clone(), node.into());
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
        Ok((name, group))
    }

    /// Gives `group` a parameter for each of this graph's that it uses, and `node` a wire to it.
    fn hand_parameters_to(&self, group: &mut Self, node: &mut Node) {
        let mut used = Vec::new();
        group.for_each_input(&mut |input| match input {
            Input::Param(name) => used.push(name.clone()),
            Input::Expr(text) => drop(replace_names(text, |name| {
                used.push(name.into());
                None
            })),
            _ => {}
        });
        for (name, port) in self.parameters.iter().filter(|(name, _)| used.contains(name)) {
            let default = port.default.clone().filter(|default| matches!(default.item, Input::Value(_)));
            group.add_parameter(name, &Port { default, ..port.item.clone() });
            node.inputs.insert(name.clone(), Input::Param(name.clone()).into());
        }
    }

    /// Replaces a node by the nodes of `group`, which is its kind. Gives their names.
    pub fn ungroup(&mut self, name: &str, group: &Self) -> Result<Vec<String>, Refusal> {
        let (node, nest) = self.node(name).cloned().zip(self.nest_of(name)).ok_or("There is no such node")?;
        if node.is_bypassed() {
            return Err("Switch the group back on before you ungroup it".into());
        }
        let mut arguments = IndexMap::new();
        for (parameter, port) in &group.parameters {
            let argument = match (node.inputs.get(parameter), &port.default) {
                (Some(given), _) => given.item.clone(),
                (None, Some(default)) => substituted(&default.item, &arguments)?,
                (None, None) => return Err(format!("Wire `{parameter}` first")),
            };
            arguments.insert(parameter.clone(), argument);
        }
        self.attempt(|draft| {
            let corner = draft.layout.get(name).copied().unwrap_or_default();
            let readers: Vec<_> = draft.wires().into_iter().filter(|(plug, _)| plug.node() == Some(name)).collect();
            let (mut outputs, mut result) = (IndexMap::new(), Ok(()));
            let names = draft.merge(Self { parameters: IndexMap::new(), ..group.clone() }, &nest, corner, |inner| {
                inner.for_each_input(&mut |input| match substituted(input, &arguments) {
                    Ok(new) => *input = new,
                    Err(refusal) => result = Err(refusal),
                });
                outputs = inner.outputs.clone();
            });
            result?;
            draft.remove(&Part::Node(name.into()));
            for (plug, socket) in readers {
                let Plug::Node(Wire { output, .. }) = plug else { continue };
                let output = output.map_or(outputs.values().next(), |output| outputs.get(&output));
                draft.set(&socket, output.map(|output| output.value.item.clone()));
            }
            draft.unfold();
            Ok(names.into_values().collect())
        })
    }
}

/// `input` with arguments in place of the parameters that it uses.
fn substituted(input: &Input, arguments: &IndexMap<String, Input>) -> Result<Input, Refusal> {
    let (mut input, mut stuck) = (input.clone(), None);
    visit_input(&mut input, &mut |input| match input {
        Input::Param(name) => *input = arguments.get(name).unwrap_or(input).clone(),
        Input::Expr(text) => {
            *text = replace_names(text, |name| {
                let argument = arguments.get(name)?.as_expression();
                stuck = stuck.take().or(argument.is_none().then(|| name.to_owned()));
                argument
            });
        }
        _ => {}
    });
    stuck.map_or(Ok(input), |name| {
        Err(format!("An expression in the group uses `{name}`, so give that a plain value first"))
    })
}

impl Document {
    /// Renames a box of one of its groups, or of the graph itself, and mends what uses that from outside.
    pub fn rename(&mut self, group: Option<&str>, part: &Part, new: &str) -> Result<(), Refusal> {
        let Some(kind) = group else {
            self.graph.rename(part, new)?;
            if let Part::Output(old) = part {
                self.export.rename(old, Some(new));
            }
            return Ok(());
        };
        self.groups.get_mut(kind).ok_or("There is no such group")?.rename(part, new)?;
        self.for_each_use(kind, |graph, name| match part {
            Part::Parameter(old) => graph.node_mut(name).into_iter().for_each(|node| rekey(&mut node.inputs, old, new)),
            Part::Output(old) => graph.rename_wires(name, old, new),
            _ => {}
        });
        Ok(())
    }

    /// Removes a box of one of its groups, or of the graph itself, and whatever uses that from outside.
    pub fn remove(&mut self, group: Option<&str>, part: &Part) {
        match (group, part) {
            (None, Part::Output(output)) => self.export.rename(output, None),
            (Some(kind), Part::Output(output)) => {
                self.name_first_output(kind);
                self.for_each_use(kind, |graph, name| graph.cut_wires_from(name, output));
            }
            (Some(kind), Part::Parameter(input)) => {
                self.for_each_use(kind, |graph, name| graph.set(&Socket::Input(name.into(), input.clone()), None));
            }
            _ => {}
        }
        self.graph_mut(group).remove(part);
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
        let (mut pending, mut seen) = (vec![outer], std::collections::HashSet::new());
        while let Some(kind) = pending.pop() {
            let nodes = self.groups.get(kind).filter(|_| seen.insert(kind)).into_iter().flat_map(Graph::all_nodes);
            pending.extend(nodes.map(|node| node.kind.as_str()));
        }
        seen.contains(inner)
    }

    /// Spells out the wires that mean a group's first output by leaving its name out.
    fn name_first_output(&mut self, kind: &str) {
        let first = self.groups.get(kind).and_then(|group| group.outputs.keys().next()).cloned();
        self.for_each_use(kind, |graph, name| {
            graph.for_each_input(&mut |input| match input {
                Input::From(Wire { node, output: output @ None }) if node == name => output.clone_from(&first),
                _ => {}
            });
        });
    }

    /// Renames one of its groups.
    pub fn rename_group(&mut self, old: &str, new: &str, is_kind: &dyn Fn(&str) -> bool) -> Result<(), Refusal> {
        check_name(new, is_kind(new) || Construct::named(new).is_some())?;
        rekey(&mut self.groups, old, new);
        self.for_each_use(old, |graph, name| graph.node_mut(name).into_iter().for_each(|node| node.kind = new.into()));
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
            let users: Vec<_> = graph
                .named_nodes()
                .into_iter()
                .filter_map(|(name, node, _)| Some((name.to_owned(), names.get(&node.kind)?)))
                .collect();
            for (name, kind) in users {
                graph.node_mut(&name).into_iter().for_each(|node| node.kind.clone_from(kind));
            }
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
