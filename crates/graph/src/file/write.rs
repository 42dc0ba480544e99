//! Writes a document as RON for people and for git: one order, no defaults, short lines.

use std::fmt;

use indexmap::IndexMap;

use super::input::{item_name, starts_a_kind};
use super::{animation, export};
use crate::{
    Body, Construct, Document, Export, Gizmo, Graph, Input, Node, Numbers, Output, Placed, Port, PortType, Promotion,
    Settings, Stroke, Value, formula,
};

const LINE_WIDTH: usize = 120;
pub(super) const INDENT: &str = "    ";

impl Document {
    /// The text of the graph file, laid out afresh. One from format 1 stays in that while it can.
    pub fn to_ron(&self) -> String {
        if let Some(older) = self.unmigrated() {
            return older.to_ron();
        }
        let mut file = Tree::list("(", ")").broken().with("format", self.format.number.to_string().into());
        file = describe(file, &self.graph);
        let settings = self.settings.values().into_iter().zip(Settings::default().values());
        for ((name, ..), (value, default)) in Settings::LIMITS.into_iter().zip(settings) {
            let (is_fps, is_fixed) = (name == "fps", self.settings.is_fps_fixed);
            let is_said = value != default || is_fps && is_fixed;
            file = file.with_any(name, is_said.then(|| unless(is_fps && !is_fixed, number(value))));
        }
        file = file.with_any(Settings::FILE_NUMBERS, self.settings.file_numbers.then(|| true.to_string().into()));
        file = file.with_any("imports", texts(self.imports.iter().map(|import| &import.item)));
        let kinds = self.kinds.iter().map(|(kind, version)| (kind, Tree::from(version.to_string())));
        file = wire(file, &self.graph)
            .with_any("export", (self.export != Export::default()).then(|| export::write(&self.export)))
            .with_any("exports", map(&self.exports, |named| export::write_named(named)))
            .with_any("groups", map(&self.groups, group))
            .with_any("kinds", entries(kinds))
            .with_any("layout", map(&self.graph.layout, |&position| pair(position)));
        let mut text = String::new();
        file.print(0, &mut text);
        text + "\n"
    }
}

/// As a graph file has it, on one line.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&input(self).flat())
    }
}

/// A value that may yield to the footage's.
pub(super) fn unless(yields: bool, value: Tree) -> Tree {
    let mut text = String::new();
    value.print(0, &mut text);
    if yields { format!("Footage({text})").into() } else { value }
}

fn describe(tree: Tree, graph: &Graph) -> Tree {
    tree.with_any("version", (graph.version != 1).then(|| graph.version.to_string().into()))
        .with_any("description", words(&graph.description))
        .with_any("keywords", texts(&graph.keywords))
        .with_any("object", graph.object.map(|object| format!("{object:?}").into()))
}

fn wire(tree: Tree, graph: &Graph) -> Tree {
    tree.with_any("parameters", map(&graph.parameters, |parameter| port(parameter)))
        .with_any("sections", sections(&graph.parameters))
        .with_any("gizmos", gizmos(&graph.parameters))
        .with_any("nodes", nodes(&graph.nodes))
        .with_any("promote", map(&graph.promotions, |promoted| promotion(promoted)))
        .with_any("outputs", map(&graph.outputs, output))
}

fn sections(ports: &IndexMap<String, Placed<Port>>) -> Option<Tree> {
    let mut sections = IndexMap::<&String, Vec<&String>>::new();
    for (name, port) in ports.iter().filter(|(_, port)| !port.section.is_empty()) {
        sections.entry(&port.section).or_default().push(name);
    }
    entries(sections.into_iter().filter_map(|(heading, names)| Some((heading, texts(names)?))))
}

/// One that an edit has left without its choice is dropped, so that the file reads back.
fn gizmos(ports: &IndexMap<String, Placed<Port>>) -> Option<Tree> {
    entries(ports.iter().filter_map(|(name, port)| {
        let Gizmo { handle, when } = port.gizmo.as_ref().filter(|gizmo| gizmo.check(name, port, ports).is_ok())?;
        let handle = Tree::from(format!("{handle:?}"));
        let tree = match texts(when) {
            Some(when) => Tree::list("(", ")").of([handle, when]),
            None => handle,
        };
        Some((name, tree))
    }))
}

fn promotion(Promotion { inputs, except, outputs, section }: &Promotion) -> Tree {
    Tree::list("(", ")")
        .with_any("inputs", texts(inputs))
        .with_any("except", texts(except))
        .with_any("outputs", texts(outputs))
        .with_any("section", words(section))
}

fn group(graph: &Graph) -> Tree {
    wire(describe(Tree::list("(", ")"), graph), graph)
        .with_any("layout", map(&graph.layout, |&position| pair(position)))
}

