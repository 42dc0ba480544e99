//! Wires a path to what emits along it, pulls along it or follows it.

use eddyline_graph::edit::{Part, Socket};
use eddyline_graph::{Input, Object, PortType, Value};
use egui::Ui;

use crate::live::Live;
use crate::objects::{Setting, look_of};
use crate::outline::adding::{Inputs, add_node, gas_for, taker};
use crate::outline::attaching;
use crate::session::Session;
use crate::theme;

/// The kind of record in the lists that show points.
const MARKS: &str = "marks";
const COLOURED: &str = "Emit coloured smoke";
const FIRST_COLOUR: &str = "#9a50ff";

pub fn menus(ui: &mut Ui, path: &str, session: &mut Session, live: &Live) {
    ui.menu_button("Along it", |ui| {
        let uses = [
            ("Emit gas", "path_emitter", taker(session, Object::Emitter), "a gas"),
            (COLOURED, "path_emitter", taker(session, Object::Emitter), "a gas"),
            ("Send sparks", "path_sparks", shower_of_points(session), "a stage or a `draw_points`"),
            ("Emit points", "points_on_path", taker(session, Object::PointEmitter), "`particles`"),
            ("Pull", "path_force", taker(session, Object::Force), "a gas or `particles`"),
        ];
        for (label, kind, reader, needed) in uses {
            let button = ui.add_enabled(reader.is_some(), egui::Button::new(label));
            let button = button.on_hover_text(theme::quoted(session.level().help(kind)));
            let is_clicked =
                button.on_disabled_hover_text(theme::quoted(&format!("The graph needs {needed} first"))).clicked();
            if let Some(reader) = reader.filter(|_| is_clicked) {
                add(kind, path, &reader, label == COLOURED, session, live);
            }
        }
    });
    ui.menu_button("Followed by", |ui| {
        let objects = session.directing.objects.clone();
        let able: Vec<_> = objects.all.iter().filter(|object| attaching::can_follow_a_path(object, session)).collect();
        if able.is_empty() {
            ui.weak("Add an emitter, a collider, a force, a light, a free camera or a mesh first");
        }
        for object in able {
            let button = ui.button(object.title()).on_hover_text(object.sort.map_or("", |sort| look_of(sort).0));
            if button.clicked() {
                let own = format!("{}{path}", session.level().prefix);
                let instance = live.report.survey.instances.iter().find(|instance| instance.path == own);
                let is_closed = instance.and_then(|instance| instance.spline.as_ref()).is_some_and(|it| it.is_closed);
                attaching::follow_path(object, path, is_closed, session);
            }
        }
    });
}

fn shower_of_points(session: &Session) -> Option<Socket> {
    let level = session.level();
    level.graph.named_nodes().into_iter().filter(|(_, node, _)| !node.is_bypassed()).find_map(|(name, node, _)| {
        let (input, _) =
            level.kind(&node.kind)?.inputs().iter().find(|(_, port)| port.ty == PortType::List(MARKS.into()))?;
        Some(Socket::Input(name.into(), input.clone()))
    })
}

fn add(kind_name: &str, path: &str, reader: &Socket, is_coloured: bool, session: &mut Session, live: &Live) {
    let level = session.level();
    let Some(kind) = level.kind(kind_name) else { return };
    let mut inputs: Inputs = vec![("path".into(), Input::From(path.into()))];
    // A fire's emitters burn. Smoke is left cool, so that it keeps to the path.
    let gas = if kind.object() == Some(Object::Emitter) { gas_for(kind, reader, &level) } else { Inputs::new() };
    if is_coloured {
        inputs.push(("colour".into(), Input::Value(Value::Text(FIRST_COLOUR.into()))));
    } else if gas.iter().any(|(name, _)| name == "fuel") {
        inputs.extend(gas);
    }
    if Setting::of(session, live).is_flat && kind.inputs().contains_key("axes") {
        inputs.push(("axes".into(), Input::number(2.0)));
    }
    if let Some(name) = session.rewire(|graph| add_node(graph, kind_name, inputs, Some(reader))) {
        session.say(format!("`{name}` is wired into {}", theme::title(reader.node().unwrap_or_default())));
        session.selection = [Part::Node(name)].into();
    }
}
