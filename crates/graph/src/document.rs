//! The document: a graph as its author wrote it, with names and nothing worked out.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use crate::{Animation, Export, Format, Holds, NamedExport, Object, Place, Port, Promotion, Role, Value};

/// Something with the place it was read from. Places don't count towards equality.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    /// The thing itself.
    pub item: T,
    /// Where it was read, unless it was made in memory.
    pub place: Option<Place>,
}

impl<T> From<T> for Placed<T> {
    fn from(item: T) -> Self {
        Self { item, place: None }
    }
}

impl<T: PartialEq> PartialEq for Placed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.item == other.item
    }
}

impl<T> std::ops::Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

/// The contents of one graph file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Its format.
    pub format: Format,
    /// Its clock and seed.
    pub settings: Settings,
    /// Files and folders of further node kinds and groups.
    pub imports: Vec<Placed<String>>,
    /// The version of each kind that it was saved with. A kind that isn't listed is at version 1.
    pub kinds: BTreeMap<String, u32>,
    /// The graph itself.
    pub graph: Graph,
    /// Groups of its own.
    pub groups: IndexMap<String, Graph>,
    /// What a render writes when it is told nothing else.
    pub export: Export,
    /// What it writes when it is given one of these names.
    pub exports: IndexMap<String, Placed<NamedExport>>,
}

impl Document {
    /// Its plain export, and then the named ones.
    pub fn all_exports(&self) -> impl Iterator<Item = &Export> {
        [&self.export].into_iter().chain(self.exports.values().map(|named| &named.export))
    }

    /// The same, to be changed.
    pub fn all_exports_mut(&mut self) -> impl Iterator<Item = &mut Export> {
        [&mut self.export].into_iter().chain(self.exports.values_mut().map(|named| &mut named.item.export))
    }
}

/// A graph's clock and seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Frames a second.
    pub fps: f64,
    /// What all its randomness follows.
    pub seed: f64,
    /// Seconds of the effect in each second of playback.
    pub time_scale: f64,
    /// Seconds of the effect that are simulated before frame 0.
    pub pre_roll: f64,
    /// Whether `fps` holds over footage too. If not, a video's own rate takes its place.
    pub is_fps_fixed: bool,
    /// Whether frame N shows a sequence's file N. If not, frame 0 shows its lowest.
    pub file_numbers: bool,
}

impl Settings {
    /// The name of the setting that is no number.
    pub const FILE_NUMBERS: &str = "file_numbers";
    /// Each other setting's name and limits, in the order of [`Settings::values`].
    pub const LIMITS: [(&str, f64, f64); 4] =
        [("fps", 0.01, 1e4), ("seed", 0.0, 1e6), ("time_scale", 1e-4, 1e4), ("pre_roll", 0.0, 3600.0)];

    /// The settings, in order.
    pub fn values(self) -> [f64; 4] {
        [self.fps, self.seed, self.time_scale, self.pre_roll]
    }

    /// Changes the setting at `index` of [`Settings::LIMITS`].
    pub fn set(&mut self, index: usize, value: f64) -> Result<(), String> {
        let (name, least, most) = Self::LIMITS[index];
        if !(least..=most).contains(&value) {
            return Err(format!("`{name}` must be from {least} to {most}, not {value}"));
        }
        if name == "seed" && value.fract() != 0.0 {
            return Err(format!("`seed` must be a whole number, not {value}"));
        }
        *[&mut self.fps, &mut self.seed, &mut self.time_scale, &mut self.pre_roll][index] = value;
        self.is_fps_fixed |= name == "fps";
        Ok(())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { fps: 60.0, seed: 0.0, time_scale: 1.0, pre_roll: 0.0, is_fps_fixed: false, file_numbers: false }
    }
}

/// Nodes between parameters and outputs: a whole effect, or a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    /// What it makes.
    pub description: String,
    /// Further words that a search should find it by.
    pub keywords: Vec<String>,
    /// The sort of thing that it is in a scene, when it is used as a node.
    pub object: Option<Object>,
    /// Its version as a node kind.
    pub version: u32,
    /// Its inputs.
    pub parameters: IndexMap<String, Placed<Port>>,
    /// Its nodes, by name.
    pub nodes: IndexMap<String, Placed<Node>>,
    /// Its results. The first is the default.
    pub outputs: IndexMap<String, Output>,
    /// What it offers of its nodes' inputs and outputs, by node.
    pub promotions: IndexMap<String, Placed<Promotion>>,
    /// Where an editor draws each node.
    pub layout: IndexMap<String, (f64, f64)>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            description: String::new(),
            keywords: Vec::new(),
            object: None,
            version: 1,
            parameters: IndexMap::new(),
            nodes: IndexMap::new(),
            outputs: IndexMap::new(),
            promotions: IndexMap::new(),
            layout: IndexMap::new(),
        }
    }
}

/// One result of a graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Where it comes from.
    pub value: Placed<Input>,
    /// What it means. Without one, a colour is colour, a vector is flow and anything else is data.
    pub role: Option<Role>,
    /// What it is, for people.
    pub help: String,
}