fn port(port: &Port) -> Tree {
    let ty = match &port.ty {
        PortType::Choice(names) => Tree::list("Choice([", "])").of(names.iter().map(|name| quoted(name))),
        other => format!("{other:?}").into(),
    };
    Tree::list("(", ")")
        .with("type", ty)
        .with_any("default", port.default.as_deref().map(input))
        .with_any("range", port.range.map(pair))
        .with_any("limit", port.limit.map(pair))
        .with_any("pin", (!port.has_pin).then(|| false.to_string().into()))
        .with_any("unit", words(&port.unit))
        .with_any("help", words(&port.help))
}

fn output(output: &Output) -> Tree {
    Tree::list("(", ")")
        .with("value", input(&output.value))
        .with_any("role", output.role.map(|role| format!("{role:?}").into()))
        .with_any("help", words(&output.help))
}

fn nodes(nodes: &IndexMap<String, Placed<Node>>) -> Option<Tree> {
    map(nodes, |placed| node(placed))
}

fn node(node: &Node) -> Tree {
    if node.kind == Construct::Formula.name() {
        return formula(node);
    }
    let mut tree = Tree::list(format!("{}(", kind(&node.kind)), ")").with_any("note", words(&node.note));
    for (name, value) in &node.inputs {
        tree = tree.with(&identifier(name), input(value));
    }
    match (node.bodies.as_slice(), Construct::named(&node.kind)) {
        ([lone], _) => body(tree, lone),
        (bodies, Some(construct)) => (construct.bodies().iter().zip(bodies))
            .fold(tree, |tree, (name, inside)| tree.with(name, body(Tree::list("(", ")"), inside))),
        (_, None) => tree,
    }
}

fn formula(node: &Node) -> Tree {
    let text = node.inputs.get(formula::TEXT).map_or_else(|| quoted(""), |text| input(text));
    let own = node.inputs.iter().filter(|(name, _)| *name != formula::TEXT);
    let noted = Tree::list("(", ")").with_any("note", words(&node.note));
    let own = own.fold(noted, |tree, (name, value)| tree.with(&identifier(name), input(value)));
    Tree::list("Formula(", ")").of([text]).of(Some(own).filter(|own| !own.children.is_empty()))
}

/// Whether it would read back the same from square brackets, in which numbers alone are a vector.
fn is_plain_list(node: &Node) -> bool {
    let is_number = |item: &Placed<Input>| matches!(&item.item, Input::Value(Value::Numbers(one)) if one.len() == 1);
    node.kind == Construct::List.name()
        && node.note.is_empty()
        && node.inputs.keys().enumerate().all(|(index, name)| *name == item_name(index))
        && (node.inputs.is_empty() || !node.inputs.values().all(is_number))
}

fn body(tree: Tree, body: &Body) -> Tree {
    let state = map(&body.state, |carried| {
        let tree = Tree::list("(", ")").with("initial", input(&carried.initial)).with("next", input(&carried.next));
        tree.with_any("holds", carried.holds.map(|holds| format!("{holds:?}").into()))
    });
    tree.with_any("state", state).with_any("nodes", nodes(&body.nodes))
}

fn input(input: &Input) -> Tree {
    let tagged = |tag: &str, text: &str| format!("{tag}({})", quoted(text).flat()).into();
    match input {
        Input::Value(literal) => value(literal),
        Input::Expr(text) => tagged("Expr", text),
        Input::Keys(keys) => animation::write(keys),
        Input::Param(name) => tagged("Param", name),
        Input::From(wire) => tagged("From", &wire.to_string()),
        Input::Node(list) if is_plain_list(list) => {
            Tree::list("[", "]").of(list.inputs.values().map(|item| self::input(item)))
        }
        Input::Node(inline) => node(inline),
        Input::Unreadable { text, .. } => text.clone().into(),
    }
}

pub(super) fn value(literal: &Value) -> Tree {
    match literal {
        Value::Numbers(numbers) => numbers.to_string().into(),
        Value::Boolean(on) => on.to_string().into(),
        Value::Text(text) => quoted(text),
        Value::Ramp(stops) => Tree::list("Ramp([", "])")
            .of(stops.iter().map(|stop| Tree::list("(", ")").of([number(stop.position), value(&stop.colour)]))),
        Value::Curve(curve) => Tree::list("Curve([", "])").of(curve.points.iter().map(|&[x, y, weight]| {
            Tree::list("(", ")").of([number(x), number(y)]).of((weight != 1.0).then(|| number(weight)))
        })),
        Value::Spline(spline) => {
            let point = |&[x, y, z, weight]: &[f64; 4]| {
                Tree::list("(", ")").of([x, y, z].map(number)).of((weight != 1.0).then(|| number(weight)))
            };
            let open =
                Tree::list("Spline(", ")").with("points", Tree::list("[", "]").of(spline.points.iter().map(point)));
            if spline.is_closed { open.with("closed", value(&Value::Boolean(true))) } else { open }
        }
        Value::Strokes(strokes) => Tree::list("Strokes([", "])").of(strokes.iter().map(stroke)),
    }
}

