//! A user at an editor with no window.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use eddyline_editor::{Editor, Offscreen, Setting};
use eddyline_gpu::Gpu;
use eddyline_graph::{Document, Graph};
use eddyline_render::{Effect, built_in};
use egui::accesskit::Role;
use egui::{ColorImage, Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, TestRenderer};
use tempfile::TempDir;

static GPU: LazyLock<Gpu> = LazyLock::new(|| eddyline_render::device::open(None).unwrap());

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct User {
    pub screen: Harness<'static, Option<Editor>>,
    pub folder: Arc<TempDir>,
    patience: Duration,
}

struct Drawn(Offscreen);

impl TestRenderer for Drawn {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        self.0.update(delta);
    }
}

pub fn setting(folder: &Path) -> Setting {
    Setting { gpu: GPU.clone(), folders: Vec::new(), home: folder.join("home"), working_folder: folder.into() }
}

pub fn open(graph: &Path) -> Effect {
    Effect::open(graph, &built_in::library().unwrap()).unwrap()
}

impl User {
    pub fn at_start() -> Self {
        Self::with(TempDir::new().unwrap().into(), None)
    }

    /// With this graph open from `graph.ron`, and paused at frame 0.
    pub fn editing(text: &str) -> Self {
        Self::editing_on(GPU.clone(), text)
    }

