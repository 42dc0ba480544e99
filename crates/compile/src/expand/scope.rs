//! What names mean at one point of a graph: its kinds, its parameters and its nodes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use eddyline_graph::{Construct, Diagnostic, Expr, Kind, Namespace, Node, Wire};
use indexmap::IndexMap;

use super::Wish;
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
    namespaces: Vec<&'a Namespace>,
    /// The versions of the kinds that the graph was saved with.
    saved_with: Option<&'a BTreeMap<String, u32>>,
    nodes: HashMap<&'a str, Visibility<'a>>,
    bypassed: HashSet<&'a str>,
    /// The named node whose inputs are being worked out, unless it has bodies.
    pub reader: Option<&'a str>,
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
    /// That of the innermost repeat.
    pub iteration: Option<Expr>,
    /// Whether a misspelt name gets the nearest, which takes a look at every name in sight.
    pub suggests: bool,
    fps: f64,
    pub seed: f64,
}

impl<'a> Scope<'a> {
    pub fn top(request: &'a Request<'a>) -> Self {
        let (fps, seed) = (request.settings.fps, request.settings.seed);
        Self {
            group: None,
            parameters: Parameters {
                values: IndexMap::new(),
                loop_depth: 0,
                iteration: None,
                suggests: true,
                fps,
                seed,
            },
            namespaces: request.library.namespaces.iter().chain([request.namespace]).collect(),
            saved_with: Some(&request.document.kinds),
            nodes: HashMap::new(),
            bypassed: HashSet::new(),
            reader: None,
        }
    }

    /// A scope with the same clock, in which only the built-in kinds are in sight.
    pub fn apart(&self) -> Self {
        let parameters = Parameters { values: IndexMap::new(), iteration: None, ..self.parameters };
        Self {
            group: None,
            parameters,
            namespaces: self.namespaces[..1].into(),
            saved_with: None,
            nodes: HashMap::new(),
            bypassed: HashSet::new(),
            reader: None,
        }
    }

    /// The kind of this name, and the depth at which it was found.
    pub fn kind(&self, name: &str) -> Option<(usize, &'a Kind)> {
        self.namespaces
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, namespace)| Some((depth, namespace.kinds.get(name)?)))
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &'a str> {
        self.namespaces.iter().flat_map(|namespace| namespace.kinds.keys()).map(String::as_str)
    }

    /// Finds a kind, and makes the scope of its defaults and its nodes.
    pub fn enter(&self, name: &str, origin: &Arc<Origin>) -> Result<(&'a Kind, Self), Diagnostic> {
        let Some((depth, kind)) = self.kind(name) else {
            let known = self.kind_names();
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
            parameters: Parameters { values: IndexMap::new(), iteration: None, ..self.parameters },
            namespaces: self.namespaces[..=depth].iter().copied().chain(group.map(|group| &group.namespace)).collect(),
            saved_with: group.map(|group| &*group.kinds),
            nodes: HashMap::new(),
            bypassed: HashSet::new(),
            reader: None,
        };
        Ok((kind, inner))
    }

    /// Brings a node into sight, and notes that those in its bodies are not.
    pub fn declare(&mut self, name: &'a str, node: &'a Node) {
        self.define(name, None);
        self.bypassed.extend(node.is_bypassed().then_some(name));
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

    pub fn node_names(&self) -> impl Iterator<Item = &'a str> {
        let mut known = self.parameters.offered(self.nodes.keys().copied());
        known.sort_unstable();
        known.into_iter()
    }

    /// The outputs of the node that a formula would mean by `name`, which is never its own. It may be out of sight.
    pub fn node_in_formula(&self, name: &str) -> Option<Result<Outputs<'a>, Diagnostic>> {
        (self.reader != Some(name) && self.nodes.contains_key(name)).then(|| {
            let all = |outputs: &IndexMap<_, _>| outputs.clone().into_iter().collect();
            Ok(self.outputs(name)?.map_or(vec![("", Argument::Broken)], all))
        })
    }

    /// `None` if the node is broken.
    fn outputs(&self, name: &str) -> Result<Option<&IndexMap<&'a str, Argument>>, Diagnostic> {
        match self.nodes.get(name) {
            Some(Visibility::Outputs(outputs)) => Ok(outputs.as_ref()),
            Some(Visibility::Inside(construct)) => {
                Err(Diagnostic::new(format!("`{name}` is inside `{construct}`, and can't be seen from here"))
                    .help(format!("hand it out in the `state` of `{construct}`")))
            }
            None if self.parameters.values.contains_key(name) => {
                Err(Diagnostic::new(format!("`{name}` is a parameter, not a node"))
                    .help(format!("write Param(\"{name}\")")))
            }
            None => Err(Diagnostic::unknown("node", name, self.node_names())),
        }
    }

    pub fn wire(&self, Wire { node, output }: &Wire, wish: Wish) -> Result<Argument, Diagnostic> {
        let Some(outputs) = self.outputs(node)? else { return Ok(Argument::Broken) };
        let value = match output {
            Some(path) => {
                output_at(node, path, outputs.iter().map(|(name, value)| (*name, value)), self.parameters.suggests)?
            }
            None => {
                wish.pick(outputs.values()).ok_or_else(|| Diagnostic::new(format!("`{node}` has no outputs here")))?
            }
        };
        Ok(wish.unless_bypassed(value, self.bypassed.contains(node.as_str())))
    }
}

