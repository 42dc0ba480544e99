//! Expands one use of a kind: binds its inputs, then makes a call or inlines a group.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use eddyline_graph::{Diagnostic, Group, Kind, Manifest, Node, Placed, Port, PortType, Primitive, Source};
use indexmap::{IndexMap, IndexSet};

use super::scope::{Outputs, Scope};
use super::{Expander, Wish, fit};
use crate::expanded::{Argument, Call, Convert, Statement};
use crate::live::Assumption;
use crate::objects::{self, Met};
use crate::origin::Origin;
use crate::scene;

/// The inputs that one use of a kind sets.
pub(super) type Given<'n> = IndexMap<&'n str, Placed<Argument>>;

type Ports = IndexMap<String, Placed<Port>>;

impl<'a> Expander<'a, '_> {
    /// Works out the inputs that a node sets.
    pub(super) fn given(
        &mut self,
        node: &'a Node,
        ports: &'a Ports,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Given<'a> {
        let has_strays = self.refuse_strays(node, &ports.keys().map(String::as_str).collect::<Vec<_>>(), origin);
        let given = ports.iter().filter_map(|(name, port)| match node.inputs.get(name) {
            Some(input) => Some((name.as_str(), self.argument(name, input, Wish::of(port), scope, origin))),
            // It is most likely the one that was misspelt.
            None => (has_strays && port.default.is_none()).then(|| (name.as_str(), Argument::Broken.into())),
        });
        given.collect()
    }

    /// Reports the inputs of `node` that aren't `known`, and says whether there were any.
    pub(super) fn refuse_strays(&mut self, node: &Node, known: &[&str], origin: &Origin) -> bool {
        let allowed: HashSet<_> = known.iter().copied().chain([Node::BYPASS]).collect();
        let strays: Vec<_> = node.inputs.iter().filter(|(name, _)| !allowed.contains(name.as_str())).collect();
        for (name, input) in &strays {
            let offered = if self.errors.is_full() { &[] } else { known };
            let error = Diagnostic::unknown("input", name, offered.iter().copied());
            self.report(error.about(format_args!("`{}`", node.kind)), origin, input.place.as_ref());
        }
        !strays.is_empty()
    }

    /// Uses the kind called `name`, whose own scope is `inner`.
    pub(super) fn invoke(
        &mut self,
        name: &str,
        kind: &'a Kind,
        given: Given<'_>,
        mut inner: Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let arguments = self.bind(name, kind, given, &mut inner, origin);
        let is_noted = self.request.preview.is_some() && objects::is_of_note(kind);
        let noted = is_noted.then(|| arguments.iter().map(|argument| argument.item.clone()).collect());
        let outputs = match kind {
            Kind::Primitive(primitive) => vec![("value", self.call(primitive, arguments, None, &mut inner, origin)?)],
            Kind::Group(group) => self.group(group, inner, origin)?,
        };
        self.met.extend(noted.map(|arguments| Met {
            origin: origin.clone(),
            kind_name: name.into(),
            kind: kind.clone(),
            arguments,
            outputs: outputs.iter().map(|(_, value)| value.clone()).collect(),
        }));
        Ok(outputs)
    }

    /// An argument for each of a kind's inputs: what is given, or the default, which may use those before it.
    pub(super) fn bind(
        &mut self,
        kind_name: &str,
        kind: &'a Kind,
        mut given: Given<'_>,
        inner: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Vec<Placed<Argument>> {
        let bind = |(name, port): (&'a String, &'a Placed<Port>)| {
            let given = given.swap_remove(name.as_str()).filter(|given| !matches!(given.item, Argument::Unset(_)));
            let mut argument = match given {
                Some(given) => self.fitted(name, given, port, inner, origin),
                None => self.default(kind_name, name, port, inner, origin).into(),
            };
            if let Kind::Group(_) = kind {
                argument.item = self.entering(name, &argument, port, origin);
            }
            inner.parameters.values.insert(name, argument.item.clone());
            argument
        };
        kind.inputs().iter().map(bind).collect()
    }

    fn default(
        &mut self,
        kind: &str,
        name: &str,
        port: &'a Port,
        inner: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Argument {
        match &port.default {
            _ if port.leaves_default => Argument::LEFT_TO_ITS_NODE,
            Some(default) => self.argument_for(name, default, port, inner, origin).item,
            None => {
                let help = Some(port.help.clone()).filter(|help| !help.is_empty());
                let error = Diagnostic::new(format!("`{kind}` needs the input `{name}`"));
                self.report(Diagnostic { help, ..error }, origin, None);
                Argument::Broken
            }
        }
    }

    /// A value in the form that its port takes. `scope` is where the port was declared.
    pub(super) fn fit(
        &mut self,
        value: Argument,
        port: &Port,
        scope: &Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        match (&value, &port.ty) {
            (Argument::Unset(_), _) => {}
            (_, PortType::Record(kind)) => return self.conform(value, kind, scope, origin),
            (_, PortType::Scene) => return self.conform(value, scene::RECORD, &scope.apart(), origin),
            (_, PortType::List(kind)) => return self.conform_each(value, kind, scope, origin),
            // A live value must go on fitting.
            (Argument::Numbers(expression), _) if expression.is_live() => {
                self.assumptions.push(Assumption::Fits(expression.clone(), port.clone().into()));
            }
            (Argument::Record(fields), _) if port.takes_wires() || port.ty == PortType::Text => {
                let fitted = fields.iter().map(|(name, field)| {
                    let fitted = self.fit(field.clone(), port, scope, origin);
                    Ok((name.clone(), fitted.map_err(|error| error.about(format_args!("its field `{name}`")))?))
                });
                return fitted.collect::<Result<_, _>>().map(Argument::record);
            }
            _ => {}
        }
        fit(value, port)
    }

    /// What a group sees of an argument. A wire must carry the element that the group asks for.
    fn entering(&mut self, name: &str, argument: &Placed<Argument>, port: &Port, origin: &Arc<Origin>) -> Argument {
        match (&argument.item, port.ty.element()) {
            (&Argument::Wire(wire), Some(element)) => {
                let (id, wire) = (self.new_id(), Placed { item: wire, place: argument.place.clone() });
                let (input, origin) = (name.into(), origin.clone());
                self.statements.push(Statement::Convert(Convert { id, input, wire, element, origin }));
                Argument::Wire(id)
            }
            (record @ Argument::Record(_), Some(_)) => {
                let error = record.refused(&port.ty).about(format_args!("`{name}`"));
                self.report(error, origin, argument.place.as_ref());
                Argument::Broken
            }
            (other, _) => other.clone(),
        }
    }

    fn group(
        &mut self,
        group: &'a Group,
        mut inner: Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        if self.groups.iter().any(|open| std::ptr::eq(*open, group)) {
            return Err(
                Diagnostic::new("this group contains itself").help("to run something several times, use `repeat`")
            );
        }
        self.groups.push(group);
        inner.group = Some(origin.clone());
        self.nodes(&group.graph().nodes, &mut inner);
        self.graft_node(origin, &mut inner);
        let outputs = self.outputs(group.graph(), &mut inner);
        self.groups.pop();
        Ok(outputs)
    }

    fn call(
        &mut self,
        primitive: &'a Arc<Primitive>,
        mut arguments: Vec<Placed<Argument>>,
        record: Option<usize>,
        inner: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        if primitive
            .manifest
            .inputs
            .values()
            .zip(&arguments)
            .any(|(port, argument)| fields_at(port, argument).is_some())
        {
            return self.call_for_each_field(primitive, &arguments, inner, origin);
        }
        let (mut used, mut uniforms) = (with_own_code(primitive, &arguments, origin), Vec::new());
        for (name, text) in &primitive.manifest.uniforms {
            match self.expression(text, inner, origin).map_err(|error| error.at(text.place.as_ref()))? {
                Argument::Numbers(number) if number.width() == 1 => uniforms.push(number),
                Argument::Broken => return Ok(Argument::Broken),
                wire @ Argument::Wire(_) => {
                    used = with_uniform_wired(&used, name);
                    arguments.push(wire.into());
                }
                _ => return Err(Diagnostic::new("a uniform is one number").at(text.place.as_ref())),
            }
        }
        let (id, origin) = (self.new_id(), origin.clone());
        let is_spoilt = |argument: &Placed<Argument>| match argument.item {
            Argument::Wire(source) => self.spoilt.contains(&source),
            ref other => matches!(other, Argument::Broken),
        };
        if arguments.iter().any(is_spoilt) {
            self.spoilt.insert(id);
        }
        let call = Call { id, primitive: used, arguments, uniforms, is_ahead: false, record, origin };
        self.statements.push(Statement::Call(call));
        Ok(Argument::Wire(id))
    }

    /// Gives a record with every field that any argument has. Where one lacks it, the input's default stands in.
    fn call_for_each_field(
        &mut self,
        primitive: &'a Arc<Primitive>,
        arguments: &[Placed<Argument>],
        inner: &mut Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        let names = primitive
            .manifest
            .inputs
            .values()
            .zip(arguments)
            .filter_map(|(port, argument)| fields_at(port, argument))
            .flat_map(|fields| fields.keys());
        let (record, mut results) = (self.new_id(), IndexMap::new());
        for field in names.collect::<IndexSet<_>>() {
            self.count_node()?;
            let mut parts = Vec::new();
            for ((name, port), argument) in primitive.manifest.inputs.iter().zip(arguments) {
                let item = match (fields_at(port, argument).map(|fields| fields.get(field)), &port.default) {
                    (None, _) => argument.item.clone(),
                    (Some(Some(part)), _) => part.clone(),
                    (Some(None), Some(default)) => self.argument_for(name, default, port, inner, origin).item,
                    (Some(None), None) => {
                        return Err(Diagnostic::new(format!(
                            "`{name}` lacks the field `{field}`, which another input has"
                        )));
                    }
                };
                inner.parameters.values.insert(name, item.clone());
                parts.push(Placed { item, place: argument.place.clone() });
            }
            results.insert(field.clone(), self.call(primitive, parts, Some(record), inner, origin)?);
        }
        Ok(self.located(&Argument::record(results), None))
    }
}

/// The fields to work on one by one, if it is a record that the input doesn't take whole.
fn fields_at<'v>(port: &Port, argument: &'v Argument) -> Option<&'v IndexMap<String, Argument>> {
    argument.fields().filter(|_| !port.ty.takes_records())
}

/// The kind as it is, or with the WGSL that this use of it was given.
fn with_own_code(primitive: &Arc<Primitive>, arguments: &[Placed<Argument>], origin: &Origin) -> Arc<Primitive> {
    let given = primitive.manifest.inputs.values().zip(arguments).find(|(port, _)| port.ty == PortType::Code);
    let Some((_, Placed { item: Argument::Text(text, _), .. })) = given else { return primitive.clone() };
    let wgsl = Source::typed(&format!("{}.wgsl", origin.path()), text, Path::new(""));
    Arc::new(Primitive { manifest: primitive.manifest.clone(), wgsl, category: primitive.category.clone() })
}

/// The kind with a further input in place of a uniform. Its WGSL reads either in the same way.
fn with_uniform_wired(primitive: &Primitive, name: &str) -> Arc<Primitive> {
    let mut manifest = Manifest::clone(&primitive.manifest);
    manifest.uniforms.shift_remove(name);
    manifest.inputs.insert(name.into(), Port::of(PortType::Scalar).into());
    Arc::new(Primitive { manifest, wgsl: primitive.wgsl.clone(), category: primitive.category.clone() })
}
