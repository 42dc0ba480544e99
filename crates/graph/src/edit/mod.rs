//! Edits to a graph. Each either succeeds or leaves the graph as it was, with the reason.
//!
//! Edits work on an unfolded graph, in which every node has a name: see [`Document::unfold`]. One that may meet a
//! formula or a promotion is made on a [`Draft`].
//!
//! [`Document::unfold`]: crate::Document::unfold

mod clipboard;
mod draft;
mod formulas;
mod groups;
mod history;
mod inline;
mod nest;
mod nesting;
mod nodes;
mod promotions;
mod records;
mod ungroup;
mod wiring;

pub use draft::{Draft, Kinds};
pub use formulas::formula_calls;
pub use history::History;
pub use inline::is_unnamed;
pub use nest::Nest;
pub use promotions::{Offered, Side};

use crate::{Construct, Graph, Input, Node, Wire};

/// Why an edit was not made, for the user to read.
pub type Refusal = String;

/// A place where a wire can end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Socket {
    /// A node, and one of its inputs.
    Input(String, String),
    /// A zone, and the initial value of one piece of its state.
    Initial(String, String),
    /// A zone, and the next value of one piece of its state.
    Next(String, String),
    /// One of the graph's outputs.
    Output(String),
}

/// A place where a wire can start.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Plug {
    /// A node's output, or a zone's result.
    Node(Wire),
    /// A zone, and one piece of its state as its body sees it, or its item. Fields may follow, after dots.
    State(String, String),
    /// One of the graph's parameters, or a field of one.
    Parameter(String),
}

/// One box on a canvas. A zone has a box at each end of each body that has state.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// A parameter.
    Parameter(String),
    /// A node with no bodies.
    Node(String),
    /// Where a zone's body with this index starts.
    Start(String, usize),
    /// Where it ends.
    End(String, usize),
    /// An output.
    Output(String),
}

impl Socket {
    /// The node that it belongs to.
    pub fn node(&self) -> Option<&str> {
        match self {
            Self::Input(node, _) | Self::Initial(node, _) | Self::Next(node, _) => Some(node),
            Self::Output(_) => None,
        }
    }

    /// Its own name. That of a name in a formula may have a dot in it.
    pub fn name(&self) -> &str {
        let (Self::Input(_, name) | Self::Initial(_, name) | Self::Next(_, name) | Self::Output(name)) = self;
        name.trim_start_matches(formulas::IMPLICIT)
    }
}

impl Plug {
    /// The node that it belongs to.
    pub fn node(&self) -> Option<&str> {
        match self {
            Self::Node(Wire { node, .. }) | Self::State(node, _) => Some(node),
            Self::Parameter(_) => None,
        }
    }

    /// The output, the state or the fields that it names, with dots between.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Node(wire) => wire.output.as_deref(),
            Self::State(_, path) => Some(path),
            Self::Parameter(path) => tail(path),
        }
    }

    /// What a socket that it is plugged into holds.
    pub fn input(&self) -> Input {
        match self.clone() {
            Self::Node(wire) => Input::From(wire),
            Self::State(node, name) => Input::From(Wire { node, output: Some(name) }),
            Self::Parameter(name) => Input::Param(name),
        }
    }
}

impl Part {
    /// The node that it is, or is an end of.
    pub fn node(&self) -> Option<&str> {
        match self {
            Self::Node(node) | Self::Start(node, _) | Self::End(node, _) => Some(node),
            Self::Parameter(_) | Self::Output(_) => None,
        }
    }

    /// Its key in the graph's layout.
    pub fn key(&self) -> String {
        match self {
            Self::Node(name) | Self::Start(name, 0) => name.clone(),
            Self::End(name, 0) => format!("{name}__end"),
            Self::Start(name, _) => format!("{name}__up"),
            Self::End(name, _) => format!("{name}__up_end"),
            Self::Parameter(name) => format!("{name}__parameter"),
            Self::Output(name) => format!("{name}__output"),
        }
    }

    /// The boxes of one node.
    pub fn all_of(name: &str, node: &Node) -> Vec<Self> {
        let ends = |body| [Self::Start(name.into(), body), Self::End(name.into(), body)];
        match node.bodies.len() {
            0 => vec![Self::Node(name.into())],
            1 => ends(0).into(),
            bodies => [ends(0), ends(bodies - 1)].concat(),
        }
    }
}

impl Node {
    /// A node with nothing set. A zone starts with one piece of state, handed on unchanged.
    pub fn new(kind: &str, name: &str) -> Self {
        let carried = |state: &str| {
            let next = Input::From(Wire { node: name.into(), output: Some(state.into()) }).into();
            (state.into(), crate::Carried { initial: Input::number(0.0).into(), next, holds: None })
        };
        let body = |title: &&str| {
            let state = match *title {
                "bottom" => None,
                "down" => Some(carried("level")),
                _ => Some(carried("value")),
            };
            crate::Body { state: state.into_iter().collect(), ..Default::default() }
        };
        let bodies = Construct::named(kind).map_or(&[][..], Construct::bodies).iter().map(body).collect();
        Self { kind: kind.into(), inputs: Default::default(), bodies, note: String::new() }
    }

    /// The index of the body that has this piece of state, or that this field is of. A repeat's has its item too.
    pub fn body_of(&self, path: &str) -> Option<usize> {
        let is_item = self.is(Construct::Repeat) && head(path) == Construct::ITEM;
        self.bodies.iter().position(|body| is_item || body.state.contains_key(head(path)))
    }
}

impl Graph {
    /// Makes several changes as one, which all fail if any does.
    fn attempt<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let mut draft = self.clone();
        let result = edit(&mut draft)?;
        *self = draft;
        Ok(result)
    }
}

/// What comes before a path's first dot.
pub fn head(path: &str) -> &str {
    path.split_once('.').map_or(path, |(head, _)| head)
}

fn tail(path: &str) -> Option<&str> {
    path.split_once('.').map(|(_, tail)| tail)
}

/// The last name in a path, or in the key of a name in a formula.
pub fn plain_name(path: &str) -> &str {
    path.rsplit(['.', formulas::IMPLICIT]).next().unwrap_or(path)
}

/// Changes the first name of a path, if that is `old`.
fn rename_head(path: &mut String, old: &str, new: &str) {
    if head(path) == old {
        path.replace_range(..old.len(), new);
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// `wanted`, or that with the first number that makes it free.
fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.rsplit_once('_').filter(|(_, tail)| tail.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).expect("the numbers don't run out")
}

/// Checks that a file could hold this name.
pub fn check_name(name: &str, is_taken: bool) -> Result<(), Refusal> {
    if !name.chars().all(|c| c.is_alphanumeric() || c == '_') || !name.starts_with(|c: char| !c.is_numeric()) {
        Err("A name is letters, digits and _, and doesn't start with a digit".into())
    } else if is_taken || ["note", "bypass"].contains(&name) {
        Err(format!("The name `{name}` is taken"))
    } else {
        Ok(())
    }
}

/// An expression's text, with the names that `replacement` knows replaced.
fn replace_names(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let mut replaced = text.to_owned();
    for used in crate::formula::names(text).into_iter().rev() {
        replacement(used.name).into_iter().for_each(|new| replaced.replace_range(used.span.clone(), &new));
    }
    replaced
}
