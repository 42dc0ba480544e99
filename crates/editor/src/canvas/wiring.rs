//! Makes the wire that a gesture asks for, with whatever else that takes.

use eddyline_compile::Content;
use eddyline_graph::edit::{Part, Plug, Socket, is_unnamed, plain_name};
use eddyline_graph::{Construct, Placed, PortType};
use egui::Pos2;

use super::actions::add;
use super::fitting::{best_input, takes};
use super::palette::Loose;
use super::scene::SPARE;
use super::summarise;
use crate::live::Live;
use crate::session::{Level, Session};

/// The likeliest output and input of a box, for a wire that carries `content`.
pub fn ends_of(part: &Part, content: Option<&Content>, level: &Level<'_>) -> (Option<Plug>, Option<Socket>) {
    let (name, node) = match part {
        Part::Parameter(name) => return (Some(Plug::Parameter(name.clone())), None),
        Part::Output(name) => return (None, Some(Socket::Output(name.clone()))),
        Part::Node(name) | Part::Start(name, _) | Part::End(name, _) => (name, level.graph.node(name)),
    };
    let Some(node) = node else { return (None, None) };
    let state = |body: Option<&eddyline_graph::Body>| body.and_then(|body| body.state.keys().next()).cloned();
    let is_list = matches!(content, Some(Content::List(_)));
    if let Some((first, last)) = state(node.bodies.first()).zip(state(node.bodies.last())) {
        let over = (is_list && node.is(Construct::Repeat)).then(|| Socket::Input(name.clone(), Construct::OVER.into()));
        return (
            Some(Plug::Node(format!("{name}.{last}").as_str().into())),
            over.or(Some(Socket::Initial(name.clone(), first))),
        );
    }
    let ports = level.ports(node).into_iter().filter(|(input, _)| input != "on");
    let ports = ports.map(|(input, port)| (input, Placed::from(port))).collect();
    let is_record = matches!(content, Some(Content::Record(_)));
    let is_added = node.is(Construct::List) || node.is(Construct::Record) && !is_record;
    let input = if is_added { Some(SPARE.into()) } else { best_input(&ports, content, level).cloned() };
    let plug = level.plugs(name, &node.kind).into_iter().next().map(|(_, plug)| plug);
    (plug, input.map(|input| Socket::Input(name.clone(), input)))
}

pub fn join(wire: &Loose, plug: Option<Plug>, socket: Option<Socket>, session: &mut Session, live: &Live) {
    match (wire, &plug, &socket) {
        (Loose::From(plug), _, Some(socket)) | (Loose::To(socket), Some(plug), _) => {
            connect(plug, socket, session, live);
        }
        _ => {}
    }
}

pub fn content_of<'a>(plug: &Plug, session: &Session, live: &'a Live) -> Option<&'a Content> {
    live.report.survey.at(&session.level().path_of(plug)?).filter(|content| **content != Content::Other)
}

/// What a wire carries, if that is sure enough to refuse it by.
pub fn sure_content_of<'a>(plug: &Plug, session: &Session, live: &'a Live) -> Option<&'a Content> {
    let is_sure = live.report.surveyed == session.revision && !session.level().awaits_its_element(plug);
    content_of(plug, session, live).filter(|_| is_sure)
}

pub fn connect(plug: &Plug, socket: &Socket, session: &mut Session, live: &Live) {
    let (level, name) = (session.level(), socket.name());
    // A wire that names no output may yet find a record among the others.
    let may_differ = level.wants_record(socket) && plug.path().is_none();
    let (port, content) = (level.port(socket), sure_content_of(plug, session, live).filter(|_| !may_differ));
    if let Some(content) = content.filter(|&content| port.takes_wires() && !takes(&port, Some(content), &level)) {
        let wanted = port.ty.element().map_or_else(|| port.ty.to_string(), |element| element.to_string());
        return session.complain(format!("`{name}` takes {wanted}, and this is {}", summarise(content).to_lowercase()));
    }
    let signal = content_of(plug, session, live).and_then(Content::signal);
    let needs_grid = signal.is_some_and(|signal| signal.is_function());
    if let (Socket::Output(output), true) = (socket, needs_grid && session.trail.is_empty()) {
        return connect_through_grid(plug, output, session);
    }
    let parameter = if let Plug::Parameter(path) = plug { Some(path.as_str()) } else { None };
    let source = parameter.or(plug.path()).or(plug.node().filter(|name| !is_unnamed(name))).map_or("value", plain_name);
    session.rewire(|graph| match (socket, name.strip_prefix(SPARE)) {
        (Socket::Initial(zone, _), Some(body)) => {
            let state = graph.add_state(zone, body.parse().unwrap_or_default(), source).ok_or("The zone is gone")?;
            graph.connect(plug, &Socket::Initial(zone.clone(), state))
        }
        (Socket::Input(node, _), Some(_)) => {
            let member = graph.add_member(node, source)?;
            graph.connect(plug, &member)
        }
        _ if matches!(port.ty, PortType::List(_)) => graph.append(plug, socket),
        _ => graph.connect(plug, socket),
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
