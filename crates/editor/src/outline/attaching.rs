//! Has an object follow a bone or another node of a scene, as a torch does a hand; or a path.

use eddyline_graph::edit::{Part, Plug, Socket};
use eddyline_graph::{Graph, Handle, Input, Numbers, PortType, Value, Wire};
use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{PopupCloseBehavior, Ui};

use super::adding::{Inputs, add_node, put_by};
use crate::live::Live;
use crate::objects::{SceneObject, Setting};
use crate::session::Session;

/// The kinds that follow, and which of their outputs goes to each gizmo.
const BONE_FOLLOWER: &str = "scene_node";
const PATH_FOLLOWER: &str = "follow_path";
const OUTPUTS: [(Handle, &str); 3] = [(Handle::Place, "position"), (Handle::Angle, "angle"), (Handle::Axis, "axis")];
/// A longer list of names gets a box to search it by.
const FEW: usize = 12;

pub fn menu(ui: &mut Ui, node: &str, object: &SceneObject, search: &mut String, session: &mut Session, live: &Live) {
    let (objects, sockets) = (session.directing.objects.clone(), sockets(node, object, session));
    let mut scenes: Vec<_> =
        objects.all.iter().filter_map(|it| Some((it, it.meshes.as_ref()?, scene_of(it, session)?))).collect();
    scenes.retain(|(scene, ..)| scene.path != object.path);
    let is_possible = !sockets.is_empty() && !scenes.is_empty();
    let button = SubMenuButton::new("Attach to")
        .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside));
    let shown = ui.add_enabled_ui(is_possible, |ui| {
        button.ui(ui, |ui| {
            if scenes.iter().map(|(_, meshes, _)| meshes.sketch.names.len()).sum::<usize>() > FEW {
                ui.add(egui::TextEdit::singleline(search).hint_text("Search").desired_width(160.0)).request_focus();
            } else {
                search.clear();
            }
            egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for (scene, meshes, input) in scenes {
                    ui.weak(scene.title());
                    for name in
                        meshes.sketch.names.iter().filter(|name| name.to_lowercase().contains(&search.to_lowercase()))
                    {
                        if ui.button(name).clicked() {
                            attach(node, &sockets, input.clone(), name, session);
                            ui.close();
                        }
                    }
                }
            });
        })
    });
    shown.inner.0.on_disabled_hover_text("It needs a place that takes a wire, and the graph a mesh");
    let following = path_sockets(object, session);
    if follower_of(&following, session).is_some() && ui.button("Detach").clicked() {
        detach(object, &following, session, live);
    }
}

/// The inputs that can follow, each with the output that it takes.
fn sockets(node: &str, object: &SceneObject, session: &Session) -> Vec<(Socket, &'static str)> {
    let own =
        |handle| object.controls.iter().find(|control| control.handle == handle && control.input.0 == object.path);
    let sockets = OUTPUTS
        .into_iter()
        .map_while(|(handle, output)| Some((Socket::Input(node.into(), own(handle)?.input.1.clone()), output)));
    sockets.take_while(|(socket, _)| session.level().port(socket).takes_wires()).collect()
}

/// The same for a path, which gives numbers that even an input with no pin can take, and a turn about y too.
fn path_sockets(object: &SceneObject, session: &Session) -> Vec<(Socket, &'static str)> {
    let Some(node) = object.owner.as_deref().filter(|_| object.is_on_canvas) else { return Vec::new() };
    let mut sockets = sockets(node, object, session);
    let own = |(handle, output)| {
        let control = object.controls.iter().find(|it| it.handle == handle && it.input.0 == object.path)?;
        Some((Socket::Input(node.into(), control.input.1.clone()), output))
    };
    if sockets.is_empty() && object.meshes.is_some() {
        sockets.extend([OUTPUTS[0], (Handle::Yaw, "heading")].into_iter().map_while(own));
    }
    sockets
}

pub fn can_follow_a_path(object: &SceneObject, session: &Session) -> bool {
    !path_sockets(object, session).is_empty()
}

