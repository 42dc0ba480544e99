//! The player: an effect, its parameters and the pointer. It reloads when the file is saved.

use std::time::{Duration, Instant};

use eddyline_render::Effect;
use egui::{Key, Modifiers, RichText, Ui};
use egui_file_dialog::FileDialog;
use egui_phosphor::regular as icons;

use crate::command::{self, Command};
use crate::inspector::{self, FileFor, Panel};
use crate::live::Live;
use crate::session::Session;
use crate::timeline::Timeline;
use crate::viewer::Viewer;
use crate::{Setting, theme, workspace};

const WATCH: Duration = Duration::from_millis(400);

/// The player, apart from its window.
pub struct Player {
    setting: Setting,
    session: Session,
    live: Live,
    viewer: Viewer,
    timeline: Timeline,
    browser: Option<(FileDialog, FileFor)>,
    is_full_screen: bool,
    watched: Instant,
}

impl Player {
    /// Starts to play.
    pub fn new(context: &egui::Context, setting: Setting, effect: Effect) -> Self {
        theme::install(context);
        let (session, live) = (Session::new(effect, &setting), Live::start(&setting.gpu, context));
        Self {
            setting,
            session,
            live,
            viewer: Viewer::over_black(),
            timeline: Timeline::default(),
            browser: None,
            is_full_screen: false,
            watched: Instant::now(),
        }
    }

    /// Waits for a copy of the picture that is showing.
    pub fn picture(&self) -> Option<egui::ColorImage> {
        self.live.report.picture.as_ref()?.wait_for_image()
    }

    /// One frame of the interface.
    pub fn show(&mut self, ui: &mut Ui) {
        if !theme::is_installed(ui.ctx()) {
            return ui.ctx().request_repaint();
        }
        let was_full_screen = self.is_full_screen;
        if self.browser.is_none() && !ui.ctx().text_edit_focused() {
            self.keys(ui);
        }
        self.timeline.give_orders(&self.session, &mut self.live);
        self.live.exchange(&self.session.effect);
        Timeline::follow(ui, &mut self.session, &self.live);
        if !self.is_full_screen {
            let frame = egui::Frame::new().fill(theme::PANEL);
            egui::Panel::right("parameters")
                .default_size(300.0)
                .frame(frame)
                .show(ui, |ui| workspace::scrolled(ui, |ui| self.parameters(ui)));
            egui::Panel::bottom("timeline")
                .exact_size(40.0)
                .frame(frame.inner_margin(egui::vec2(8.0, 0.0)))
                .show(ui, |ui| self.timeline.show(ui, &mut self.session, &mut self.live));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewer.show_alone(ui, &mut self.live));
        if let Some((mut dialog, target)) = self.browser.take() {
            dialog.update(ui.ctx());
            dialog.take_picked().into_iter().for_each(|path| target.give(&path, &mut self.session));
            self.browser = (*dialog.state() == egui_file_dialog::DialogState::Open).then_some((dialog, target));
        }
        if self.is_full_screen != was_full_screen {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Fullscreen(self.is_full_screen));
        }
        if self.watched.elapsed() >= WATCH {
            self.watched = Instant::now();
            self.session.watch(&self.setting, false);
        }
        self.timeline.give_orders(&self.session, &mut self.live);
        self.live.exchange(&self.session.effect);
        ui.ctx().request_repaint_after(WATCH);
    }

    fn keys(&mut self, ui: &Ui) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        self.is_full_screen = (self.is_full_screen ^ (pressed(Key::F) | pressed(Key::F11)))
            && !ui.input(|input| input.key_pressed(Key::Escape));
        for command in command::pressed(ui.ctx(), false) {
            match command {
                Command::Time(command) => Timeline::run(command, &self.session, &mut self.live),
                Command::File(command::FileCommand::Quit) => ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close),
                _ => {}
            }
        }
    }

    fn parameters(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.heading(theme::title(&self.session.name()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.is_full_screen |= theme::icon_button(ui, icons::ARROWS_OUT, "Full screen (F)", false).clicked();
            });
        });
        ui.label(RichText::new(&self.session.document().graph.description).size(12.0).weak());
        ui.add_space(8.0);
        let mut panel = Panel { session: &mut self.session, live: &mut self.live, wants_file: None };
        inspector::parameters(&mut panel, ui);
        if let Some(target) = panel.wants_file {
            let mut dialog = crate::file_dialog(self.setting.working_folder.clone());
            dialog.pick_file();
            self.browser = Some((dialog, target));
        }
        if let Some((why, true, _)) = &self.session.notice {
            ui.colored_label(theme::ERROR, why);
        }
    }
}
