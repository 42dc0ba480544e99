//! One graph in the nesting of groups, and the kinds that are in sight from it.

use std::collections::{BTreeMap, HashSet};

use eddyline_compile::Preview;
use eddyline_graph::edit::{Offered, Part, Plug, Socket, check_name};
use eddyline_graph::{Construct, Graph, Input, Kind, Namespace, Node, Port, PortType, Value, Wire};
use eddyline_render::Effect;
use indexmap::IndexMap;

pub struct Level<'a> {
    /// As it is written, and with parameters and outputs in place of its promotions.
    pub graph: &'a Graph,
    pub resolved: &'a Graph,
    /// What the paths of its nodes start with.
    pub prefix: String,
    /// How much of the trail led here.
    pub depth: usize,
    /// Whether it is kept in the document, and not built in or imported.
    pub is_own: bool,
    namespaces: Vec<&'a Namespace>,
}

impl<'a> Level<'a> {
    /// Follows a trail of group nodes as far as it goes.
    pub fn at(effect: &'a Effect, trail: &[String]) -> Self {
        let (graph, namespaces) = (&effect.document.graph, effect.namespaces().collect());
        let mut level =
            Self { graph, resolved: &effect.graph, prefix: String::new(), depth: 0, is_own: true, namespaces };
        for name in trail {
            let Some(kind) = level.graph.node(name).map(|node| &node.kind) else { break };
            let Some(namespace) = level.namespaces.iter().rposition(|namespace| namespace.kinds.contains_key(kind))
            else {
                break;
            };
            let Kind::Group(group) = &level.namespaces[namespace].kinds[kind] else { break };
            level.is_own &= effect.document.groups.contains_key(kind);
            level.namespaces.truncate(namespace + 1);
            level.namespaces.push(&group.namespace);
            (level.graph, level.resolved, level.depth) = (&group.written, group.graph(), level.depth + 1);
            level.prefix += &format!("{name}/");
        }
        level
    }

    /// Whether a path still leads to a node.
    pub fn knows(effect: &Effect, path: &str) -> bool {
        let mut trail: Vec<_> = Wire::from(path).node.split('/').map(String::from).collect();
        let (last, level) = (trail.pop().unwrap_or_default(), Level::at(effect, &trail));
        level.depth == trail.len() && level.graph.node(last.trim_end_matches(Preview::START)).is_some()
    }

    pub fn has(&self, part: &Part) -> bool {
        match part {
            Part::Parameter(name) => self.resolved.parameters.contains_key(name),
            Part::Output(name) => self.resolved.outputs.contains_key(name),
            _ => part.node().and_then(|name| self.graph.node(name)).is_some(),
        }
    }

    /// The graph, with a wire for each name in its formulas and with all the parameters that it offers.
    pub fn wired(&self) -> Graph {
        let mut graph = Graph { parameters: self.resolved.parameters.clone(), ..self.graph.clone() };
        graph.wire_formulas(self.resolved, &|node| match self.kind(&node.kind) {
            Some(Kind::Group(group)) => group.graph().outputs.keys().cloned().collect(),
            _ => node.own_outputs(),
        });
        graph
    }

    pub fn offers(&self) -> Vec<Offered> {
        self.graph.offers(self.resolved)
    }

