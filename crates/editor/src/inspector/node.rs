//! The settings of a node.

use eddyline_graph::edit::{Offered, Part, Side, Socket, check_name, is_unnamed};
use eddyline_graph::{Construct, Diagnostic, Holds, Input, Kind, Node, Port, PortType, formula};
use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::field::{Change, Field};
use super::vocabulary::Vocabulary;
use super::{FileFor, Panel, widgets};
use crate::canvas::faults;
use crate::session::{Keeper, Level};
use crate::theme;

const HOLDS: [(&str, Option<Holds>); 4] = [
    ("by its type", None),
    ("velocity", Some(Holds::Velocity)),
    ("amount", Some(Holds::Amount)),
    ("coordinates", Some(Holds::Coordinates)),
];

impl Panel<'_> {
    pub(super) fn node(&mut self, ui: &mut Ui, name: &str) {
        let (effect, report) = (self.session.effect.clone(), self.live.report.clone());
        let level = Level::at(&effect, &self.session.trail);
        let Some(node) = level.graph.node(name) else { return };
        ui.horizontal(|ui| {
            ui.heading(theme::title(&node.kind));
            if matches!(level.kind(&node.kind), Some(Kind::Group(_)))
                && ui.small_button("Open").on_hover_text("Show its wiring (I)").clicked()
            {
                self.session.go_to([self.session.trail.clone(), vec![name.into()]].concat());
            }
        });
        ui.label(RichText::new(theme::quoted(level.help(&node.kind))).size(12.0).color(theme::DIM));
        let faults = faults(&report, &level.prefix).swap_remove(name).unwrap_or_default();
        let fault = faults.iter().find_map(|fault| in_code(fault.error, name));

        ui.add_space(4.0);
        self.name(ui, &Part::all_of(name, node)[0], if is_unnamed(name) { "" } else { name });
        if let Some(note) = widgets::row(ui, "Note", "", false, |ui| {
            widgets::text_in(ui, &node.note, "", ui.available_width() - widgets::MENU_WIDTH, true)
        })
        .0
        {
            self.session.change(|graph| graph.node_mut(name).into_iter().for_each(|node| node.note.clone_from(&note)));
        }
        let (mut ports, offers) = (level.ports(node), level.offers());
        if let Some(text) = node.formula_text() {
            let vocabulary = Vocabulary { level: &level, name, node, survey: &report.survey };
            if let Some(new) = super::formula::show(ui, text, &vocabulary) {
                self.session.rewire_level(|draft| draft.set_formula(name, &new));
            }
            ports.retain(|input, _| {
                input != formula::TEXT && (node.inputs.contains_key(input) || !vocabulary.knows(input))
            });
            // A name that means nothing yet gets a number to drag.
            let unset = ports.iter_mut().filter(|(input, _)| !node.inputs.contains_key(*input));
            unset.for_each(|(_, port)| port.default = Some(Input::number(0.0).into()));
        }
        if !ports.is_empty() {
            self.heading(ui, Side::Input, name, &offers);
        }
        widgets::sections(ui, ports.iter(), |ui, input, port| {
            if node.fields().any(|field| field == input) {
                self.field_name(ui, name, input);
            }
            self.socket(ui, &level, &Socket::Input(name.into(), input.into()), port, &offers, fault);
        });
        let is_added = (node.is(Construct::Record) && ui.button("Add a field").clicked())
            || (node.is(Construct::List) && ui.button("Add an item").clicked());
        if is_added {
            self.session.rewire(|graph| graph.add_member(name, "field"));
        }
        if Construct::named(&node.kind) == Some(Construct::Switch)
            && let Some(case) = widgets::row(ui, "New case", "One of the names that `on` can be.", false, |ui| {
                widgets::text(ui, "", "Its name")
            })
            .0
        {
            let is_name = check_name(&case, ports.contains_key(&case)).is_ok();
            self.session.edit(|graph| {
                is_name
                    .then(|| graph.set(&Socket::Input(name.into(), case), Some(Input::number(0.0))))
                    .ok_or("That can't name a case".into())
            });
        }
        self.state(ui, &level, name, node);
        self.outputs(ui, &level, name, node, &offers);
        // Errors come last, so that the controls don't jump as they come and go.
        for (index, fault) in faults.iter().filter(|fault| in_code(fault.error, name).is_none()).enumerate() {
            if index == 0 {
                widgets::section(ui, "Errors");
            }
            ui.colored_label(theme::ERROR, theme::quoted(&fault.summary()));
            fault.error.help.iter().for_each(|help| _ = ui.weak(theme::quoted(help)));
        }
    }

    fn field_name(&mut self, ui: &mut Ui, record: &str, field: &str) {
        let row = |ui: &mut Ui| {
            let new = widgets::text(ui, field, &format!("Name of {field}"));
            (new, theme::icon_button(ui, icons::X, &format!("Remove {field}"), false).clicked())
        };
        match ui.push_id(field, |ui| widgets::row(ui, "Field", "", true, row).0).inner {
            (Some(new), _) => _ = self.session.edit(|graph| graph.rename_field(record, field, new.trim())),
            (_, is_removed) => self.session.rewire_if(is_removed, |graph| graph.remove_member(record, field)),
        }
    }

    fn socket(
        &mut self,
        ui: &mut Ui,
        level: &Level<'_>,
        socket: &Socket,
        port: &Port,
        offers: &[Offered],
        fault: Option<(usize, &str)>,
    ) {
        let is_like = |other: &Port| {
            other.ty == port.ty || port.ty == PortType::Any || (port.ty.takes_wires() && other.ty == PortType::Scalar)
        };
        let offered = offers.iter().find(|offered| offered.side == Side::Input && offered.socket() == *socket);
        let is_other = |name: &String| offered.is_none_or(|offered| offered.outer != *name);
        let parameters = level.resolved.parameters.iter().filter(|(name, other)| is_like(other) && is_other(name));
        let parameters = parameters.map(|(name, _)| name.as_str());
        // One that is connected to a parameter that was there already has no value of its own.
        let is_connected = offered.is_some_and(|offered| !offered.is_source);
        let list = level
            .graph
            .list_at(socket)
            .and_then(|list| level.graph.node(list))
            .map(|list| Input::Node(list.clone().into()));
        let name = if matches!(socket, Socket::Initial(..)) { "initial" } else { socket.name() };
        let field = Field {
            name,
            port,
            given: list.as_ref().or(if is_connected { level.resolved } else { level.graph }.input(socket)),
            promoted: offered.map(|offered| offered.outer.as_str()),
            timing: self.timing(),
            parameters: Some(parameters.collect()),
            fault,
        };
        match ui.push_id(socket, |ui| field.show(ui)).inner {
            Some(Change::Set(input)) => match offered {
                Some(offered) if offered.is_source => self.session.set_default(&offered.outer, input),
                _ => {
                    _ = self.session.edit_level(|draft| {
                        offered.iter().for_each(|offered| draft.withdraw(Side::Input, &offered.node, &offered.inner));
                        draft.graph().set(socket, input);
                        Ok(())
                    });
                }
            },
            Some(Change::Adjust(value)) => {
                let promoted = offered.filter(|it| it.is_source).map(|it| Keeper::Default(it.outer.clone()));
                self.adjust(promoted.unwrap_or(Keeper::Input(socket.clone())), &field, value);
            }
            Some(Change::Promote | Change::Withdraw) => match socket {
                Socket::Input(node, input) => self.toggle(Side::Input, node, input, offered.is_some()),
                _ => self.session.complain("State can't be promoted. Expose it as a parameter"),
            },
            Some(Change::Expose) if offered.is_some() => self.session.complain("It is promoted already"),
            Some(Change::Expose) => {
                if let Some(name) = self.session.edit(|graph| Ok(graph.expose(socket, port))) {
                    self.session.say(format!("`{name}` is now a parameter. Click the background to see it"));
                }
            }
            Some(Change::Browse) => self.wants_file = Some(FileFor::Input(socket.clone())),
            Some(Change::Refused(why)) => self.session.complain(why),
            Some(Change::Define) | None => {}
        }
    }

    fn state(&mut self, ui: &mut Ui, level: &Level<'_>, zone: &str, node: &Node) {
        for (index, body) in node.bodies.iter().enumerate().filter(|(index, _)| *index != 1) {
            widgets::section(
                ui,
                if node.bodies.len() > 1 { ["State going down", "", "State going up"][index] } else { "State" },
            );
            for (state, carried) in &body.state {
                let row = |ui: &mut Ui| {
                    (
                        widgets::text(ui, state, ""),
                        theme::icon_button(ui, icons::X, "Remove this state", false).clicked(),
                    )
                };
                match ui.push_id(state, |ui| widgets::row(ui, "Name", "", true, row).0).inner {
                    (Some(new), _) => _ = self.session.edit(|graph| graph.rename_state(zone, state, new.trim())),
                    (_, is_removed) => self.session.rewire_if(is_removed, |graph| graph.remove_state(zone, state)),
                }
                let port = Port {
                    help: "What the first run sees. The state keeps its type and its grid.".into(),
                    ..Port::of(PortType::Any)
                };
                self.socket(ui, level, &Socket::Initial(zone.into(), state.clone()), &port, &[], None);
                if node.is(Construct::Simulation) {
                    self.holds(ui, zone, state, carried.holds);
                }
            }
            let is_added = ui.push_id(index, |ui| ui.button("Add state").clicked()).inner;
            self.session.rewire_if(is_added, |graph| drop(graph.add_state(zone, index, "value")));
        }
    }

    fn holds(&mut self, ui: &mut Ui, zone: &str, state: &str, old: Option<Holds>) {
        let (names, current) = (HOLDS.map(|(name, _)| name), HOLDS.iter().position(|(_, holds)| *holds == old));
        let help = "How a seamless loop turns one run's state into another's. Coordinates are never blended.";
        let choice = |ui: &mut Ui| {
            widgets::choice(
                ui,
                &format!("What {state} holds"),
                &names,
                current,
                ui.available_width() - widgets::MENU_WIDTH,
            )
        };
        if let Some(new) = ui.push_id(state, |ui| widgets::row(ui, "Holds", help, old.is_some(), choice).0).inner {
            self.session.change(|graph| {
                let carried = graph.node_mut(zone).and_then(|zone| zone.bodies[0].state.get_mut(state));
                carried.into_iter().for_each(|carried| carried.holds = HOLDS[new].1);
            });
        }
    }
}

/// The line and the message, if an error is in the WGSL that a node was given.
fn in_code<'a>(error: &'a Diagnostic, node: &str) -> Option<(usize, &'a str)> {
    let place = error.places.last().filter(|place| {
        place.source.name.ends_with(&format!("{node}.wgsl"))
            && Some(place.source.name.trim_end_matches(".wgsl")) == error.node.as_deref()
    })?;
    Some((place.line(), &error.message))
}
