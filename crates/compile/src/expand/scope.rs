//! What names mean at one point of a graph: its kinds, its parameters and its nodes.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use eddyline_graph::{Construct, Diagnostic, Expr, Kind, Names, Node, Shelf, Wire};
use indexmap::IndexMap;

use crate::Request;
use crate::expanded::Argument;
use crate::origin::Origin;

/// A node's outputs, by name.
pub(super) type Outputs<'a> = Vec<(&'a str, Argument)>;

/// One use of a graph.
pub(super) struct Scope<'a> {
    /// The node that this graph is being used as, unless it is the whole document.
    pub group: Option<Arc<Origin>>,
    pub parameters: Parameters<'a>,
    /// The kinds in sight, outermost first.
    shelves: Vec<&'a Shelf>,
    /// The versions of the kinds that the graph was saved with.
    saved_with: Option<&'a BTreeMap<String, u32>>,
    nodes: HashMap<&'a str, Visibility<'a>>,
}

enum Visibility<'a> {
    /// `None` until it is expanded, and for good if it is broken.
    Outputs(Option<IndexMap<&'a str, Argument>>),
    /// Out of sight, in the body of this construct.
    Inside(&'a str),
}

/// What `Param(…)` and expressions can name.
#[derive(Clone)]
pub(super) struct Parameters<'a> {
    pub values: IndexMap<&'a str, Argument>,
    /// How many simulations and repeats lie around this point.
    pub loop_depth: usize,
    /// The depth of the innermost repeat.
    pub repeat: Option<usize>,
    /// Whether a misspelt name gets the nearest, which takes a look at every name in sight.
    pub suggests: bool,
    fps: f64,
    seed: f64,
    met_broken: Cell<bool>,
}

impl<'a> Scope<'a> {
    pub fn top(request: &'a Request<'a>) -> Self {
        let (fps, seed) = (request.settings.fps, request.settings.seed);
        Self {
            group: None,
            parameters: Parameters {
                values: IndexMap::new(),
                loop_depth: 0,
                repeat: None,
                suggests: true,
                fps,
                seed,
                met_broken: Cell::default(),
            },
            shelves: request.library.shelves.iter().chain([request.shelf]).collect(),
            saved_with: Some(&request.document.kinds),
            nodes: HashMap::new(),
        }
    }

    /// A scope with the same clock, in which only the built-in kinds are in sight.
    pub fn apart(&self) -> Self {
        let parameters = Parameters { values: IndexMap::new(), met_broken: Cell::default(), ..self.parameters };
        Self { group: None, parameters, shelves: self.shelves[..1].into(), saved_with: None, nodes: HashMap::new() }
    }

    /// Finds a kind, and makes the scope of its defaults and its nodes.
    pub fn enter(&self, name: &str, origin: &Arc<Origin>) -> Result<(&'a Kind, Self), Diagnostic> {
        let found =
            self.shelves.iter().enumerate().rev().find_map(|(depth, shelf)| Some((depth, shelf.kinds.get(name)?)));
        let Some((depth, kind)) = found else {
            let known = self.shelves.iter().flat_map(|shelf| shelf.kinds.keys()).map(String::as_str);
            let error = Diagnostic::unknown(
                "node kind",
                name,
                self.parameters.offered(known.chain(Construct::ALL.map(|construct| -> &str { construct.name() }))),
            );
            let help = error
                .help
                .clone()
                .unwrap_or_else(|| "`eddyline nodes` lists the kinds; add your own with `imports` or --nodes".into());
            return Err(error.help(help));
        };
        if let Some(saved) =
            self.saved_with.and_then(|versions| versions.get(name)).filter(|saved| **saved > kind.version())
        {
            return Err(Diagnostic::new(format!(
                "this was saved with version {saved} of `{name}`, and the version here is {}",
                kind.version()
            )));
        }
        let group = if let Kind::Group(group) = kind { Some(&**group) } else { None };
        let inner = Self {
            group: Some(origin.clone()),
            parameters: Parameters {
                values: IndexMap::new(),
                repeat: None,
                met_broken: Cell::default(),
                ..self.parameters
            },
            shelves: self.shelves[..=depth].iter().copied().chain(group.map(|group| &group.shelf)).collect(),
            saved_with: group.map(|group| &*group.kinds),
            nodes: HashMap::new(),
        };
        Ok((kind, inner))
    }

