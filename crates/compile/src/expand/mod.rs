//! Expansion: resolves names, inlines groups, picks the branches of switches, and checks every
//! value against its input.

mod arguments;
mod constructs;
mod outputs;
mod scope;
mod sort;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use eddyline_graph::{
    Cause, Clock, Construct, Diagnostic, Diagnostics, Expr, Group, Input, Kind, Node, Place, Placed, Port, PortType,
    Primitive, Source,
};
use indexmap::IndexMap;

use crate::Request;
use crate::expanded::{Argument, Call, Convert, Expanded, Id, Output, Statement};
use crate::live::Assumption;
use crate::origin::Origin;
pub(crate) use arguments::{fit, literal};
use scope::{Outputs, Parameters, Scope};

/// The most values that a graph may expand to.
pub(crate) const MOST_VALUES: usize = 100_000;
/// How deeply groups, constructs and defaults may nest in all.
const DEEPEST: usize = 48;

pub(crate) fn expand(request: &Request<'_>, errors: &mut Diagnostics) -> Expanded {
    let mut expander = Expander::new(request, errors);
    let outputs = expander.document();
    let owned = |outputs: Outputs<'_>| outputs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    let nodes = expander.probed.into_iter().map(|(origin, outputs)| (origin, owned(outputs))).collect();
    Expanded { statements: expander.statements, outputs, nodes, id_count: expander.id_count }
}

/// What the expansion takes for granted of the request's live values.
pub(crate) fn assumptions(request: &Request<'_>) -> Vec<Assumption> {
    let mut errors = Diagnostics::default();
    let mut expander = Expander::new(request, &mut errors);
    expander.document();
    expander.assumptions
}

