//! Finds nodes and sockets among a graph's zones.

use indexmap::IndexMap;

use super::formulas::IMPLICIT;
use super::{Part, Plug, Socket, head};
use crate::{Construct, Graph, Input, Node, Placed, Wire};

/// The zones around a place, outermost first, each with the index of a body.
pub type Nest = Vec<(String, usize)>;

pub(super) type Nodes = IndexMap<String, Placed<Node>>;

/// A pyramid's bodies.
pub(super) const DOWN: usize = 0;
pub(super) const BOTTOM: usize = 1;
pub(super) const UP: usize = 2;

impl Graph {
    /// Every named node with its nest, each zone before what is in it.
    pub fn named_nodes(&self) -> Vec<(&str, &Node, Nest)> {
        fn walk<'a>(nodes: &'a Nodes, nest: &Nest, found: &mut Vec<(&'a str, &'a Node, Nest)>) {
            for (name, node) in nodes {
                found.push((name, node, nest.clone()));
                for (index, body) in node.bodies.iter().enumerate() {
                    walk(&body.nodes, &inside(nest, name, index), found);
                }
            }
        }
        let mut found = Vec::new();
        walk(&self.nodes, &Nest::new(), &mut found);
        found
    }

    /// The nest of the node with this name.
    pub fn nest_of(&self, name: &str) -> Option<Nest> {
        fn search(nodes: &Nodes, name: &str) -> Option<Nest> {
            if nodes.contains_key(name) {
                return Some(Nest::new());
            }
            let mut bodies =
                nodes.iter().flat_map(|(zone, node)| node.bodies.iter().enumerate().map(move |body| (zone, body)));
            bodies.find_map(|(zone, (index, body))| {
                Some([vec![(zone.clone(), index)], search(&body.nodes, name)?].concat())
            })
        }
        search(&self.nodes, name)
    }

    /// The node with this name, at any depth.
    pub fn node(&self, name: &str) -> Option<&Node> {
        let nodes =
            self.nest_of(name)?.iter().fold(&self.nodes, |nodes, (zone, body)| &nodes[zone].bodies[*body].nodes);
        Some(&nodes[name])
    }

    /// The same, to change.
    pub fn node_mut(&mut self, name: &str) -> Option<&mut Node> {
        let nest = self.nest_of(name)?;
        Some(&mut self.nodes_in(&nest)[name].item)
    }

    pub(super) fn nodes_in(&mut self, nest: &[(String, usize)]) -> &mut Nodes {
        nest.iter().fold(&mut self.nodes, |nodes, (zone, body)| &mut nodes[zone].item.bodies[*body].nodes)
    }

    /// What a socket is set to.
    pub fn input(&self, socket: &Socket) -> Option<&Input> {
        let state = |zone, name| self.node(zone)?.bodies.iter().find_map(|body| body.state.get(name));
        Some(match socket {
            Socket::Input(node, name) => self.node(node)?.inputs.get(name)?,
            Socket::Initial(zone, name) => &state(zone, name)?.initial,
            Socket::Next(zone, name) => &state(zone, name)?.next,
            Socket::Output(name) => &self.outputs.get(name)?.value,
        })
    }

    /// Sets a socket, with no checks. With `None` it goes back to its default.
    pub fn set(&mut self, socket: &Socket, input: Option<Input>) {
        let unchanged = |zone: &str, name: &str| Plug::State(zone.into(), name.into()).input();
        let Some(node) = socket.node().and_then(|name| self.node_mut(name)) else {
            let output = self.outputs.get_mut(socket.name()).filter(|_| socket.node().is_none());
            return output
                .into_iter()
                .for_each(|output| output.value = input.clone().unwrap_or(Input::number(0.0)).into());
        };
        // A formula's text would wire a name again, and a record's field would be gone.
        let has_no_default = matches!(socket, Socket::Input(_, name) if name.starts_with(IMPLICIT) || node.fields().any(|field| field == name));
        let carried = node.bodies.iter_mut().find_map(|body| body.state.get_mut(socket.name()));
        match (socket, carried, input) {
            (Socket::Input(_, name), _, Some(input)) => drop(node.inputs.insert(name.clone(), input.into())),
            (Socket::Input(_, name), _, None) if has_no_default => {
                node.inputs.insert(name.clone(), Input::number(0.0).into());
            }
            (Socket::Input(_, name), _, None) => drop(node.inputs.shift_remove(name)),
            (Socket::Initial(..), Some(carried), input) => carried.initial = input.unwrap_or(Input::number(0.0)).into(),
            (Socket::Next(zone, name), Some(carried), input) => {
                carried.next = input.unwrap_or(unchanged(zone, name)).into();
            }
            _ => {}
        }
    }

    /// Every socket that is set.
    pub fn sockets(&self) -> Vec<(Socket, &Input)> {
        let of_nodes = self.named_nodes().into_iter().flat_map(|(name, node, _)| sockets_of(name, node));
        of_nodes
            .chain(self.outputs.iter().map(|(name, output)| (Socket::Output(name.clone()), &output.value.item)))
            .collect()
    }

    /// Every wire whose start exists.
    pub fn wires(&self) -> Vec<(Plug, Socket)> {
        self.sockets().into_iter().filter_map(|(socket, input)| Some((self.plug_of(input, &socket)?, socket))).collect()
    }

    /// What is plugged into a socket.
    pub fn plug_at(&self, socket: &Socket) -> Option<Plug> {
        self.plug_of(self.input(socket)?, socket)
    }

    /// A wire from a zone means its state to what is inside, and its result to what is outside.
    pub(super) fn plug_of(&self, input: &Input, socket: &Socket) -> Option<Plug> {
        let wire = match input {
            Input::Param(name) => {
                return self.parameters.contains_key(head(name)).then(|| Plug::Parameter(name.clone()));
            }
            Input::From(wire) => wire,
            _ => return None,
        };
        let Some(last) = self.node(&wire.node)?.bodies.last() else { return Some(Plug::Node(wire.clone())) };
        let state = wire.output.as_ref().or(last.state.keys().next())?.clone();
        let is_inside =
            socket.node() == Some(&wire.node) || self.nest_at(socket).iter().any(|(zone, _)| *zone == wire.node);
        if is_inside {
            self.state_of(wire)
        } else {
            last.state.contains_key(head(&state)).then(|| Plug::Node(Wire { output: Some(state), ..wire.clone() }))
        }
    }

    /// What a wire from a zone means inside it.
    pub(super) fn state_of(&self, wire: &Wire) -> Option<Plug> {
        let zone = self.node(&wire.node)?;
        let state = wire.output.as_ref().or(zone.bodies.last()?.state.keys().next())?;
        zone.body_of(state).map(|_| Plug::State(wire.node.clone(), state.clone()))
    }

    /// The nest from which a socket looks for its wire's start.
    pub fn nest_at(&self, socket: &Socket) -> Nest {
        let Some((name, nest)) = socket.node().and_then(|name| Some((name, self.nest_of(name)?))) else {
            return Nest::new();
        };
        match self.part_at(socket) {
            Part::End(_, body) => inside(&nest, name, body),
            Part::Start(_, UP) => inside(&nest, name, BOTTOM),
            _ => nest,
        }
    }

    /// The nest that a plug lies in.
    pub fn nest_from(&self, plug: &Plug) -> Nest {
        let nest = plug.node().and_then(|name| self.nest_of(name)).unwrap_or_default();
        if let Part::Start(zone, body) = self.part_from(plug) { inside(&nest, &zone, body) } else { nest }
    }

    /// The box that a socket is on.
    pub fn part_at(&self, socket: &Socket) -> Part {
        let node = socket.node().and_then(|name| self.node(name));
        let body = node.and_then(|node| node.body_of(socket.name())).unwrap_or_default();
        match (socket.clone(), node.and_then(|node| Construct::named(&node.kind))) {
            (Socket::Output(name), _) => Part::Output(name),
            (Socket::Initial(zone, _), _) => Part::Start(zone, body),
            (Socket::Next(zone, _), _) => Part::End(zone, body),
            (Socket::Input(zone, name), Some(Construct::Repeat)) if name == "until" => Part::End(zone, 0),
            (Socket::Input(zone, _), Some(construct)) if !construct.bodies().is_empty() => Part::Start(zone, 0),
            (Socket::Input(name, _), _) => Part::Node(name),
        }
    }

    /// The box that a plug is on.
    pub fn part_from(&self, plug: &Plug) -> Part {
        let node = plug.node().and_then(|name| self.node(name));
        match (plug.clone(), node.map_or(0, |node| node.bodies.len())) {
            (Plug::Parameter(path), _) => Part::Parameter(head(&path).into()),
            (Plug::State(zone, name), _) => {
                Part::Start(zone, node.and_then(|node| node.body_of(&name)).unwrap_or_default())
            }
            (Plug::Node(wire), 0) => Part::Node(wire.node),
            (Plug::Node(wire), bodies) => Part::End(wire.node, bodies - 1),
        }
    }

    /// Visits every input of every node and output, and the parameters' defaults.
    pub(super) fn for_each_input(&mut self, visit: &mut dyn FnMut(&mut Input)) {
        let defaults = self.parameters.values_mut().filter_map(|port| port.item.default.as_mut());
        defaults
            .chain(self.outputs.values_mut().map(|output| &mut output.value))
            .for_each(|input| visit_input(&mut input.item, visit));
        self.nodes.values_mut().for_each(|node| visit_node(&mut node.item, visit));
    }
}

