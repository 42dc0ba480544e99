//! Expansion: resolves names, inlines groups, picks the branches of switches, turns formulas into nodes, splits records
//! and lists, and checks every value against its input.

mod arguments;
mod calls;
mod constructs;
mod formulas;
mod functions;
mod graft;
mod outputs;
mod overrides;
mod records;
mod runs;
mod scope;
mod sort;
mod state;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eddyline_graph::{
    Cause, Clock, Construct, Diagnostic, Diagnostics, Expr, Group, Input, Kind, Node, Place, Placed, Port,
};
use indexmap::IndexMap;

use crate::expanded::{Argument, Expanded, Id, Output, Statement};
use crate::live::Assumption;
use crate::objects::Met;
use crate::origin::Origin;
use crate::{Request, Runs, Wanted};
pub(crate) use arguments::{fit, literal};
pub(crate) use records::POSITION;
use scope::{Outputs, Scope};

/// The most values that a graph may expand to.
pub(crate) const MOST_VALUES: usize = 100_000;
/// How deeply groups, constructs and defaults may nest in all.
const DEEPEST: usize = 48;

pub(crate) fn expand(request: &Request<'_>, errors: &mut Diagnostics) -> Expanded {
    errors.0.extend(request.faults.0.iter().cloned());
    let mut expander = Expander::new(request, errors);
    let outputs = expander.document();
    let owned = |outputs: Outputs<'_>| outputs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    let nodes = expander.probed.into_iter().map(|(origin, outputs)| (origin, owned(outputs))).collect();
    Expanded {
        statements: expander.statements,
        outputs,
        nodes,
        met: expander.met,
        runs: expander.runs,
        id_count: expander.id_count,
    }
}

/// What the expansion takes for granted of the request's live values.
pub(crate) fn assumptions(request: &Request<'_>) -> Vec<Assumption> {
    let mut errors = Diagnostics::default();
    let mut expander = Expander::new(request, &mut errors);
    expander.document();
    expander.assumptions
}

/// The outputs that a request wants, less those that are records or lists.
pub(crate) fn plain_outputs(request: &Request<'_>) -> Vec<Wanted> {
    let outputs = Expander::new(request, &mut Diagnostics::default()).document();
    let is_compound =
        |name: &str| outputs.iter().any(|output| output.origin.name == name && output.value.is_compound());
    request.outputs.iter().filter(|wanted| !is_compound(&wanted.name)).cloned().collect()
}

/// One of the graph's own parameters.
pub(crate) fn parameter(request: &Request<'_>, name: &str) -> Option<Argument> {
    Expander::new(request, &mut Diagnostics::default()).top_scope().parameters.values.swap_remove(name)
}

/// Which of a node's outputs is meant where none is named.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wish {
    First,
    /// The first record or list, if it has one.
    Record,
}

impl Wish {
    fn of(port: &Port) -> Self {
        if port.ty.takes_records() { Self::Record } else { Self::First }
    }

    fn pick<'v>(self, mut outputs: impl Iterator<Item = &'v Argument> + Clone) -> Option<Argument> {
        let record = if self == Self::Record { outputs.clone().find(|output| output.is_compound()) } else { None };
        record.or(outputs.next()).cloned()
    }

    /// An emitter or a light that is switched off is gone, and not its shape or its colour.
    fn unless_bypassed(self, value: Argument, is_bypassed: bool) -> Argument {
        if is_bypassed && self == Self::Record && !value.is_compound() { Argument::BYPASSED } else { value }
    }
}

struct Expander<'a, 'e> {
    request: &'a Request<'a>,
    errors: &'e mut Diagnostics,
    /// The statements of the body being expanded.
    statements: Vec<Statement>,
    id_count: usize,
    /// The nodes expanded so far, and how deeply they are nested now.
    visited: usize,
    depth: usize,
    formula_depth: usize,
    has_overrun: bool,
    /// The number of components of each wire that a formula has joined from several.
    widths: HashMap<Id, usize>,
    /// The wires that are made from something broken, which may have been meant as a record.
    spoilt: HashSet<Id>,
    /// The groups being expanded.
    groups: Vec<&'a Group>,
    /// Whether the request names nodes by their paths, and if so, the nodes.
    is_probing: bool,
    probed: Vec<(Arc<Origin>, Outputs<'a>)>,
    met: Vec<Met>,
    /// The records of hidden objects.
    left_out: Vec<Argument>,
    runs: Runs,
    assertions: Vec<Output>,
    /// A clock with the live values as the request has them.
    clock: Clock,
    assumptions: Vec<Assumption>,
}

impl<'a, 'e> Expander<'a, 'e> {
    fn new(request: &'a Request<'a>, errors: &'e mut Diagnostics) -> Self {
        let names_nodes = request.outputs.iter().any(|wanted| !request.graph.outputs.contains_key(&wanted.name));
        Self {
            request,
            errors,
            statements: Vec::new(),
            id_count: 0,
            visited: 0,
            depth: 0,
            formula_depth: 0,
            has_overrun: false,
            widths: HashMap::new(),
            spoilt: HashSet::new(),
            groups: Vec::new(),
            is_probing: names_nodes || request.preview.is_some(),
            probed: Vec::new(),
            met: Vec::new(),
            left_out: Vec::new(),
            runs: Runs::new(),
            assertions: Vec::new(),
            clock: Clock::default(),
            assumptions: Vec::new(),
        }
    }

