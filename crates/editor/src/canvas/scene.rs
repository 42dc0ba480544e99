//! The boxes and wires of one graph, measured and placed. It is made again whenever the graph changes.

use std::collections::{HashMap, HashSet};

use eddyline_compile::Survey;
use eddyline_graph::edit::{Part, Plug, Socket, head, is_unnamed};
use eddyline_graph::{Graph, Wire};
use egui::{Pos2, Rect, pos2};

use super::arrange;
use super::card::{Card, Shape};
use super::maker::{Maker, Sources, output_card, parameter_card};
use crate::session::{Level, Places};

/// The room between a zone's outline and what is in it.
pub const ZONE_MARGIN: f32 = 22.0;

/// How much the cards show.
pub struct Detail {
    pub has_thumbnails: bool,
    /// The paths of the nodes that show all of their pins.
    pub unfolded: HashSet<String>,
}

#[derive(Default)]
pub struct Scene {
    pub cards: Vec<Card>,
    pub links: Vec<Link>,
    /// The two ends of each wire. A start has the name of its output, if the wire takes a record without saying so.
    pub wires: Vec<(Plug, Socket)>,
    index: HashMap<Part, usize>,
}

/// A wire, from a card and an output to a card and an input.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub from: (usize, usize),
    pub to: (usize, usize),
    /// Which of the scene's wires it is.
    pub wire: usize,
}

/// What the name of a socket starts with, if wiring it makes a new piece of state, a field or an item.
pub const SPARE: &str = "+";

impl Scene {
    /// Boxes that the graph's layout leaves out go where `unplaced` says, which is then made to list them all.
    pub fn new(level: &Level<'_>, survey: &Survey, detail: &Detail, unplaced: &mut Places) -> Self {
        let graph = &level.wired();
        // A parameter has a box only if it has been given a place. Any other is named at the pins that read it.
        let has_box = |name: &str| graph.layout.contains_key(&Part::Parameter(name.into()).key());
        let boxed = graph.parameters.iter().filter(|(name, _)| has_box(name));
        let mut cards: Vec<_> = boxed.map(|(name, port)| parameter_card(name, port)).collect();
        let mut wires = graph.wires();
        wires.retain(|(plug, _)| !matches!(plug, Plug::Parameter(path) if !has_box(head(path))));
        wires.iter_mut().for_each(|(plug, socket)| name_record(plug, socket, level, survey));
        let lists = hidden_lists(graph, &wires);

        let sources = &Sources {
            level,
            graph,
            survey,
            offers: level.offers(),
            wired: wires.iter().map(|(_, socket)| socket).collect(),
            read: wires.iter().filter_map(|(plug, _)| Some((plug.node()?, head(plug.path()?)))).collect(),
            has_thumbnails: detail.has_thumbnails,
        };
        for (name, node, nest) in graph.named_nodes().into_iter().filter(|(name, ..)| !lists.contains_key(*name)) {
            let is_unfolded = detail.unfolded.contains(&format!("{}{name}", level.prefix));
            let maker = Maker { sources, name, node, nest: &nest, is_unfolded };
            cards.extend(Part::all_of(name, node).into_iter().map(|part| maker.card(part)));
        }
        cards.extend(graph.outputs.keys().map(|name| output_card(name)));
        cards
            .iter_mut()
            .filter(|card| card.shape != Shape::Frame)
            .for_each(|card| card.rect.max = card.size().to_pos2());

        let index = cards.iter().enumerate().map(|(index, card)| (card.part.clone(), index)).collect();
        let mut scene = Self { cards, links: Vec::new(), wires: Vec::new(), index };
        for (plug, socket) in wires {
            let pin = socket.node().and_then(|list| lists.get(list)).unwrap_or(&socket);
            if scene.link(graph, &plug, pin).is_some() {
                scene.wires.push((plug, socket));
            }
        }
        scene.place(level, unplaced);
        scene
    }

