//! Lets edits treat the names in a formula as wires.
//!
//! For as long as an edit lasts, each name is an input of its formula, under a key such as `=fluid.gas`. Afterwards the
//! text names whatever that input then holds. If no name could mean that, it stays as an input of the formula's own.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Plug, Refusal, Socket, free_name, head, is_unnamed};
use crate::formula::{BUILT_IN_NAMES, Form, Syntax, TEXT};
use crate::{Construct, Graph, Input, Node, Value, Wire};

/// What the key of such an input starts with, as no name can.
pub(super) const IMPLICIT: char = '=';

/// Gives the names of a node's outputs.
pub type OutputsOf<'a> = &'a dyn Fn(&Node) -> Vec<String>;

/// One use of a name in a formula.
struct Mention<'a> {
    name: &'a str,
    span: Range<usize>,
    /// The word after its dot, and where that ends.
    member: Option<(&'a str, usize)>,
}

fn mentions(text: &str) -> Vec<Mention<'_>> {
    let (mut mentions, mut member) = (Vec::new(), None);
    Syntax::parse(text).iter().for_each(|syntax| {
        syntax.walk(&mut |part| match &part.form {
            Form::Members(owner, members) if matches!(owner.form, Form::Name(_)) => {
                let start = text[owner.span.end..].find(members[0]);
                member = start.map(|start| (members[0], owner.span.end + start + members[0].len()));
            }
            Form::Name(name) => mentions.push(Mention { name, span: part.span.clone(), member: member.take() }),
            _ => {}
        });
    });
    mentions
}

/// The functions and the kinds that a formula calls, from the left, each with the byte that it starts at.
pub fn formula_calls(text: &str) -> Vec<(&str, usize)> {
    let mut calls = Vec::new();
    Syntax::parse(text).iter().for_each(|syntax| {
        syntax.walk(&mut |part| {
            if let Form::Call { name, .. } = part.form {
                calls.push((name, part.span.start));
            }
        });
    });
    calls
}

impl Mention<'_> {
    /// The key of the input that gives it, and the bytes that this stands for.
    fn key(&self, formula: &Node) -> (String, Range<usize>) {
        let long = self.member.map(|(member, end)| (format!("{IMPLICIT}{}.{member}", self.name), self.span.start..end));
        let keys = long.into_iter().chain([(format!("{IMPLICIT}{}", self.name), self.span.clone())]);
        { keys }.find(|(key, _)| formula.inputs.contains_key(key)).unwrap_or((self.name.into(), self.span.clone()))
    }
}

impl Node {
    /// The keys of the inputs that its formula reads, from the left, whether or not they have been given.
    pub fn formula_inputs(&self) -> Vec<String> {
        let keys = mentions(self.formula_text().unwrap_or_default()).into_iter().map(|mention| mention.key(self).0);
        keys.filter(|key| key != TEXT).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// What may follow its name and a dot, if it is a construct. The fields of a record count.
    pub fn own_outputs(&self) -> Vec<String> {
        let state = self.bodies.iter().rev().flat_map(|body| body.state.keys().cloned());
        match Construct::named(&self.kind) {
            Some(Construct::Repeat) => state.chain([Construct::ITEM.into()]).collect(),
            Some(Construct::Record) => self.fields().cloned().collect(),
            _ => state.collect(),
        }
    }
}

impl Graph {
    /// Makes an input of each name in its formulas. `whole` has the parameters, and any further nodes that they may mean.
    pub fn wire_formulas(&mut self, whole: &Self, outputs_of: OutputsOf<'_>) {
        for name in self.formulas() {
            let inputs = self.implicit_inputs(&name, whole, outputs_of);
            let inputs = inputs.into_iter().map(|(key, input)| (key, input.into()));
            self.node_mut(&name).expect("it has been found").inputs.extend(inputs);
        }
    }

    fn formulas(&self) -> Vec<String> {
        let formulas = self.named_nodes().into_iter().filter(|(_, node, _)| node.is(Construct::Formula));
        formulas.map(|(name, ..)| name.into()).collect()
    }

