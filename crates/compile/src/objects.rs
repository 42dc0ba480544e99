//! The nodes that stand for things in a scene, with what their inputs come to, so that an editor can draw and drag them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use eddyline_graph::{Expr, Handle, Kind, PortType, Spline};
use indexmap::IndexMap;

use crate::expanded::{Argument, Id, Statement};
use crate::origin::Origin;
use crate::scene::{self, SceneRecord};
use crate::{Request, Selection, Sketch, Staging};

/// One use of a kind that is an object or has gizmos.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its node's path.
    pub path: String,
    /// The name of its kind.
    pub kind_name: String,
    /// Its kind.
    pub kind: Kind,
    /// Those of its inputs that are worked out on the CPU.
    pub numbers: IndexMap<String, Expr>,
    /// What its choices are set to.
    pub choices: IndexMap<String, String>,
    /// The instances that its [`Handle::Shape`] is made from, by their indices.
    pub shapes: Vec<usize>,
    /// The scene that it is, or takes.
    pub meshes: Option<Meshes>,
    /// The spline that it gives, if it is a path.
    pub spline: Option<Spline>,
}

/// Part of a scene file, as it is placed.
#[derive(Clone, Debug)]
pub struct Meshes {
    /// Which part.
    pub selection: Selection,
    /// Where it is, and when.
    pub staging: Staging,
    /// Its outline.
    pub sketch: Sketch,
}

/// An instance, as expansion meets it.
pub(crate) struct Met {
    pub origin: Arc<Origin>,
    pub kind_name: String,
    pub kind: Kind,
    /// One for each of the kind's inputs.
    pub arguments: Vec<Argument>,
    pub outputs: Vec<Argument>,
}

/// Whether the uses of a kind are to be noted.
pub(crate) fn is_of_note(kind: &Kind) -> bool {
    kind.object().is_some() || kind.inputs().values().any(|port| port.gizmo.is_some())
}

pub(crate) fn instances(met: &[Met], statements: &[Statement], request: &Request<'_>) -> Vec<Instance> {
    let mut sources = HashMap::new();
    trace(statements, &mut sources);
    // A group is met after the nodes in it, and so takes the place of the one whose wire it hands on.
    let wires = met
        .iter()
        .enumerate()
        .flat_map(|(index, met)| met.outputs.iter().filter_map(move |out| Some((wire(out)?, index))));
    let makers: Vec<_> = wires.filter(|(_, index)| met[*index].kind.object().is_some()).collect();
    let mut sketches = Vec::new();
    let instance = |(own, met): (usize, &Met)| {
        let inputs = || met.kind.inputs().iter().zip(&met.arguments);
        let numbers = inputs().filter_map(|((name, _), argument)| match argument {
            Argument::Numbers(numbers) => Some((name.clone(), numbers.clone())),
            _ => None,
        });
        let choices = inputs().filter_map(|((name, port), argument)| match (argument, &port.ty) {
            (Argument::Text(text, _), PortType::Choice(_)) => Some((name.clone(), text.clone())),
            _ => None,
        });
        let masks = inputs().filter(|((_, port), _)| port.gizmo.as_ref().is_some_and(|it| it.handle == Handle::Shape));
        let maker = |id| makers.iter().rfind(|&&(made, index)| made == id && index < own).map(|(_, index)| *index);
        let taken = inputs().find(|((_, port), _)| port.ty == PortType::Scene).map(|(_, argument)| argument);
        let given =
            met.outputs.first().filter(|_| met.kind_name == scene::RECORD && !is_hidden(scene::RECORD, request));
        Instance {
            path: met.origin.path(),
            kind_name: met.kind_name.clone(),
            kind: met.kind.clone(),
            numbers: numbers.collect(),
            choices: choices.collect(),
            shapes: nearest_makers(masks.filter_map(|(_, mask)| wire(mask)).collect(), &sources, maker),
            meshes: taken.or(given).and_then(|scene| meshes(scene, &mut sketches, request)),
            spline: met.outputs.first().and_then(spline),
        }
    };
    met.iter().enumerate().map(instance).collect()
}

/// Whether a user's kind has taken a built-in one's name.
fn is_hidden(name: &str, request: &Request<'_>) -> bool {
    request.library.namespaces.iter().skip(1).chain([request.namespace]).any(|users| users.kinds.contains_key(name))
}

fn spline(path: &Argument) -> Option<Spline> {
    let Argument::Rows(list) = path.fields()?.get("spline")? else { return None };
    Some(list.spline.as_ref()?.spline.clone())
}

fn wire(argument: &Argument) -> Option<Id> {
    if let Argument::Wire(id) = argument { Some(*id) } else { None }
}

/// Notes the wires that each wire is made from. State is made from none.
fn trace(statements: &[Statement], sources: &mut HashMap<Id, Vec<Id>>) {
    for statement in statements {
        match statement {
            Statement::Call(call) => {
                _ = sources.insert(call.id, call.arguments.iter().filter_map(|it| wire(it)).collect());
            }
            Statement::Convert(convert) => _ = sources.insert(convert.id, vec![convert.wire.item]),
            Statement::Locate(locate) => _ = sources.insert(locate.id, vec![locate.wire]),
            Statement::Loop(looped) => trace(&looped.body.statements, sources),
            Statement::Pyramid(_) => {}
        }
    }
}

/// Goes upstream from some wires, as far as the first that have a maker.
fn nearest_makers(
    mut pending: Vec<Id>,
    sources: &HashMap<Id, Vec<Id>>,
    maker: impl Fn(Id) -> Option<usize>,
) -> Vec<usize> {
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        match (seen.insert(id), maker(id)) {
            (false, _) => {}
            (true, Some(index)) => found.push(index),
            (true, None) => pending.extend(sources.get(&id).into_iter().flatten()),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// `known` has the selections that have been sketched already.
fn meshes(scene: &Argument, known: &mut Vec<(Selection, Sketch)>, request: &Request<'_>) -> Option<Meshes> {
    let record = scene.fields().map(SceneRecord).filter(|record| !record.is_broken())?;
    let selection = record.selection(request).ok()?;
    if known.iter().all(|(other, _)| *other != selection) {
        known.push((selection.clone(), request.scenes.sketch(&selection).ok()?));
    }
    let sketch = known.iter().find(|(other, _)| *other == selection)?.1.clone();
    Some(Meshes { selection, staging: record.staging(sketch.span, false, request).ok()?, sketch })
}
