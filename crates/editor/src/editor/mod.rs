//! The editor's window: its menus and keys, and the start screen or the open graph.

mod dialogs;
mod documents;
mod faults;

use std::time::{Duration, Instant};

use eddyline_graph::Document;
use eddyline_render::Effect;
use egui::{RichText, Ui};
use egui_tiles::Tree;

use crate::command::{self, Command, FileCommand, GraphCommand};
use crate::export::Export;
use crate::live::Live;
use crate::session::{Home, Level, Session};
use crate::start::Start;
use crate::timeline::Timeline;
use crate::workspace::{Pane, Workspace, usual_panels};
use crate::{Setting, theme};
use dialogs::Browser;
use documents::Departure;
use faults::Alert;

/// How often unsaved work is written aside, and the disk looked at.
const CHORES: Duration = Duration::from_millis(700);
const NOTICE: Duration = Duration::from_secs(7);
const HINT: &str = "Tab adds a node · V views one · double click enters a group · F1 lists the keys";

/// The editor, apart from its window.
pub struct Editor {
    setting: Setting,
    context: egui::Context,
    home: Home,
    start: Start,
    workspace: Option<Workspace>,
    panels: Option<Tree<Pane>>,
    /// The threads of closed graphs, until they have finished the passes that they were in.
    dismissed: Vec<Live>,
    export: Option<Export>,
    browser: Option<Browser>,
    alert: Option<Alert>,
    /// What the user wants to leave unsaved work for.
    departure: Option<Departure>,
    /// Commands for the next frame.
    waiting: Vec<Command>,
    shows_keys: bool,
    may_close: bool,
    title: String,
    chores_done: Instant,
}

impl Editor {
    /// Opens on a graph, or else on the start screen.
    pub fn new(context: &egui::Context, setting: Setting, effect: Option<Effect>) -> Self {
        let home = Home::new(setting.home.clone());
        let mut editor = Self::empty(context, setting, home);
        editor.switch_to(effect.map(|effect| Session::new(effect, &editor.setting)));
        editor
    }

    fn empty(context: &egui::Context, setting: Setting, home: Home) -> Self {
        theme::install(context);
        Self {
            setting,
            context: context.clone(),
            start: Start::new(&home),
            home,
            workspace: None,
            panels: None,
            dismissed: Vec::new(),
            export: None,
            browser: None,
            alert: None,
            departure: None,
            waiting: Vec::new(),
            shows_keys: false,
            may_close: false,
            title: String::new(),
            chores_done: Instant::now(),
        }
    }

    /// The open graph, with a name for every node.
    pub fn document(&self) -> Option<&Document> {
        self.workspace.as_ref().map(|workspace| workspace.session.document())
    }

    /// Gives the window to the canvas of the group that `trail` leads to, paused, and unless it `runs`, never started.
    pub fn study(&mut self, trail: Vec<String>, runs: bool) -> Result<(), String> {
        let workspace = self.workspace.as_mut().ok_or("no graph is open")?;
        if let Some(name) = trail.get(Level::at(&workspace.session.effect, &trail).depth) {
            return Err(format!("there is no group called `{name}` there"));
        }
        workspace.session.go_to(trail);
        workspace.enlarge(Pane::Graph);
        (workspace.live.orders.is_playing, workspace.live.orders.is_held) = (false, !runs);
        Ok(())
    }

    /// Whether the viewer shows the last edit, or the reason that it can't.
    pub fn is_settled(&self) -> bool {
        self.workspace
            .as_ref()
            .is_none_or(|Workspace { live, viewer, .. }| live.is_settled() && viewer.viewport.is_settled(live))
    }

    /// Waits for a copy of the picture in the viewer.
    pub fn picture(&self) -> Option<egui::ColorImage> {
        self.workspace.as_ref()?.live.report.picture.as_ref()?.wait_for_image()
    }

    /// Waits for a copy of what the viewport lays over the viewer: its lines and, in a free view, its picture and grid.
    pub fn scenery(&self) -> Option<egui::ColorImage> {
        self.workspace.as_ref()?.viewer.viewport.image()
    }

    /// How many plans have been made of the open graph.
    pub fn plans(&self) -> u64 {
        self.workspace.as_ref().map_or(0, |workspace| workspace.live.report.plans)
    }

    /// How many frames of it have been simulated, each as often as it has been.
    pub fn frames_simulated(&self) -> u64 {
        self.workspace.as_ref().map_or(0, |workspace| workspace.live.report.simulated)
    }