    fn implicit_inputs(&self, formula: &str, whole: &Self, outputs_of: OutputsOf<'_>) -> IndexMap<String, Input> {
        let Some(node) = self.node(formula) else { return IndexMap::new() };
        let input = |Mention { name, member, .. }: Mention<'_>| {
            let is_parameter = whole.parameters.contains_key(name);
            let source = match self.node(name) {
                Some(source) => Some(source).filter(|_| self.can_name(formula, name)),
                None => whole.node(name).filter(|_| !is_parameter || whole.nodes.contains_key(name)),
            };
            let (path, input) = match source {
                Some(source) => {
                    let output =
                        member.map(|(member, _)| member.to_owned()).filter(|it| outputs_of(source).contains(it));
                    let wire = Wire { node: name.into(), output };
                    (wire.to_string(), Input::From(wire))
                }
                None if is_parameter => (name.into(), Input::Param(name.into())),
                None => (name.into(), BUILT_IN_NAMES.contains(&name).then(|| Input::Expr(name.into()))?),
            };
            Some((format!("{IMPLICIT}{path}"), input))
        };
        let mentions = mentions(node.formula_text().unwrap_or_default()).into_iter();
        mentions
            .filter(|mention| mention.name == TEXT || !node.inputs.contains_key(mention.name))
            .filter_map(input)
            .collect()
    }

    /// Whether a name in a formula would mean the node of that name.
    pub fn can_name(&self, formula: &str, node: &str) -> bool {
        let socket = Socket::Input(formula.into(), TEXT.into());
        formula != node && self.node(node).is_some() && self.sees(&socket, &Plug::Node(node.into()))
    }

    /// Changes a formula. It joins the zones of the nodes that it names, and loses the inputs that it no longer does.
    pub(super) fn set_formula(&mut self, name: &str, text: &str, outputs_of: OutputsOf<'_>) -> Result<(), Refusal> {
        let (node, mentions) = (self.node_mut(name).ok_or("There is no such node")?, mentions(text));
        let is_whole = Syntax::parse(text).is_ok();
        let is_used = |key: &str| [TEXT, Node::BYPASS].contains(&key) || mentions.iter().any(|used| used.name == key);
        node.inputs.retain(|key, _| !key.starts_with(IMPLICIT) && (is_used(key) || !is_whole));
        node.inputs.insert(TEXT.into(), Input::Value(Value::Text(text.into())).into());

        // With the formula by itself, every node counts, wherever it lies.
        let alone = Self { nodes: [(name.into(), node.clone().into())].into(), ..Self::default() };
        let mut inputs = alone.implicit_inputs(name, self, outputs_of);
        let in_sight = self.implicit_inputs(name, self, outputs_of);
        let reads_itself = alone.node(name).is_some_and(|node| node.free_names().any(|used| used == name));
        if reads_itself && !inputs.contains_key(&format!("{IMPLICIT}{name}")) {
            return Err("A formula can't read itself. To feed a result back, use a simulation zone".into());
        }
        let is_node = |input: &Input| matches!(input, Input::From(_));
        inputs.retain(|key, _| in_sight.contains_key(key) || !self.can_name(name, head(&key[1..])));
        inputs.extend(in_sight.into_iter().filter(|(_, input)| is_node(input)));
        // Zones are joined first, since inside one its name means its state.
        inputs.sort_by_cached_key(|key, _| self.can_name(name, head(&key[1..])));
        for (key, input) in inputs {
            let socket = Socket::Input(name.into(), key);
            let state = if let Input::From(wire) = &input { self.state_of(wire) } else { None };
            // Nobody wants the result of state that nothing changes yet: the formula is a part of its step.
            if state.as_ref().is_some_and(|state| self.is_unchanged(state) && self.connect(state, &socket).is_ok()) {
                continue;
            }
            match self.plug_of(&input, &socket).or(state) {
                Some(plug) => self.connect(&plug, &socket)?,
                None => self.set(&socket, Some(input)),
            }
        }
        Ok(())
    }