/// One use of a node kind, a group or a construct.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The kind's name, which the library may not know.
    pub kind: String,
    /// The inputs that were given. The rest take their defaults.
    pub inputs: IndexMap<String, Placed<Input>>,
    /// A construct's bodies, in the order of [`Construct::bodies`](crate::Construct::bodies).
    pub bodies: Vec<Body>,
    /// The author's remark.
    pub note: String,
}

impl Node {
    /// The input that any node may have, and that makes it hand on [`Node::passed_through`] if it is true.
    pub const BYPASS: &str = "bypass";

    /// Whether it is switched off.
    pub fn is_bypassed(&self) -> bool {
        self.inputs.get(Self::BYPASS).is_some_and(|input| input.item == Input::Value(Value::Boolean(true)))
    }

    /// What it hands on if it is switched off or taken out: its first wire, or else its first parameter.
    pub fn passed_through(&self) -> Option<&Input> {
        let inputs = || self.inputs.values().map(|input| &input.item);
        inputs()
            .find(|input| matches!(input, Input::From(_) | Input::Node(_)))
            .or(inputs().find(|input| matches!(input, Input::Param(_))))
    }

    /// Its inputs, and those of its state.
    pub fn own_inputs(&self) -> impl Iterator<Item = &Placed<Input>> {
        let state = self.bodies.iter().flat_map(|body| body.state.values());
        self.inputs.values().chain(state.flat_map(|carried| [&carried.initial, &carried.next]))
    }

    /// Itself, and all the nodes that are written inside it, named or not.
    pub fn all_nodes(&self) -> Vec<&Self> {
        let named = self.bodies.iter().flat_map(|body| body.nodes.values().map(|node| &node.item));
        let inner = self.own_inputs().filter_map(|input| input.node()).chain(named);
        [self].into_iter().chain(inner.flat_map(Self::all_nodes)).collect()
    }

    fn each_node(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        self.inputs.values_mut().for_each(|input| input.item.each_node(visit));
        for Body { state, nodes } in &mut self.bodies {
            let carried = state.values_mut().flat_map(|carried| [&mut carried.initial, &mut carried.next]);
            carried.for_each(|input| input.item.each_node(visit));
            nodes.values_mut().for_each(|node| node.item.each_node(visit));
        }
        visit(self);
    }
}

impl Graph {
    /// All its nodes, named or not, at any depth.
    pub fn all_nodes(&self) -> impl Iterator<Item = &Node> {
        let defaults = self.parameters.values().filter_map(|port| port.default.as_ref());
        let inline = defaults.chain(self.outputs.values().map(|output| &output.value)).filter_map(|input| input.node());
        self.nodes.values().map(|node| &node.item).chain(inline).flat_map(Node::all_nodes)
    }

    /// Changes the same, each after those that are written inside it.
    pub fn each_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        let defaults = self.parameters.values_mut().filter_map(|port| port.item.default.as_mut());
        let inputs = defaults.chain(self.outputs.values_mut().map(|output| &mut output.value));
        inputs.for_each(|input| input.item.each_node(visit));
        self.nodes.values_mut().for_each(|node| node.item.each_node(visit));
    }
}

/// The inside of a construct.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// The values handed from each run to the next.
    pub state: IndexMap<String, Carried>,
    /// The nodes of one run.
    pub nodes: IndexMap<String, Placed<Node>>,
}

/// A value handed from each run of a body to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Carried {
    /// What the first run sees.
    pub initial: Placed<Input>,
    /// What each run hands on.
    pub next: Placed<Input>,
    /// What it holds, if that doesn't follow from its type.
    pub holds: Option<Holds>,
}

/// What an input is set to.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A constant.
    Value(Value),
    /// An expression of time and of the graph's parameters.
    Expr(String),
    /// Keyframes, modulators or both.
    Keys(Animation),
    /// One of the graph's parameters, whatever that is set to.
    Param(String),
    /// A wire.
    From(Wire),
    /// A node with no name, written in the one place that reads it.
    Node(Box<Node>),
    /// Text that this version can't read. It is an error to use, and is saved as it was.
    Unreadable {
        /// The RON.
        text: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl Input {
    /// One number.
    pub fn number(number: f64) -> Self {
        Self::Value(Value::Numbers(number.into()))
    }

    /// As a part of an expression, if it can be one.
    pub fn as_expression(&self) -> Option<String> {
        match self {
            Self::Value(Value::Numbers(numbers)) => Some(format!("({numbers})")),
            Self::Value(Value::Boolean(on)) => Some(u8::from(*on).to_string()),
            Self::Expr(text) => Some(format!("({text})")),
            Self::Param(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// The node that is written here, if one is.
    pub fn node(&self) -> Option<&Node> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub(crate) fn each_node(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        if let Self::Node(node) = self {
            node.each_node(visit);
        }
    }
}

/// The far end of a wire, written `node`, `node.output` or `node.output.field`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    /// The node's name.
    pub node: String,
    /// Which of its outputs, if not the first; then, after dots, the fields to take of it.
    pub output: Option<String>,
}

impl From<&str> for Wire {
    fn from(text: &str) -> Self {
        let (node, output) = text.split_once('.').map_or((text, None), |(node, output)| (node, Some(output)));
        Self { node: node.into(), output: output.map(Into::into) }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.node)?;
        self.output.iter().try_for_each(|output| write!(f, ".{output}"))
    }
}
