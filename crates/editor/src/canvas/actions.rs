//! The edits that the canvas's commands and gestures make.

use std::collections::BTreeSet;
use std::path::Path;

use eddyline_graph::edit::{Draft, Part, Plug, Refusal, Socket, is_unnamed, plain_name};
use eddyline_graph::{Construct, Document, Graph, Input, Kind, Node, Numbers, Port, PortType, Source, Value};
use egui::{Pos2, vec2};

use super::card::{Shape, WIDTH};
use super::palette::{Choice, Loose, Palette};
use super::scene::{Link, SPARE};
use super::wiring::{content_of, ends_of, join};
use super::{Canvas, arrange};
use crate::command::GraphCommand;
use crate::live::{Live, plotted_field};
use crate::session::{Session, first_message};

impl Canvas {
    pub fn run(&mut self, command: GraphCommand, context: &egui::Context, session: &mut Session, live: &mut Live) {
        self.refresh(session, live);
        match command {
            GraphCommand::Add => self.palette = Some(Palette::kinds(self.spot(context), None, session, None)),
            GraphCommand::Copy => context.copy_text(copy(session).to_ron()),
            GraphCommand::Cut => [GraphCommand::Copy, GraphCommand::Delete]
                .into_iter()
                .for_each(|command| self.run(command, context, session, live)),
            GraphCommand::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            GraphCommand::Duplicate => {
                let corner = self.scene.bounds(|card| session.selection.contains(&card.part)).min + vec2(32.0, 32.0);
                paste(copy(session), corner, session);
            }
            GraphCommand::Delete => session.remove(&session.selection.clone()),
            GraphCommand::SelectAll => {
                session.selection = self.scene.cards.iter().map(|card| card.part.clone()).collect();
            }
            GraphCommand::View => {
                session.viewed = self.selected_path(session).filter(|path| session.viewed.as_ref() != Some(path));
            }
            GraphCommand::Plot => {
                let path = self.selected_path(session).map(|path| plotted_field(&live.report.survey, &path));
                live.orders.probes.extend(path.filter(|path| !live.orders.probes.contains(path)));
            }
            GraphCommand::Bypass => bypass(session),
            GraphCommand::Annotate => self.annotate(context, session),
            GraphCommand::Group => self.regroup(session, |draft, names| Ok(vec![draft.group(names)?])),
            GraphCommand::Ungroup => match selected_group(session) {
                Some(name) => self.regroup(session, |draft, _| draft.ungroup(&name)),
                None => session.complain("Select a group to ungroup"),
            },
            GraphCommand::Enter => selected_group(session)
                .into_iter()
                .for_each(|name| session.go_to([session.trail.clone(), vec![name]].concat())),
            GraphCommand::Leave => session.go_to(session.trail[..session.trail.len().saturating_sub(1)].into()),
            GraphCommand::Fit => self.fit(session, *super::ZOOMS.start()),
            GraphCommand::Unfold => self.unfold(&session.selection.clone(), session, live),
            GraphCommand::Arrange => self.arrange(session),
        }
    }

    /// Shows all the pins of some nodes, or hides them again.
    pub(super) fn unfold(&mut self, parts: &BTreeSet<Part>, session: &mut Session, live: &Live) {
        let (prefix, unfolded) = (session.level().prefix, &mut self.detail.unfolded);
        let paths: BTreeSet<_> = parts.iter().filter_map(Part::node).map(|node| format!("{prefix}{node}")).collect();
        paths.into_iter().for_each(|path| _ = unfolded.remove(&path) || unfolded.insert(path));
        self.rebuild(session, live);
    }

    /// Tidying a built-in group to read it is no reason to copy it, so there only the scene changes.
    fn arrange(&mut self, session: &mut Session) {
        let rects = arrange::all(&self.scene, self.area.size());
        session.rewire_if(session.level().is_own, |graph| {
            graph.layout.clear();
            for (card, rect) in self.scene.cards.iter().zip(&rects) {
                graph.layout.insert(card.part.key(), place(rect.min));
                if card.shape == Shape::Frame && card.rect.size() != rect.size() {
                    graph.set(&Socket::Input(card.part.key(), "extent".into()), extent(*rect));
                }
            }
        });
        self.scene.cards.iter_mut().zip(rects).for_each(|(card, rect)| card.rect = rect);
        self.fit(session, *super::ZOOMS.start());
    }

    /// Where something new should go, on the screen.
    fn spot(&self, context: &egui::Context) -> Pos2 {
        context
            .pointer_latest_pos()
            .filter(|at| self.area.contains(*at))
            .unwrap_or(self.area.center() - vec2(150.0, 100.0))
    }

    pub fn paste_text(&mut self, text: &str, context: &egui::Context, session: &mut Session) {
        match Document::parse(&Source::embedded("the clipboard", text)) {
            Ok(document) => paste(document, self.to_screen().inverse() * self.spot(context), session),
            Err(errors) => session.complain(format!("That is not a graph: {}", first_message(&errors))),
        }
    }

