//! Expands formulas and expressions. What has no wire in it stays one function of the clock, and the rest becomes nodes.

use std::ops::Range;
use std::sync::Arc;

use eddyline_graph::formula::{self, Form, Syntax};
use eddyline_graph::{Diagnostic, Kind, Node, Place, Placed};

use super::arguments::NO_FILE;
use super::calls::Given;
use super::scope::{Outputs, Scope};
use super::{Expander, Wish};
use crate::expanded::Argument;
use crate::origin::Origin;

/// How deeply the parts of formulas may nest, through all the groups that they call.
const DEEPEST: usize = 192;

/// One text that is being expanded.
pub(super) struct Context<'c, 'a> {
    pub scope: &'c Scope<'a>,
    pub origin: &'c Arc<Origin>,
    /// A formula's own inputs. An expression has none, and sees neither nodes nor kinds.
    own: Option<&'c Given<'a>>,
    /// Where the text starts in its file, if it stands there as it is.
    start: Option<&'c Place>,
}

impl Context<'_, '_> {
    pub fn is_formula(&self) -> bool {
        self.own.is_some()
    }

    pub fn place(&self, span: &Range<usize>) -> Option<Place> {
        let Place { source, span: Range { start, .. } } = self.start?;
        Some(Place { source: source.clone(), span: start + span.start..start + span.end })
    }
}

/// An error, and the part of the text that it is about.
type Fault = (Diagnostic, Range<usize>);

