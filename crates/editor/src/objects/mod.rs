//! The things in the scene, as their kinds declare them, and where in the document each of their inputs is kept.

mod pose;
mod wireframe;

use std::sync::Arc;

use eddyline_compile::{Instance, Meshes, Survey};
use eddyline_graph::edit::{Socket, is_unnamed};
use eddyline_graph::{Construct, Expr, Handle, Input, Object, Port, PortType, Value};
use egui::Color32;
use egui_phosphor::regular as icons;

use crate::live::Report;
use crate::session::{Level, Session};
use crate::theme;
pub use pose::{Pose, Setting, orbit_angles, vector};
pub use wireframe::{circle, wireframe};

/// The most objects that are listed, since a shape counts once for each that carries it.
const MOST: usize = 512;

#[derive(Default)]
pub struct Objects {
    /// Each comes after the one that carries it.
    pub all: Vec<SceneObject>,
    /// What they were found in: a survey, the session's version, and whether the first was of the second.
    survey: Arc<Survey>,
    state: (u64, bool),
}

pub struct SceneObject {
    pub path: String,
    pub kind: String,
    /// A node that only has gizmos has none, and shows only while it is selected.
    pub sort: Option<Object>,
    /// The node on the canvas that it is, or lies in.
    pub owner: Option<String>,
    /// Whether it is that node itself.
    pub is_on_canvas: bool,
    /// The index of the object whose shape it is.
    pub carrier: Option<usize>,
    pub controls: Vec<Control>,
    pub meshes: Option<Meshes>,
}

/// An input with a gizmo.
#[derive(Clone)]
pub struct Control {
    pub handle: Handle,
    /// The path of its node, and its name there.
    pub input: (String, String),
    /// It has none if it is worked out on the device.
    pub value: Option<Expr>,
    pub is_scalar: bool,
    pub limit: Option<(f64, f64)>,
    /// The path of the constant that it takes, if it can be dragged.
    pub constant: Option<String>,
}

impl SceneObject {
    /// The index of its first control of this sort that can be dragged.
    pub fn free(&self, handle: Handle) -> Option<usize> {
        self.controls.iter().position(|control| control.handle == handle && control.constant.is_some())
    }

    pub fn has(&self, handle: Handle) -> bool {
        self.controls.iter().any(|control| control.handle == handle)
    }

    pub fn is_selected(&self, session: &Session) -> bool {
        self.owner.is_some() && session.selection.iter().any(|part| part.node() == self.owner.as_deref())
    }

    /// As people read it. One that has no name goes by its kind's.
    pub fn title(&self) -> String {
        let name = self.path.rsplit('/').next().filter(|name| !is_unnamed(name));
        let name = theme::title(name.unwrap_or(&self.kind));
        match self.owner.as_deref().filter(|_| !self.is_on_canvas) {
            Some(owner) => format!("{} › {name}", theme::title(owner)),
            None => name,
        }
    }
}

impl Objects {
    pub fn is_current(&self, session: &Session, report: &Report) -> bool {
        Arc::ptr_eq(&self.survey, &report.survey) && self.state == state(session, report)
    }

    pub fn find(session: &Session, report: &Report) -> Self {
        let mut objects = Self { all: Vec::new(), survey: report.survey.clone(), state: state(session, report) };
        let finder = Finder { session, instances: &report.survey.instances, is_fresh: objects.state.1 };
        let shown: Vec<_> = (0..finder.instances.len()).filter(|&index| finder.shows(index)).collect();
        let is_carried = |index: &usize| shown.iter().any(|&other| finder.instances[other].shapes.contains(index));
        let mut pending: Vec<_> = shown.iter().rev().filter(|index| !is_carried(index)).map(|&it| (it, None)).collect();
        while let Some((index, carrier)) = pending.pop().filter(|_| objects.all.len() < MOST) {
            pending.extend(finder.instances[index].shapes.iter().rev().map(|&shape| (shape, Some(objects.all.len()))));
            objects.all.push(finder.object(&finder.instances[index], carrier));
        }
        objects
    }