    /// Whether this is state that goes straight from its zone's start to its end.
    fn is_unchanged(&self, plug: &Plug) -> bool {
        let Plug::State(zone, path) = plug else { return false };
        let (zone, state) = (zone.clone(), head(path).to_owned());
        self.plug_at(&Socket::Next(zone.clone(), state.clone())) == Some(Plug::State(zone, state))
    }

    /// Undoes [`Graph::wire_formulas`].
    pub(super) fn unwire_formulas(&mut self, outputs_of: OutputsOf<'_>) {
        for name in self.formulas() {
            let node = self.unwired(&name, outputs_of);
            *self.node_mut(&name).expect("it has been found") = node;
        }
    }

    fn unwired(&self, name: &str, outputs_of: OutputsOf<'_>) -> Node {
        let old = self.node(name).expect("it has been found");
        let (text, mut new) = (old.formula_text().unwrap_or_default(), old.clone());
        // An input that an edit has wired to its namesake says nothing that the text doesn't.
        new.inputs.retain(|key, input| {
            let is_namesake = input.place.is_none() && self.spelling(name, input).as_ref() == Some(key);
            !key.starts_with(IMPLICIT) && !is_namesake
        });
        let implicit = old.inputs.iter().filter(|(key, _)| key.starts_with(IMPLICIT));
        let is_free = |spelling: &String| head(spelling) == TEXT || !new.inputs.contains_key(head(spelling));
        let mut spellings: IndexMap<_, _> =
            implicit.map(|(key, input)| (key.clone(), self.spelling(name, input).filter(is_free))).collect();

        let mentions = mentions(text);
        let unbound = mentions.iter().map(|mention| mention.key(old).0);
        let mut taken: Vec<_> = unbound.chain(spellings.values().flatten().map(|path| head(path).into())).collect();
        taken.extend([TEXT, Node::BYPASS, "note"].map(String::from).into_iter().chain(new.inputs.keys().cloned()));
        for (key, spelling) in spellings.iter_mut().filter(|(_, spelling)| spelling.is_none()) {
            let own = free_name(super::plain_name(key), |name| taken.iter().any(|taken| taken == name));
            new.inputs.insert(own.clone(), old.inputs[key].clone());
            taken.push(own.clone());
            *spelling = Some(own);
        }

        let mut rewritten = text.to_owned();
        for mention in mentions.iter().rev() {
            let (key, span) = mention.key(old);
            let Some(mut spelling) = spellings.get(&key).cloned().flatten() else { continue };
            // A field that follows mustn't come to mean an output of the new node.
            let next = text[span.end..].trim_start().strip_prefix('.').map(|rest| super::first_word(rest.trim_start()));
            let source = self
                .node(&spelling)
                .filter(|node| !new.inputs.contains_key(&spelling) && node.fields().next().is_none());
            let outputs = source.map(outputs_of).unwrap_or_default();
            if spelling != key[1..] && next.is_some_and(|next| outputs.iter().any(|output| output == next)) {
                spelling = format!("{spelling}.{}", outputs[0]);
            }
            if spelling != key[1..] {
                rewritten.replace_range(span, &spelling);
            }
        }
        if rewritten != text {
            new.inputs[TEXT] = Input::Value(Value::Text(rewritten)).into();
        }
        new
    }

    /// The text that would mean this input in a formula, if any would.
    fn spelling(&self, formula: &str, input: &Input) -> Option<String> {
        match input {
            Input::From(wire) if !is_unnamed(&wire.node) && self.can_name(formula, &wire.node) => {
                Some(wire.to_string())
            }
            Input::Param(path) if !self.can_name(formula, head(path)) => Some(path.clone()),
            Input::Expr(name) if BUILT_IN_NAMES.contains(&name.as_str()) => {
                match self.can_name(formula, name) || self.parameters.contains_key(name) {
                    false => Some(name.clone()),
                    true => (name == "position").then(|| "position()".into()),
                }
            }
            _ => None,
        }
    }
}