    fn document(&mut self) -> Vec<Output> {
        let (graph, mut scope) = (self.request.graph, self.top_scope());
        self.nodes(&graph.nodes, &mut scope);
        self.top_outputs(graph, &mut scope)
    }

    fn top_scope(&mut self) -> Scope<'a> {
        let mut scope = Scope::top(self.request);
        for (name, port) in &self.request.graph.parameters {
            let value = self.parameter(name, port, &mut scope);
            let value = self.steered(name).unwrap_or_else(|| self.enliven(name, value));
            scope.parameters.values.insert(name, value);
        }
        scope
    }

    /// A parameter's value, or its slot if it is live.
    fn enliven(&mut self, name: &str, value: Argument) -> Argument {
        let slot = self.request.live.iter().position(|live| *live == name);
        let numbers = if let Argument::Numbers(expression) = &value { expression.constant() } else { None };
        let Some((slot, numbers)) = slot.zip(numbers) else { return value };
        self.clock.live.iter_mut().for_each(|live| live.set(slot, numbers));
        Argument::Numbers(Expr::live(slot, numbers.len()))
    }

    fn new_id(&mut self) -> Id {
        self.id_count += 1;
        self.id_count - 1
    }

    fn report(&mut self, error: Diagnostic, origin: &Origin, place: Option<&Place>) {
        // Past the limit, nothing more is expanded, so what follows would be echoes.
        if !std::mem::replace(&mut self.has_overrun, self.visited > MOST_VALUES) {
            self.errors.push(origin.blame(error, place));
        }
    }

    fn count_node(&mut self) -> Result<(), Diagnostic> {
        self.visited += 1;
        let error = || Diagnostic::new(format!("the graph expands past the limit of {MOST_VALUES} nodes"));
        if self.visited > MOST_VALUES { Err(error()) } else { Ok(()) }
    }

    /// Expands a node, within the limits on their number and their depth.
    fn nested<T>(&mut self, expand: impl FnOnce(&mut Self) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        self.count_node()?;
        if self.depth == DEEPEST {
            return Err(Diagnostic::new(format!("groups and inline nodes nest past the limit of {DEEPEST}")));
        }
        self.depth += 1;
        let expanded = expand(self);
        self.depth -= 1;
        expanded
    }

    fn parameter(&mut self, name: &str, port: &'a Placed<Port>, scope: &mut Scope<'a>) -> Argument {
        let origin = Origin::new(name, port.place.as_ref(), None);
        let (value, place) = match (self.request.parameters.get(name), &port.default) {
            (Some(value), _) => (literal(value, None), None),
            (None, Some(_)) if port.leaves_default => return Argument::LEFT_TO_ITS_NODE,
            (None, Some(default)) => (self.evaluate(default, Wish::of(port), scope, &origin), default.place.as_ref()),
            (None, None) => return Argument::Broken,
        };
        let fitted = value.and_then(|value| self.fit(value, port, scope, &origin));
        let fitted = fitted.map_err(|error| {
            error.about(format_args!("parameter `{name}`")).at(place).because(Cause::Value(name.into()))
        });
        self.errors.keep(fitted).unwrap_or(Argument::Broken)
    }

    /// Expands one body's nodes, each after those that it is wired to.
    fn nodes(&mut self, nodes: &'a IndexMap<String, Placed<Node>>, scope: &mut Scope<'a>) {
        let sorted = sort::sort(nodes);
        for cycle in &sorted.cycles {
            let (first, node) = nodes.get_index(cycle[0]).expect("a cycle has a node");
            let origin = Origin::new(first, node.place.as_ref(), scope.group.as_ref());
            self.report(sort::cycle_error(nodes, cycle), &origin, None);
        }
        for (name, node) in nodes {
            scope.declare(name, node);
        }
        for index in sorted.order {
            let (name, node) = nodes.get_index(index).expect("the order holds indices of nodes");
            let origin = Origin::new(name, node.place.as_ref(), scope.group.as_ref());
            scope.reader = node.bodies.is_empty().then_some(name);
            let outputs = self.node(name, node, &origin, scope);
            scope.reader = None;
            self.probe(&origin, outputs.as_ref());
            scope.define(name, outputs);
        }
    }

