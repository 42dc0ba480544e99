//! The text of formulas and expressions, which share one syntax. What the names in it mean is the compiler's affair.

mod syntax;

use std::ops::Range;

use crate::{Construct, Expr, Input, Node, Placed, Value};
pub use syntax::{Form, Mistake, Syntax};

/// The input of a formula that holds its text.
pub const TEXT: &str = "text";

/// The names that a formula knows with no input, node or parameter to give them.
pub const BUILT_IN_NAMES: [&str; 11] =
    ["time", "dt", "frame", "fps", "graph_seed", "iteration", "pointer", "pressed", "pi", "tau", "position"];

/// A name that stands for a value: of `fluid.gas.heat`, it is `fluid`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// The name.
    pub name: &'a str,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

/// Each use of a name, from the left. Text that doesn't parse has none.
pub fn names(text: &str) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    if let Ok(syntax) = Syntax::parse(text) {
        syntax.walk(&mut |part| {
            if let Form::Name(name) = part.form {
                names.push(Name { name, span: part.span.clone() });
            }
        });
    }
    names
}

/// Finds the first mistake of syntax.
pub fn check(text: &str) -> Result<(), Mistake> {
    Syntax::parse(text).map(drop)
}

/// The functions that aren't kinds.
pub fn functions() -> impl Iterator<Item = &'static str> {
    let of_files = ["node_of", "camera_of", "spline_of", "attributes_of"];
    Expr::functions().chain(["wired", "count", "sum", "without", "zeros", "bearing_on"]).chain(of_files)
}

/// The components that a swizzle such as `xz` or `rgb` picks.
pub fn swizzle(letters: &str) -> Option<Vec<usize>> {
    let within = |set: &str| letters.chars().map(|letter| set.find(letter)).collect::<Option<Vec<_>>>();
    within("xyzw").or_else(|| within("rgba")).filter(|components| (1..=4).contains(&components.len()))
}

impl Node {
    /// A formula with no inputs of its own.
    pub fn formula(text: &str) -> Self {
        let mut node = Self::new(Construct::Formula.name(), "");
        node.inputs.insert(TEXT.into(), Input::Value(Value::Text(text.into())).into());
        node
    }

    /// Its text, if it is a formula.
    pub fn formula_text(&self) -> Option<&str> {
        match self.inputs.get(TEXT).filter(|_| self.kind == Construct::Formula.name())? {
            Placed { item: Input::Value(Value::Text(text)), .. } => Some(text),
            _ => None,
        }
    }

    /// The names in its formula that none of its own inputs gives, and that may therefore be nodes or parameters.
    pub fn free_names(&self) -> impl Iterator<Item = &str> {
        let names = names(self.formula_text().unwrap_or_default()).into_iter().map(|used| used.name);
        names.filter(|&name| name == TEXT || !self.inputs.contains_key(name))
    }
}