    pub fn at(&self, path: &str) -> Option<&SceneObject> {
        self.all.iter().find(|object| object.path == path)
    }

    /// An object's index, and then those of the objects that carry it.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.all[index].carrier)
    }
}

fn is_inside(path: &str, group: &str) -> bool {
    path.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'))
}

/// The groups that a path leads through.
fn trail_to(path: &str) -> Vec<String> {
    path.rsplit_once('/').into_iter().flat_map(|(groups, _)| groups.split('/')).map(String::from).collect()
}

fn state(session: &Session, report: &Report) -> (u64, bool) {
    (session.version, report.surveyed == session.revision)
}

struct Finder<'a> {
    session: &'a Session,
    instances: &'a [Instance],
    /// Until the survey has caught up with an edit, constants are read from the document.
    is_fresh: bool,
}

impl Finder<'_> {
    /// An object stands for all that is inside it, until it is entered. Inside a group that isn't the document's, there
    /// shows only what can be dragged from outside, or what stands in while a list is empty.
    fn shows(&self, index: usize) -> bool {
        let (instance, prefix) = (&self.instances[index], self.session.level().prefix);
        let holds_it = |outer: &Instance| {
            outer.kind.object().is_some() && is_inside(&instance.path, &outer.path) && !is_inside(&prefix, &outer.path)
        };
        if self.instances.iter().any(holds_it) {
            return false;
        }
        let (trail, has_node) = (trail_to(&instance.path), self.has_node(instance));
        let is_open = |depth: &usize| {
            let level = Level::at(&self.session.effect, &trail[..*depth]);
            level.depth == *depth && (level.is_own || self.session.trail.starts_with(&trail[..*depth]))
        };
        let depth = (0..=trail.len()).rfind(is_open).unwrap_or_default();
        if !has_node && instance.kind.object() == Some(Object::Camera) {
            return false;
        } else if depth == trail.len() {
            return has_node;
        }
        let (level, controls) = (Level::at(&self.session.effect, &trail[..depth]), self.controls(instance));
        let is_free = controls.iter().any(|control| control.constant.is_some());
        let is_placed = controls.iter().any(|control| control.handle == Handle::Place && control.value.is_some());
        match instance.kind.object().and_then(|sort| socket_for(&level, &trail[depth], sort)) {
            Some(socket) => is_empty(&level, &socket) && (is_free || is_placed),
            None => is_free,
        }
    }

    /// One that a formula or a default makes has none of its own.
    fn has_node(&self, instance: &Instance) -> bool {
        let (trail, name) = (trail_to(&instance.path), instance.path.rsplit('/').next().unwrap_or_default());
        let level = Level::at(&self.session.effect, &trail);
        level.depth == trail.len() && level.graph.node(name).is_some_and(|node| node.kind == instance.kind_name)
    }

    fn object(&self, instance: &Instance, carrier: Option<usize>) -> SceneObject {
        let within = instance.path.strip_prefix(&self.session.level().prefix);
        let mut controls = self.controls(instance);
        if controls.iter().all(|control| ![Handle::Place, Handle::Azimuth].contains(&control.handle)) {
            controls.extend(self.placer_of(instance).into_iter().flat_map(|placer| self.controls(placer)));
        }
        SceneObject {
            path: instance.path.clone(),
            kind: instance.kind_name.clone(),
            sort: instance.kind.object(),
            owner: within.and_then(|path| path.split('/').next()).map(String::from),
            is_on_canvas: within.is_some_and(|path| !path.contains('/')) && self.has_node(instance),
            carrier,
            controls,
            meshes: instance.meshes.clone(),
        }
    }

    /// What places an object that has no place of its own: the camera inside a camera, or the scene that it takes.
    fn placer_of(&self, instance: &Instance) -> Option<&Instance> {
        self.instances.iter().filter(|other| other.path != instance.path).find(|other| {
            match (instance.kind.object(), instance.meshes.as_ref().zip(other.meshes.as_ref())) {
                (Some(Object::Camera), _) => {
                    other.kind.object() == Some(Object::Camera) && is_inside(&other.path, &instance.path)
                }
                (_, Some((own, theirs))) => {
                    let is_scene = other.kind.inputs().values().all(|port| port.ty != PortType::Scene);
                    is_scene && (&own.selection, &own.staging) == (&theirs.selection, &theirs.staging)
                }
                _ => false,
            }
        })
    }

    /// A group that is no object leaves what it promotes to the nodes inside it.
    fn controls(&self, instance: &Instance) -> Vec<Control> {
        let (ports, has_node) = (instance.kind.inputs(), self.has_node(instance));
        let own = ports.iter().filter(|(_, port)| instance.kind.object().is_some() || port.promoted_from.is_none());
        let control = |name: &String, port: &Port| {
            let gizmo = port.gizmo.as_ref().filter(|gizmo| ![Handle::Shape, Handle::Amount].contains(&gizmo.handle))?;
            instance.choices.iter().all(|(choice, chosen)| gizmo.allows(&ports[choice], chosen)).then_some(())?;
            let constant = self.session.constant_at(&instance.path, name).filter(|_| has_node);
            let value = match constant.as_ref().and_then(|constant| constant.value.as_ref()) {
                Some(Value::Numbers(numbers)) if !self.is_fresh => Some((*numbers).into()),
                _ => instance.numbers.get(name).cloned(),
            };
            Some(Control {
                handle: gizmo.handle,
                input: (instance.path.clone(), name.clone()),
                constant: constant.filter(|_| value.is_some()).map(|constant| constant.path()),
                value,
                is_scalar: port.ty == PortType::Scalar,
                limit: port.limit,
            })
        };
        own.filter_map(|(name, port)| control(name, port)).collect()
    }
}

