//! A node's outputs and their fields, each to be viewed, plotted or promoted.

use eddyline_compile::{Content, Survey};
use eddyline_graph::Node;
use eddyline_graph::edit::{Offered, Side};
use egui::{RichText, Ui};
use egui_phosphor::regular as icons;

use super::{Panel, widgets};
use crate::canvas::summarise;
use crate::live::plotted_field;
use crate::session::Level;
use crate::theme;

impl Panel<'_> {
    pub(super) fn outputs(&mut self, ui: &mut Ui, level: &Level<'_>, name: &str, node: &Node, offers: &[Offered]) {
        let states = node.bodies.last().map(|body| {
            body.state.keys().map(|state| (state.clone(), format!("{}{name}.{state}", level.prefix))).collect()
        });
        let plugs = level.plugs(name, &node.kind).into_iter();
        let outputs: Vec<_> =
            states.unwrap_or_else(|| plugs.filter_map(|(label, plug)| Some((label, level.path_of(&plug)?))).collect());
        if !outputs.is_empty() {
            self.heading(ui, Side::Output, name, offers);
        }
        let survey = self.live.report.survey.clone();
        for (label, path) in outputs {
            let output = if label.is_empty() { "value" } else { &label };
            let is_promoted = offers.iter().any(|offered| offered.is(Side::Output, name, output));
            self.value(ui, output, &path, &survey, |panel, ui| {
                let action = if is_promoted { "Withdraw" } else { "Promote" };
                if theme::icon_button(ui, icons::ARROW_UP, &format!("{action} {output}"), is_promoted).clicked() {
                    panel.toggle(Side::Output, name, output, is_promoted);
                }
            });
        }
    }

    /// A row for a value, and under it those of its fields.
    fn value(&mut self, ui: &mut Ui, label: &str, path: &str, survey: &Survey, more: impl FnOnce(&mut Self, &mut Ui)) {
        let (content, shown) = (survey.at(path), plotted_field(survey, path));
        let summary = content.map(summarise).unwrap_or_default();
        widgets::row(ui, &theme::title(label), &summary, false, |ui| {
            let is_viewed = self.session.viewed.as_deref() == Some(path);
            if theme::icon_button(ui, icons::EYE, &format!("View {label}"), is_viewed).clicked() {
                self.session.viewed = (!is_viewed).then(|| path.into());
            }
            let probes = &mut self.live.orders.probes;
            let plotted = probes.iter().position(|probe| *probe == shown);
            match (
                theme::icon_button(ui, icons::CHART_LINE, &format!("Plot {label}"), plotted.is_some()).clicked(),
                plotted,
            ) {
                (true, Some(index)) => drop(probes.remove(index)),
                (true, None) => probes.push(shown),
                (false, _) => {}
            }
            more(self, ui);
            ui.add(egui::Label::new(RichText::new(&summary).size(11.0).color(theme::DIM)).truncate());
        });
        self.fields(ui, path, content.map_or(&[], Content::fields), survey);
    }

    fn fields(&mut self, ui: &mut Ui, path: &str, fields: &[(String, Content)], survey: &Survey) {
        if !fields.is_empty() {
            ui.indent(path, |ui| {
                fields.iter().for_each(|(name, _)| self.value(ui, name, &format!("{path}.{name}"), survey, |_, _| {}));
            });
        }
    }
}
