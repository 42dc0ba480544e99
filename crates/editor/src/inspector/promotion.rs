//! The controls that promote a node's inputs and outputs, and withdraw them.

use eddyline_graph::edit::{Offered, Part, Side};
use egui::Ui;

use super::{Panel, widgets};
use crate::session::Level;
use crate::theme;

impl Panel<'_> {
    /// The heading of a node's inputs or its outputs, with buttons for them all.
    pub(super) fn heading(&mut self, ui: &mut Ui, side: Side, node: &str, offers: &[Offered]) {
        let what = if side == Side::Input { "inputs" } else { "outputs" };
        let button = |ui: &mut Ui, label: &str| {
            let button = ui
                .add(egui::Button::selectable(false, egui::RichText::new(label).size(11.0).color(theme::DIM)).small());
            widgets::name(&button, &format!("{label} {what}"));
            button.clicked()
        };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.label(widgets::heading(what));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if button(ui, "Promote all") {
                    self.session.edit_level(|draft| draft.promote_all(side, node));
                }
                if offers.iter().any(|offered| offered.side == side && offered.node == node)
                    && button(ui, "Withdraw all")
                {
                    self.session.edit_level(|draft| {
                        draft.withdraw_all(side, node);
                        Ok(())
                    });
                }
            });
        });
    }

    pub(super) fn toggle(&mut self, side: Side, node: &str, inner: &str, is_promoted: bool) {
        if is_promoted {
            self.session.edit_level(|draft| {
                draft.withdraw(side, node, inner);
                Ok(())
            });
        } else if let Some(outer) = self.session.edit_level(|draft| draft.promote(side, node, inner)) {
            self.session.say(format!("The graph now offers `{outer}`. Click the background to see it"));
        }
    }

    /// What makes a parameter or an output, if it is promoted.
    pub(super) fn offered(&self, part: &Part) -> Option<Offered> {
        let (side, name) = match part {
            Part::Parameter(name) => (Side::Input, name),
            Part::Output(name) => (Side::Output, name),
            _ => return None,
        };
        self.session.level().offers().into_iter().find(|it| it.side == side && it.is_source && it.outer == *name)
    }

    /// The settings of such a parameter or output. All but its name are its node's.
    pub(super) fn promoted(&mut self, ui: &mut Ui, part: &Part, Offered { side, node, inner, outer, .. }: &Offered) {
        ui.heading(if *side == Side::Input { "Promoted parameter" } else { "Promoted output" });
        self.name(ui, part, outer);
        let source = format!("{} › {}", theme::title(node), theme::title(inner));
        if widgets::row(ui, "From", "", true, |ui| ui.button(source).clicked()).0 {
            let parts = self.session.level().graph.node(node).map(|it| Part::all_of(node, it));
            self.session.selection = parts.into_iter().flatten().take(1).collect();
        }
        if ui.button("Withdraw it").clicked() {
            self.toggle(*side, node, inner, true);
        }
    }

    /// These have no boxes, so they are listed with the graph's settings.
    pub(super) fn promoted_outputs(&mut self, ui: &mut Ui, level: &Level<'_>) {
        let outputs: Vec<_> = level.offers().into_iter().filter(|offered| offered.side == Side::Output).collect();
        if !outputs.is_empty() {
            widgets::section(ui, "Promoted outputs");
            ui.horizontal_wrapped(|ui| {
                for Offered { outer, .. } in
                    outputs.into_iter().filter(|offered| ui.button(theme::title(&offered.outer)).clicked())
                {
                    self.session.selection = [Part::Output(outer)].into();
                }
            });
        }
    }
}