    /// Adds a node that loads a file.
    pub fn drop_file(&mut self, path: &Path, context: &egui::Context, session: &mut Session, live: &Live) {
        let (kind, input) = loader(path);
        if crate::outline::drop_into_scene(kind, &session.path_text(path), session, live) {
            return;
        }
        let (file, at) =
            (Input::Value(Value::Text(session.path_text(path))), self.to_screen().inverse() * self.spot(context));
        let name = session.rewire(|graph| {
            let name = add(graph, kind, at);
            graph.set(&Socket::Input(name.clone(), input.into()), Some(file));
            Ok(name)
        });
        session.selection = name.map(Part::Node).into_iter().collect();
    }

    fn selected_path(&self, session: &Session) -> Option<String> {
        let card = &self.scene.cards[self.scene.find(session.selection.first()?)?];
        let level = session.level();
        card.outputs
            .first()
            .map_or_else(|| level.path_of(&level.graph.plug_at(&card.inputs.first()?.socket)?), |row| row.path.clone())
    }

    pub(super) fn add(&mut self, choice: Choice, palette: &Palette, session: &mut Session, live: &Live) {
        let leftward = if matches!(palette.wire, Some(Loose::To(_))) { WIDTH } else { 0.0 };
        let at = self.to_screen().inverse() * palette.at - vec2(leftward, 13.0);
        let port = if let Some(Loose::To(socket)) = &palette.wire {
            Some((plain_name(socket.name()), session.level().port(socket)))
        } else {
            None
        };
        let part = match choice {
            Choice::Socket(socket) => {
                return palette.wire.iter().for_each(|wire| join(wire, None, Some(socket.clone()), session, live));
            }
            Choice::Kind(kind) => session.rewire(|graph| {
                let name = add(graph, &kind, at);
                Ok(Part::all_of(&name, &graph.nodes[&name]).swap_remove(0))
            }),
            Choice::Known(name) => session.rewire(|graph| Ok(placed(Part::Parameter(name), graph, at))),
            Choice::Output => session.rewire(|graph| Ok(placed(Part::Output(graph.add_output("image")), graph, at))),
            Choice::Parameter => {
                let (name, port) = port.unwrap_or((
                    "value",
                    Port { default: Some(Input::number(0.0).into()), ..Port::of(PortType::Scalar) },
                ));
                let default = port.default.clone().filter(|default| matches!(default.item, Input::Value(_)));
                session.rewire(|graph| {
                    Ok(placed(Part::Parameter(graph.add_parameter(name, &Port { default, ..port })), graph, at))
                })
            }
        };
        let Some(part) = part else { return };
        session.selection = [part.clone()].into();
        if let Some(wire) = &palette.wire {
            let content = if let Loose::From(plug) = wire { content_of(plug, session, live) } else { None };
            let (plug, socket) = ends_of(&part, content, &session.level());
            join(wire, plug, socket, session, live);
        }
    }

    pub(super) fn insert(&self, card: usize, link: Link, session: &mut Session, live: &Live) {
        let (source, end) = &self.scene.wires[link.wire];
        let (Some(plug), Some(socket)) =
            ends_of(&self.scene.cards[card].part, content_of(source, session, live), &session.level())
        else {
            return session.complain("That node has no input for what the wire carries");
        };
        session.rewire(|graph| {
            graph.set(end, Some(source.input()));
            match socket.node().filter(|_| socket.name() == SPARE) {
                Some(node) => graph.add_member(node, "value").and_then(|member| graph.insert(end, &member, &plug)),
                None => graph.insert(end, &socket, &plug),
            }
        });
    }

    pub(super) fn reroute(&self, link: Link, at: Pos2, session: &mut Session) {
        let (source, end) = &self.scene.wires[link.wire];
        session.rewire(|graph| {
            let name = add(graph, "reroute", at - vec2(18.0, 7.0));
            graph.set(end, Some(source.input()));
            graph.insert(end, &Socket::Input(name.clone(), "field".into()), &Plug::Node(name.as_str().into()))
        });
    }

    pub(super) fn disconnect(&self, links: &[Link], session: &mut Session) {
        let sockets = links.iter().map(|link| &self.scene.wires[link.wire].1);
        session.rewire_if(!links.is_empty(), |graph| sockets.for_each(|socket| graph.set(socket, None)));
    }