    /// A node's outputs, or `None` if it is too broken to say what they are.
    fn node(
        &mut self,
        name: &'a str,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Option<Outputs<'a>> {
        scope.parameters.suggests = !self.errors.is_full();
        let outputs = self.nested(|this| match Construct::named(&node.kind) {
            _ if node.is_bypassed() && node.bodies.is_empty() => Ok(this.bypass(node, origin, scope)),
            Some(construct) => this.construct(construct, name, node, origin, scope),
            None => {
                let (kind, inner) = scope.enter(&node.kind, origin)?;
                let mut given = this.given(node, kind.inputs(), origin, scope);
                this.override_inputs(kind, origin, &mut given);
                this.graft_inputs(kind, origin, scope, &mut given);
                let mut outputs = this.invoke(&node.kind, kind, given, inner, origin)?;
                this.override_outputs(kind, origin, &mut outputs);
                Ok(outputs)
            }
        });
        outputs.map_err(|error| self.report(error, origin, None)).ok()
    }

    /// Each of its outputs is the input that it hands on, which for a formula may be the first node that it names.
    fn bypass(&mut self, node: &'a Node, origin: &Arc<Origin>, scope: &mut Scope<'a>) -> Outputs<'a> {
        let through = node.inputs.iter().find(|(_, input)| node.passed_through() == Some(&input.item));
        let value = match through {
            Some((name, input)) => self.argument(name, input, Wish::First, scope, origin).item,
            None => {
                let named = node.free_names().find_map(|name| scope.node_in_formula(name)?.ok()?.into_iter().next());
                named.map_or(Argument::BYPASSED, |(_, value)| value)
            }
        };
        match scope.enter(&node.kind, origin) {
            Ok((Kind::Group(group), _)) => {
                group.graph().outputs.keys().map(|name| (name.as_str(), value.clone())).collect()
            }
            _ => vec![("value", value)],
        }
    }

    /// Works out an input. A fault is reported, and gives a broken argument.
    fn argument(
        &mut self,
        name: &str,
        input: &'a Placed<Input>,
        wish: Wish,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Placed<Argument> {
        let value = self.evaluate(input, wish, scope, origin);
        self.kept(name, value, input.place.clone(), origin)
    }

    /// The same, fitted to a port.
    fn argument_for(
        &mut self,
        name: &str,
        input: &'a Placed<Input>,
        port: &Port,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Placed<Argument> {
        let value = self.argument(name, input, Wish::of(port), scope, origin);
        self.fitted(name, value, port, scope, origin)
    }

    fn fitted(
        &mut self,
        name: &str,
        Placed { item, place }: Placed<Argument>,
        port: &Port,
        scope: &Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Placed<Argument> {
        let value = self.fit(item, port, scope, origin);
        self.kept(name, value, place, origin)
    }

    fn kept(
        &mut self,
        name: &str,
        value: Result<Argument, Diagnostic>,
        place: Option<Place>,
        origin: &Origin,
    ) -> Placed<Argument> {
        let item = value.unwrap_or_else(|error| {
            self.report(error.about(format_args!("`{name}`")), origin, place.as_ref());
            Argument::Broken
        });
        Placed { item, place }
    }

    fn evaluate(
        &mut self,
        input: &'a Placed<Input>,
        wish: Wish,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        scope.parameters.suggests = !self.errors.is_full();
        match &input.item {
            Input::Value(value) => {
                let source = input.place.as_ref().map_or(self.request.source, |place| &place.source);
                literal(value, Some(source))
            }
            Input::Expr(text) => self.expression(text, scope, origin),
            Input::Keys(keys) => Ok(Argument::Numbers(Expr::animated(keys.clone(), scope.parameters.seed))),
            Input::Param(name) => scope.parameters.named(name),
            Input::From(wire) => scope.wire(wire, wish),
            Input::Node(node) => {
                let origin = Origin::new(&node.kind, input.place.as_ref(), Some(origin));
                let outputs = self.node(&node.kind, node, &origin, scope).unwrap_or_default();
                let value = wish.pick(outputs.iter().map(|(_, value)| value)).unwrap_or(Argument::Broken);
                Ok(wish.unless_bypassed(value, node.is_bypassed()))
            }
            Input::Unreadable { reason, .. } => Err(Diagnostic::new(reason)),
        }
    }
}
