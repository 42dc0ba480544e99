//! The panel of settings: of the selected box, or else of the graph. It is made from the manifests.

mod code;
mod curve;
mod ends;
mod field;
mod formula;
mod graph;
mod modulators;
mod node;
mod outputs;
mod promotion;
mod ramp;
mod vocabulary;
pub mod widgets;

use eddyline_graph::edit::{Part, Socket};
use eddyline_graph::{Input, Value};
use egui::Ui;

use crate::live::Live;
use crate::session::{Keeper, Session};
use crate::timeline;
use field::Field;
use modulators::Timing;

pub use graph::parameters;

/// What a file is being chosen for.
#[derive(Clone, Debug)]
pub enum FileFor {
    Input(Socket),
    Parameter(String),
    Import,
    Plate,
}

impl FileFor {
    pub fn give(&self, path: &std::path::Path, session: &mut Session) {
        let text = session.path_text(path);
        match self {
            Self::Input(socket) => session.set(socket, Some(Input::Value(Value::Text(text)))),
            Self::Parameter(name) => session.set_default(name, Some(Input::Value(Value::Text(text)))),
            Self::Import => session.import(text),
            Self::Plate => session.plate = text,
        }
    }
}

/// What a panel of settings works on, and what it asks of the window.
pub struct Panel<'a> {
    pub session: &'a mut Session,
    pub live: &'a mut Live,
    pub wants_file: Option<FileFor>,
}

impl Panel<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let selected = self.session.selection.first().cloned();
        let is_one = |part: &Part| {
            selected
                .as_ref()
                .is_some_and(|first| first == part || first.node().is_some() && first.node() == part.node())
        };
        ui.push_id((&self.session.trail.clone(), &selected), |ui| match &selected {
            _ if !self.session.selection.iter().all(is_one) => {
                ui.heading(format!("{} selected", self.session.selection.len()));
                ui.weak("Ctrl+G groups them, and Ctrl+J puts a frame with a note around them.");
            }
            None => self.graph(ui),
            Some(part @ (Part::Parameter(name) | Part::Output(name))) => match (self.offered(part), part) {
                (Some(offered), _) => self.promoted(ui, part, &offered),
                (None, Part::Parameter(_)) => self.parameter(ui, name),
                (None, _) => self.output(ui, name),
            },
            Some(Part::Node(name) | Part::Start(name, _) | Part::End(name, _)) => self.node(ui, name),
        });
    }

    fn timing(&self) -> Timing {
        let session = &self.session;
        Timing { now: session.time(), span: timeline::span(session), graph_seed: session.effect.settings().seed }
    }

    /// Gives a field the value that it has been dragged to or typed.
    fn adjust(&mut self, keeper: Keeper, field: &Field<'_>, value: Value) {
        if let Some(constant) = self.session.kept(keeper, field.port, field.given) {
            self.session.set_constant(&constant, value);
        }
    }

    /// A box's name, to be edited.
    fn name(&mut self, ui: &mut Ui, part: &Part, name: &str) {
        let Some(new) = widgets::row(ui, "Name", "", false, |ui| widgets::text(ui, name, "A name")).0 else { return };
        if self.session.rename(part, new.trim()) {
            self.session.selection = [match part.clone() {
                Part::Parameter(_) => Part::Parameter(new.trim().into()),
                Part::Output(_) => Part::Output(new.trim().into()),
                Part::Node(_) => Part::Node(new.trim().into()),
                Part::Start(_, body) | Part::End(_, body) => Part::Start(new.trim().into(), body),
            }]
            .into();
        }
    }
}