/// The first input of a node that takes objects of this sort: a list of them, or else the one camera.
pub fn socket_for(level: &Level<'_>, node: &str, sort: Object) -> Option<Socket> {
    let takes = |port: &Port| match &port.ty {
        PortType::List(record) => level.kind(record).and_then(|kind| kind.object()) == Some(sort),
        PortType::Record(record) if sort == Object::Camera => {
            level.kind(record).and_then(|kind| kind.object()) == Some(sort)
        }
        _ => false,
    };
    let ports = level.kind(&level.graph.node(node)?.kind)?.inputs();
    ports.iter().find(|(_, port)| takes(port)).map(|(name, _)| Socket::Input(node.into(), name.clone()))
}

/// Whether nothing is wired to an input, or only a list with no items.
pub fn is_empty(level: &Level<'_>, socket: &Socket) -> bool {
    let is_bare =
        |name: &str| level.graph.node(name).is_some_and(|node| node.is(Construct::List) && node.inputs.is_empty());
    match level.graph.input(socket) {
        Some(Input::From(wire)) => is_bare(&wire.node),
        given => given.is_none(),
    }
}

/// What a sort of object is called, its icon, and the colour of its lines.
pub fn look_of(sort: Object) -> (&'static str, &'static str, Color32) {
    match sort {
        Object::Domain => ("Box", icons::CUBE_TRANSPARENT, Color32::from_rgb(104, 110, 122)),
        Object::Emitter => ("Emitter", icons::FIRE, Color32::from_rgb(240, 120, 130)),
        Object::PointEmitter => ("Point emitter", icons::SPARKLE, Color32::from_rgb(225, 140, 225)),
        Object::Collider => ("Collider", icons::SHIELD, Color32::from_rgb(110, 170, 245)),
        Object::Force => ("Force", icons::WIND, Color32::from_rgb(100, 205, 170)),
        Object::Light => ("Light", icons::LIGHTBULB, Color32::from_rgb(240, 225, 130)),
        Object::Camera => ("Camera", icons::VIDEO_CAMERA, theme::TEXT),
        Object::Mesh => ("Mesh", icons::CUBE, Color32::from_rgb(165, 175, 195)),
        Object::Path => ("Path", icons::BEZIER_CURVE, theme::PARAMETER),
        Object::Shape => ("Shape", icons::SHAPES, theme::DIM),
    }
}
