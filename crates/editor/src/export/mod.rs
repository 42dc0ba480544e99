//! The export dialog. It edits one of the graph's exports, and runs the same job as `eddyline render`.

mod draft;
mod files;
mod options;
mod running;

use std::path::{Path, PathBuf};

use eddyline_gpu::Gpu;
use eddyline_render::Error;
use egui::Ui;

use crate::inspector::widgets;
use crate::live::Live;
use crate::replay::{self, Replay};
use crate::session::Session;
use crate::theme;
use draft::{Draft, Fault, File};
use running::{Order, Running, Written};

const WIDTH: f32 = 660.0;

pub struct Export {
    draft: Draft,
    /// The draft that was last checked, and what was wrong with it.
    checked: Option<(Draft, Option<Fault>)>,
    /// The files that were last rendered to, which may be written again unasked.
    claimed: Option<(String, Vec<File>)>,
    /// Whether a list or a text was open in the last frame, so that Escape leaves only that.
    was_engaged: bool,
    running: Option<Running>,
    outcome: Option<Outcome>,
}

/// What came of the last press of Render.
enum Outcome {
    InTheWay(PathBuf),
    /// And whether there is a sheet among it.
    Written(Box<Written>, bool),
    Failed(String),
}

pub enum Wish {
    Close,
    Browse(Choosing),
    /// Close, and show the sheet that was written.
    Replay,
}

/// What a path is being chosen for.
#[derive(Clone, Copy)]
pub enum Choosing {
    Folder,
    Mesh,
}

