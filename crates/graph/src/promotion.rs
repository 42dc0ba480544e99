//! Promotion: a graph offers an inner node's inputs and outputs as its own.
//!
//! A document keeps its promotions as they were written. Resolving them gives a plain graph, with a parameter for each
//! promoted input, so the compiler knows nothing of them.

use indexmap::IndexMap;

use crate::edit::is_unnamed;
use crate::formula;
use crate::{Construct, Diagnostic, Diagnostics, Graph, Input, Kind, Node, Output, Placed, Port, PortType, Role, Wire};

/// What a graph offers of one of its nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Promotion {
    /// Each is `name`, `name as other`, or `*` for the rest.
    pub inputs: Vec<String>,
    /// The inputs and outputs that `*` leaves out.
    pub except: Vec<String>,
    /// As `inputs`.
    pub outputs: Vec<String>,
    /// The section of the inputs that `*` stands for, where their kind gives none.
    pub section: String,
}

impl Promotion {
    /// The entry that stands for all that no other names.
    pub const REST: &str = "*";

    /// An entry's inner name, and the name that it is offered by.
    pub fn names(entry: &str) -> (&str, &str) {
        entry.split_once(" as ").map_or((entry.trim(), entry.trim()), |(inner, outer)| (inner.trim(), outer.trim()))
    }

    /// Each name that some entries offer, as what, and whether it was named.
    fn offered<'a>(&'a self, entries: &'a [String], all: &[&'a str]) -> Vec<(&'a str, &'a str, bool)> {
        let is_rest = |name: &&&str| !entries.iter().chain(&self.except).any(|entry| Self::names(entry).0 == **name);
        let offered = entries.iter().flat_map(|entry| match Self::names(entry) {
            (Self::REST, _) => all.iter().filter(is_rest).map(|&name| (name, name, false)).collect(),
            (inner, outer) => vec![(inner, outer, true)],
        });
        offered.collect()
    }
}

/// What a node has to promote.
#[derive(Default)]
pub(crate) struct Offer {
    pub inputs: IndexMap<String, Placed<Port>>,
    /// Each output's role and help.
    pub outputs: IndexMap<String, (Option<Role>, String)>,
}

impl Offer {
    pub fn of_graph(graph: &Graph) -> Self {
        let outputs = graph.outputs.iter().map(|(name, output)| (name.clone(), (output.role, output.help.clone())));
        Self { inputs: graph.parameters.clone(), outputs: outputs.collect() }
    }

    pub fn of_kind(kind: &Kind) -> Self {
        match kind {
            Kind::Group(group) => Self::of_graph(group.graph()),
            Kind::Primitive(_) => {
                Self { inputs: kind.inputs().clone(), outputs: [("value".into(), Default::default())].into() }
            }
        }
    }

    pub fn of_construct(construct: Construct, node: &Node) -> Self {
        let mut inputs = construct.inputs();
        for name in node.inputs.keys() {
            inputs.entry(name.clone()).or_insert_with(|| Port::of(PortType::Any).into());
        }
        let outputs = node.bodies.last().map_or(vec!["value".into()], |body| body.state.keys().cloned().collect());
        Self { inputs, outputs: outputs.into_iter().map(|name| (name, Default::default())).collect() }
    }
}

impl Graph {
    /// The same graph with parameters and outputs in place of its promotions. One that is at fault is reported and
    /// left out.
    pub(crate) fn resolved(
        &self,
        offer_of: &mut dyn FnMut(&str) -> Result<Offer, Diagnostic>,
        errors: &mut Diagnostics,
    ) -> Self {
        let mut graph = Self { promotions: IndexMap::new(), ..self.clone() };
        for (name, promotion) in &self.promotions {
            let found =
                named(&self.nodes, name).ok_or_else(|| Diagnostic::unknown("node", name, all_names(&self.nodes)));
            let offer = found.and_then(|node| match Construct::named(&node.kind) {
                Some(construct) => Ok(Offer::of_construct(construct, node)),
                None => offer_of(&node.kind),
            });
            let faults = offer.map_or_else(|error| vec![error], |offer| graph.promote(name, promotion, &offer));
            for fault in faults {
                errors.push(fault.about(format_args!("promoting `{name}`")).at(promotion.place.as_ref()));
            }
        }
        graph
    }

    /// Changes a parameter's default, which for a promoted one is written at its node. `port` is the resolved parameter.
    pub fn set_default(&mut self, name: &str, port: &Port, default: Input) {
        match &port.promoted_from {
            Some((node, input)) => named_mut(&mut self.nodes, node).into_iter().for_each(|node| {
                node.inputs.insert(input.clone(), default.clone().into());
            }),
            None => self.parameters[name].item.default = Some(default.into()),
        }
    }