pub(super) fn visit_input(input: &mut Input, visit: &mut dyn FnMut(&mut Input)) {
    match input {
        Input::Node(node) => visit_node(node, visit),
        other => visit(other),
    }
}

fn visit_node(node: &mut Node, visit: &mut dyn FnMut(&mut Input)) {
    node.inputs.values_mut().for_each(|input| visit_input(&mut input.item, visit));
    for body in &mut node.bodies {
        let carried = body.state.values_mut().flat_map(|carried| [&mut carried.initial, &mut carried.next]);
        carried.for_each(|input| visit_input(&mut input.item, visit));
        body.nodes.values_mut().for_each(|node| visit_node(&mut node.item, visit));
    }
}

pub(super) fn sockets_of<'a>(name: &str, node: &'a Node) -> Vec<(Socket, &'a Input)> {
    let inputs = node.inputs.iter().map(|(input, value)| (Socket::Input(name.into(), input.clone()), &value.item));
    let state = node.bodies.iter().flat_map(|body| &body.state).flat_map(|(state, carried)| {
        [
            (Socket::Initial(name.into(), state.clone()), &carried.initial.item),
            (Socket::Next(name.into(), state.clone()), &carried.next.item),
        ]
    });
    inputs.chain(state).collect()
}

pub(super) fn inside(nest: &[(String, usize)], zone: &str, body: usize) -> Nest {
    [nest, &[(zone.into(), body)]].concat()
}
