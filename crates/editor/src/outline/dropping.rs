//! Puts a dropped file into the scene, where it is plain what it is for.

use eddyline_graph::edit::{Part, Socket};
use eddyline_graph::{Input, Object, Value};

use super::adding::{add_node, add_with, taker};
use crate::live::Live;
use crate::objects::Setting;
use crate::session::Session;

/// Says whether it did. `loader` is the kind that would show the file by itself, and `file` its path from the graph.
pub fn drop_into_scene(loader: &str, file: &str, session: &mut Session, live: &Live) -> bool {
    let inputs = vec![("file".to_owned(), Input::Value(Value::Text(file.into())))];
    if loader == "show_on_mesh" {
        // A file's own units may make it a speck or a mountain.
        let size = (50.0 * Setting::of(session, live).extent.y).round() / 100.0;
        let inputs = [inputs, vec![("size".into(), Input::number(size))]].concat();
        let is_added = taker(session, Object::Mesh).is_some() && add_with(session, live, "scene", inputs).is_some();
        if is_added {
            session.say("It is in the picture, fitted to the box. A size of 0 gives it the file's own size");
        }
        return is_added;
    }
    let (input, output) =
        (spare_input(if loader == "volume" { "density" } else { "plate" }, session), spare_output(session));
    let reader = input.clone().filter(|_| ["volume", "image"].contains(&loader)).or(output);
    let Some(reader) = reader.filter(|_| loader != "array") else { return false };
    let added = session.rewire(|graph| {
        if loader == "volume" && input.is_none() {
            let stage = add_node(graph, "stage", Vec::new(), Some(&reader))?;
            return add_node(graph, loader, inputs, Some(&Socket::Input(stage, "density".into())));
        }
        add_node(graph, loader, inputs, Some(&reader))
    });
    let Some(name) = added else { return false };
    session.selection = [Part::Node(name)].into();
    session.say(format!("It is wired to `{}`", reader.name()));
    true
}

/// The input of this name, if just one node has it and it is free.
fn spare_input(input: &str, session: &Session) -> Option<Socket> {
    let level = session.level();
    let nodes = level
        .graph
        .nodes
        .iter()
        .filter(|(_, node)| level.kind(&node.kind).is_some_and(|kind| kind.inputs().contains_key(input)));
    let [(name, node)] = Vec::from_iter(nodes)[..] else { return None };
    (!node.inputs.contains_key(input)).then(|| Socket::Input(name.clone(), input.into()))
}

/// The graph's first output, if nothing is wired to it.
fn spare_output(session: &Session) -> Option<Socket> {
    let (name, output) = session.effect.graph.outputs.first().filter(|_| session.trail.is_empty())?;
    (output.value.item == Input::number(0.0)).then(|| Socket::Output(name.clone()))
}