    pub fn kind(&self, name: &str) -> Option<&'a Kind> {
        self.namespaces.iter().rev().find_map(|namespace| namespace.kinds.get(name))
    }

    pub fn kinds(&self) -> BTreeMap<&'a str, &'a Kind> {
        self.namespaces
            .iter()
            .flat_map(|namespace| &namespace.kinds)
            .map(|(name, kind)| (name.as_str(), kind))
            .collect()
    }

    pub fn category(&self, kind: &str) -> &'a str {
        match self.kind(kind) {
            Some(Kind::Primitive(primitive)) => &primitive.category,
            Some(Kind::Group(_)) => "groups",
            None => match Construct::named(kind) {
                Some(Construct::Formula) => "maths",
                Some(Construct::Record | Construct::List | Construct::Parameters) => "records",
                _ => "constructs",
            },
        }
    }

    pub fn help(&self, kind: &str) -> &'a str {
        self.kind(kind)
            .map(Kind::help)
            .or(Construct::named(kind).map(Construct::help))
            .unwrap_or("This kind is not known here.")
    }

    /// A node's inputs: its kind's, a switch's cases, a formula's names, and any others that it has been given.
    pub fn ports(&self, node: &Node) -> IndexMap<String, Port> {
        let of_construct = || Construct::named(&node.kind).map(Construct::inputs).unwrap_or_default();
        let declared = self.kind(&node.kind).map_or_else(of_construct, |kind| kind.inputs().clone());
        let mut ports: IndexMap<_, _> = declared.into_iter().map(|(name, port)| (name, port.item)).collect();
        let extra = self.cases(node).into_iter().filter(|case| check_name(case, false).is_ok());
        let extra =
            extra.chain(node.formula_inputs()).chain(node.inputs.keys().filter(|name| *name != Node::BYPASS).cloned());
        extra.for_each(|name| _ = ports.entry(name).or_insert_with(|| Port::of(PortType::Any)));
        ports
    }

    fn cases(&self, node: &Node) -> Vec<String> {
        let on = node.inputs.get("on").filter(|_| Construct::named(&node.kind) == Some(Construct::Switch));
        let ty =
            on.and_then(|on| if let Input::Param(name) = &on.item { self.resolved.parameters.get(name) } else { None });
        match (ty.map(|port| &port.ty), on.map(|on| &on.item)) {
            (Some(PortType::Choice(names)), _) if !node.inputs.contains_key("otherwise") => names.clone(),
            (Some(PortType::Boolean), _) | (_, Some(Input::Expr(_) | Input::Value(Value::Boolean(_)))) => {
                vec!["true".into(), "false".into()]
            }
            _ => Vec::new(),
        }
    }

    pub fn port(&self, socket: &Socket) -> Port {
        let Socket::Input(node, name) = socket else { return Port::of(PortType::Any) };
        self.graph.node(node).and_then(|node| self.ports(node).swap_remove(name)).unwrap_or(Port::of(PortType::Any))
    }

    /// Whether a wire that ends here and names no output takes the first that is a record or a list.
    pub fn wants_record(&self, socket: &Socket) -> bool {
        let is_item = socket.node().and_then(|name| self.graph.node(name)).is_some_and(|node| node.is(Construct::List));
        is_item || self.port(socket).ty.takes_records()
    }

    /// Whether what a plug holds may come from a node that stands in for an `Any` input until that is wired.
    pub fn awaits_its_element(&self, plug: &Plug) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(plug.node()), HashSet::new());
        while let Some(name) = pending.pop() {
            let Some(node) = self.graph.node(name).filter(|_| seen.insert(name)) else { continue };
            for (input, port) in self.ports(node).into_iter().filter(|(_, port)| port.ty == PortType::Any) {
                match node.inputs.get(&input).map(|input| &input.item) {
                    Some(Input::From(wire)) => pending.push(&wire.node),
                    None if port.default.is_some_and(|default| default.node().is_some()) => return true,
                    _ => {}
                }
            }
        }
        false
    }

    /// The plugs of a node with no bodies, each with its name. The first is wired to by the node's name alone.
    pub fn plugs(&self, name: &str, kind: &str) -> Vec<(String, Plug)> {
        let names = match self.kind(kind) {
            Some(Kind::Group(group)) => group.graph().outputs.keys().cloned().collect(),
            _ if Construct::named(kind) == Some(Construct::Annotation) => Vec::new(),
            _ => vec![String::new()],
        };
        let plug = |(index, output): (usize, String)| {
            (output.clone(), Plug::Node(Wire { node: name.into(), output: (index > 0).then_some(output) }))
        };
        names.into_iter().enumerate().map(plug).collect()
    }

    /// The path by which the compiler knows a plug's value.
    pub fn path_of(&self, plug: &Plug) -> Option<String> {
        let Input::From(mut wire) = plug.input() else { return None };
        let zone = self.graph.node(&wire.node).filter(|zone| !zone.is(Construct::Simulation));
        if matches!(plug, Plug::State(_, state) if zone.and_then(|zone| zone.body_of(state)) == Some(0)) {
            wire.node += Preview::START;
        }
        Some(format!("{}{wire}", self.prefix))
    }

    /// The path of what one of the graph's outputs holds.
    pub fn path_of_output(&self, name: &str) -> Option<String> {
        self.path_of(&self.resolved.plug_at(&Socket::Output(name.into()))?)
    }
}
