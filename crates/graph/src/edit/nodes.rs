//! Adds, removes and renames nodes, state, parameters and outputs.

use super::{Part, Plug, Refusal, Side, Socket, check_name, free_name, head, rename_head, replace_names, tail};
use crate::formula::TEXT;
use crate::{Carried, Construct, Graph, Input, Node, Output, Port, Value};

impl Graph {
    /// Adds a node outside all zones, and gives its name.
    pub fn add(&mut self, kind: &str) -> String {
        let name = free_name(&kind.to_lowercase(), |name| self.nest_of(name).is_some());
        let mut node = Node::new(kind, &name);
        if node.is(Construct::Formula) {
            node = Node::formula("a + b");
            node.inputs.extend(["a", "b"].map(|name| (name.into(), Input::number(0.0).into())));
        }
        self.nodes.insert(name.clone(), node.into());
        name
    }

    /// Adds an output, and gives its name.
    pub fn add_output(&mut self, wanted: &str) -> String {
        let name = free_name(wanted, |name| self.outputs.contains_key(name));
        self.outputs.insert(name.clone(), Output { value: Input::number(0.0).into(), role: None, help: String::new() });
        name
    }

    /// Adds a parameter, and gives its name.
    pub fn add_parameter(&mut self, wanted: &str, port: &Port) -> String {
        let name = free_name(wanted, |name| self.parameters.contains_key(name));
        let Port { ty, default, range, limit, unit, help, .. } = port.clone();
        let port = Port { default, range, limit, unit, help, ..Port::of(ty) };
        self.parameters.insert(name.clone(), port.into());
        name
    }

    /// Adds a piece of state to a zone's body, and gives its name.
    pub fn add_state(&mut self, zone: &str, body: usize, wanted: &str) -> Option<String> {
        let node = self.node_mut(zone)?;
        let name = free_name(wanted, |name| node.body_of(name).is_some());
        let next = Plug::State(zone.into(), name.clone()).input().into();
        node.bodies
            .get_mut(body)?
            .state
            .insert(name.clone(), Carried { initial: Input::number(0.0).into(), next, holds: None });
        Some(name)
    }

    /// Removes a piece of state, and the wires from it.
    pub fn remove_state(&mut self, zone: &str, name: &str) {
        self.cut_wires_from(zone, name);
        self.forget(zone, Side::Output, name);
        self.node_mut(zone)
            .into_iter()
            .flat_map(|node| &mut node.bodies)
            .for_each(|body| drop(body.state.shift_remove(name)));
    }

    pub(super) fn cut_wires_from(&mut self, node: &str, output: &str) {
        let is_cut = |plug: &Plug| plug.node() == Some(node) && plug.path().map(head) == Some(output);
        let cut = self.wires().into_iter().filter(|(plug, _)| is_cut(plug));
        cut.for_each(|(_, socket)| self.set(&socket, None));
    }

    /// Makes a parameter of an input, with the input's value as its default.
    pub fn expose(&mut self, socket: &Socket, port: &Port) -> String {
        let is_own = |input: &&Input| !matches!(input, Input::From(_));
        let is_plain = |default: &&Input| matches!(default, Input::Value(_) | Input::Keys(_));
        let default = self.input(socket).filter(is_own).or(port.default.as_deref().filter(is_plain)).cloned();
        let name = self.add_parameter(
            super::plain_name(socket.name()),
            &Port { default: default.map(Into::into), ..port.clone() },
        );
        self.set(socket, Some(Input::Param(name.clone())));
        name
    }

    /// Removes a box. What a node's first wired input brought goes on to its readers, what is in a
    /// zone stays, and a parameter's readers take its default.
    pub fn remove(&mut self, part: &Part) {
        match part {
            Part::Output(name) => drop(self.outputs.shift_remove(name)),
            Part::Parameter(name) => self.remove_parameter(name),
            Part::Node(name) | Part::Start(name, _) | Part::End(name, _) => self.remove_node(name),
        }
        self.layout.shift_remove(&part.key());
    }

    fn remove_parameter(&mut self, name: &str) {
        let Some(port) = self.parameters.shift_remove(name) else { return };
        let default = port.item.default.map_or(Input::number(0.0), |default| default.item);
        self.rewrite_defaults(|used| (used == name).then(|| default.as_expression()).flatten());
        self.for_each_input(&mut |input| match input {
            Input::Param(path) if head(path) == name => *input = default.member(tail(path)),
            Input::Expr(text) => {
                *text = replace_names(text, |used| (used == name).then(|| default.as_expression()).flatten());
            }
            _ => {}
        });
        self.unfold();
    }

