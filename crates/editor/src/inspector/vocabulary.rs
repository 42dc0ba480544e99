//! The words that one formula can use: what may finish one that is being typed, and which mean nothing.

use std::ops::Range;

use eddyline_compile::{Content, Preview, Survey};
use eddyline_graph::edit::{formula_calls, is_unnamed};
use eddyline_graph::formula::{self, BUILT_IN_NAMES, Form, Mistake, Syntax};
use eddyline_graph::{Construct, Input, Kind, Node, PortType, Wire};

use crate::session::Level;

pub struct Vocabulary<'a> {
    pub level: &'a Level<'a>,
    /// The formula.
    pub name: &'a str,
    pub node: &'a Node,
    pub survey: &'a Survey,
}

pub struct Completion {
    /// With a bracket after it, if it is called.
    pub text: String,
    /// What sort of thing it is.
    pub sort: &'static str,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Vocabulary<'_> {
    fn own_inputs(&self) -> impl Iterator<Item = &str> {
        self.node.inputs.keys().map(String::as_str).filter(|name| ![formula::TEXT, Node::BYPASS].contains(name))
    }

    /// Whether a name means something. A node in another zone does, since the formula would join it there.
    pub fn knows(&self, name: &str) -> bool {
        self.own_inputs().any(|input| input == name)
            || (name != self.name && self.level.graph.node(name).is_some())
            || self.level.resolved.parameters.contains_key(name)
            || BUILT_IN_NAMES.contains(&name)
    }

    /// The bytes of the word that ends at the cursor, and what may take their place, the likeliest first.
    pub fn completions(&self, text: &str, cursor: usize) -> (Range<usize>, Vec<Completion>) {
        let before = text[..cursor].trim_end_matches(is_word);
        let (span, typed) = (before.len()..cursor, &text[before.len()..cursor]);
        let mut words = match before.strip_suffix('.') {
            _ if before.matches('\'').count() % 2 == 1 => Vec::new(),
            Some(owner) => {
                let path = &owner[owner.trim_end_matches(|letter| is_word(letter) || letter == '.').len()..];
                let members = self.members(&Vec::from_iter(path.split('.'))).unwrap_or_default();
                members.into_iter().map(|text| Completion { text, sort: "field" }).collect()
            }
            None if typed.is_empty() => Vec::new(),
            None => self.names(),
        };
        let mut seen = std::collections::HashSet::new();
        words.retain(|word| word.text.starts_with(typed) && word.text != typed && seen.insert(word.text.clone()));
        (span, words)
    }

    fn names(&self) -> Vec<Completion> {
        let graph = self.level.graph;
        let nodes = graph.named_nodes().into_iter().filter(|(name, node, _)| {
            !is_unnamed(name) && !node.is(Construct::Annotation) && graph.can_name(self.name, name)
        });
        let names = (self.own_inputs().map(|name| (name, "input")))
            .chain(nodes.map(|(name, ..)| (name, "node")))
            .chain(self.level.resolved.parameters.keys().map(|name| (name.as_str(), "parameter")))
            .chain(BUILT_IN_NAMES.map(|name| (name, "built in")));
        let functions = formula::functions().map(|name| (name as &str, "function"));
        let calls = functions.chain(self.level.kinds().into_keys().map(|name| (name, "kind")));
        let calls = calls.map(|(name, sort)| Completion { text: format!("{name}("), sort });
        names.map(|(name, sort)| Completion { text: name.into(), sort }).chain(calls).collect()
    }

    /// What may follow a dotted path, if that is known.
    fn members(&self, path: &[&str]) -> Option<Vec<String>> {
        let (&name, fields) = path.split_first()?;
        let own = self.node.inputs.get(name).map(|input| &input.item);
        let wire = match own {
            Some(Input::From(wire)) => wire.clone(),
            None if self.level.graph.can_name(self.name, name) => Wire::from(name),
            Some(Input::Param(parameter)) => return self.fields_of_parameter(parameter).filter(|_| fields.is_empty()),
            None => return self.fields_of_parameter(name).filter(|_| fields.is_empty()),
            Some(_) => return None,
        };
        let is_inside =
            self.level.graph.nest_of(self.name)?.iter().any(|(zone, body)| *zone == wire.node && *body == 0);
        let (node, start) = (format!("{}{}", self.level.prefix, wire.node), Preview::START);
        let node = Some(format!("{node}{start}"))
            .filter(|start| is_inside && self.survey.outputs.contains_key(start))
            .unwrap_or(node);
        let steps = [node.as_str()].into_iter().chain(wire.output.as_deref()).chain(fields.iter().copied());
        let mut members: Vec<_> = match self.survey.at(&Vec::from_iter(steps).join("."))? {
            Content::Record(fields) => fields.iter().map(|(name, _)| name.clone()).collect(),
            Content::Field(_) | Content::Numbers(_) => ["x", "y", "z", "w"].map(String::from).into(),
            Content::List(_) | Content::Other => return None,
        };
        if own.is_none() && fields.is_empty() {
            let outputs = self.survey.outputs[&node].iter().map(|(name, _)| name.clone());
            let source = self.level.graph.node(name)?;
            let is_named = !source.bodies.is_empty() || matches!(self.level.kind(&source.kind), Some(Kind::Group(_)));
            members.splice(
                ..0,
                outputs
                    .filter(|_| is_named)
                    .chain(source.own_outputs().into_iter().filter(|_| source.bodies.len() > 1)),
            );
        }
        Some(members)
    }

    fn fields_of_parameter(&self, name: &str) -> Option<Vec<String>> {
        let (PortType::Record(kind) | PortType::List(kind)) = &self.level.resolved.parameters.get(name)?.ty else {
            return None;
        };
        Some(self.level.kind(kind)?.inputs().keys().cloned().collect())
    }

    /// A mistake of syntax; or else each function, name and field that is unknown.
    pub fn mistakes(&self, text: &str) -> Vec<Mistake> {
        let syntax = match Syntax::parse(text) {
            Ok(syntax) => syntax,
            Err(mistake) => return vec![mistake],
        };
        let is_unknown =
            |name: &str| formula::functions().all(|known| known != name) && self.level.kind(name).is_none();
        let calls = formula_calls(text).into_iter().filter(|(name, _)| is_unknown(name));
        let mut mistakes: Vec<_> = calls
            .map(|(name, start)| Mistake {
                message: format!("there is no function or kind `{name}`"),
                span: start..start + name.len(),
            })
            .collect();
        syntax.walk(&mut |part| {
            let message = match &part.form {
                Form::Name(name) if !self.knows(name) => {
                    Some(format!("`{name}` is no node or parameter. Wire its pin, or set it below"))
                }
                Form::Members(owner, members) => self.unknown_member(owner, members),
                _ => None,
            };
            mistakes.extend(message.map(|message| Mistake { message, span: part.span.clone() }));
        });
        mistakes
    }

    /// A parameter's record may have further fields, so only those of nodes are checked.
    fn unknown_member(&self, owner: &Syntax<'_>, members: &[&str]) -> Option<String> {
        let Form::Name(name) = owner.form else { return None };
        let is_node = match self.node.inputs.get(name) {
            Some(input) => matches!(input.item, Input::From(_)),
            None => self.level.graph.can_name(self.name, name),
        };
        let path = [&[name], members].concat();
        let lacks = |&count: &usize| {
            let known = self.members(&path[..count]).filter(|_| is_node && formula::swizzle(path[count]).is_none());
            known.is_some_and(|known| known.iter().all(|member| member != path[count]))
        };
        (1..path.len()).find(lacks).map(|count| format!("`{}` has no `{}`", path[..count].join("."), path[count]))
    }
}