impl<'a> Expander<'a, '_> {
    pub(super) fn expression(
        &mut self,
        text: &str,
        scope: &Scope<'a>,
        origin: &Arc<Origin>,
    ) -> Result<Argument, Diagnostic> {
        self.text(text, &Context { scope, origin, own: None, start: None }).map_err(|(error, _)| error)
    }

    pub(super) fn formula(
        &mut self,
        node: &'a Node,
        origin: &Arc<Origin>,
        scope: &mut Scope<'a>,
    ) -> Result<Argument, Diagnostic> {
        let text = node.formula_text().ok_or_else(|| Diagnostic::new("a formula needs its text, in quotes"))?;
        let inputs = node.inputs.iter().filter(|(name, _)| *name != formula::TEXT);
        let own = inputs
            .map(|(name, input)| (name.as_str(), self.argument(name, input, Wish::First, scope, origin)))
            .collect();
        let written = node.inputs[formula::TEXT].place.as_ref();
        let start = written.and_then(|Place { source, span }| {
            let start = span.start + source.text[span.clone()].find(text)?;
            Some(Place { source: source.clone(), span: start..start })
        });
        let context = Context { scope, origin, own: Some(&own), start: start.as_ref() };
        Ok(self.text(text, &context).unwrap_or_else(|(error, span)| {
            self.report(error, origin, context.place(&span).as_ref().or(written));
            Argument::Broken
        }))
    }

    fn text(&mut self, text: &str, context: &Context<'_, 'a>) -> Result<Argument, Fault> {
        let syntax = Syntax::parse(text).map_err(|mistake| (Diagnostic::new(mistake.message), mistake.span))?;
        self.part(&syntax, context)
    }

    fn part(&mut self, syntax: &Syntax<'_>, context: &Context<'_, 'a>) -> Result<Argument, Fault> {
        let here = |error| (error, syntax.span.clone());
        if self.formula_depth == DEEPEST {
            return Err(here(Diagnostic::new(format!("formulas nest past the limit of {DEEPEST}"))));
        }
        self.formula_depth += 1;
        let value = match &syntax.form {
            Form::Number(number) => Ok(Argument::Numbers((*number).into())),
            Form::Text(text) => Ok(Argument::Text((*text).into(), NO_FILE)),
            Form::Name(name) => self.named(name, context).and_then(|outputs| first(name, &outputs)).map_err(here),
            Form::Members(owner, members) => self.members(owner, members, syntax, context),
            Form::Operations(first, rest) => self.operations(first, rest, context),
            Form::Join(parts) => self.join(parts, syntax, context),
            Form::Call { name, .. } => self.outputs_of(syntax, context).and_then(|all| first(name, &all).map_err(here)),
        };
        self.formula_depth -= 1;
        value
    }

    /// A node's outputs; or as the only one, what any other name stands for.
    fn named(&mut self, name: &str, context: &Context<'_, 'a>) -> Result<Outputs<'a>, Diagnostic> {
        let (scope, only) = (context.scope, |value| Ok(vec![("", value)]));
        if let Some(own) = context.own.and_then(|own| own.get(name)) {
            return only(own.item.clone());
        }
        let node = scope.node_in_formula(name).filter(|_| context.is_formula());
        match (node, scope.parameters.get(name)) {
            (Some(Ok(outputs)), _) => Ok(outputs),
            (_, Some(value)) => only(value?),
            _ if name == "position" && context.is_formula() => only(self.built_in(name, Vec::new(), None, context)?),
            (Some(hidden), None) => hidden,
            (None, None) => {
                let own = context.own.into_iter().flat_map(|own| own.keys().copied().chain(scope.node_names()));
                let known = own.chain(scope.parameters.values.keys().copied()).chain(formula::BUILT_IN_NAMES);
                Err(Diagnostic::unknown("name", name, scope.parameters.offered(known.filter(|known| *known != name))))
            }
        }
    }

    fn members(
        &mut self,
        owner: &Syntax<'_>,
        members: &[&str],
        whole: &Syntax<'_>,
        context: &Context<'_, 'a>,
    ) -> Result<Argument, Fault> {
        let here = |error| (error, whole.span.clone());
        let outputs = self.outputs_of(owner, context)?;
        let (value, members) = match outputs.iter().find(|(name, _)| *name == members[0]) {
            Some((_, output)) => (output.clone(), &members[1..]),
            None => (first(members[0], &outputs).map_err(here)?, members),
        };
        let member = |value: Argument, name: &&str| match value {
            Argument::Numbers(numbers) => numbers.swizzle(name).map(Argument::Numbers),
            Argument::Wire(_) if formula::swizzle(name).is_some() => self.swizzle(&value, name, context, &whole.span),
            Argument::Wire(id) if self.spoilt.contains(&id) => Ok(Argument::Broken),
            Argument::Wire(_) => {
                let known = outputs.iter().map(|(name, _)| *name).filter(|name| !name.is_empty());
                Err(Diagnostic::unknown("output or component", name, known.chain(["x", "y", "z", "w"])))
            }
            other => other.field(name),
        };
        members.iter().try_fold(value, member).map_err(here)
    }

    fn operations(
        &mut self,
        first: &Syntax<'_>,
        rest: &[(&str, Syntax<'_>)],
        context: &Context<'_, 'a>,
    ) -> Result<Argument, Fault> {
        rest.iter().try_fold(self.part(first, context)?, |left, (operator, right)| {
            let (span, right) = (first.span.start..right.span.end, self.part(right, context)?);
            self.apply(operator, vec![left, right], context, &span).map_err(|error| (error, span))
        })
    }

    fn join(&mut self, parts: &[Syntax<'_>], whole: &Syntax<'_>, context: &Context<'_, 'a>) -> Result<Argument, Fault> {
        let values = parts.iter().map(|part| self.part(part, context)).collect::<Result<_, _>>()?;
        self.joined(values, context, &whole.span).map_err(|error| (error, whole.span.clone()))
    }

    /// All the outputs of a node or of a kind that is called. Anything else has one.
    fn outputs_of(&mut self, syntax: &Syntax<'_>, context: &Context<'_, 'a>) -> Result<Outputs<'a>, Fault> {
        let (here, only) = (|error| (error, syntax.span.clone()), |value| vec![("", value)]);
        let (name, arguments, named) = match &syntax.form {
            Form::Name(name) => return self.named(name, context).map_err(here),
            Form::Call { name, arguments, named } => (*name, arguments, named),
            _ => return self.part(syntax, context).map(only),
        };
        let is_function = !context.is_formula() || formula::functions().any(|function| function == name);
        if is_function && !named.is_empty() {
            return Err(here(Diagnostic::new(format!("`{name}` takes no named arguments"))));
        }
        let mut values = Vec::new();
        for argument in arguments {
            values.push(Placed { item: self.part(argument, context)?, place: context.place(&argument.span) });
            // A formula's branch that is never taken needn't make sense.
            if let ("if", [test], [_, yes, no], true) = (name, &values[..], &arguments[..], context.is_formula())
                && let Some(is_on) = test.truth()
            {
                return self.part(if is_on { yes } else { no }, context).map(only);
            }
        }
        if is_function {
            let values = values.into_iter().map(|value| value.item).collect();
            return self.apply(name, values, context, &syntax.span).map(only).map_err(here);
        }
        let mut by_name = Vec::new();
        for (input, argument) in named {
            by_name
                .push((*input, Placed { item: self.part(argument, context)?, place: context.place(&argument.span) }));
        }
        self.kind_called(name, values, by_name, context, &syntax.span).map_err(here)
    }

    fn kind_called(
        &mut self,
        name: &str,
        in_order: Vec<Placed<Argument>>,
        by_name: Vec<(&str, Placed<Argument>)>,
        context: &Context<'_, 'a>,
        span: &Range<usize>,
    ) -> Result<Outputs<'a>, Diagnostic> {
        let scope = context.scope;
        if scope.kind(name).is_none() {
            let known =
                scope.parameters.offered(formula::functions().map(|name| -> &str { name }).chain(scope.kind_names()));
            return Err(Diagnostic::unknown("function or kind", name, known));
        }
        let (kind, inner) = scope.enter(name, context.origin)?;
        let (ports, count) = (kind.inputs(), in_order.len());
        if count > ports.len() {
            return Err(Diagnostic::new(format!("`{name}` has {} inputs, not {count}", ports.len())));
        }
        let mut given: Given<'_> = ports.keys().map(String::as_str).zip(in_order).collect();
        for (input, value) in by_name {
            if !ports.contains_key(input) {
                let error = Diagnostic::unknown("input", input, ports.keys().map(String::as_str));
                return Err(error.about(format_args!("`{name}`")));
            }
            if given.insert(input, value).is_some() {
                return Err(Diagnostic::new(format!("`{input}` is given twice")));
            }
        }
        let origin = match kind {
            Kind::Primitive(_) => context.origin.clone(),
            Kind::Group(_) => Origin::new(name, context.place(span).as_ref(), Some(context.origin)),
        };
        self.nested(|this| this.invoke(name, kind, given, inner, &origin))
    }
}

fn first(name: &str, outputs: &Outputs<'_>) -> Result<Argument, Diagnostic> {
    let (_, value) = outputs.first().ok_or_else(|| Diagnostic::new(format!("`{name}` has no outputs here")))?;
    Ok(value.clone())
}