    fn promote(&mut self, node: &str, promotion: &Promotion, offer: &Offer) -> Vec<Diagnostic> {
        let inputs: Vec<_> = offer.inputs.keys().map(String::as_str).collect();
        let outputs = offer.outputs.iter().filter(|(_, (role, _))| !role.is_some_and(Role::is_check));
        let outputs: Vec<_> = outputs.map(|(name, _)| name.as_str()).collect();
        let known = || inputs.iter().chain(&outputs).copied();
        let strays = promotion.except.iter().filter(|name| !known().any(|known| known == *name));
        let mut faults: Vec<_> = strays.map(|name| Diagnostic::unknown("input or output", name, known())).collect();

        // A construct's inputs change what it is by being there, so `*` takes only those that it has.
        let written = named(&self.nodes, node).filter(|node| Construct::named(&node.kind).is_some());
        let is_free = |name: &&str| {
            written.is_none_or(|node| node.inputs.contains_key(*name) && ![formula::TEXT, Node::BYPASS].contains(name))
        };
        let free: Vec<_> = inputs.iter().copied().filter(is_free).collect();

        for (inner, outer, is_named) in promotion.offered(&promotion.inputs, &free) {
            let port = offer.inputs.get(inner).ok_or_else(|| Diagnostic::unknown("input", inner, inputs.clone()));
            let promoted = port.and_then(|port| {
                let mut port = port.clone();
                if !promotion.section.is_empty() && (is_named || port.section.is_empty()) {
                    port.item.section = if is_named { String::new() } else { promotion.section.clone() };
                }
                self.promote_input(node, inner, outer, port, is_named)
            });
            faults.extend(promoted.err());
        }
        for (inner, outer, is_named) in promotion.offered(&promotion.outputs, &outputs) {
            match offer.outputs.get(inner) {
                None => faults.push(Diagnostic::unknown("output", inner, outputs.clone())),
                Some(_) if self.outputs.contains_key(outer) => {
                    faults.extend(is_named.then(|| Diagnostic::new(format!("there is already an output `{outer}`"))));
                }
                Some((role, help)) => {
                    let value = Input::From(Wire { node: node.into(), output: Some(inner.into()) }).into();
                    self.outputs.insert(outer.into(), Output { value, role: *role, help: help.clone() });
                }
            }
        }
        faults
    }

    fn promote_input(
        &mut self,
        node: &str,
        inner: &str,
        outer: &str,
        mut port: Placed<Port>,
        is_named: bool,
    ) -> Result<(), Diagnostic> {
        let is_constant = |input: &Placed<Input>| matches!(input.item, Input::Value(_) | Input::Keys(_));
        let written = named(&self.nodes, node).and_then(|node| node.inputs.get(inner)).map(|input| self.inlined(input));
        match (self.parameters.get(outer), written) {
            (known, Some(written)) if !is_named && (known.is_some() || !is_constant(&written)) => return Ok(()),
            (_, Some(Placed { item: Input::From(_), .. })) => {
                return Err(Diagnostic::new(format!("`{inner}` is wired, so it can't be promoted as well")));
            }
            (None, Some(written)) if let Some(read) = self.node_read_by(&written, node) => {
                return Err(Diagnostic::new(format!("`{inner}` reads the node `{read}`, so it can't be promoted")));
            }
            (Some(_), Some(_)) => {
                let error = Diagnostic::new(format!("`{inner}` is set, but there is already a parameter `{outer}`"));
                return Err(error.help(format!("take the value away, or write \"{inner} as another_name\"")));
            }
            (Some(known), None) if !is_named && known.ty != port.ty => {
                let error = Diagnostic::new(format!("there is already a parameter `{outer}`, of another type"));
                return Err(error.help(format!("list it under `except`, or write \"{inner} as another_name\"")));
            }
            (Some(_), None) => {}
            (None, written) => {
                let is_inner = |default| port.leaves_default || !is_constant(default);
                port.item.leaves_default = written.is_none() && port.default.as_ref().is_some_and(is_inner);
                port.item.default = written.or(port.item.default);
                port.item.promoted_from = Some((node.into(), inner.into()));
                self.parameters.insert(outer.into(), port);
            }
        }
        let node = named_mut(&mut self.nodes, node).expect("the node has been found");
        node.inputs.insert(inner.into(), Input::Param(outer.into()).into());
        Ok(())
    }

    /// A node that an input of `reader` reads through its inline nodes. A parameter's default couldn't see it.
    fn node_read_by(&self, input: &Input, reader: &str) -> Option<String> {
        input.node()?.all_nodes().into_iter().find_map(|node| {
            let wired = node.own_inputs().filter_map(|input| match &input.item {
                Input::From(wire) => Some(wire.node.as_str()),
                _ => None,
            });
            let named = node.free_names().filter(|name| *name != reader && named(&self.nodes, name).is_some());
            wired.chain(named).next().map(str::to_owned)
        })
    }

    /// An input as it was written, before an editor gave its inline nodes names.
    fn inlined(&self, input: &Placed<Input>) -> Placed<Input> {
        let Input::From(Wire { node: name, output: None }) = &input.item else { return input.clone() };
        let Some(node) = named(&self.nodes, name).filter(|_| is_unnamed(name)) else { return input.clone() };
        // Each is named after its reader, so the names grow and can't come round again.
        let is_own = |input: &Input| matches!(input, Input::From(wire) if wire.node.len() > name.len());
        let inputs = node
            .inputs
            .iter()
            .map(|(name, input)| (name.clone(), if is_own(input) { self.inlined(input) } else { input.clone() }));
        let node = Node { inputs: inputs.collect(), ..node.clone() };
        Placed { item: Input::Node(node.into()), place: input.place.clone() }
    }
}

type Nodes = IndexMap<String, Placed<Node>>;

fn named<'a>(nodes: &'a Nodes, name: &str) -> Option<&'a Node> {
    let inner = || nodes.values().flat_map(|node| &node.bodies).find_map(|body| named(&body.nodes, name));
    nodes.get(name).map(|node| &node.item).or_else(inner)
}

fn named_mut<'a>(nodes: &'a mut Nodes, name: &str) -> Option<&'a mut Node> {
    if nodes.contains_key(name) {
        return Some(&mut nodes[name].item);
    }
    nodes.values_mut().flat_map(|node| &mut node.item.bodies).find_map(|body| named_mut(&mut body.nodes, name))
}

fn all_names(nodes: &Nodes) -> Vec<&str> {
    let inner = nodes.values().flat_map(|node| &node.bodies).flat_map(|body| all_names(&body.nodes));
    nodes.keys().map(String::as_str).chain(inner).collect()
}
