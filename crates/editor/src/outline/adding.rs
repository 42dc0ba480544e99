//! Adds an object where it will be seen, and wires it into the list that takes its sort.

use std::collections::BTreeMap;

use eddyline_graph::edit::{Part, Plug, Refusal, Socket};
use eddyline_graph::{Graph, Handle, Input, Kind, Numbers, Object, Port, PortType, Value};
use glam::{DVec3, dvec3};

use crate::live::{Live, upstream};
use crate::objects::{Pose, Setting, is_empty, look_of, socket_for, vector};
use crate::session::{Level, Session};
use crate::theme;

/// The width of the box that the kinds' default sizes suit, which is that of `air`.
const USUAL_WIDTH: f64 = 2.0;
/// How far a new node is put from its reader on the canvas, and from any other.
const SPACING: (f64, f64) = (260.0, 280.0);

pub type Inputs = Vec<(String, Input)>;

/// The kinds that work as they come, by their sorts.
pub fn kinds(level: &Level<'_>) -> BTreeMap<Object, Vec<String>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (name, kind) in level.kinds() {
        let ports = || kind.inputs().values();
        let is_placed = ports().any(|port| port.gizmo.is_some() || port.ty == PortType::Scene);
        let is_whole = ports().all(|port| port.default.is_some());
        let is_offered = |sort: &Object| {
            is_whole && (is_placed || *sort == Object::Path) && ![Object::Domain, Object::Shape].contains(sort)
        };
        kind.object().filter(is_offered).into_iter().for_each(|sort| kinds.entry(sort).or_default().push(name.into()));
    }
    kinds
}

/// The input that a new object is for: the selected node's, or else that of one which the result is made from.
pub fn taker(session: &Session, sort: Object) -> Option<Socket> {
    let level = session.level();
    let used = session.result().map(|result| upstream(&session.effect, &result)).unwrap_or_default();
    let nodes = level.graph.named_nodes().into_iter().filter(|(_, node, _)| !node.is_bypassed());
    let sockets = nodes.filter_map(|(name, ..)| Some((name, socket_for(&level, name, sort)?)));
    let rank = |name: &str| (!session.selection.contains(&Part::Node(name.into())), !used.contains(name));
    sockets.min_by_key(|(name, _)| rank(name)).map(|(_, socket)| socket)
}

/// Gives the node's name, and selects it.
pub fn add(session: &mut Session, live: &Live, kind: &str) -> Option<String> {
    add_with(session, live, kind, Inputs::new())
}

pub fn add_with(session: &mut Session, live: &Live, kind_name: &str, given: Inputs) -> Option<String> {
    let level = session.level();
    let kind = level.kind(kind_name)?;
    let sort = kind.object()?;
    let is_list = |socket: &Socket| matches!(level.port(socket).ty, PortType::List(_));
    let found = taker(session, sort);
    let socket = found.clone().filter(|socket| is_list(socket) || is_empty(&level, socket));
    let first = socket.as_ref().filter(|socket| is_empty(&level, socket));
    let replaced = first.and_then(|socket| stand_in(session, live, socket, sort));

    let mut inputs = placing(kind, sort, replaced, session, live);
    inputs.extend(socket.iter().filter(|_| sort == Object::Emitter).flat_map(|socket| gas_for(kind, socket, &level)));
    inputs.extend(given);
    let kept = first.and_then(|socket| rig_for(sort, socket, &level)).filter(|(rig, _)| rig != kind_name);
    let (called, reader) = (look_of(sort).0.to_lowercase(), found.as_ref().and_then(Socket::node).map(theme::title));
    let notice = match (reader, &socket) {
        (Some(reader), Some(_)) if kept.is_some() => format!("{reader}'s own {called}s are kept as a node beside it"),
        (Some(reader), Some(_)) if replaced.is_some() => format!("It takes the place of {reader}'s own {called}"),
        (Some(reader), Some(_)) => format!("It is wired into {reader}"),
        (Some(reader), None) => format!("{reader} has a {called} already, so this one is not wired"),
        (None, _) => format!("Nothing here takes {called}s yet, so it is not wired"),
    };
    let name = session.rewire(|graph| {
        kept.into_iter().try_for_each(|(rig, inputs)| add_node(graph, &rig, inputs, socket.as_ref()).map(drop))?;
        add_node(graph, kind_name, inputs, socket.as_ref())
    })?;
    if sort != Object::Path {
        session.say(notice);
    }
    session.selection = [Part::Node(name.clone())].into();
    Some(name)
}