/// It goes round and round a closed one.
pub fn follow_path(object: &SceneObject, path: &str, is_closed: bool, session: &mut Session) {
    let mut inputs = vec![("path".into(), Input::From(path.into()))];
    inputs.extend(is_closed.then(|| ("ends".into(), Input::Value(Value::Text("loop".into())))));
    let (sockets, node) = (path_sockets(object, session), object.owner.as_deref().unwrap_or_default());
    if let Some(follower) = follow(node, &sockets, PATH_FOLLOWER, inputs, session) {
        session.say(format!("{} follows `{path}`. Its timing is that of `{follower}`", object.title()));
        session.selection = [Part::Node(follower)].into();
    }
}

/// What to give another node for it to have the same scene, unless that is one which is listed in its own right.
fn scene_of(object: &SceneObject, session: &Session) -> Option<Input> {
    let (level, name) = (session.level(), object.owner.as_deref().filter(|_| object.is_on_canvas)?);
    let ports = level.kind(&object.kind)?.inputs();
    match ports.iter().find(|(_, port)| port.ty == PortType::Scene) {
        Some((input, _)) => level
            .resolved
            .input(&Socket::Input(name.into(), input.clone()))
            .filter(|it| !matches!(it, Input::From(_)))
            .cloned(),
        None => Some(Input::From(name.into())),
    }
}

/// The node that it follows by, if it is attached.
fn follower_of(sockets: &[(Socket, &str)], session: &Session) -> Option<String> {
    let graph = session.level().graph;
    let name = graph.plug_at(&sockets.first()?.0)?.node()?.to_owned();
    [BONE_FOLLOWER, PATH_FOLLOWER].contains(&graph.node(&name)?.kind.as_str()).then_some(name)
}

fn attach(node: &str, sockets: &[(Socket, &str)], scene: Input, bone: &str, session: &mut Session) {
    let inputs = vec![("scene".into(), scene), ("name".into(), Input::Value(Value::Text(bone.into())))];
    if let Some(follower) = follow(node, sockets, BONE_FOLLOWER, inputs, session) {
        session.say(format!("It follows `{bone}`. The offset of `{follower}` moves it from there"));
    }
}

/// Gives the name of the new node, which takes the place of any that it followed by before.
fn follow(node: &str, sockets: &[(Socket, &str)], kind: &str, inputs: Inputs, session: &mut Session) -> Option<String> {
    let old = follower_of(sockets, session);
    session.rewire(|graph| {
        let follower = add_node(graph, kind, inputs, None)?;
        for (socket, output) in sockets {
            graph.connect(&Plug::Node(Wire { node: follower.clone(), output: Some((*output).into()) }), socket)?;
        }
        remove_if_unread(graph, old);
        put_by(graph, &follower, &Part::Node(node.into()), -1.0);
        Ok(follower)
    })
}

/// It stays where it is at this frame.
fn detach(object: &SceneObject, sockets: &[(Socket, &str)], session: &mut Session, live: &Live) {
    let (old, clock) = (follower_of(sockets, session), Setting::of(session, live).clock);
    session.rewire_if(true, |graph| {
        for (socket, _) in sockets {
            let control = object.controls.iter().find(|control| control.input.1 == socket.name());
            let value = control.and_then(|control| Some(control.value.as_ref()?.evaluate(&clock)));
            let rounded = value.map(|value| Vec::from_iter(value.iter().map(|part| (1e4 * part).round() / 1e4 + 0.0)));
            graph.set(
                socket,
                rounded.as_deref().and_then(Numbers::new).map(|numbers| Input::Value(Value::Numbers(numbers))),
            );
        }
        remove_if_unread(graph, old);
    });
}

fn remove_if_unread(graph: &mut Graph, node: Option<String>) {
    let unread = node.filter(|node| graph.wires().iter().all(|(plug, _)| plug.node() != Some(node)));
    unread.into_iter().for_each(|node| graph.remove(&Part::Node(node)));
}