    /// Waits for the numbers in the viewer, at a place that runs from 0 to 1 across its picture and up it.
    pub fn value_at(&self, place: [f32; 2]) -> Option<Vec<f32>> {
        self.workspace.as_ref()?.live.report.picture.as_ref()?.wait_for_value(place)
    }

    /// Waits for a copy of what the take shows beside the viewer's picture.
    pub fn take_picture(&self) -> Option<egui::ColorImage> {
        let workspace = self.workspace.as_ref()?;
        workspace.viewer.take.as_ref()?.picture(&workspace.live.report)?.wait_for_image()
    }

    /// The frame that the viewer shows, and whether that has come from the cache ahead of the simulation.
    pub fn pictured(&self) -> Option<(u64, bool)> {
        self.workspace.as_ref().map(|workspace| (workspace.live.report.pictured, workspace.live.report.is_behind))
    }

    /// The picture in the panel that plays sheets.
    pub fn sheet_picture(&self) -> Option<std::sync::Arc<egui::ColorImage>> {
        self.workspace.as_ref()?.replay.picture()
    }

    /// One frame of the interface.
    pub fn show(&mut self, ui: &mut Ui) {
        if !theme::is_installed(ui.ctx()) {
            return ui.ctx().request_repaint();
        }
        let was_typing = ui.ctx().text_edit_focused();
        let is_busy = self.has_dialog() || self.workspace.as_ref().is_some_and(Workspace::has_keys);
        let mut commands =
            if is_busy || ui.input(|input| input.pointer.any_down()) { Vec::new() } else { self.keys(ui) };
        if let Some(workspace) = &mut self.workspace {
            workspace.live.exchange(&workspace.session.effect);
            Timeline::follow(ui, &mut workspace.session, &workspace.live);
            let bar = |margin| egui::Frame::new().fill(theme::DEEPEST).inner_margin(margin);
            commands.extend(
                egui::Panel::top("menus")
                    .frame(bar(egui::vec2(8.0, 4.0)))
                    .show_separator_line(false)
                    .show(ui, |ui| menus(ui, workspace))
                    .inner,
            );
            egui::Panel::bottom("status")
                .frame(bar(egui::vec2(10.0, 1.0)))
                .show_separator_line(false)
                .show(ui, |ui| status(ui, workspace, &self.setting));
            let panels = self.panels.get_or_insert_with(usual_panels);
            egui::CentralPanel::no_frame().show(ui, |ui| workspace.show(ui, panels));
        } else if let Some(pick) = self.start.show(ui) {
            self.pick(pick);
        }
        // A text box hands over its text in the frame after it is left, and a save must wait for that.
        std::mem::take(&mut self.waiting).into_iter().for_each(|command| self.run(command));
        if was_typing && !commands.is_empty() {
            ui.memory_mut(|memory| memory.stop_text_input());
            self.waiting = commands;
            ui.ctx().request_repaint();
        } else {
            commands.into_iter().for_each(|command| self.run(command));
        }
        self.take_dropped_files();
        self.dialogs();
        self.end_frame();
    }