    fn remove_node(&mut self, name: &str) {
        let (Some(node), Some(nest)) = (self.node(name).cloned(), self.nest_of(name)) else { return };
        let readers = |graph: &Self| graph.wires().into_iter().filter(|(plug, _)| plug.node() == Some(name));
        // State first, since a result may be the state itself.
        for is_state in [true, false] {
            for (plug, socket) in readers(self).filter(|(plug, _)| matches!(plug, Plug::State(..)) == is_state) {
                let (first, fields) = (plug.path().map(head).unwrap_or_default(), plug.path().and_then(tail));
                let at = |socket: fn(String, String) -> Socket| self.input(&socket(name.into(), first.into()));
                let through = match &plug {
                    Plug::State(..) => at(Socket::Initial),
                    _ if !node.bodies.is_empty() => at(Socket::Next),
                    _ if node.fields().any(|field| field == first) => at(Socket::Input),
                    _ => node.passed_through().filter(|_| first.is_empty()),
                };
                self.set(&socket, through.map(|input| input.member(fields)));
            }
        }
        self.promotions.shift_remove(name);
        let Some(Node { bodies, .. }) = self.nodes_in(&nest).shift_remove(name).map(|node| node.item) else { return };
        self.nodes_in(&nest).extend(bodies.into_iter().flat_map(|body| body.nodes));
        Part::all_of(name, &node).iter().for_each(|part| _ = self.layout.shift_remove(&part.key()));
        self.unfold();
    }

    /// Replaces names in the formulas of its parameters' defaults, which are never unfolded.
    fn rewrite_defaults(&mut self, replacement: impl Fn(&str) -> Option<String>) {
        for default in self.parameters.values_mut().filter_map(|port| port.item.default.as_mut()) {
            default.item.each_node(&mut |node| {
                let Some(old) = node.formula_text() else { return };
                let new = replace_names(old, |name| replacement(name).filter(|_| !node.inputs.contains_key(name)));
                node.inputs[TEXT].item = Input::Value(Value::Text(new));
            });
        }
    }

    /// Renames a node, a parameter or an output, and all that refers to it here.
    pub fn rename(&mut self, part: &Part, new: &str) -> Result<(), Refusal> {
        let renamed = match part {
            Part::Output(old) => {
                check_name(new, self.outputs.contains_key(new))?;
                rekey(&mut self.outputs, old, new);
                vec![(part.clone(), Part::Output(new.into()))]
            }
            Part::Parameter(old) => {
                check_name(new, self.parameters.contains_key(new))?;
                rekey(&mut self.parameters, old, new);
                self.rewrite_defaults(|used| (used == old).then(|| new.into()));
                self.for_each_input(&mut |input| match input {
                    Input::Param(path) => rename_head(path, old, new),
                    Input::Expr(text) => *text = replace_names(text, |used| (used == old).then(|| new.into())),
                    _ => {}
                });
                vec![(part.clone(), Part::Parameter(new.into()))]
            }
            Part::Node(old) | Part::Start(old, _) | Part::End(old, _) => {
                check_name(new, self.nest_of(new).is_some())?;
                let nest = self.nest_of(old).ok_or("There is no such node")?;
                rekey(self.nodes_in(&nest), old, new);
                rekey(&mut self.promotions, old, new);
                self.for_each_input(&mut |input| match input {
                    Input::From(wire) if wire.node == *old => wire.node = new.into(),
                    _ => {}
                });
                let node = &self.nodes_in(&nest)[new];
                Part::all_of(old, node).into_iter().zip(Part::all_of(new, node)).collect()
            }
        };
        renamed.iter().for_each(|(old, new)| rekey(&mut self.layout, &old.key(), &new.key()));
        Ok(())
    }

    /// Renames a piece of a zone's state.
    pub fn rename_state(&mut self, zone: &str, old: &str, new: &str) -> Result<(), Refusal> {
        let node = self.node_mut(zone).ok_or("There is no such node")?;
        check_name(new, node.body_of(new).is_some())?;
        node.bodies.iter_mut().for_each(|body| rekey(&mut body.state, old, new));
        self.rename_wires(zone, old, new);
        self.follow(zone, Side::Output, old, new);
        Ok(())
    }

    /// Turns the wires from one of a node's outputs to that output's new name.
    pub(super) fn rename_wires(&mut self, node: &str, old: &str, new: &str) {
        self.for_each_input(&mut |input| match input {
            Input::From(wire) if wire.node == node => {
                wire.output.iter_mut().for_each(|path| rename_head(path, old, new));
            }
            _ => {}
        });
    }
}

/// Changes a key, keeping its place in the order.
pub(super) fn rekey<T>(map: &mut indexmap::IndexMap<String, T>, old: &str, new: &str) {
    if let Some((index, _, value)) = map.shift_remove_full(old) {
        map.shift_remove(new);
        map.shift_insert(index.min(map.len()), new.into(), value);
    }
}