/// What `path` names of a node: an output, or else a field of its first; and then fields of that.
pub(super) fn output_at<'o>(
    node: &str,
    path: &str,
    outputs: impl Iterator<Item = (&'o str, &'o Argument)> + Clone,
    suggests: bool,
) -> Result<Argument, Diagnostic> {
    let mut steps = path.split('.');
    let wanted = steps.next().unwrap_or_default();
    let fields = outputs.clone().take(1).filter_map(|(_, first)| first.fields()).flatten();
    let mut known = outputs.clone().chain(fields.map(|(name, value)| (name.as_str(), value)));
    match (known.clone().find(|(name, _)| *name == wanted), known.next()) {
        (Some((_, value)), _) => value.at(steps),
        (None, Some((_, first @ (Argument::Broken | Argument::List(_))))) => first.at(path.split('.')),
        (None, first) => {
            let known = first.into_iter().chain(known).map(|(name, _)| name).filter(|_| suggests);
            Err(Diagnostic::unknown(&format!("output of `{node}` called"), wanted, known))
        }
    }
}

impl Parameters<'_> {
    /// A parameter, or with dots, a field of one.
    pub fn named(&self, path: &str) -> Result<Argument, Diagnostic> {
        let mut steps = path.split('.');
        let name = steps.next().unwrap_or_default();
        let unknown = || Diagnostic::unknown("parameter", name, self.offered(self.values.keys().copied()));
        self.values.get(name).ok_or_else(unknown)?.at(steps)
    }

    /// What a name in an expression stands for: a parameter, a setting or a part of the clock.
    pub fn get(&self, name: &str) -> Option<Result<Argument, Diagnostic>> {
        let numbers = match (self.values.get(name), name) {
            (Some(value), _) => return Some(Ok(value.clone())),
            (None, "fps") => Ok(self.fps.into()),
            (None, "graph_seed") => Ok(self.seed.into()),
            (None, "iteration") => {
                self.iteration.clone().ok_or_else(|| Diagnostic::new("`iteration` is only known inside a repeat"))
            }
            (None, _) => Ok(Expr::of_clock(name)?),
        };
        Some(numbers.map(Argument::Numbers))
    }

    /// The names to suggest from.
    pub fn offered<'n>(&self, known: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
        if self.suggests { known.collect() } else { Vec::new() }
    }
}