    /// Draws the next wire to a pin. If it takes fields that have no pins showing, it names them there.
    fn link(&mut self, graph: &Graph, plug: &Plug, pin: &Socket) -> Option<()> {
        let (from, to) = (self.find(&graph.part_from(plug))?, self.find(&graph.part_at(pin))?);
        let (output, fields) = self.cards[from].output_for(plug)?;
        let (input, row) = self.cards[to].inputs.iter_mut().enumerate().find(|(_, row)| row.socket == *pin)?;
        if !fields.is_empty() && !row.label.ends_with(&format!(".{fields}")) {
            row.setting = format!(".{fields}");
        }
        self.links.push(Link { from: (from, output), to: (to, input), wire: self.wires.len() });
        Some(())
    }

    fn place(&mut self, level: &Level<'_>, unplaced: &mut Places) {
        let (layout, earlier) = (&level.graph.layout, unplaced.drain(..).collect::<HashMap<_, _>>());
        let keys: Vec<_> = self.cards.iter().map(|card| card.part.key()).collect();
        let given = keys.iter().map(|key| layout.get(key).or(earlier.get(key)).map(|&(x, y)| pos2(x as f32, y as f32)));
        let rects = arrange::complete(self, &given.collect::<Vec<_>>());
        for ((card, rect), key) in self.cards.iter_mut().zip(rects).zip(keys) {
            card.rect = rect;
            unplaced.extend((!layout.contains_key(&key)).then_some((key, (rect.min.x.into(), rect.min.y.into()))));
        }
    }

    pub fn find(&self, part: &Part) -> Option<usize> {
        self.index.get(part).copied()
    }

    pub fn bounds(&self, keep: impl Fn(&Card) -> bool) -> Rect {
        self.cards.iter().filter(|card| keep(card)).fold(Rect::NOTHING, |all, card| all.union(card.rect))
    }

    /// The outline of each zone, outer ones first.
    pub fn zones(&self) -> Vec<Rect> {
        let starts = self.cards.iter().filter(|card| matches!(card.part, Part::Start(_, 0)));
        let outline = |start: &Card| {
            let (depth, zone) = (start.nest.len(), start.part.node());
            let inside =
                self.cards.iter().filter(|card| card.nest.get(depth - 1).map(|(name, _)| name.as_str()) == zone);
            inside.fold(Rect::NOTHING, |all, card| {
                all.union(card.rect.expand(ZONE_MARGIN * (1 + card.nest.len() - depth) as f32))
            })
        };
        starts.map(outline).collect()
    }

    pub fn ends(&self, link: Link) -> [Pos2; 2] {
        [self.cards[link.from.0].output_pin(link.from.1), self.cards[link.to.0].input_pin(link.to.1)]
    }
}

/// Names the output that a wire takes for being a record or a list, if that is not the first.
fn name_record(plug: &mut Plug, socket: &Socket, level: &Level<'_>, survey: &Survey) {
    let Plug::Node(Wire { node, output: output @ None }) = plug else { return };
    let outputs = survey.outputs.get(&format!("{}{node}", level.prefix)).map_or(&[][..], Vec::as_slice);
    let first = outputs.iter().position(|(_, content)| content.is_compound());
    *output = first.filter(|&index| index > 0 && level.wants_record(socket)).map(|index| outputs[index].0.clone());
}

/// The lists in square brackets that need no box, since their items are all wires that can end at their one reader's pin.
fn hidden_lists(graph: &Graph, wires: &[(Plug, Socket)]) -> HashMap<String, Socket> {
    let is_hidden = |list: &&str| {
        let items = wires.iter().filter(|(_, socket)| socket.node() == Some(list));
        wires.iter().filter(|(plug, _)| plug.node() == Some(list)).count() == 1
            && items.filter(|(_, item)| graph.list_at(item).is_none()).count()
                == graph.node(list).map_or(0, |list| list.inputs.len())
    };
    let readers = wires.iter().filter(|(plug, _)| plug.node().is_some_and(is_unnamed));
    readers.filter_map(|(_, socket)| Some((graph.list_at(socket).filter(is_hidden)?.into(), socket.clone()))).collect()
}
