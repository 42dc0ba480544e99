//! What is there to be drawn on, and what to look at meanwhile.

use std::collections::VecDeque;

use eddyline_compile::{Space, Survey};
use eddyline_graph::PortType;

use super::camera::is_camera;
use super::world::lines_up;
use crate::live::{signal_at, upstream};
use crate::session::{Constant, Level, Session};

/// The strokes and the curves that the selection offers.
#[derive(Default)]
pub struct Subject {
    pub strokes: Option<Constant>,
    pub courses: Vec<Constant>,
    /// The first grid that they go into.
    pub space: Option<Space>,
    /// That grid's path, if the graph's result would not show where the pointer is in it.
    pub stand_in: Option<String>,
    /// A parameter that could be drawn on, if it were selected so as to have a stand-in.
    pub offer: Option<String>,
}

impl Subject {
    pub fn of(session: &Session, survey: &Survey) -> Self {
        let strokes = session.lists(&PortType::Strokes).into_iter().next();
        let courses = session.lists(&PortType::Curve);
        let field = strokes.iter().chain(&courses).find_map(|list| {
            let (path, space) = first_grid(&session.level(), list.reader.as_ref()?, survey)?;
            Some((list.name.clone(), path, space))
        });
        let Some((name, path, space)) = field else { return Self { strokes, courses, ..Self::default() } };
        let is_hidden = session.viewed.is_none() && !result_shows(session, &path, &space, survey);
        if is_hidden && session.selection.is_empty() {
            return Self { offer: Some(name), ..Self::default() };
        }
        Self { strokes, courses, space: Some(space), stand_in: is_hidden.then_some(path), offer: None }
    }
}

/// The path and the grid of a node or, if it has none, of the nearest that reads it and has.
fn first_grid(level: &Level<'_>, node: &str, survey: &Survey) -> Option<(String, Space)> {
    let (mut wires, mut pending) = (level.wired().wires(), VecDeque::from([node.to_owned()]));
    while let Some(node) = pending.pop_front() {
        let path = format!("{}{node}", level.prefix);
        if let Some(space) = signal_at(survey, &path).and_then(|signal| signal.space) {
            return Some((path, space));
        }
        let onward = wires.extract_if(.., |(plug, _)| plug.node() == Some(&node));
        pending.extend(onward.filter_map(|(_, socket)| socket.node().map(String::from)));
    }
    None
}

/// Whether the graph's result is made from a grid and lies flat over it.
fn result_shows(session: &Session, path: &str, space: &Space, survey: &Survey) -> bool {
    let Some(result) = session.result() else { return false };
    let (top, sources) = (Level::at(&session.effect, &[]), upstream(&session.effect, &result));
    let is_over_it = |theirs: Space| {
        theirs.axes == 2 && lines_up(&theirs, space) && (theirs.extent[1] / space.extent[1] - 1.0).abs() < 0.01
    };
    signal_at(survey, &result).and_then(|signal| signal.space).is_some_and(is_over_it)
        && path.split('/').next().is_some_and(|node| sources.contains(node))
        && !sources.iter().any(|node| is_camera(&top, node))
}
