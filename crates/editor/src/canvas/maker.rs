//! Makes the cards of a graph, and chooses which pins each shows.

use std::collections::HashSet;

use eddyline_compile::{Content, Survey};
use eddyline_graph::edit::{Nest, Offered, Part, Plug, Side, Socket, is_unnamed, plain_name};
use eddyline_graph::{Construct, Graph, Input, Kind, Node, Port, PortType, Value, Wire};
use egui::pos2;

use super::card::{Card, FORMULA_LETTERS, InputRow, OutputRow, Shape};
use super::scene::SPARE;
use crate::session::Level;
use crate::theme;

/// Past this many, a node's inputs and its outputs are shown only if they are wired or must be.
const FEW_PINS: usize = 5;
const MOST_FORMULA_LINES: usize = 8;

pub fn parameter_card(name: &str, port: &Port) -> Card {
    let (plug, colour) = (Plug::Parameter(name.into()), Some(theme::of_type(&port.ty)));
    let output = OutputRow { plug, label: name.into(), path: None, colour, is_promoted: false };
    let card = Card::bare(Part::Parameter(name.into()), theme::title(name), theme::of_category("ends"));
    Card { subtitle: "input".into(), outputs: vec![output], ..card }
}

pub fn output_card(name: &str) -> Card {
    let input = InputRow::plain(Socket::Output(name.into()), name.into());
    let card = Card::bare(Part::Output(name.into()), theme::title(name), theme::of_category("ends"));
    Card { subtitle: "output".into(), inputs: vec![input], ..card }
}

/// What the cards of one graph are made from.
pub struct Sources<'a> {
    pub level: &'a Level<'a>,
    /// Its graph, with a wire for each name in a formula.
    pub graph: &'a Graph,
    pub survey: &'a Survey,
    pub offers: Vec<Offered>,
    /// Where the wires that are drawn end, and the nodes and the outputs that they start at.
    pub wired: HashSet<&'a Socket>,
    pub read: HashSet<(&'a str, &'a str)>,
    pub has_thumbnails: bool,
}

/// Makes the cards of one node.
pub struct Maker<'a> {
    pub sources: &'a Sources<'a>,
    pub name: &'a str,
    pub node: &'a Node,
    pub nest: &'a Nest,
    pub is_unfolded: bool,
}

