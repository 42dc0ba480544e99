//! The settings of a graph's own inputs and outputs.

use eddyline_graph::edit::{Part, check_name};
use eddyline_graph::{Construct, Curve, Input, Node, Numbers, Port, PortType, Role, Spline, Stop, Value};
use egui::Ui;

use super::field::{Change, Field};
use super::widgets::{self, MENU_WIDTH, Number, Typed, row};
use super::{FileFor, Panel};
use crate::session::Keeper;

const ROLES: [(&str, Option<Role>); 12] = [
    ("by what it holds", None),
    ("colour", Some(Role::Colour)),
    ("data", Some(Role::Data)),
    ("flow", Some(Role::Flow)),
    ("motion", Some(Role::Motion)),
    ("normal", Some(Role::Normal)),
    ("depth", Some(Role::Depth)),
    ("distance", Some(Role::Distance)),
    ("six-way A", Some(Role::SixWayA)),
    ("six-way B", Some(Role::SixWayB)),
    ("assertion", Some(Role::Assertion)),
    ("warning", Some(Role::Warning)),
];

/// Each type that a parameter can have, with a first value.
fn types() -> Vec<(&'static str, PortType, Input)> {
    let numbers = |numbers: &[f64]| Value::Numbers(Numbers::new(numbers).expect("there are at most four"));
    let plain = [
        ("scalar", PortType::Scalar, numbers(&[0.0])),
        ("vector", PortType::Vector, numbers(&[0.0; 3])),
        ("axial", PortType::Axial, numbers(&[0.0, 0.0, 1.0])),
        ("colour", PortType::Colour, numbers(&[1.0; 3])),
        ("data", PortType::Data, numbers(&[0.0; 4])),
        ("any field", PortType::Any, numbers(&[0.0])),
        ("integer", PortType::Integer, numbers(&[1.0])),
        ("boolean", PortType::Boolean, Value::Boolean(false)),
        ("choice", PortType::Choice(vec!["first".into(), "second".into()]), Value::Text("first".into())),
        ("size", PortType::Size, numbers(&[512.0; 2])),
        ("text", PortType::Text, Value::Text(String::new())),
        ("file", PortType::File, Value::Text("builtin:lava.jpg".into())),
        ("mesh", PortType::Mesh, Value::Text("builtin:ring.obj".into())),
        ("scene", PortType::Scene, Value::Text("builtin:ring.obj".into())),
        ("curve", PortType::Curve, Value::Curve(Curve { points: vec![[0.0, 0.0, 1.0], [1.0; 3]] })),
        (
            "spline",
            PortType::Spline,
            Value::Spline(Spline { points: vec![[0.0, 0.0, 0.0, 1.0], [1.0; 4]], is_closed: false }),
        ),
        ("strokes", PortType::Strokes, Value::Strokes(Vec::new())),
        (
            "ramp",
            PortType::Ramp,
            Value::Ramp([0.0, 1.0].map(|position| Stop { position, colour: numbers(&[position; 3]) }).into()),
        ),
    ];
    let empty = |construct: Construct| Input::Node(Node::new(construct.name(), "").into());
    let compound = [
        ("record", PortType::Record(String::new()), empty(Construct::Record)),
        ("list", PortType::List(String::new()), empty(Construct::List)),
    ];
    plain.into_iter().map(|(name, ty, value)| (name, ty, Input::Value(value))).chain(compound).collect()
}

