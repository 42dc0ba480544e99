//! The settings of the graph itself, which show when nothing is selected.

use eddyline_graph::edit::Part;
use eddyline_graph::{Input, Port, PortType, Settings};
use egui::Ui;
use egui_phosphor::regular as icons;

use super::field::{Change, Field};
use super::widgets::{self, MENU_WIDTH, Number, Typed};
use super::{FileFor, Panel};
use crate::session::{Keeper, Level};
use crate::theme;

/// The label, help and unit of each of [`Settings::LIMITS`].
const SETTINGS: [(&str, &str, &str); 4] = [
    ("Frame rate", "A simulation takes one step a frame, unless it has substeps.", "fps"),
    ("Seed", "Picks another pattern for all of the graph's noise.", ""),
    ("Time scale", "Seconds of the effect in each second of playback.", "×"),
    ("Pre-roll", "How long the simulation runs before frame 0.", "s"),
];

impl Panel<'_> {
    pub(super) fn graph(&mut self, ui: &mut Ui) {
        let effect = self.session.effect.clone();
        let level = Level::at(&effect, &self.session.trail);
        let outer = Level::at(&effect, &self.session.trail[..level.depth.saturating_sub(1)]);
        let kind = self.session.trail.last().and_then(|name| outer.graph.node(name)).map(|node| &node.kind);
        ui.heading(theme::title(kind.unwrap_or(&self.session.name())));
        if let Some(text) = widgets::text_in(ui, &level.graph.description, "What it makes", ui.available_width(), true)
        {
            self.session.change(|graph| graph.description = text);
        }
        if let Some((kind, new)) = kind.filter(|_| level.is_own).and_then(|kind| {
            Some((
                kind,
                widgets::row(ui, "Kind", "The name that nodes call it by.", false, |ui| widgets::text(ui, kind, ""))
                    .0?,
            ))
        }) {
            self.session
                .edit_document(|document| document.rename_group(kind, new.trim(), &|name| outer.kind(name).is_some()));
        }
        widgets::section(ui, if kind.is_some() { "Inputs and their defaults" } else { "Parameters" });
        parameters(self, ui);
        if ui.button("Add a parameter").clicked() {
            let port = Port {
                default: Some(Input::number(0.0).into()),
                range: Some((0.0, 1.0)),
                ..Port::of(PortType::Scalar)
            };
            self.session.selection = self
                .session
                .edit(|graph| Ok(graph.add_parameter("value", &port)))
                .map(Part::Parameter)
                .into_iter()
                .collect();
        }
        self.promoted_outputs(ui, &level);
        if kind.is_none() {
            self.settings(ui);
            self.imports(ui);
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Time");
        let settings = self.session.effect.settings();
        let values = settings.values();
        for (index, ((label, help, unit), (name, least, most))) in
            SETTINGS.into_iter().zip(Settings::LIMITS).enumerate()
        {
            let number = Number { name, range: None, limit: Some((least, most)), is_whole: name == "seed", unit };
            if let Some(Typed::Number(value)) = widgets::row(ui, label, help, true, |ui| {
                number.show(ui, values[index], ui.available_width() - MENU_WIDTH)
            })
            .0
            {
                self.session.edit_document(|document| document.settings.set(index, value));
            }
        }
        let (mut is_on, help) =
            (settings.file_numbers, "Frame 1001 shows a sequence's file 1001. Off, frame 0 shows its lowest.");
        widgets::row(ui, "File numbers", help, true, |ui| ui.checkbox(&mut is_on, ""));
        if is_on != settings.file_numbers {
            self.session.edit_document(|document| Ok(std::mem::replace(&mut document.settings.file_numbers, is_on)));
        }
    }

    fn imports(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Your own nodes");
        for (index, import) in self.session.document().imports.clone().iter().enumerate() {
            ui.horizontal(|ui| {
                if theme::icon_button(ui, icons::X, "Stop using it", false).clicked() {
                    self.session.edit_document(|document| Ok(document.imports.remove(index)));
                }
                ui.add(egui::Label::new(&import.item).truncate());
            });
        }
        if ui
            .button("Use a folder…")
            .on_hover_text("Its nodes and groups join the palette, and reload when they are saved.")
            .clicked()
        {
            self.wants_file = Some(FileFor::Import);
        }
    }
}

/// The defaults of the parameters of the graph on the canvas.
pub fn parameters(panel: &mut Panel<'_>, ui: &mut Ui) {
    let effect = panel.session.effect.clone();
    let parameters = &Level::at(&effect, &panel.session.trail).resolved.parameters;
    widgets::sections(ui, parameters.iter().map(|(name, port)| (name, &port.item)), |ui, name, port| {
        let given = port.default.as_deref().filter(|_| !port.leaves_default);
        let field = Field { name, port, given, timing: panel.timing(), parameters: None, promoted: None, fault: None };
        match field.show(ui) {
            Some(Change::Set(input)) => panel.session.set_default(name, input),
            Some(Change::Adjust(value)) => panel.adjust(Keeper::Default(name.into()), &field, value),
            Some(Change::Browse) => panel.wants_file = Some(FileFor::Parameter(name.into())),
            Some(Change::Define) => panel.session.selection = [Part::Parameter(name.into())].into(),
            Some(Change::Refused(why)) => panel.session.complain(why),
            _ => {}
        }
    });
}
