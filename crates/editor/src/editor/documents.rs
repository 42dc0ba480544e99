//! Opening, saving and leaving graphs, without ever losing work.

use std::path::{Path, PathBuf};

use eddyline_graph::{Diagnostics, Source};
use eddyline_render::Effect;

use super::Editor;
use super::dialogs::Purpose;
use super::faults::Alert;
use crate::command::FileCommand;
use crate::export::Export;
use crate::live::Live;
use crate::session::{Session, first_message};
use crate::start::{Pick, Start};
use crate::workspace::{Pane, Workspace};

const EMPTY: &str = r#"(
    format: 1,
    fps: 30,
    outputs: {
        "image": (value: 0),
    },
)
"#;

const FLOW_MAP: &str = r#"(
    format: 1,
    fps: 30,
    parameters: {
        "size": (type: Size, default: (512, 512), help: "The map's width and height."),
        "strokes": (type: Strokes, default: Strokes([]), help: "What has been painted."),
    },
    nodes: {
        "painted": paint_flow(size: Param("size"), strokes: Param("strokes")),
    },
    outputs: {
        "flow": (value: From("painted")),
    },
)
"#;

/// Something that closes the open graph.
#[derive(Clone, Debug)]
pub enum Departure {
    /// For a graph with this text.
    New(&'static str),
    Gallery,
    Open(PathBuf),
    Quit,
}

impl Editor {
    pub(super) fn run_file(&mut self, command: FileCommand) {
        let session = self.workspace.as_ref().map(|workspace| &workspace.session);
        match (command, session) {
            (FileCommand::Quit, _) if self.export.as_ref().is_some_and(Export::is_running) => {}
            (FileCommand::New, _) => self.ask_to(Departure::New(EMPTY)),
            (FileCommand::Gallery, _) => self.ask_to(Departure::Gallery),
            (FileCommand::Quit, _) => self.ask_to(Departure::Quit),
            (FileCommand::Open, _) => self.browse(Purpose::Open),
            (_, None) => {}
            (FileCommand::Export, Some(session)) => self.export = Some(Export::new(session, &self.setting.gpu)),
            (FileCommand::Save, Some(_)) => self.save_then(None),
            (FileCommand::SaveAs, Some(_)) => self.browse(Purpose::Save(None)),
        }
    }

    pub(super) fn pick(&mut self, pick: Pick) {
        match pick {
            Pick::Empty => self.depart(Departure::New(EMPTY)),
            Pick::FlowMap => self.depart(Departure::New(FLOW_MAP)),
            Pick::Browse => self.browse(Purpose::Open),
            Pick::Graph(graph) => self.depart(Departure::Open(graph)),
            Pick::Recover(recovered) => {
                self.open(recovered.open(&self.setting));
                // The old autosave goes only once the new one stands.
                if self.workspace.as_ref().is_some_and(|workspace| self.home.autosave(Some(&workspace.session)).is_ok())
                {
                    recovered.discard();
                }
            }
        }
    }

    pub(super) fn ask_to(&mut self, departure: Departure) {
        if self.workspace.as_ref().is_some_and(|workspace| workspace.session.is_dirty()) {
            self.departure = Some(departure);
        } else {
            self.depart(departure);
        }
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        let library = self.setting.library();
        match departure {
            Departure::Gallery => self.switch_to(None),
            Departure::New(text) => self.open(
                library
                    .and_then(|library| Effect::new(Source::embedded("untitled", text), &library))
                    .map(|effect| Session::new(effect, &self.setting)),
            ),
            Departure::Open(graph) => self.open(
                library
                    .and_then(|library| Effect::open(&graph, &library))
                    .map(|effect| Session::new(effect, &self.setting)),
            ),
            Departure::Quit => {
                self.home.discard();
                self.may_close = true;
                self.context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    /// If it won't open, whatever was open stays.
    fn open(&mut self, session: Result<Session, Diagnostics>) {
        match (session, &mut self.workspace) {
            (Ok(session), _) => self.switch_to(Some(session)),
            (Err(errors), Some(workspace)) => workspace.session.complain(first_message(&errors)),
            (Err(errors), None) => self.start.complaint = Some(errors.to_string()),
        }
    }

    pub(super) fn switch_to(&mut self, session: Option<Session>) {
        if let Some(Workspace { live, .. }) = self.workspace.take() {
            live.dismiss();
            self.dismissed.push(live);
            self.home.discard();
            self.start = Start::new(&self.home);
        }
        self.export = None;
        self.workspace = session.map(|mut session| {
            if !self.home.recovered().is_empty() && !session.is_dirty() {
                session.complain("There is unsaved work from a crash. File › Gallery offers it back");
            }
            session.disk.path.iter().for_each(|path| self.home.remember(path));
            let mut workspace = Workspace::new(session, Live::start(&self.setting.gpu, &self.context));
            workspace.live.orders.cache_budget = self.home.cache_budget();
            workspace.timeline.give_orders(&workspace.session, &mut workspace.live);
            workspace
        });
        self.context.request_repaint();
    }

    pub(super) fn save_then(&mut self, departure: Option<Departure>) {
        match self.workspace.as_ref().and_then(|workspace| workspace.session.disk.path.clone()) {
            Some(path) => self.save_at(&path, departure),
            None => self.browse(Purpose::Save(departure)),
        }
    }

    pub(super) fn save_at(&mut self, path: &Path, departure: Option<Departure>) {
        let Some(Workspace { session, .. }) = &mut self.workspace else { return };
        if let Err(error) = session.save(path, &self.setting) {
            self.alert = Some(Alert::Unsaved(first_message(&error.into())));
            return;
        }
        self.home.remember(path);
        self.home.discard();
        departure.into_iter().for_each(|departure| self.depart(departure));
    }

    pub(super) fn take_dropped_files(&mut self) {
        for path in self
            .context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>())
        {
            let is = |extension| path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case(extension));
            match &mut self.workspace {
                _ if is("ron") => self.ask_to(Departure::Open(path)),
                Some(workspace) if is("json") => {
                    workspace.replay.open(&path, &self.context);
                    workspace.wanted = Some(Pane::Sheet);
                }
                Some(Workspace { canvas, session, live, .. }) => canvas.drop_file(&path, &self.context, session, live),
                None => self.start.complaint = Some("Open a graph first, then drop files into it.".into()),
            }
        }
    }
}
