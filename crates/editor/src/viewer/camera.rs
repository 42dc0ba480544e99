//! Turns a camera node by a drag, as when looking at the flow on a mesh.

use eddyline_graph::edit::Part;
use eddyline_graph::{Handle, Numbers, Object, Value};
use egui::{PointerButton, Response, Vec2};

use crate::objects::{is_empty, socket_for};
use crate::session::{Constant, Level, Session};

pub const HINT: &str = "Drag to turn the camera";

pub fn is_camera(level: &Level<'_>, node: &str) -> bool {
    input_for(level, node, Handle::Azimuth).is_some()
}

fn input_for<'a>(level: &Level<'a>, node: &str, handle: Handle) -> Option<&'a String> {
    let mut ports = level.kind(&level.graph.node(node)?.kind)?.inputs().iter();
    ports.find(|(_, port)| port.gizmo.as_ref().is_some_and(|gizmo| gizmo.handle == handle)).map(|(name, _)| name)
}

/// A node's angles, and where each is kept.
pub struct Camera([(Constant, f64); 2]);

impl Camera {
    /// The selected node's. With nothing selected and nothing to stir, it is the graph's only one.
    pub fn of(session: &Session, can_stir: bool) -> Option<Self> {
        let of_node = |node: &str| {
            // A camera that is wired in takes the place of the node's own angles.
            let level = session.level();
            if socket_for(&level, node, Object::Camera).is_some_and(|socket| !is_empty(&level, &socket)) {
                return None;
            }
            let angle = |handle| {
                let constant = session.constant(node, input_for(&level, node, handle)?)?;
                let Some(Value::Numbers(degrees)) = constant.value else { return None };
                Some((constant, degrees[0]))
            };
            Some(Self([angle(Handle::Azimuth)?, angle(Handle::Elevation)?]))
        };
        match Vec::from_iter(&session.selection)[..] {
            [Part::Node(node)] => of_node(node),
            [] if !can_stir => {
                let mut cameras = session.level().graph.nodes.keys().filter_map(|node| of_node(node));
                cameras.next().filter(|_| cameras.next().is_none())
            }
            _ => None,
        }
    }

    pub fn follow(&self, response: &Response, session: &mut Session) {
        if !response.dragged_by(PointerButton::Primary) || response.drag_delta() == Vec2::ZERO {
            return;
        }
        let turned = turned(self.0.each_ref().map(|(_, degrees)| *degrees as f32), response.drag_delta());
        for ((constant, _), degrees) in self.0.iter().zip(turned) {
            session.set_constant(constant, Value::Numbers(Numbers::from(super::rounded(degrees, 0.2))));
        }
    }
}

/// An azimuth and an elevation, after a drag of so many points.
fn turned([azimuth, elevation]: [f32; 2], drag: Vec2) -> [f32; 2] {
    let turn = 0.4 * drag;
    [(azimuth - turn.x + 180.0).rem_euclid(360.0) - 180.0, (elevation + turn.y).clamp(-89.0, 89.0)]
}
