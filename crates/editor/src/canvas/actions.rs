//! The edits that the canvas's commands and gestures make.

use std::path::Path;

use eddyline_compile::Signal;
use eddyline_graph::edit::{Part, Plug, Refusal, Socket, is_unnamed};
use eddyline_graph::{Construct, Document, Graph, Input, Kind, Node, Numbers, Placed, Port, PortType, Source, Value};
use egui::{Pos2, vec2};

use super::palette::{Choice, Loose, Palette, best_input, takes};
use super::scene::{Link, NEW_STATE, WIDTH};
use super::{Canvas, arrange, describe};
use crate::command::GraphCommand;
use crate::live::{Live, signal_at};
use crate::session::{Level, Session, first_message};

impl Canvas {
    pub fn run(&mut self, command: GraphCommand, context: &egui::Context, session: &mut Session, live: &mut Live) {
        self.refresh(session);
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
                live.orders
                    .probes
                    .extend(self.selected_path(session).filter(|path| !live.orders.probes.contains(path)));
            }
            GraphCommand::Bypass => bypass(session),
            GraphCommand::Annotate => self.annotate(context, session),
            GraphCommand::Group => group(session),
            GraphCommand::Ungroup => ungroup(session),
            GraphCommand::Enter => selected_group(session)
                .into_iter()
                .for_each(|name| session.go_to([session.trail.clone(), vec![name]].concat())),
            GraphCommand::Leave => session.go_to(session.trail[..session.trail.len().saturating_sub(1)].into()),
            GraphCommand::Fit => self.fit(session, *super::ZOOMS.start()),
            GraphCommand::Arrange => {
                let places = self
                    .scene
                    .cards
                    .iter()
                    .zip(arrange::all(&self.scene))
                    .map(|(card, at)| (card.part.key(), place(at)));
                let layout = places.collect();
                session.rewire_if(session.level().is_own, |graph| graph.layout = layout);
                (self.wants_fit, session.version) = (true, session.version + 1);
            }
        }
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
    pub fn drop_file(&mut self, path: &Path, context: &egui::Context, session: &mut Session) {
        let (kind, input) = loader(path);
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
            Some((socket.name(), session.level().port(socket)))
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
            let signal = if let Loose::From(plug) = wire { signal_of(plug, session, live) } else { None };
            let (plug, socket) = ends_of(&part, signal, &session.level());
            join(wire, plug, socket, session, live);
        }
    }

    pub(super) fn insert(&self, card: usize, link: Link, session: &mut Session, live: &Live) {
        let cards = &self.scene.cards;
        let signal = signal_of(&cards[link.from.0].outputs[link.from.1].plug, session, live);
        match ends_of(&cards[card].part, signal, &session.level()) {
            (Some(plug), Some(socket)) => {
                _ = session.rewire(|graph| graph.insert(&cards[link.to.0].inputs[link.to.1].socket, &socket, &plug));
            }
            _ => session.complain("That node has no input for what the wire carries"),
        }
    }

    pub(super) fn reroute(&self, link: Link, at: Pos2, session: &mut Session) {
        session.rewire(|graph| {
            let name = add(graph, "reroute", at - vec2(18.0, 7.0));
            graph.insert(
                &self.scene.cards[link.to.0].inputs[link.to.1].socket,
                &Socket::Input(name.clone(), "field".into()),
                &Plug::Node(name.as_str().into()),
            )
        });
    }

    pub(super) fn disconnect(&self, inputs: &[(usize, usize)], session: &mut Session) {
        let sockets = inputs.iter().map(|&(card, input)| &self.scene.cards[card].inputs[input].socket);
        session.rewire_if(!inputs.is_empty(), |graph| sockets.for_each(|socket| graph.set(socket, None)));
    }

    fn annotate(&self, context: &egui::Context, session: &mut Session) {
        let selected = self.scene.bounds(|card| session.selection.contains(&card.part));
        let empty = egui::Rect::from_min_size(self.to_screen().inverse() * self.spot(context), vec2(260.0, 100.0));
        let rect = if selected.is_finite() { selected.expand(24.0).with_min_y(selected.top() - 56.0) } else { empty };
        let name = session.rewire(|graph| {
            let name = add(graph, Construct::Annotation.name(), rect.min);
            let extent = Numbers::new(&[rect.width().into(), rect.height().into()])
                .map(|extent| Input::Value(Value::Numbers(extent)));
            graph.set(&Socket::Input(name.clone(), "extent".into()), extent);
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
        Some("obj" | "gltf" | "glb") => ("show_on_mesh", "mesh"),
        _ if header().is_ok_and(|header| header.recorded.flow_scale.is_some()) => ("flow_map", "file"),
        _ => ("image", "file"),
    }
}

fn place(at: Pos2) -> (f64, f64) {
    (at.x.round().into(), at.y.round().into())
}

fn placed(part: Part, graph: &mut Graph, at: Pos2) -> Part {
    graph.layout.insert(part.key(), place(at));
    part
}

/// Adds a node, with a zone's ends far enough apart to work between.
fn add(graph: &mut Graph, kind: &str, at: Pos2) -> String {
    let name = graph.add(kind);
    for (index, part) in Part::all_of(&name, &graph.nodes[&name]).into_iter().enumerate() {
        placed(part, graph, at + vec2(index as f32 * 2.8 * WIDTH, 0.0));
    }
    name
}

/// The likeliest output and input of a box, for a wire that carries `signal`.
fn ends_of(part: &Part, signal: Option<Signal>, level: &Level<'_>) -> (Option<Plug>, Option<Socket>) {
    let (name, node) = match part {
        Part::Parameter(name) => return (Some(Plug::Parameter(name.clone())), None),
        Part::Output(name) => return (None, Some(Socket::Output(name.clone()))),
        Part::Node(name) | Part::Start(name, _) | Part::End(name, _) => (name, level.graph.node(name)),
    };
    let Some(node) = node else { return (None, None) };
    let state = |body: Option<&eddyline_graph::Body>| body.and_then(|body| body.state.keys().next()).cloned();
    if let Some((first, last)) = state(node.bodies.first()).zip(state(node.bodies.last())) {
        return (
            Some(Plug::Node(format!("{name}.{last}").as_str().into())),
            Some(Socket::Initial(name.clone(), first)),
        );
    }
    let ports = level
        .ports(node)
        .into_iter()
        .filter(|(input, _)| input != "on")
        .map(|(input, port)| (input, Placed::from(port)))
        .collect();
    let plug = level.plugs(name, &node.kind).into_iter().next().map(|(_, plug)| plug);
    (plug, best_input(&ports, signal).map(|input| Socket::Input(name.clone(), input.clone())))
}

fn join(wire: &Loose, plug: Option<Plug>, socket: Option<Socket>, session: &mut Session, live: &Live) {
    match (wire, &plug, &socket) {
        (Loose::From(plug), _, Some(socket)) | (Loose::To(socket), Some(plug), _) => {
            connect(plug, socket, session, live);
        }
        _ => {}
    }
}

pub(super) fn signal_of(plug: &Plug, session: &Session, live: &Live) -> Option<Signal> {
    signal_at(&live.report.survey, &session.level().path_of(plug)?)
}

/// What a wire carries, if that is sure enough to refuse it by.
pub(super) fn sure_signal_of(plug: &Plug, session: &Session, live: &Live) -> Option<Signal> {
    let is_sure = live.report.surveyed == session.revision && !session.level().awaits_its_element(plug);
    signal_of(plug, session, live).filter(|_| is_sure)
}

pub(super) fn connect(plug: &Plug, socket: &Socket, session: &mut Session, live: &Live) {
    let (port, signal) = (session.level().port(socket), sure_signal_of(plug, session, live));
    if let (false, Some(signal), Some(wanted)) = (takes(&port, signal), signal, port.ty.element()) {
        return session.complain(format!(
            "`{}` takes {wanted}, and this is {}",
            socket.name(),
            describe(signal).to_lowercase()
        ));
    }
    let needs_grid = signal_of(plug, session, live).is_some_and(|signal| signal.varies && signal.space.is_none());
    if let (Socket::Output(output), true) = (socket, needs_grid && session.trail.is_empty()) {
        return connect_through_grid(plug, output, session);
    }
    session.rewire(|graph| {
        let (Socket::Initial(zone, _), Some(body)) = (socket, socket.name().strip_prefix(NEW_STATE)) else {
            return graph.connect(plug, socket);
        };
        let wanted = plug.node().filter(|name| !is_unnamed(name)).unwrap_or("value");
        let state = graph.add_state(zone, body.parse().unwrap_or_default(), wanted).ok_or("The zone is gone")?;
        graph.connect(plug, &Socket::Initial(zone.clone(), state))
    });
}

/// Noise and shapes have no resolution, and a file needs one.
fn connect_through_grid(plug: &Plug, output: &str, session: &mut Session) {
    let added = session.rewire(|graph| {
        let (x, y) = graph.layout.get(&Part::Output(output.into()).key()).copied().unwrap_or_default();
        let grid = add(graph, "grid", Pos2::new(x as f32, y as f32 + 56.0));
        graph.connect(plug, &Socket::Input(grid.clone(), "field".into()))?;
        graph.connect(&Plug::Node(grid.as_str().into()), &Socket::Output(output.into()))
    });
    added.into_iter().for_each(|()| session.say("An output needs a resolution, so a Grid was put in"));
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
    let mut copy = Document { graph: graph.excerpt(&selected_nodes(session)), ..Document::default() };
    let mut kinds: Vec<_> = copy.graph.all_nodes().map(|node| node.kind.clone()).collect();
    while let Some(kind) = kinds.pop() {
        if let Some(group) = session.document().groups.get(&kind).filter(|_| !copy.groups.contains_key(&kind)) {
            kinds.extend(group.all_nodes().map(|node| node.kind.clone()));
            copy.groups.insert(kind, group.clone());
        }
    }
    copy.fold();
    copy
}

fn paste(mut copied: Document, corner: Pos2, session: &mut Session) {
    if copied.graph.nodes.is_empty() {
        return;
    }
    copied.unfold();
    let names = session.rewire_level(|document, own| {
        if let Some((name, _)) = copied
            .groups
            .iter()
            .find(|(name, group)| document.groups.get(*name).is_some_and(|ours| ours.nodes != group.nodes))
        {
            return Err(format!("This graph has another group called `{name}`"));
        }
        copied.groups.into_iter().for_each(|(name, group)| _ = document.groups.entry(name).or_insert(group));
        if own.is_some_and(|own| copied.graph.all_nodes().any(|node| document.nests(&node.kind, own))) {
            return Err("A group can't contain itself".into());
        }
        Ok(document.graph_mut(own).paste(copied.graph, place(corner)))
    });
    select(&names.unwrap_or_default(), session);
}

fn select(names: &[String], session: &mut Session) {
    let graph = session.level().graph;
    session.selection = names.iter().filter_map(|name| Some(Part::all_of(name, graph.node(name)?))).flatten().collect();
}

fn bypass(session: &mut Session) {
    let graph = session.level().graph;
    let nodes = selected_nodes(session).into_iter().filter_map(|name| Some((name.to_owned(), graph.node(name)?)));
    let nodes: Vec<_> = nodes
        .filter(|(_, node)| node.bodies.is_empty() && (node.is_bypassed() || node.passed_through().is_some()))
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

fn group(session: &mut Session) {
    let (effect, selection) = (session.effect.clone(), session.selection.clone());
    let name = session.rewire_level(|document, own| -> Result<_, Refusal> {
        let kind = document.free_kind("group", &|name| Level::at(&effect, &[]).kind(name).is_some());
        let (name, group) =
            document.graph_mut(own).group(&selection.iter().filter_map(Part::node).collect::<Vec<_>>(), &kind)?;
        document.groups.insert(kind, group);
        Ok(name)
    });
    name.into_iter().for_each(|name| select(&[name], session));
}

fn ungroup(session: &mut Session) {
    let Some(name) = selected_group(session) else { return session.complain("Select a group to ungroup") };
    let effect = session.effect.clone();
    let names = session.rewire_level(|document, own| {
        let top = Level::at(&effect, &[]);
        let kind = document.graph_mut(own).node(&name).ok_or("The node is gone")?.kind.clone();
        let group = match (document.groups.get(&kind), top.kind(&kind)) {
            (Some(own), _) => own.clone(),
            (_, Some(Kind::Group(group))) => document.import(group, &|name| top.kind(name).is_some())?,
            _ => return Err("The group is gone".into()),
        };
        let names = document.graph_mut(own).ungroup(&name, &group)?;
        if !document.groups.values().chain([&document.graph]).flat_map(Graph::all_nodes).any(|node| node.kind == kind) {
            document.groups.shift_remove(&kind);
        }
        Ok(names)
    });
    names.into_iter().for_each(|names| select(&names, session));
}