impl Panel<'_> {
    pub(super) fn parameter(&mut self, ui: &mut Ui, name: &str) {
        let Some(old) = self.session.level().graph.parameters.get(name).map(|port| port.item.clone()) else { return };
        let (mut port, part) = (old.clone(), Part::Parameter(name.into()));
        ui.heading("Parameter");
        self.name(ui, &part, name);
        let types = types();
        let current = types.iter().position(|(_, ty, _)| std::mem::discriminant(ty) == std::mem::discriminant(&old.ty));
        let names: Vec<_> = types.iter().map(|(name, ..)| name).collect();
        if let Some(new) = row(ui, "Type", "", true, |ui| {
            widgets::choice(ui, "Type", &names, current, ui.available_width() - MENU_WIDTH)
        })
        .0
        {
            port = Port {
                default: Some(types[new].2.clone().into()),
                help: port.help,
                section: port.section,
                ..Port::of(types[new].1.clone())
            };
        }
        if let PortType::Choice(choices) = &old.ty
            && let Some(list) =
                row(ui, "Choices", "With commas between.", true, |ui| widgets::text(ui, &choices.join(", "), "")).0
        {
            let words =
                list.split(',').map(|choice| choice.trim().replace(' ', "_")).filter(|choice| !choice.is_empty());
            let choices: Vec<_> = words.collect();
            match choices.iter().try_for_each(|choice| check_name(choice, false)) {
                Ok(()) if !choices.is_empty() => port.ty = PortType::Choice(choices),
                refused => self.session.complain(refused.err().unwrap_or("A choice needs at least one name".into())),
            }
        }
        if let PortType::Record(kind) | PortType::List(kind) = &mut port.ty
            && let Some(new) =
                row(ui, "Like", "A kind whose inputs are the fields.", true, |ui| widgets::text(ui, kind, "Any record"))
                    .0
        {
            match new.trim() {
                new if new.is_empty() || self.session.level().kind(new).is_some() => *kind = new.into(),
                new => self.session.complain(format!("There is no kind `{new}`")),
            }
        }
        let field = Field {
            name: "default",
            port: &old,
            given: old.default.as_deref(),
            timing: self.timing(),
            parameters: None,
            promoted: None,
            fault: None,
        };
        match field.show(ui) {
            Some(Change::Adjust(value)) => self.adjust(Keeper::Default(name.into()), &field, value),
            Some(Change::Set(input)) => port.default = input.map(Into::into),
            Some(Change::Browse) => self.wants_file = Some(FileFor::Parameter(name.into())),
            _ => {}
        }
        span(ui, "Range", "The ends of its slider.", &mut port.range);
        span(ui, "Limit", "Values outside this are refused.", &mut port.limit);
        port.unit = row(ui, "Unit", "", true, |ui| widgets::text(ui, &old.unit, "")).0.unwrap_or(port.unit);
        let section =
            row(ui, "Section", "The heading that it is folded under. With none, it shows first.", true, |ui| {
                widgets::text(ui, &old.section, "No section")
            });
        port.section = section.0.map_or(port.section, |section| section.trim().into());
        if port.ty.takes_wires() {
            row(ui, "Pin", "Off, it refuses a wire.", true, |ui| {
                widgets::name(&ui.checkbox(&mut port.has_pin, ""), "Has a pin");
            });
        }
        port.help = row(ui, "Help", "", true, |ui| {
            widgets::text_in(ui, &old.help, "", ui.available_width() - MENU_WIDTH, true)
        })
        .0
        .unwrap_or(port.help);
        if port != old {
            self.session
                .change(|graph| graph.parameters.get_mut(name).into_iter().for_each(|old| old.item = port.clone()));
        }
        if ui.button("Remove the parameter").clicked() {
            self.session.remove(&[part].into());
        }
    }

    pub(super) fn output(&mut self, ui: &mut Ui, name: &str) {
        let Some((index, old)) =
            self.session.level().graph.outputs.get_full(name).map(|(index, _, output)| (index, output.clone()))
        else {
            return;
        };
        let mut output = old.clone();
        ui.heading("Output");
        self.name(ui, &Part::Output(name.into()), name);
        let (names, current) = (ROLES.map(|(name, _)| name), ROLES.iter().position(|(_, role)| *role == old.role));
        let role = row(ui, "Role", "How a picture file encodes it.", true, |ui| {
            widgets::choice(ui, "Role", &names, current, ui.available_width() - MENU_WIDTH)
        });
        output.role = role.0.map_or(old.role, |new| ROLES[new].1);
        output.help = row(ui, "Help", "", true, |ui| {
            widgets::text_in(ui, &old.help, "", ui.available_width() - MENU_WIDTH, true)
        })
        .0
        .unwrap_or(output.help);
        if output != old {
            self.session.change(|graph| drop(graph.outputs.insert(name.into(), output)));
        }
        if index > 0
            && ui
                .button("Make it the first")
                .on_hover_text("The first output is the one that is shown and exported.")
                .clicked()
        {
            self.session.rewire_level(|draft| {
                draft.document.put_first(draft.own, name);
                Ok(())
            });
        }
    }
}

fn span(ui: &mut Ui, label: &str, help: &str, span: &mut Option<(f64, f64)>) {
    row(ui, label, help, span.is_some(), |ui| {
        let mut is_on = span.is_some();
        ui.checkbox(&mut is_on, "");
        *span = is_on.then(|| span.unwrap_or((0.0, 1.0)));
        let width = 0.5 * (ui.available_width() - MENU_WIDTH - 3.0);
        for end in span.iter_mut().flat_map(|(low, high)| [low, high]) {
            if let Some(Typed::Number(new)) =
                (Number { name: label, range: None, limit: None, is_whole: false, unit: "" }).show(ui, *end, width)
            {
                *end = new;
            }
        }
    });
}