    /// Brings a node into sight, and notes that those in its bodies are not.
    pub fn declare(&mut self, name: &'a str, node: &'a Node) {
        self.define(name, None);
        self.close(name, node);
    }

    /// Puts the nodes in a construct's bodies out of sight.
    pub fn close(&mut self, name: &'a str, node: &'a Node) {
        for (inner_name, inner) in node.bodies.iter().flat_map(|body| &body.nodes) {
            self.nodes.insert(inner_name, Visibility::Inside(name));
            self.close(inner_name, inner);
        }
    }

    pub fn define(&mut self, name: &'a str, outputs: Option<Outputs<'a>>) {
        self.nodes.insert(name, Visibility::Outputs(outputs.map(IndexMap::from_iter)));
    }

    pub fn wire(&self, wire: &Wire) -> Result<Argument, Diagnostic> {
        let name = wire.node.as_str();
        let outputs = match self.nodes.get(name) {
            Some(Visibility::Outputs(Some(outputs))) => outputs,
            Some(Visibility::Outputs(None)) => return Ok(Argument::Broken),
            Some(Visibility::Inside(construct)) => {
                return Err(Diagnostic::new(format!("`{name}` is inside `{construct}`, and can't be seen from here"))
                    .help(format!("hand it out in the `state` of `{construct}`")));
            }
            None if self.parameters.values.contains_key(name) => {
                return Err(Diagnostic::new(format!("`{name}` is a parameter, not a node"))
                    .help(format!("write Param(\"{name}\")")));
            }
            None => {
                let mut known = self.parameters.offered(self.nodes.keys().copied());
                known.sort_unstable();
                return Err(Diagnostic::unknown("node", name, known));
            }
        };
        let found = wire.output.as_ref().map_or(outputs.values().next(), |wanted| outputs.get(wanted.as_str()));
        found.cloned().ok_or_else(|| match &wire.output {
            Some(wanted) => Diagnostic::unknown(
                &format!("output of `{name}` called"),
                wanted,
                self.parameters.offered(outputs.keys().copied()),
            ),
            None => Diagnostic::new(format!("`{name}` has no outputs here")),
        })
    }
}

impl Parameters<'_> {
    pub fn named(&self, name: &str) -> Result<Argument, Diagnostic> {
        self.values
            .get(name)
            .cloned()
            .ok_or_else(|| Diagnostic::unknown("parameter", name, self.offered(self.values.keys().copied())))
    }

    /// The names to suggest from.
    fn offered<'n>(&self, known: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
        if self.suggests { known.collect() } else { Vec::new() }
    }

    /// Parses an expression. `None` if it uses a parameter that is already reported as broken.
    pub fn expression(&self, text: &str) -> Result<Option<Expr>, Diagnostic> {
        let parsed = Expr::parse(text, self);
        if self.met_broken.take() { Ok(None) } else { parsed.map(Some) }
    }
}

impl Names for Parameters<'_> {
    fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
        let Some(value) = self.values.get(name) else {
            return match name {
                "fps" => Some(Ok(self.fps.into())),
                "graph_seed" => Some(Ok(self.seed.into())),
                "iteration" => Some(
                    self.repeat
                        .map(Expr::iteration)
                        .ok_or_else(|| Diagnostic::new("`iteration` is only known inside a repeat")),
                ),
                _ => None,
            };
        };
        self.met_broken.set(self.met_broken.get() || matches!(value, Argument::Broken));
        Some(match value {
            Argument::Numbers(expression) => Ok(expression.clone()),
            Argument::Wire(_) => {
                Err(Diagnostic::new(format!("`{name}` can't be wired, because an expression uses it"))
                    .help("give it a value, an expression or keyframes"))
            }
            _ => Err(Diagnostic::new(format!("`{name}` is not a number, so an expression can't use it"))),
        })
    }

    fn is_wired(&self, name: &str) -> Option<bool> {
        let value = self.values.get(name)?;
        self.met_broken.set(self.met_broken.get() || matches!(value, Argument::Broken));
        Some(matches!(value, Argument::Wire(_)))
    }

    fn all(&self) -> Vec<&str> {
        self.offered(self.values.keys().copied().chain(["fps", "graph_seed"]))
    }
}