    pub fn editing_on(gpu: Gpu, text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("graph.ron"), text).unwrap();
        let effect = open(&folder.path().join("graph.ron"));
        let setting = Setting { gpu, ..setting(folder.path()) };
        let mut user = Self::at(folder.into(), |context| Editor::new(context, setting, Some(effect)));
        user.pause();
        user
    }

    pub fn with(folder: Arc<TempDir>, effect: Option<Effect>) -> Self {
        let setting = setting(folder.path());
        Self::at(folder, |context| Editor::new(context, setting, effect))
    }

    /// At the window that opens after a device has failed.
    pub fn revived(mut self, fault: eddyline_gpu::Error) -> Self {
        let editor = self.screen.state_mut().take().unwrap();
        Self::at(self.folder, move |context| editor.revive(context, GPU.clone(), &fault))
    }

    /// In a window of this size that can be drawn. Its effects are whole ones, which may take minutes on a CPU.
    pub fn in_sight(size: egui::Vec2, effect: Option<Effect>) -> (Self, Offscreen) {
        let (folder, offscreen) = (TempDir::new().unwrap(), Offscreen::new(&GPU));
        let (setting, theirs) = (setting(folder.path()), offscreen.clone());
        let screen = Harness::builder().with_size(size).renderer(Drawn(offscreen.clone()));
        let make = move |context: &egui::Context| {
            theirs.attach(context);
            Editor::new(context, setting, effect)
        };
        (Self { patience: 10 * PATIENCE, ..Self::before(screen, folder.into(), make) }, offscreen)
    }

    fn at(folder: Arc<TempDir>, make: impl FnOnce(&egui::Context) -> Editor + 'static) -> Self {
        Self::before(Harness::builder().with_size([4000.0, 1400.0]), folder, make)
    }

    fn before(
        screen: HarnessBuilder<Option<Editor>>,
        folder: Arc<TempDir>,
        make: impl FnOnce(&egui::Context) -> Editor + 'static,
    ) -> Self {
        let mut make = Some(make);
        let show = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            editor.get_or_insert_with(|| make.take().unwrap()(ui.ctx())).show(ui);
        };
        let mut screen = screen.with_step_dt(0.1).build_ui_state(show, None);
        screen.run_steps(4);
        Self { screen, folder, patience: PATIENCE }
    }

    pub fn editor(&self) -> &Editor {
        self.screen.state().as_ref().unwrap()
    }

    pub fn document(&self) -> &Document {
        self.editor().document().unwrap()
    }

    pub fn graph(&self) -> &Graph {
        &self.document().graph
    }

    /// What one input of one node is set to, as a file has it.
    pub fn input(&self, node: &str, input: &str) -> Option<String> {
        self.graph().node(node).unwrap().inputs.get(input).map(|input| input.item.to_string())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn array(&self, name: &str) -> eddyline_io::Array {
        eddyline_io::read(eddyline_io::Source::File(&self.path(name))).unwrap().array
    }

    /// Runs `eddyline render` in the folder.
    #[track_caller]
    pub fn render(&self, arguments: &[&str]) {
        let mut command = Command::new(std::env::var_os("CARGO_BIN_EXE_eddyline").expect("Cargo names it"));
        let output = command.arg("render").args(arguments).current_dir(self.folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.screen.run_steps(2);
        while !is_so(self) {
            assert!(began.elapsed() < self.patience, "it never came about");
            std::thread::sleep(Duration::from_millis(20));
            self.screen.step();
        }
        self.screen.step();
    }

    pub fn picture(&mut self) -> ColorImage {
        self.wait_until(|user| user.editor().is_settled());
        self.editor().picture().expect("there is a picture")
    }

    /// The first number at the middle of the viewer, to a hundredth.
    pub fn value(&mut self) -> f32 {
        self.wait_until(|user| user.editor().is_settled());
        self.wait_until(|user| user.editor().is_settled());
        (100.0 * self.editor().value_at([0.5; 2]).expect("there is a picture")[0]).round() / 100.0
    }

    pub fn sees(&self, text: &str) -> bool {
        self.screen.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether something has just this label.
    pub fn has(&self, label: &str) -> bool {
        self.screen.query_all_by_label(label).next().is_some()
    }

    #[track_caller]
    pub fn number(&self, name: &str) -> f64 {
        self.screen.get_by_role_and_label(Role::SpinButton, name).accesskit_node().numeric_value().unwrap()
    }

    pub fn pause(&mut self) {
        self.press(Key::Space);
        self.press(Key::Home);
    }

    #[track_caller]
    pub fn screen_rect(&self, label: &str) -> egui::Rect {
        self.screen.get_all_by_label(label).last().unwrap().rect()
    }

    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        self.screen_rect(label).center()
    }

    #[track_caller]
    pub fn place_of_text(&self, text: &str) -> Pos2 {
        self.screen.get_by_label_contains(text).rect().center()
    }

    /// A place that runs from 0 to 1 across a square picture that fits the viewer, and up it.
    pub fn in_picture(&self, x: f32, y: f32) -> Pos2 {
        let viewer = self.screen.get_by_label("The viewer's picture").rect();
        viewer.center() + viewer.size().min_elem() * egui::vec2(x - 0.5, 0.5 - y)
    }

    /// A place on the canvas, in columns and rows of nodes.
    pub fn spot(column: f32, row: f32) -> Pos2 {
        pos2(1260.0 + 220.0 * column, 130.0 + 200.0 * row)
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.screen.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: self.screen.ctx.input(|input| input.modifiers),
        });
        self.screen.step();
    }

    pub fn point_at(&mut self, at: Pos2) {
        self.screen.hover_at(at);
        self.screen.run_steps(2);
    }

    pub fn hold(&mut self, at: Pos2) {
        self.point_at(at);
        self.button(at, PointerButton::Primary, true);
    }

    pub fn let_go(&mut self, at: Pos2) {
        self.point_at(at);
        self.button(at, PointerButton::Primary, false);
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.point_at(from);
        self.button(from, button, true);
        [0.3, 0.6, 1.0].into_iter().filter(|_| from != to).for_each(|share| self.point_at(from.lerp(to, share)));
        self.button(to, button, false);
        self.screen.run_steps(4);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, from, to);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.drag(self.place_of(label), self.place_of(label));
    }

    /// A click whose press and release come in one frame, as a touchpad's do.
    #[track_caller]
    pub fn tap(&mut self, label: &str) {
        let (pos, button, modifiers) = (self.place_of(label), PointerButton::Primary, Modifiers::NONE);
        self.point_at(pos);
        let events = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        self.screen.input_mut().events.extend(events);
        self.screen.run_steps(4);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.screen.key_press_modifiers(modifiers, key);
        self.screen.run_steps(3);
    }

    pub fn control(&mut self, key: Key) {
        self.press_with(Modifiers::COMMAND, key);
    }

    /// Types over whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.control(Key::A);
        self.screen.event(Event::Text(text.into()));
        self.screen.run_steps(2);
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    #[track_caller]
    pub fn choose(&mut self, list: &str, entry: &str) {
        self.tap(list);
        self.tap(entry);
    }

    pub fn add(&mut self, search: &str, at: Pos2) {
        self.point_at(at);
        self.press(Key::Tab);
        self.enter(search);
    }

    #[track_caller]
    pub fn wire(&mut self, from: &str, into: &str) {
        self.drag(self.place_of(&format!("from {from}")), self.place_of(&format!("into {into}")));
    }

    /// Types into the number with this name.
    #[track_caller]
    pub fn set(&mut self, name: &str, text: &str) {
        let at = self.screen.get_by_role_and_label(Role::SpinButton, name).rect().center();
        self.drag(at, at);
        self.enter(text);
    }

    /// Drops a file of the folder on the window.
    pub fn drop_file(&mut self, name: &str) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);

        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }

        let dropped = Arc::new(Dropped(self.path(name)));
        self.screen.input_mut().dropped_files.push(dropped);
        self.screen.run_steps(3);
    }

    pub fn save_as(&mut self, name: &str) {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.screen.run_steps(4);
        self.enter(name);
        self.wait_until(|user| user.path(name).exists());
    }
}