/// Adds a node beside its reader, after whatever is wired there already.
pub fn add_node(graph: &mut Graph, kind: &str, inputs: Inputs, reader: Option<&Socket>) -> Result<String, Refusal> {
    let name = graph.add(kind);
    for (input, value) in inputs {
        graph.set(&Socket::Input(name.clone(), input), Some(value));
    }
    if let Some(reader) = reader {
        put_by(graph, &name, &graph.part_at(reader), -1.0);
        graph.append(&Plug::Node(name.as_str().into()), reader)?;
    }
    Ok(name)
}

/// In the first free place down the column that is so many to the right of another box.
pub fn put_by(graph: &mut Graph, name: &str, other: &Part, columns: f64) {
    let Some(&(x, y)) = graph.layout.get(&other.key()) else { return };
    let is_free = |at: &(f64, f64)| {
        graph
            .layout
            .values()
            .all(|taken| (taken.0 - at.0).abs() > 0.8 * SPACING.0 || (taken.1 - at.1).abs() >= SPACING.1)
    };
    let place = (0..).map(|row| (x + columns * SPACING.0, y + 0.25 * SPACING.1 * f64::from(row))).find(is_free);
    graph.layout.extend(place.map(|(x, y)| (name.to_owned(), (x.round(), y.round()))));
}

/// Where the object is that a node has of its own while this input is empty.
fn stand_in(session: &Session, live: &Live, socket: &Socket, sort: Object) -> Option<DVec3> {
    let objects = &session.directing.objects;
    let mut posed = objects.all.iter().zip(objects.poses(&Setting::of(session, live), None));
    let (_, pose) =
        posed.find(|(it, _)| it.sort == Some(sort) && !it.is_on_canvas && it.owner.as_deref() == socket.node())?;
    pose.as_ref().map(Pose::origin)
}