/// One of the graph's own parameters.
pub(crate) fn parameter(request: &Request<'_>, name: &str) -> Option<Argument> {
    Expander::new(request, &mut Diagnostics::default()).top_scope().parameters.values.swap_remove(name)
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
    /// The groups being expanded.
    groups: Vec<&'a Group>,
    /// Whether the request names nodes by their paths, and if so, the nodes.
    is_probing: bool,
    probed: Vec<(Arc<Origin>, Outputs<'a>)>,
    assertions: Vec<Output>,
    /// A clock with the live values as the request has them.
    clock: Clock,
    assumptions: Vec<Assumption>,
}

impl<'a, 'e> Expander<'a, 'e> {
    fn new(request: &'a Request<'a>, errors: &'e mut Diagnostics) -> Self {
        let names_nodes =
            request.outputs.iter().any(|wanted| !request.document.graph.outputs.contains_key(&wanted.name));
        Self {
            request,
            errors,
            statements: Vec::new(),
            id_count: 0,
            visited: 0,
            depth: 0,
            groups: Vec::new(),
            is_probing: names_nodes || request.preview.is_some(),
            probed: Vec::new(),
            assertions: Vec::new(),
            clock: Clock::default(),
            assumptions: Vec::new(),
        }
    }

    fn document(&mut self) -> Vec<Output> {
        let (graph, mut scope) = (&self.request.document.graph, self.top_scope());
        self.nodes(&graph.nodes, &mut scope);
        self.top_outputs(graph, &mut scope)
    }

    fn top_scope(&mut self) -> Scope<'a> {
        let mut scope = Scope::top(self.request);
        for (name, port) in &self.request.document.graph.parameters {
            let value = self.parameter(name, port, &mut scope);
            let value = self.enliven(name, value);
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

    /// Fits a value to its port. A live one must go on fitting.
    fn fit(&mut self, value: Argument, port: &Port) -> Result<Argument, Diagnostic> {
        if let Argument::Numbers(expression) = &value
            && expression.is_live()
        {
            self.assumptions.push(Assumption::Fits(expression.clone(), port.clone().into()));
        }
        fit(value, port)
    }

    fn new_id(&mut self) -> Id {
        self.id_count += 1;
        self.id_count - 1
    }

    fn report(&mut self, error: Diagnostic, origin: &Origin, place: Option<&Place>) {
        self.errors.push(origin.blame(error, place));
    }

    fn parameter(&mut self, name: &str, port: &'a Placed<Port>, scope: &mut Scope<'a>) -> Argument {
        let origin = Origin::new(name, port.place.as_ref(), None);
        let (value, place) = match (self.request.parameters.get(name), &port.default) {
            (Some(value), _) => (literal(value, None), None),
            (None, Some(default)) => (self.evaluate(default, scope, &origin), default.place.as_ref()),
            (None, None) => return Argument::Broken,
        };
        let fitted = value.and_then(|value| self.fit(value, port));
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
            let outputs = self.node(name, node, &origin, scope);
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
        self.visited += 1;
        if self.visited > MOST_VALUES {
            if self.visited == MOST_VALUES + 1 {
                self.report(
                    Diagnostic::new(format!("the graph expands past the limit of {MOST_VALUES} nodes")),
                    origin,
                    None,
                );
            }
            return None;
        }
        self.depth += 1;
        scope.parameters.suggests = !self.errors.is_full();
        let outputs = match Construct::named(&node.kind) {
            _ if self.depth > DEEPEST => {
                Err(Diagnostic::new(format!("groups and inline nodes nest past the limit of {DEEPEST}")))
            }
            _ if node.is_bypassed() && node.bodies.is_empty() => self.bypass(node, origin, scope),
            Some(construct) => self.construct(construct, name, node, origin, scope),
            None => scope.enter(&node.kind, origin).and_then(|(kind, mut inner)| {
                let arguments = self.bind(node, kind.inputs(), origin, scope, &mut inner);
                match kind {
                    Kind::Primitive(primitive) => self.call(primitive, arguments, &inner.parameters, origin),
                    Kind::Group(group) => self.group(group, arguments, inner, origin),
                }
            }),
        };
        self.depth -= 1;
        outputs.map_err(|error| self.report(error, origin, None)).ok()
    }

    /// Each of its outputs is the input that it hands on.
    fn bypass(
        &mut self,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let through = node.inputs.iter().find(|(_, input)| node.passed_through() == Some(&input.item));
        let (name, input) = through.ok_or_else(|| Diagnostic::new("it is bypassed, but has no wire to hand on"))?;
        let value = self.argument(name, input, None, scope, origin).item;
        Ok(match scope.enter(&node.kind, origin) {
            Ok((Kind::Group(group), _)) => {
                group.graph.outputs.keys().map(|name| (name.as_str(), value.clone())).collect()
            }
            _ => vec![("value", value)],
        })
    }

    /// An argument for each of `ports`: what `node` gives, or the default, which may use those before it.
    fn bind(
        &mut self,
        node: &'a Node,
        ports: &'a IndexMap<String, Placed<Port>>,
        origin: &Arc<Origin>,
        outer: &mut Scope<'a>,
        inner: &mut Scope<'a>,
    ) -> Vec<Placed<Argument>> {
        let has_strays = self.refuse_strays(node, &ports.keys().map(String::as_str).collect::<Vec<_>>(), origin);
        let mut arguments = Vec::new();
        for (name, port) in ports {
            let argument = match (node.inputs.get(name), &port.default) {
                (Some(input), _) => self.argument(name, input, Some(port), outer, origin),
                (None, Some(default)) => self.argument(name, default, Some(port), inner, origin).item.into(),
                // It is most likely the one that was misspelt.
                (None, None) if has_strays => Argument::Broken.into(),
                (None, None) => {
                    let error = Diagnostic::new(format!("`{}` needs the input `{name}`", node.kind));
                    self.report(
                        Diagnostic { help: Some(port.help.clone()).filter(|help| !help.is_empty()), ..error },
                        origin,
                        None,
                    );
                    Argument::Broken.into()
                }
            };
            inner.parameters.values.insert(name, argument.item.clone());
            arguments.push(argument);
        }
        arguments
    }

    /// Reports the inputs of `node` that aren't `known`, and says whether there were any.
    fn refuse_strays(&mut self, node: &Node, known: &[&str], origin: &Origin) -> bool {
        let allowed: HashSet<_> = known.iter().copied().chain([Node::BYPASS]).collect();
        let strays: Vec<_> = node.inputs.iter().filter(|(name, _)| !allowed.contains(name.as_str())).collect();
        for (name, input) in &strays {
            let offered = if self.errors.is_full() { &[] } else { known };
            let error = Diagnostic::unknown("input", name, offered.iter().copied());
            self.report(error.about(format_args!("`{}`", node.kind)), origin, input.place.as_ref());
        }
        !strays.is_empty()
    }

    /// Works out an input and fits it to its port. A fault is reported, and gives a broken argument.
    fn argument(
        &mut self,
        name: &str,
        input: &'a Placed<Input>,
        port: Option<&Port>,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Placed<Argument> {
        let value = self.evaluate(input, scope, origin);
        let value = value.and_then(|value| port.into_iter().try_fold(value, |value, port| self.fit(value, port)));
        let item = value.unwrap_or_else(|error| {
            self.report(error.about(format_args!("`{name}`")), origin, input.place.as_ref());
            Argument::Broken
        });
        Placed { item, place: input.place.clone() }
    }

    fn evaluate(
        &mut self,
        input: &'a Placed<Input>,
        scope: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        scope.parameters.suggests = !self.errors.is_full();
        match &input.item {
            Input::Value(value) => {
                let source = input.place.as_ref().map_or(self.request.source, |place| &place.source);
                literal(value, Some(source))
            }
            Input::Expr(text) => Ok(scope.parameters.expression(text)?.map_or(Argument::Broken, Argument::Numbers)),
            Input::Keys(keys) => Ok(Argument::Numbers(keys.clone().into())),
            Input::Param(name) => scope.parameters.named(name),
            Input::From(wire) => scope.wire(wire),
            Input::Node(node) => {
                let origin = Origin::new(&node.kind, input.place.as_ref(), Some(origin));
                let outputs = self.node(&node.kind, node, &origin, scope).unwrap_or_default();
                Ok(outputs.into_iter().next().map_or(Argument::Broken, |(_, first)| first))
            }
            Input::Unreadable { reason, .. } => Err(Diagnostic::new(reason)),
        }
    }

    fn call(
        &mut self,
        primitive: &Arc<Primitive>,
        arguments: Vec<Placed<Argument>>,
        inputs: &Parameters<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let uniform = |text: &Placed<String>| match inputs.expression(text) {
            Ok(Some(wide)) if wide.width() > 1 => {
                Err(Diagnostic::new("a uniform is one number").at(text.place.as_ref()))
            }
            other => other.map_err(|error| error.at(text.place.as_ref())),
        };
        let uniforms = primitive.manifest.uniforms.values().map(uniform);
        let uniforms: Option<Vec<Expr>> = uniforms.collect::<Result<_, _>>()?;
        let id = self.new_id();
        if let Some(uniforms) = uniforms {
            self.statements.push(Statement::Call(Call {
                id,
                primitive: with_own_code(primitive, &arguments, origin),
                arguments,
                uniforms,
                is_ahead: false,
                origin: origin.clone(),
            }));
        }
        Ok(vec![("value", Argument::Wire(id))])
    }

    fn group(
        &mut self,
        group: &'a Group,
        arguments: Vec<Placed<Argument>>,
        mut inner: Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        if self.groups.iter().any(|open| std::ptr::eq(*open, group)) {
            return Err(
                Diagnostic::new("this group contains itself").help("to run something several times, use `repeat`")
            );
        }
        for ((name, port), Placed { item, place }) in group.graph.parameters.iter().zip(arguments) {
            if let (Argument::Wire(wire), Some(element)) = (item, port.ty.element()) {
                let (id, wire) = (self.new_id(), Placed { item: wire, place });
                self.statements.push(Statement::Convert(Convert {
                    id,
                    input: name.clone(),
                    wire,
                    element,
                    origin: origin.clone(),
                }));
                inner.parameters.values.insert(name, Argument::Wire(id));
            }
        }
        self.groups.push(group);
        self.nodes(&group.graph.nodes, &mut inner);
        let outputs = self.outputs(&group.graph, &mut inner);
        self.groups.pop();
        Ok(outputs)
    }
}

/// The kind as it is, or with the WGSL that this use of it was given.
fn with_own_code(primitive: &Arc<Primitive>, arguments: &[Placed<Argument>], origin: &Origin) -> Arc<Primitive> {
    let given = primitive.manifest.inputs.values().zip(arguments).find(|(port, _)| port.ty == PortType::Code);
    let Some((_, Placed { item: Argument::Text(text, _), .. })) = given else { return primitive.clone() };
    let wgsl = Source::typed(&format!("{}.wgsl", origin.path()), text, Path::new(""));
    Arc::new(Primitive { manifest: primitive.manifest.clone(), wgsl, category: primitive.category.clone() })
}