impl Export {
    pub fn new(session: &Session, gpu: &Gpu) -> Self {
        Self {
            draft: Draft::new(session, None, &gpu.target()),
            checked: None,
            claimed: None,
            was_engaged: false,
            running: None,
            outcome: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn give(&mut self, choosing: Choosing, path: &Path, session: &Session) {
        match choosing {
            Choosing::Folder => self.draft.folder = path.display().to_string(),
            Choosing::Mesh => drop(self.draft.options.insert("mesh", session.path_text(path))),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        live: &mut Live,
        replay: &mut Replay,
        gpu: &Gpu,
    ) -> Option<Wish> {
        ui.set_width(WIDTH);
        ui.heading("Export");
        self.collect(session, replay);
        if !session.document().exports.is_empty() {
            ui.add_enabled_ui(self.running.is_none(), |ui| self.offer_named(ui, session, gpu));
        }
        // A fault comes or goes only between gestures, so that nothing moves under the pointer.
        let is_at_rest = !ui.ctx().text_edit_focused() && !ui.input(|input| input.pointer.any_down());
        if is_at_rest && self.checked.as_ref().is_none_or(|(draft, _)| *draft != self.draft) {
            self.check(session, gpu);
        }
        let height = ui.ctx().content_rect().height() - 130.0 - ui.min_rect().height();
        let form = egui::ScrollArea::vertical().max_height(height);
        let wish = form.min_scrolled_height(height).show(ui, |ui| {
            let fault = self.checked.as_ref().and_then(|(_, fault)| fault.as_ref());
            let wish = ui.add_enabled_ui(self.running.is_none(), |ui| {
                let outputs = files::outputs(session, &live.report.survey, &self.draft);
                let for_files = files::show(ui, &mut self.draft, &outputs);
                for_files.or(options::show(ui, &mut self.draft, &outputs, fault))
            });
            ui.add_space(6.0);
            self.report(ui, replay);
            ui.add_space(4.0);
            wish.inner
        });
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let buttons =
            ui.allocate_ui_with_layout(egui::vec2(WIDTH, 26.0), layout, |ui| self.buttons(ui, session, live, gpu));
        self.was_engaged = egui::Popup::is_any_open(ui.ctx()) || ui.ctx().text_edit_focused();
        wish.inner.map(Wish::Browse).or(buttons.inner)
    }

    /// Choosing another export starts its draft afresh.
    fn offer_named(&mut self, ui: &mut Ui, session: &Session, gpu: &Gpu) {
        let exports = &session.document().exports;
        let names: Vec<_> = [None].into_iter().chain(exports.keys().cloned().map(Some)).collect();
        let titles: Vec<_> = names.iter().map(|name| name.as_deref().unwrap_or("As in the viewer")).collect();
        let old = names.iter().position(|name| *name == self.draft.name);
        if let Some(new) = widgets::choice(ui, "Which export", &titles, old, 220.0) {
            (self.draft, self.outcome) = (Draft::new(session, names[new].clone(), &gpu.target()), None);
        }
        let Some(named) = self.draft.name.as_ref().and_then(|name| exports.get(name)) else { return };
        let values = named.set.iter().filter_map(|(name, value)| Some(format!("{name} = {}", value.typed()?)));
        for line in [&named.description, &Vec::from_iter(values).join(",  ")] {
            if !line.is_empty() {
                ui.weak(line);
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live, gpu: &Gpu) -> Option<Wish> {
        if let Some(running) = &self.running {
            if ui.button("Cancel").clicked() {
                running.cancel();
            }
            ui.add(egui::ProgressBar::new(running.share()).show_percentage().corner_radius(4));
            ui.ctx().request_repaint_after_secs(0.25);
            return None;
        }
        let is_warned = matches!(self.outcome, Some(Outcome::InTheWay(_)));
        if ui.add(theme::main_button(if is_warned { "Replace" } else { "Render" })).clicked()
            && let Some(order) = self.check(session, gpu)
        {
            let claim = Some((self.draft.folder.clone(), self.draft.files.clone()));
            self.outcome =
                order.first_in_the_way().filter(|_| !is_warned && claim != self.claimed).map(Outcome::InTheWay);
            if self.outcome.is_none() {
                (self.claimed, self.running) = (claim, Some(Running::start(order, gpu, ui.ctx())));
                live.orders.is_playing = false;
            }
        }
        if matches!(self.outcome, Some(Outcome::Written(_, true))) && ui.button("Play the sheet").clicked() {
            return Some(Wish::Replay);
        }
        let help = "Write these settings into the graph without rendering, for `eddyline render`";
        if ui.button("Keep settings").on_hover_text(theme::quoted(help)).clicked() && self.check(session, gpu).is_some()
        {
            self.draft.remember(session);
            return Some(Wish::Close);
        }
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape)) && !self.was_engaged;
        (ui.button("Close").clicked() || is_escaped).then_some(Wish::Close)
    }

    /// What the draft asks for, unless a render would refuse that.
    fn check(&mut self, session: &Session, gpu: &Gpu) -> Option<Order> {
        let order = self.draft.order(session).and_then(|order| order.check(gpu).map(|()| order));
        self.outcome.take_if(|outcome| !matches!(outcome, Outcome::Written(..)) || order.is_err());
        self.checked = Some((self.draft.clone(), order.as_ref().err().cloned()));
        order.ok()
    }

    /// Takes the result of a render that has ended.
    fn collect(&mut self, session: &mut Session, replay: &mut Replay) {
        let Some(running) = self.running.take_if(|running| running.has_ended()) else { return };
        self.outcome = Some(match running.finish() {
            Err(Error::Cancelled) => Outcome::Failed("Cancelled. The files that were finished are kept.".into()),
            Err(error) => Outcome::Failed(Fault::from(error).text),
            Ok(mut written) => {
                self.draft.remember(session);
                let has_sheet = written.flipbook.take().map(|flipbook| replay.play(flipbook)).is_some();
                Outcome::Written(Box::new(written), has_sheet)
            }
        });
    }

    fn report(&self, ui: &mut Ui, replay: &Replay) {
        let fault = self.checked.as_ref().and_then(|(_, fault)| fault.as_ref()).filter(|fault| fault.at.is_none());
        match (fault, &self.outcome) {
            (Some(Fault { text: why, .. }), _) | (_, Some(Outcome::Failed(why))) => {
                ui.colored_label(theme::ERROR, theme::quoted(why));
            }
            (_, Some(Outcome::InTheWay(file))) => {
                ui.colored_label(theme::ACCENT, format!("{} exists already.", file.display()));
            }
            (_, Some(Outcome::Written(written, has_sheet))) => {
                let folder = written.paths.first().and_then(|path| path.parent()).unwrap_or(Path::new(""));
                let names =
                    written.paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
                let names = Vec::from_iter(names).join(", ");
                ui.colored_label(theme::GOOD, format!("Written to {}: {names}", folder.display()));
                written.warnings.iter().for_each(|warning| _ = ui.colored_label(theme::ACCENT, theme::quoted(warning)));
                match replay.findings().filter(|_| *has_sheet) {
                    Some(findings) => replay::findings(ui, findings),
                    None => written.notes.iter().for_each(|note| _ = ui.weak(theme::quoted(note))),
                }
            }
            (None, None) => {}
        }
    }
}