    /// Groups or ungroups the selection. A wire that crosses its edge may no longer end at an input that picks out a
    /// record, so each first names the output that it takes.
    fn regroup(
        &self,
        session: &mut Session,
        edit: impl FnOnce(&mut Draft<'_>, &[&str]) -> Result<Vec<String>, Refusal>,
    ) {
        let (selection, level) = (session.selection.clone(), session.level());
        let is_selected = |card: usize| selection.contains(&self.scene.cards[card].part);
        let crossing = self.scene.links.iter().filter(|link| is_selected(link.from.0) != is_selected(link.to.0));
        let crossing = crossing.map(|link| &self.scene.wires[link.wire]).filter(|(_, end)| level.wants_record(end));
        let crossing: Vec<_> = crossing.collect();
        let names = session.rewire_level(|draft| {
            crossing.into_iter().for_each(|(source, end)| draft.graph().set(end, Some(source.input())));
            edit(draft, &Vec::from_iter(selection.iter().filter_map(Part::node)))
        });
        names.into_iter().for_each(|names| select(&names, session));
    }

    fn annotate(&self, context: &egui::Context, session: &mut Session) {
        let selected = self.scene.bounds(|card| session.selection.contains(&card.part));
        let empty = egui::Rect::from_min_size(self.to_screen().inverse() * self.spot(context), vec2(260.0, 100.0));
        let rect = if selected.is_finite() {
            selected.expand(arrange::FRAME_MARGIN).with_min_y(selected.top() - 56.0)
        } else {
            empty
        };
        let name = session.rewire(|graph| {
            let name = add(graph, Construct::Annotation.name(), rect.min);
            graph.set(&Socket::Input(name.clone(), "extent".into()), extent(rect));
            Ok(name)
        });
        session.selection = name.map(Part::Node).into_iter().collect();
    }
}

/// The kind of node that loads a file, and the input that takes its path.
fn loader(path: &Path) -> (&'static str, &'static str) {
    let header = || eddyline_io::read_header(eddyline_io::Source::File(path));
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npy") => ("array", "file"),
        Some("vdb") => ("volume", "file"),
        Some("obj" | "gltf" | "glb" | "fbx") => ("show_on_mesh", "mesh"),
        _ if header().is_ok_and(|header| header.recorded.flow_scale.is_some()) => ("flow_map", "file"),
        _ => ("image", "file"),
    }
}

fn place(at: Pos2) -> (f64, f64) {
    (at.x.round().into(), at.y.round().into())
}

/// What a frame's `extent` is set to, for it to fill a rectangle.
pub(super) fn extent(rect: egui::Rect) -> Option<Input> {
    Numbers::new(&[rect.width().into(), rect.height().into()]).map(|extent| Input::Value(Value::Numbers(extent)))
}

fn placed(part: Part, graph: &mut Graph, at: Pos2) -> Part {
    graph.layout.insert(part.key(), place(at));
    part
}

/// Adds a node, with a zone's ends far enough apart to work between.
pub(super) fn add(graph: &mut Graph, kind: &str, at: Pos2) -> String {
    let name = graph.add(kind);
    for (index, part) in Part::all_of(&name, &graph.nodes[&name]).into_iter().enumerate() {
        placed(part, graph, at + vec2(index as f32 * 2.8 * WIDTH, 0.0));
    }
    name
}

fn selected_nodes(session: &Session) -> Vec<&str> {
    session.selection.iter().filter_map(Part::node).collect()
}

pub(super) fn selected_group(session: &Session) -> Option<String> {
    let level = session.level();
    let is_group =
        |name: &&str| matches!(level.graph.node(name).and_then(|node| level.kind(&node.kind)), Some(Kind::Group(_)));
    selected_nodes(session).into_iter().find(is_group).map(String::from)
}

/// The selected nodes, with the document's groups that they use.
fn copy(session: &Session) -> Document {
    let mut graph = session.level().graph.clone();
    session.unplaced.iter().for_each(|(key, at)| _ = graph.layout.entry(key.clone()).or_insert(*at));
    session.document().copy(&graph, &selected_nodes(session))
}

fn paste(copied: Document, corner: Pos2, session: &mut Session) {
    if !copied.graph.nodes.is_empty() {
        let names = session.rewire_level(|draft| draft.paste(copied, place(corner)));
        select(&names.unwrap_or_default(), session);
    }
}

fn select(names: &[String], session: &mut Session) {
    let graph = session.level().graph;
    let has_box = |name: &&String| !(is_unnamed(name) && graph.node(name).is_some_and(|node| node.is(Construct::List)));
    session.selection =
        names.iter().filter(has_box).filter_map(|name| Some(Part::all_of(name, graph.node(name)?))).flatten().collect();
}

fn bypass(session: &mut Session) {
    let graph = session.level().graph;
    let nodes = selected_nodes(session).into_iter().filter_map(|name| Some((name.to_owned(), graph.node(name)?)));
    // A record's reader can do without it, so that a light or an emitter needs no wire to be switched off.
    let (level, wires) = (session.level(), graph.wires());
    let is_optional = |name: &str| wires.iter().any(|(plug, end)| plug.node() == Some(name) && level.wants_record(end));
    let nodes: Vec<_> = nodes
        .filter(|(name, node)| {
            node.bodies.is_empty() && (node.is_bypassed() || node.passed_through().is_some() || is_optional(name))
        })
        .map(|(name, node)| (name, node.is_bypassed()))
        .collect();
    if nodes.is_empty() {
        return session.complain("Only a node with a wire to hand on can be bypassed");
    }
    let on = nodes.iter().any(|(_, is_bypassed)| !is_bypassed).then_some(Input::Value(Value::Boolean(true)));
    session.rewire_if(true, |graph| {
        nodes.into_iter().for_each(|(name, _)| graph.set(&Socket::Input(name, Node::BYPASS.into()), on.clone()));
    });
}