impl Maker<'_> {
    pub fn card(&self, part: Part) -> Card {
        let Self { sources: Sources { level, .. }, name, node, .. } = *self;
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let is_generic = is_unnamed(name) || stem.eq_ignore_ascii_case(&node.kind) || name == node.kind;
        let title = theme::title(if is_generic { &node.kind } else { name });
        let mut card = Card::bare(part.clone(), title, theme::of_category(level.category(&node.kind)));
        card.subtitle = if is_generic { String::new() } else { theme::title(&node.kind).to_lowercase() };
        (card.nest, card.is_bypassed) = (self.nest.clone(), node.is_bypassed());
        if matches!(part, Part::Node(_) | Part::Start(_, 0)) {
            (card.note, card.promoted) = (node.note.clone(), self.promoted());
        }
        card.formula = node.formula_text().map(lines).unwrap_or_default();
        match &part {
            Part::Start(_, body) | Part::End(_, body) => self.add_state(&mut card, *body),
            _ => self.add_outputs(&mut card),
        }
        self.add_inputs(&mut card);
        card.shape = match Construct::named(&node.kind) {
            Some(Construct::Annotation) => Shape::Frame,
            Some(Construct::Record | Construct::List | Construct::Parameters) => Shape::Plain,
            None if node.kind == "reroute" => Shape::Dot,
            _ if self.sources.has_thumbnails && matches!(part, Part::Node(_)) && !is_unnamed(name) => Shape::Pictured,
            _ => Shape::Plain,
        };
        if card.shape == Shape::Frame {
            let default = &Construct::Annotation.inputs()["extent"].default;
            if let Some(Input::Value(Value::Numbers(extent))) =
                node.inputs.get("extent").or(default.as_ref()).map(|input| &input.item)
            {
                card.rect.max = pos2(extent.component(0) as f32, extent.component(1) as f32).max(pos2(80.0, 40.0));
            }
            card.inputs.clear();
            if is_generic && !card.note.is_empty() {
                card.title.clear();
            }
        }
        card
    }

    fn offers(&self, side: Side) -> impl Iterator<Item = &Offered> {
        self.sources.offers.iter().filter(move |offered| offered.node == self.name && offered.side == side)
    }

    fn promoted(&self) -> String {
        let counts =
            [(Side::Input, "input"), (Side::Output, "output")].map(|(side, what)| (self.offers(side).count(), what));
        let counts =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| theme::counted(count, what));
        counts.collect::<Vec<_>>().join(", ")
    }

    fn add_state(&self, card: &mut Card, body: usize) {
        let (zone, is_start) = (self.name.to_owned(), matches!(card.part, Part::Start(..)));
        card.nest.push((zone.clone(), body));
        if self.node.bodies.len() > 1 {
            card.title += &format!(" {}", Construct::Pyramid.bodies()[body]);
        }
        card.subtitle = if is_start { "start" } else { "end" }.into();
        let plug = |path: &str| match is_start {
            true => Plug::State(zone.clone(), path.into()),
            false => Plug::Node(Wire { node: zone.clone(), output: Some(path.into()) }),
        };
        for state in self.node.bodies[body].state.keys() {
            let socket = if is_start { Socket::Initial } else { Socket::Next };
            card.inputs.push(self.input(socket(zone.clone(), state.clone()), None));
            if is_start || body + 1 == self.node.bodies.len() {
                card.outputs.push(self.output(state.clone(), plug(state)));
            }
        }
        card.through = card.outputs.len();
        let has_item = self.node.inputs.contains_key(Construct::OVER) || self.is_read(Construct::ITEM);
        if is_start
            && self.node.is(Construct::Repeat)
            && has_item
            && !card.outputs.iter().any(|row| row.label == Construct::ITEM)
        {
            card.outputs.push(self.output(Construct::ITEM.into(), plug(Construct::ITEM)));
        }
        for label in Vec::from_iter(card.outputs.iter().map(|row| row.label.clone())) {
            self.add_fields(card, &label, &plug);
        }
        if is_start {
            card.inputs.push(spare(Socket::Initial(zone, format!("{SPARE}{body}")), "new state"));
        }
    }

    /// Whether to show a pin. One that is not usual gives the card an arrow.
    fn shows(&self, is_usual: bool, card: &mut Card) -> bool {
        card.is_unfolded = card.is_unfolded.or((!is_usual).then_some(self.is_unfolded));
        is_usual || self.is_unfolded
    }

    fn is_read(&self, output: &str) -> bool {
        self.sources.read.contains(&(self.name, output))
    }

    fn add_outputs(&self, card: &mut Card) {
        let plugs = self.sources.level.plugs(self.name, &self.node.kind);
        let usual = if plugs.len() > FEW_PINS + 1 { FEW_PINS } else { plugs.len() };
        let field = |path: &str| Plug::Node(Wire { node: self.name.into(), output: Some(path.into()) });
        for (index, (label, plug)) in plugs.into_iter().enumerate() {
            if self.shows(index < usual || self.is_read(&label), card) {
                card.outputs.push(self.output(label.clone(), plug));
                self.add_fields(card, &label, &field);
            }
        }
    }

    /// A pin for each field of the record at `path`, if it is one.
    fn add_fields(&self, card: &mut Card, path: &str, plug: &dyn Fn(&str) -> Plug) {
        let whole = self.sources.level.path_of(&plug(path)).unwrap_or_default();
        for (name, _) in self.sources.survey.at(whole.trim_end_matches('.')).map_or(&[][..], Content::fields) {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            if self.shows(false, card) {
                card.outputs.push(self.output(path.clone(), plug(&path)));
                self.add_fields(card, &path, plug);
            }
        }
    }

    fn add_inputs(&self, card: &mut Card) {
        let Sources { level, graph, wired, .. } = self.sources;
        let mut shown = 0;
        for (name, port) in level.ports(self.node) {
            let is_usual = self.is_usual(&name, &port, shown);
            let socket = Socket::Input(self.name.into(), name);
            let is_here = self.node.bodies.is_empty() || graph.part_at(&socket) == card.part;
            let is_wired = wired.contains(&socket);
            if is_here && (is_wired || port.takes_wires()) && self.shows(is_wired || is_usual, card) {
                shown += 1;
                card.inputs.push(self.input(socket, Some(&port)));
            }
        }
        let socket = Socket::Input(self.name.into(), SPARE.into());
        match Construct::named(&self.node.kind) {
            Some(Construct::Record) => card.inputs.push(spare(socket, "new field")),
            Some(Construct::List) => card.inputs.push(spare(socket, "new item")),
            _ => {}
        }
    }

    /// Whether an input with no wire is worth a pin, after so many others.
    fn is_usual(&self, name: &str, port: &Port, shown: usize) -> bool {
        let given = self.node.inputs.get(name).map(|input| &input.item);
        let is_group = matches!(self.sources.level.kind(&self.node.kind), Some(Kind::Group(_)));
        let is_plain = is_group || matches!(port.default.as_deref(), Some(Input::Value(_)));
        match (Construct::named(&self.node.kind), given) {
            (_, Some(Input::Param(_))) if !port.ty.takes_wires() => true,
            // Of the names that are built in, only the position is ever given a wire.
            (Some(Construct::Formula), Some(Input::Expr(text))) => text == "position" || text != plain_name(name),
            (Some(Construct::Record), _) => name != Construct::BASE,
            (Some(Construct::Repeat), _) => name == "until" && !self.node.inputs.contains_key(Construct::OVER),
            _ if port.default.is_none() => true,
            _ if matches!(port.ty, PortType::Record(_) | PortType::List(_)) => port.section.is_empty(),
            _ => is_plain && port.range.is_none() && port.section.is_empty() && shown < FEW_PINS,
        }
    }

    fn input(&self, socket: Socket, port: Option<&Port>) -> InputRow {
        let Sources { graph, wired, .. } = self.sources;
        let promoted = self.offers(Side::Input).find(|offered| offered.socket() == socket);
        let promoted = promoted.map(|offered| Input::Param(offered.outer.clone()));
        let given = promoted.as_ref().or_else(|| match &socket {
            Socket::Input(_, name) => self.node.inputs.get(name).map(|input| &input.item),
            _ => graph.input(&socket),
        });
        let setting = match given {
            _ if wired.contains(&socket) && promoted.is_none() => String::new(),
            Some(Input::Param(name)) => name.clone(),
            Some(Input::Expr(text)) if text != socket.name() || !self.node.is(Construct::Formula) => {
                format!("= {text}")
            }
            Some(Input::Keys(animation)) => if animation.has_keys() { "keyed" } else { "modulated" }.into(),
            Some(Input::Value(Value::Numbers(numbers))) => {
                numbers.iter().map(|&number| theme::figure(number)).collect::<Vec<_>>().join(", ")
            }
            Some(Input::Value(Value::Text(text))) => text.clone(),
            _ => String::new(),
        };
        InputRow {
            label: if self.node.is(Construct::Formula) { socket.name().into() } else { theme::title(socket.name()) },
            colour: theme::of_type(port.map_or(&PortType::Any, |port| &port.ty)),
            is_parameter: matches!(given, Some(Input::Param(_))) && !setting.is_empty(),
            setting,
            socket,
        }
    }

    fn output(&self, label: String, plug: Plug) -> OutputRow {
        let is_promoted = self.offers(Side::Output).any(|offered| offered.inner == label);
        OutputRow { path: self.sources.level.path_of(&plug), plug, label, colour: None, is_promoted }
    }
}

fn spare(socket: Socket, purpose: &str) -> InputRow {
    InputRow { setting: purpose.into(), ..InputRow::plain(socket, String::new()) }
}

/// A formula, broken at spaces into lines that fit a card.
fn lines(text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let words = text.split_whitespace().map(|word| Vec::from_iter(word.chars()));
    for word in words.flat_map(|word| Vec::from_iter(word.chunks(FORMULA_LETTERS).map(String::from_iter))) {
        let line = lines.last_mut().expect("there is always a line");
        match line.chars().count() {
            0 => *line = word,
            length if length + word.chars().count() < FORMULA_LETTERS => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    if lines.len() > MOST_FORMULA_LINES {
        lines.splice(MOST_FORMULA_LINES - 1.., ["…".into()]);
    }
    lines
}
