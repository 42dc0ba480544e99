//! What there is to see in three dimensions, and the nodes that show it from a live camera.

use eddyline_compile::{Content, Graft, Signal, Space, Survey};
use eddyline_graph::edit::{Plug, Socket};
use eddyline_graph::{Kind, Node};
use eddyline_render::Effect;

use super::follower::Look;
use super::lens::{self, node, picture_space, signal_at};
use super::{Camera, Orders, dots, upstream};
use crate::session::Level;

/// A viewed value that can be seen from any side.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    /// A picture, by the stage that it comes from.
    Stage(Stage),
    Volume(String, Signal),
    Points(String, Signal),
}

/// A node that looks at smoke through a camera, as `stage` and `ray_march` do.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub path: String,
    /// The path of the camera that it looks through, which may be its own.
    pub camera: String,
    /// The graph's other nodes that are cameras.
    pub cameras: Vec<String>,
    pub size: [u32; 2],
    /// The smoke's grid.
    pub space: Option<Space>,
    picture: Signal,
    inputs: Vec<String>,
}

/// The picture that a live camera is to take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub size: [u32; 2],
    pub is_orthographic: bool,
    /// Whether it has the stage's own frame, which the plate and the overlay were made for.
    pub is_framed: bool,
    pub is_draft: bool,
}

impl Scene {
    pub(super) fn of(effect: &Effect, survey: &Survey, orders: &Orders) -> Option<Self> {
        let path = orders.viewed.clone()?;
        let signal = signal_at(survey, &path).filter(|signal| !signal.is_repeated)?;
        if signal.points == Some(3) && dots::has_places(signal) {
            return Some(Self::Points(path, signal));
        }
        if signal.space?.axes == 3 {
            return (!orders.volume.is_slice).then_some(Self::Volume(path, signal));
        }
        picture_space(signal)?;
        let (sources, mut stages) = (upstream(effect, &path), Vec::new());
        let top = effect.graph.nodes.keys().filter(|name| sources.contains(*name));
        top.for_each(|name| Stage::find(effect, survey, &mut vec![name.clone()], &mut stages));
        stages.retain(|stage| !path.starts_with(&format!("{}/", stage.path)));
        stages.pop().map(Self::Stage)
    }

    pub fn stage(&self) -> Option<&Stage> {
        if let Self::Stage(stage) = self { Some(stage) } else { None }
    }

    /// Its picture. Then come the veil of smoke, or the count and the corners of points.
    pub(super) fn looks(&self, format: Format) -> (Vec<Look>, Option<Graft>) {
        let (camera, size) = (Camera::live(format.is_orthographic), format.size);
        let through = |path: &str, signal, lenses: Vec<Node>| {
            lenses.into_iter().map(|lens| Look { path: path.into(), signal, lens: Some(lens) }).collect()
        };
        match self {
            Self::Stage(stage) => {
                let is_linear = !stage.has("tone_curve");
                let lens = is_linear.then(|| node(&format!("tone_map(image: {})", lens::VIEWED)));
                let picture = Look { path: stage.path.clone(), signal: stage.picture, lens };
                let bare = if format.is_framed { "" } else { "plate: (0, 0, 0, 0), overlay: (0, 0, 0, 0)," };
                let inputs = format!("camera: {camera}, size: {:?}, {bare}", (size[0], size[1]));
                (vec![picture, stage.veil()], Some(stage.graft(&inputs)))
            }
            Self::Volume(path, signal) => (through(path, *signal, lens::volume(*signal, &camera, size).into()), None),
            Self::Points(path, signal) => {
                let [low, high] = dots::bounds(*signal);
                let lenses = vec![dots::in_space(*signal, &camera, size), dots::count(false), low, high];
                (through(path, *signal, lenses), None)
            }
        }
    }
}

impl Stage {
    /// The node that `trail` leads to, or else those inside it.
    fn find(effect: &Effect, survey: &Survey, trail: &mut Vec<String>, found: &mut Vec<Self>) {
        let (level, path) = (Level::at(effect, trail), trail.join("/"));
        if level.depth < trail.len() || !survey.outputs.contains_key(&path) {
            return;
        }
        let (nodes, inputs) = (&level.resolved.nodes, &level.resolved.parameters);
        let view = nodes.iter().find(|(_, node)| node.kind == "camera_view");
        let Some((view, _)) = view.filter(|_| ["density", "camera", "size"].iter().all(|it| inputs.contains_key(*it)))
        else {
            for (name, _) in nodes.iter().filter(|(_, node)| matches!(level.kind(&node.kind), Some(Kind::Group(_)))) {
                trail.push(name.clone());
                Self::find(effect, survey, trail, found);
                trail.pop();
            }
            return;
        };
        let Some((picture, frame)) = signal_at(survey, &path).and_then(|it| Some((it, picture_space(it)?))) else {
            return;
        };
        let is_camera = |name: &&String| {
            let has = |content: &Content, field| content.fields().iter().any(|(name, _)| name == field);
            let mut outputs = survey.outputs.get(*name).into_iter().flatten();
            outputs.any(|(output, content)| output == "camera" && has(content, "lens") && has(content, "sensor"))
        };
        found.push(Self {
            camera: format!("{path}/{view}.camera"),
            cameras: effect.graph.nodes.keys().filter(is_camera).cloned().collect(),
            size: [frame.resolution[0], frame.resolution[1]],
            space: source_of(effect, trail, "density").and_then(|path| signal_at(survey, &path)?.space),
            picture,
            inputs: inputs.keys().cloned().collect(),
            path,
        });
    }

    fn has(&self, input: &str) -> bool {
        self.inputs.iter().any(|name| name == input)
    }

    /// What measures one of the graph's cameras, or else the stage's.
    pub(super) fn gauge(&self, camera: Option<&str>) -> Look {
        let path = camera.map_or(self.camera.clone(), |node| format!("{node}.camera"));
        Look { path, signal: self.picture, lens: Some(Camera::gauge(self.size)) }
    }

    /// The node that its graft adds.
    pub(super) fn veil(&self) -> Look {
        Look { path: format!("{}/{}", self.path, Graft::NODE), signal: self.picture, lens: None }
    }

    pub(super) fn graft(&self, inputs: &str) -> Graft {
        let shared = ["density", "size", "cutoff", "solid", "thickness", "meshes"].map(|name| (name, name, name));
        let those_of_a_march =
            [("thickness", "absorption", "absorption + scattering"), ("meshes", "holdouts", "holdouts")];
        let given = shared.into_iter().chain(those_of_a_march).filter(|(_, own, _)| self.has(own));
        let given: indexmap::IndexMap<_, _> = given.rev().map(|(input, _, value)| (input, value)).collect();
        let given: Vec<_> = given.iter().map(|(input, value)| format!("{input}: Formula({value:?})")).collect();
        let veil = format!("smoke_veil(camera: From({:?}), {})", &self.camera[self.path.len() + 1..], given.join(", "));
        Graft { path: self.path.clone(), inputs: node(&format!("stage({inputs})")), node: node(&veil) }
    }
}

/// The path of what is wired to an input of the node that `trail` leads to, by way of any parameters.
fn source_of(effect: &Effect, trail: &[String], input: &str) -> Option<String> {
    let (node, outer) = trail.split_last()?;
    let level = Level::at(effect, outer);
    match level.resolved.plug_at(&Socket::Input(node.clone(), input.into()))? {
        Plug::Parameter(name) => source_of(effect, outer, &name),
        plug => level.path_of(&plug),
    }
}