    fn keys(&mut self, ui: &Ui) -> Vec<Command> {
        let viewport = self.workspace.as_mut().map(|workspace| &mut workspace.viewer.viewport);
        let is_in_viewport = viewport.is_some_and(|viewport| std::mem::take(&mut viewport.is_hovered));
        let mut commands = command::pressed(ui.ctx(), is_in_viewport);
        let Some(workspace) = self.workspace.as_mut().filter(|_| !ui.ctx().text_edit_focused()) else {
            return commands;
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Copy => commands.push(Command::Graph(GraphCommand::Copy)),
                egui::Event::Cut => commands.push(Command::Graph(GraphCommand::Cut)),
                egui::Event::Paste(_) if workspace.is_editing_keys() => {
                    commands.push(Command::Graph(GraphCommand::Paste));
                }
                egui::Event::Paste(text) => workspace.canvas.paste_text(&text, ui.ctx(), &mut workspace.session),
                _ => {}
            }
        }
        commands
    }

    fn run(&mut self, command: Command) {
        if let (Command::Graph(command), Some(workspace)) = (command, &mut self.workspace)
            && workspace.is_editing_keys()
            && workspace.animator.run(command, &self.context, &mut workspace.session)
        {
            return self.context.request_repaint();
        }
        match (command, &mut self.workspace) {
            (Command::File(command), _) => self.run_file(command),
            (Command::ShowKeys, _) => self.shows_keys = true,
            (Command::ResetPanels, _) => self.panels = None,
            (_, None) => {}
            (Command::Enlarge, Some(workspace)) => workspace.is_enlarged ^= true,
            (Command::Undo, Some(workspace)) => workspace.session.undo(),
            (Command::Redo, Some(workspace)) => workspace.session.redo(),
            (Command::Time(command), Some(Workspace { session, live, .. })) => Timeline::run(command, session, live),
            (Command::View(command), Some(Workspace { session, live, viewer, .. })) => {
                viewer.run_view(command, session, live);
            }
            (Command::Paint(command), Some(Workspace { session, viewer, .. })) => viewer.run(command, session),
            (Command::Graph(command), Some(Workspace { session, live, canvas, wanted, .. })) => {
                // The palette holds the keys until it is answered, so it must be in sight.
                if command == GraphCommand::Add {
                    *wanted = Some(Pane::Graph);
                }
                canvas.run(command, &self.context, session, live);
            }
        }
        self.context.request_repaint();
    }

    fn end_frame(&mut self) {
        let context = self.context.clone();
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.run_file(FileCommand::Quit);
        }
        let is_pointer_down = context.input(|input| input.pointer.any_down());
        if self.chores_done.elapsed() >= CHORES && !is_pointer_down {
            self.chores();
        }
        let mut title = "eddyline".to_owned();
        if let Some(Workspace { session, live, timeline, animator, .. }) = &mut self.workspace {
            if !is_pointer_down && !context.text_edit_focused() && !animator.is_busy() {
                session.history.end_gesture();
            }
            if live.has_ended() {
                session.complain("The preview has stopped on a fault of eddyline's. Save, and open the graph again");
            }
            self.home.keep_cache_budget(live.orders.cache_budget);
            session.steer(live);
            timeline.give_orders(session, live);
            live.exchange(&session.effect);
            title = format!("{}{} – eddyline", session.name(), if session.is_dirty() { "*" } else { "" });
            context.request_repaint_after(CHORES);
        }
        if title != std::mem::replace(&mut self.title, title.clone()) {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }

    fn chores(&mut self) {
        self.chores_done = Instant::now();
        self.dismissed.retain(|live| !live.has_ended());
        if let Some(Workspace { session, .. }) = self.workspace.as_mut().filter(|_| !self.may_close) {
            session.watch(&self.setting, true);
            if let Err(why) = self.home.autosave(Some(session)) {
                session.complain(format!("Unsaved work is not being kept safe: {why}"));
            }
        }
    }
}

fn menus(ui: &mut Ui, workspace: &Workspace) -> Option<Command> {
    let (can_undo, can_redo) = workspace.session.history.can_step();
    let is_enabled = |command| match command {
        Command::Undo => can_undo,
        Command::Redo => can_redo,
        Command::Graph(GraphCommand::Leave) => !workspace.session.trail.is_empty(),
        Command::Graph(GraphCommand::Annotate) => true,
        Command::View(_) => workspace.live.report.scene.is_some(),
        _ if command::NODE_MENU.iter().flatten().any(|entry| entry.0 == command) => {
            !workspace.session.selection.is_empty()
        }
        _ => true,
    };
    let bar = egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        let chosen = command::MENUS
            .iter()
            .filter_map(|(name, entries)| ui.menu_button(*name, |ui| command::menu(ui, entries, is_enabled)).inner?)
            .last();
        let buttons = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let export = ui.add(theme::main_button("Export")).clicked().then_some(Command::File(FileCommand::Export));
            export.or((workspace.is_enlarged && ui.button("Show all panels").clicked()).then_some(Command::Enlarge))
        });
        chosen.or(buttons.inner)
    });
    bar.inner
}

fn status(ui: &mut Ui, workspace: &mut Workspace, setting: &Setting) {
    let session = &mut workspace.session;
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.label(RichText::new(setting.gpu.adapter().to_string()).size(11.0).weak());
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                if session.disk.has_conflict {
                    ui.colored_label(theme::ACCENT, "The file has changed on disk, and so has this graph.");
                    if ui.small_button("Take the file's").clicked() {
                        session.reload(setting);
                    }
                    if ui.small_button("Keep mine").clicked() {
                        session.disk.forget();
                    }
                    return;
                }
                let notice = session.notice.as_ref().filter(|(.., when)| when.elapsed() < NOTICE);
                let text = notice.map_or(
                    RichText::new(workspace.viewer.hint.unwrap_or(HINT)).size(11.0).weak(),
                    |(text, is_bad, _)| {
                        RichText::new(text).size(12.0).color(if *is_bad { theme::ERROR } else { theme::BRIGHT })
                    },
                );
                ui.add(egui::Label::new(text).truncate());
            });
        });
    });
}