/// A place, a size and an aim that suit the fluid's box. Each further one of a sort goes a little to one side.
fn placing(kind: &Kind, sort: Object, replaced: Option<DVec3>, session: &Session, live: &Live) -> Inputs {
    let Setting { centre, extent, is_flat, .. } = Setting::of(session, live);
    let others =
        session.directing.objects.all.iter().filter(|other| other.sort == Some(sort) && other.is_on_canvas).count();
    let aside = [0.0, 0.22, -0.22, 0.11, -0.11][others % 5];
    let (distance, size) = (2.2 * extent.max_element(), extent.x / USUAL_WIDTH);
    let place = replaced.unwrap_or(match sort {
        Object::Emitter | Object::PointEmitter => centre + extent * dvec3(aside, -0.42, 0.0),
        Object::Mesh => centre + extent * dvec3(aside, -0.5, 0.0),
        Object::Light => centre + extent * dvec3(aside - 0.45, 0.1, 0.45),
        Object::Camera => centre + distance * dvec3(aside, 0.15, 1.0),
        _ => centre + extent * dvec3(aside, -0.1, 0.0),
    });
    let numbers = |values: DVec3, port: &Port| {
        let width = if port.ty == PortType::Scalar { 1 } else { 3 - usize::from(is_flat) };
        let rounded = values.to_array().map(|value| (1e3 * value).round() / 1e3 + 0.0);
        Numbers::new(&rounded[..width]).map(|numbers| Input::Value(Value::Numbers(numbers)))
    };
    let mut inputs = Inputs::new();
    for (name, port) in kind.inputs().iter().filter(|_| sort != Object::Path) {
        let Some(gizmo) = &port.gizmo else { continue };
        let usual = if let Some(Input::Value(Value::Numbers(usual))) = port.default.as_deref() {
            Some(vector(*usual))
        } else {
            None
        };
        let is_resized = (size - 1.0).abs() > 0.05 && ![Object::Light, Object::Mesh].contains(&sort);
        let value = match gizmo.handle {
            Handle::Place => Some(place),
            Handle::Aim => Some(centre),
            Handle::Distance => Some(DVec3::splat(distance)),
            Handle::Scale | Handle::Radius | Handle::Extent if is_resized => usual.map(|usual| size * usual),
            _ => None,
        };
        inputs.extend(value.and_then(|value| numbers(value, port)).map(|value| (name.clone(), value)));
        // It is made the variety that has a place.
        if let Some(variety) = gizmo.when.first().filter(|_| gizmo.handle == Handle::Place) {
            let offers = |port: &Port| matches!(&port.ty, PortType::Choice(names) if names.contains(variety));
            let choice = kind.inputs().iter().find(|(_, port)| offers(port));
            inputs.extend(choice.map(|(choice, _)| (choice.clone(), Input::Value(Value::Text(variety.clone())))));
        }
    }
    inputs
}

/// The gas that an emitter is to give: that of the last in the list, or else its reader's own. So a fire's emitters burn.
pub fn gas_for(kind: &Kind, socket: &Socket, level: &Level<'_>) -> Inputs {
    let PortType::List(record) = level.port(socket).ty else { return Inputs::new() };
    let items = level.graph.list_at(socket).and_then(|list| level.graph.node(list)?.inputs.values().last());
    let last = match items.map(|item| &item.item).or(level.graph.input(socket)) {
        Some(Input::From(wire)) if !is_empty(level, socket) => Some(wire.node.as_str()),
        _ => socket.node(),
    };
    let fields = level.kind(&record).into_iter().flat_map(|record| record.inputs().iter().skip(1));
    let amounts = fields.filter(|(name, port)| port.ty == PortType::Scalar && kind.inputs().contains_key(*name));
    let copied = amounts.filter_map(|(name, _)| Some((name.clone(), value_at(level, last?, name)?)));
    copied
        .filter(|(name, value)| {
            !matches!(value, Input::From(_)) && kind.inputs()[name].default.as_deref() != Some(value)
        })
        .collect()
}

/// The lights that a node has of its own while its list is empty, as a kind that could go in that list: one all of whose
/// inputs the node has too. It comes with their values.
fn rig_for(sort: Object, socket: &Socket, level: &Level<'_>) -> Option<(String, Inputs)> {
    let reader = socket.node().filter(|_| sort == Object::Light)?;
    let ports = level.kind(&level.graph.node(reader)?.kind)?.inputs();
    let is_within = |kind: &Kind| {
        kind.inputs()
            .iter()
            .all(|(name, port)| port.default.is_some() && ports.get(name).is_some_and(|its| its.ty == port.ty))
    };
    let (name, kind) = level.kinds().into_iter().find(|(_, kind)| kind.object() == Some(sort) && is_within(kind))?;
    let inputs = kind.inputs().keys().filter_map(|input| Some((input.clone(), value_at(level, reader, input)?)));
    Some((name.into(), inputs.collect()))
}

/// What an input is set to, in a form that another node could take.
fn value_at(level: &Level<'_>, node: &str, input: &str) -> Option<Input> {
    let socket = Socket::Input(node.into(), input.into());
    let default = || level.port(&socket).default.map(|it| it.item).filter(|default| matches!(default, Input::Value(_)));
    level.resolved.input(&socket).cloned().or_else(default)
}