/// A stroke keeps to one line however long it is, so that painting adds a line and undoing takes one away.
fn stroke(Stroke { brush, radius, strength, points }: &Stroke) -> Tree {
    let tree = Tree::list("(", ")")
        .with("brush", quoted(brush.name()))
        .with("radius", number(*radius))
        .with("strength", number(*strength))
        .with("points", Tree::list("[", "]").of(points.iter().map(|&[x, y]| pair((x, y)))));
    tree.flat().into()
}

/// A kind that would be taken for a value is written as a raw identifier.
fn kind(name: &str) -> String {
    let is_literal = ["true", "false", "inf", "inff32", "inff64"].contains(&name);
    if starts_a_kind(name) && !is_literal { identifier(name) } else { format!("r#{name}") }
}

fn identifier(name: &str) -> String {
    let is_raw = name.contains(['.', '+', '-']) || name.starts_with(char::is_numeric);
    if is_raw { format!("r#{name}") } else { name.to_owned() }
}

pub(super) fn number(value: f64) -> Tree {
    Numbers::from(value).to_string().into()
}

fn pair((a, b): (f64, f64)) -> Tree {
    Tree::list("(", ")").of([number(a), number(b)])
}

/// Line breaks are kept as they are, so that code makes small diffs too.
pub(super) fn quoted(text: &str) -> Tree {
    let escaped = |line: &str| format!("{line:?}").split_off(1).strip_suffix('"').unwrap_or_default().to_owned();
    format!("\"{}\"", text.split('\n').map(escaped).collect::<Vec<_>>().join("\n")).into()
}

pub(super) fn words(text: &str) -> Option<Tree> {
    (!text.is_empty()).then(|| quoted(text))
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a String>) -> Option<Tree> {
    Some(Tree::list("[", "]").of(texts.into_iter().map(|text| quoted(text)))).filter(|tree| !tree.children.is_empty())
}

pub(super) fn map<T>(map: &IndexMap<String, T>, entry: impl Fn(&T) -> Tree) -> Option<Tree> {
    entries(map.iter().map(|(name, value)| (name, entry(value))))
}

/// A map has one entry a line, however short, so that changes make small diffs.
fn entries<'a>(entries: impl Iterator<Item = (&'a String, Tree)>) -> Option<Tree> {
    let tree =
        entries.fold(Tree::list("{", "}").broken(), |tree, (name, value)| tree.with(&quoted(name).flat(), value));
    (!tree.children.is_empty()).then_some(tree)
}

/// Text with brackets around a list, which goes on one line if it fits.
pub(super) struct Tree {
    open: String,
    children: Vec<Tree>,
    close: &'static str,
    is_broken: bool,
}

impl From<String> for Tree {
    fn from(text: String) -> Self {
        Self::list(text, "")
    }
}

impl Tree {
    pub fn list(open: impl Into<String>, close: &'static str) -> Self {
        Self { open: open.into(), children: Vec::new(), close, is_broken: false }
    }

    fn broken(self) -> Self {
        Self { is_broken: true, ..self }
    }

    pub fn of(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        for child in children {
            self.is_broken |= child.is_broken;
            self.children.push(child);
        }
        self
    }

    pub fn with(self, name: &str, child: Self) -> Self {
        self.of([Self { open: format!("{name}: {}", child.open), ..child }])
    }

    pub fn with_any(self, name: &str, child: Option<Self>) -> Self {
        child.into_iter().fold(self, |tree, child| tree.with(name, child))
    }

    fn flat(&self) -> String {
        let children: Vec<_> = self.children.iter().map(Self::flat).collect();
        format!("{}{}{}", self.open, children.join(", "), self.close)
    }

    fn print(&self, depth: usize, text: &mut String) {
        let fits = |line: &String| self.children.is_empty() || depth * INDENT.len() + line.chars().count() < LINE_WIDTH;
        if let Some(line) = (!self.is_broken).then(|| self.flat()).filter(fits) {
            return text.push_str(&line);
        }
        text.push_str(&self.open);
        for child in &self.children {
            text.push('\n');
            text.push_str(&INDENT.repeat(depth + 1));
            child.print(depth + 1, text);
            text.push(',');
        }
        text.push('\n');
        text.push_str(&INDENT.repeat(depth));
        text.push_str(self.close);
    }
}
