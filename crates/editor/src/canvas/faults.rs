//! Lays each error at the node on the canvas that it is in.

use eddyline_graph::Diagnostic;
use egui::{RichText, Ui};
use indexmap::IndexMap;

use super::{Canvas, ZOOMS, node_on};
use crate::live::{Live, Report};
use crate::session::Session;
use crate::theme;

/// An error in a node, or in what is inside it.
pub struct Fault<'a> {
    pub error: &'a Diagnostic,
    /// The path from the node to the one inside it that is at fault. It is empty if that is the node itself.
    pub inside: &'a str,
}

impl Fault<'_> {
    pub fn summary(&self) -> String {
        match self.inside {
            "" => self.error.message.clone(),
            inside => format!("in `{}`: {}", inside.replace('/', " › "), self.error.message),
        }
    }
}

/// The faulty nodes of the graph whose paths start with `prefix`.
pub fn faults<'a>(report: &'a Report, prefix: &str) -> IndexMap<&'a str, Vec<Fault<'a>>> {
    let mut faults = IndexMap::<_, Vec<Fault<'_>>>::new();
    for error in report.errors.0.iter().chain(&report.survey.errors.0) {
        if let Some((path, node)) = error.node.as_ref().and_then(|path| Some((path, node_on(path, prefix)?))) {
            let (known, inside) = (faults.entry(node).or_default(), &path[prefix.len() + node.len()..]);
            if known.iter().all(|fault| fault.error.message != error.message) {
                known.push(Fault { error, inside: inside.trim_start_matches('/') });
            }
        }
    }
    faults
}

impl Canvas {
    /// A button that counts the faulty nodes, and selects them.
    pub(super) fn count_faults(&mut self, ui: &mut Ui, session: &mut Session, live: &Live) {
        let faults = faults(&live.report, &session.level().prefix);
        if faults.is_empty() {
            return;
        }
        let label = theme::counted(faults.len(), "faulty node");
        if ui.add(egui::Button::selectable(false, RichText::new(label).color(theme::ERROR))).clicked() {
            let parts = self.scene.cards.iter().map(|card| &card.part);
            session.selection =
                parts.filter(|part| part.node().is_some_and(|node| faults.contains_key(node))).cloned().collect();
            self.fit(session, *ZOOMS.start());
        }
    }
}
