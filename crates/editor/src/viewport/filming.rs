//! Sets a camera of the graph's from the view.

use eddyline_graph::edit::{Part, Plug, Socket};
use eddyline_graph::{Input, Numbers, Value};
use glam::DVec3;

use super::view::View;
use crate::live::Stage;
use crate::session::Session;
use crate::viewer::rounded;

/// A `free_camera`'s usual sensor, in millimetres.
const SENSOR: f64 = 36.0;

/// Moves the camera that is `chosen`, selected or wired to the stage. If that can't be moved, a new one takes its place.
/// `focal_length` is the view's, in widths of the stage's frame. Gives the camera's name, unless it is the stage's.
pub fn set_camera(
    session: &mut Session,
    stage: &Stage,
    chosen: Option<&str>,
    view: &View,
    focal_length: f64,
) -> Result<Option<String>, String> {
    if !session.trail.is_empty() {
        session.go_to(Vec::new());
    }
    let holder = stage.path.split('/').next().unwrap_or_default();
    let (socket, level) = (Socket::Input(holder.into(), "camera".into()), session.level());
    let wired =
        if let Some(Input::From(wire)) = level.resolved.input(&socket) { Some(wire.node.clone()) } else { None };
    let is_wirable = level.graph.node(holder).is_some_and(|node| level.ports(node).contains_key("camera"));
    let selected =
        session.selection.iter().filter_map(Part::node).find(|node| stage.cameras.iter().any(|it| it == node));
    let target = selected.or(chosen).map(String::from).or(wired.clone());
    if let Some(node) = target.filter(|node| place(session, node, view, focal_length).is_some()) {
        return Ok(Some(node).filter(|node| Some(node) != wired.as_ref()));
    }
    if !is_wirable {
        return Err(format!("`{holder}` takes no camera. Go into it, and promote its stage's `camera`"));
    }
    let added = session.rewire(|graph| {
        let node = graph.add("free_camera");
        graph.connect(&Plug::Node(node.as_str().into()), &socket)?;
        graph.set(
            &Socket::Input(node.clone(), "lens".into()),
            Some(Input::number(rounded((SENSOR * focal_length) as f32, 0.1))),
        );
        Ok(node)
    });
    if let Some(node) = added {
        place(session, &node, view, focal_length);
        session.say(format!("`{holder}` now looks through `{node}`"));
        session.selection = [Part::Node(node)].into();
    }
    Ok(None)
}

/// Sets all the inputs that place a `free_camera` or an `orbit`, or else none. It keeps its lens.
fn place(session: &mut Session, node: &str, view: &View, focal_length: f64) -> Option<()> {
    let numbers = |values: &[f64], grain: f64| {
        let rounded: Vec<_> = values.iter().map(|value| rounded(*value as f32, grain as f32)).collect();
        Numbers::new(&rounded).map(Value::Numbers)
    };
    let length = |length: f64| numbers(&[length], 1e-3 * view.distance);
    let place = |place: DVec3| numbers(&place.to_array(), 1e-3 * view.distance);
    let choice =
        |input| if let Some(Value::Text(text)) = session.constant(node, input)?.value { Some(text) } else { None };
    let is_orbit = session.level().graph.node(node)?.kind == "orbit";
    let mut values = if is_orbit {
        let [azimuth, elevation] = [view.azimuth, view.elevation].map(|angle| numbers(&[angle], 0.1));
        vec![
            ("aim", place(view.pivot)),
            ("distance", length(view.distance)),
            ("azimuth", azimuth),
            ("elevation", elevation),
        ]
    } else if choice("pointing")? == "rotation" {
        vec![("position", place(view.eye())), ("rotation", numbers(&[-view.elevation, view.azimuth, 0.0], 0.1))]
    } else {
        vec![("position", place(view.eye())), ("aim", place(view.pivot))]
    };
    let projection = if view.is_orthographic { "orthographic" } else { "perspective" };
    if choice("projection")? != projection {
        values.push(("projection", Some(Value::Text(projection.into()))));
    }
    if view.is_orthographic && !is_orbit {
        values.push(("width", length(view.distance / focal_length)));
    }
    let settings = values.into_iter().map(|(input, value)| session.constant(node, input).zip(value));
    let settings: Vec<_> = settings.collect::<Option<_>>()?;
    settings.into_iter().for_each(|(constant, value)| session.set_constant(&constant, value));
    Some(())
}
