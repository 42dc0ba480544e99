//! Copies, renames and deletes an object, together with its place in the lists that take it.

use eddyline_graph::edit::{Part, Plug, Socket, is_unnamed};
use eddyline_graph::{Construct, Graph, PortType, Wire};

use super::adding::put_by;
use crate::session::Session;

/// A node, and those that are written inside it.
fn family(graph: &Graph, node: &str) -> Vec<String> {
    let (wires, mut family) = (graph.wires(), vec![node.to_owned()]);
    for index in 0.. {
        let Some(reader) = family.get(index).cloned() else { break };
        let read =
            wires.iter().filter(|(_, socket)| socket.node() == Some(&reader)).filter_map(|(plug, _)| plug.node());
        let is_its_alone = |name: &&str| wires.iter().filter(|(plug, _)| plug.node() == Some(name)).count() == 1;
        family.extend(read.filter(|name| is_unnamed(name) && *name != node).filter(is_its_alone).map(String::from));
    }
    family
}

fn is_item(graph: &Graph, socket: &Socket) -> bool {
    socket.node().and_then(|name| graph.node(name)).is_some_and(|node| node.is(Construct::List))
}

/// The copy joins each list that the original is in.
pub fn duplicate(node: &str, session: &mut Session) {
    let level = session.level();
    let (family, Some(kind)) = (family(level.graph, node), level.graph.node(node).map(|node| node.kind.clone())) else {
        return;
    };
    let mut graph = level.graph.clone();
    // A copy of a node that has no name mustn't pass for an item of the original's list.
    let own = if is_unnamed(node) { graph.clone().add(&kind) } else { node.to_owned() };
    _ = graph.rename(&Part::Node(node.into()), &own);
    let names: Vec<_> = [own.as_str()].into_iter().chain(family[1..].iter().map(String::as_str)).collect();
    let copy = session.document().copy(&graph, &names);
    let mut readers = level.graph.wires();
    readers.retain(|(plug, socket)| {
        plug.node() == Some(node)
            && (is_item(level.graph, socket) || matches!(level.port(socket).ty, PortType::List(_)))
    });
    let copied = session.rewire_level(|draft| {
        let names = draft.paste(copy, (0.0, 0.0))?;
        let (name, graph) = (names.iter().find(|name| !is_unnamed(name)).ok_or("It can't be copied")?, draft.graph());
        names.iter().for_each(|name| _ = graph.layout.shift_remove(name));
        put_by(graph, name, &Part::Node(node.into()), 0.0);
        for (plug, socket) in readers {
            let plug = Plug::Node(Wire { node: name.clone(), output: plug.path().map(String::from) });
            match socket.node().filter(|_| is_item(graph, &socket)) {
                Some(list) => graph.add_member(list, "").and_then(|item| graph.connect(&plug, &item))?,
                None => graph.append(&plug, &socket)?,
            }
        }
        Ok(name.clone())
    });
    copied.into_iter().for_each(|name| session.selection = [Part::Node(name)].into());
}

pub fn rename(old: &str, new: &str, session: &mut Session) {
    let prefix = session.level().prefix;
    let [was, is] = [old, new].map(|name| format!("{prefix}{name}"));
    if old != new && session.rename(&Part::Node(old.into()), new) {
        let directing = &mut session.directing;
        if directing.hidden.remove(&was) {
            directing.hidden.insert(is.clone());
        }
        directing.solo.iter_mut().filter(|solo| **solo == was).for_each(|solo| solo.clone_from(&is));
        session.selection = [Part::Node(new.into())].into();
    }
}

/// Its readers go without it. On the canvas they would be handed its first wire, and so take an emitter's bare shape.
pub fn delete(node: &str, session: &mut Session) {
    session.rewire_level(|draft| {
        let (wires, family) = (draft.graph().wires(), family(draft.graph(), node));
        for (_, socket) in wires.into_iter().filter(|(plug, _)| plug.node() == Some(node)) {
            draft.graph().set(&socket, None);
        }
        family.into_iter().for_each(|name| draft.remove(&Part::Node(name)));
        Ok(())
    });
}
