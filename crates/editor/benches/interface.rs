//! Times the editor's own work on a graph of 500 nodes, and how soon a dragged value shows; then in the viewport.
//! Drawing the triangles is the GPU's work, and is left out.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use eddyline_editor::{Editor, Offscreen, Setting};
use eddyline_gpu::Gpu;
use eddyline_graph::Source;
use eddyline_render::{Effect, built_in};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2, vec2};

const NODES: usize = 500;
/// In a 1920×1080 window: a place on the canvas, and the graph's one parameter.
const CANVAS: Pos2 = pos2(1000.0, 500.0);
const PARAMETER: Pos2 = pos2(1720.0, 168.0);
/// The same: a place in the viewer with nothing on it.
const VIEWER: Pos2 = pos2(150.0, 250.0);
const FIRE: &str = r#"(format: 2, nodes: {
    "torch": emitter(position: (0.5, 0.2, 0.5), smoke: 0, fuel: 1),
    "rock": collider(position: (0.6, 0.8, 0.5)),
    "eye": free_camera(position: (1.5, 1.2, 4), aim: (0.5, 0.7, 0.5)),
    "fire": fire_3d(size: (16, 24, 16), detail: 1, picture: (160, 120), emitters: From("torch"), colliders: From("rock"), camera: From("eye")),
}, outputs: {"image": (value: From("fire"))})"#;

struct Window {
    gpu: Gpu,
    context: egui::Context,
    editor: Editor,
}

impl Window {
    /// Paused, on a graph.
    fn open(gpu: &Gpu, home: &Path, graph: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let effect = Effect::new(Source::embedded("graph", graph), &built_in::library()?)?;
        let (context, setting) =
            (egui::Context::default(), Setting { home: home.into(), ..Setting::new(gpu.clone(), Vec::new()) });
        Offscreen::new(gpu).attach(&context);
        let mut window = Self { gpu: gpu.clone(), editor: Editor::new(&context, setting, Some(effect)), context };
        (0..3).for_each(|_| _ = window.frame(Vec::new()));
        window.press(Key::Space);
        Ok(window)
    }

    fn input(events: Vec<Event>) -> egui::RawInput {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        egui::RawInput { screen_rect, events, ..Default::default() }
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let began = Instant::now();
        let mut output = self.context.run_ui(Self::input(events), |ui| self.editor.show(ui));
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.textures_delta.clear();
        began.elapsed()
    }

    fn press(&mut self, key: Key) {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: Modifiers::NONE,
                })
                .into(),
        );
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
    }

    fn settle(&mut self) {
        (0..2).for_each(|_| _ = self.frame(Vec::new()));
        while !self.editor.is_settled() {
            std::thread::sleep(Duration::from_millis(5));
            self.frame(Vec::new());
        }
    }

    /// The middle of what has this label.
    fn find(&mut self, label: &str) -> Pos2 {
        self.context.enable_accesskit();
        let mut output = self.context.run_ui(Self::input(Vec::new()), |ui| self.editor.show(ui));
        output.textures_delta.clear();
        self.context.disable_accesskit();
        let mut nodes = output.platform_output.accesskit_update.into_iter().flat_map(|update| update.nodes);
        let bounds = nodes.find(|(_, node)| node.label() == Some(label)).and_then(|(_, node)| node.bounds());
        let bounds = bounds.unwrap_or_else(|| panic!("there is no `{label}`"));
        pos2(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32)
    }

    /// A drag in the viewport, from when it is under way.
    fn time_dragging(&mut self, what: &str, from: Pos2) {
        self.settle();
        self.button(from, PointerButton::Primary, true);
        for out in [10.0, 20.0] {
            self.frame(vec![Event::PointerMoved(from + vec2(out, 0.0))]);
            self.settle();
        }
        let (plans, pipelines, before) = (self.editor.plans(), self.gpu.pipeline_count(), self.editor.scenery());
        let frames = (0..200).map(|step| {
            std::thread::sleep(Duration::from_millis(16));
            self.frame(vec![Event::PointerMoved(from + vec2(21.0 + (step % 40) as f32, 0.0))])
        });
        report(what, frames.collect());
        self.settle();
        assert!(self.editor.scenery() != before, "the drag moved nothing");
        println!("    plans: {}, shaders: {}", self.editor.plans() - plans, self.gpu.pipeline_count() - pipelines);
        self.button(from + vec2(60.0, 0.0), PointerButton::Primary, false);
        self.settle();
    }

    fn time_panning(&mut self, what: &str) {
        self.settle();
        self.button(CANVAS, PointerButton::Middle, true);
        report(
            what,
            (0..200)
                .map(|step| self.frame(vec![Event::PointerMoved(CANVAS + vec2((step % 40) as f32, 0.0))]))
                .collect(),
        );
        self.button(CANVAS, PointerButton::Middle, false);
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!(
        "{what}: {:.2?} median, {:.2?} at the 95th percentile",
        times[times.len() / 2],
        times[times.len() * 95 / 100]
    );
}

/// Twenty rows of twenty-five, each wired to two nodes of the column before.
fn lattice() -> String {
    let mut nodes = String::new();
    for node in 0..NODES {
        let source = |row: usize| {
            if node < 20 {
                r#"From("canvas")"#.into()
            } else {
                format!(r#"From("n{}")"#, node / 20 * 20 - 20 + row % 20)
            }
        };
        writeln!(nodes, r#""n{node}": mix(a: {}, b: {}),"#, source(node), source(node + 1))
            .expect("a string takes any text");
    }
    format!(
        r#"(format: 1, parameters: {{"level": (type: Scalar, default: 0, range: (0, 1))}},
            nodes: {{"canvas": grid(field: colour(r: Param("level")), size: (8, 8)), {nodes}}},
            outputs: {{"image": (value: From("n{}"))}})"#,
        NODES - 1
    )
}

fn canvas(mut window: Window) {
    window.time_panning("A frame of panning, as it opens");
    window.press(Key::F);
    window.time_panning("A frame of panning, with all 500 nodes in view");
    window.settle();

    let pipelines = window.gpu.pipeline_count();
    let (mut frames, mut delays) = (Vec::new(), Vec::new());
    window.button(PARAMETER, PointerButton::Primary, true);
    for step in 2..22 {
        let (before, began) = (window.editor.picture(), Instant::now());
        frames.push(window.frame(vec![Event::PointerMoved(PARAMETER + vec2(8.0 * step as f32, 0.0))]));
        while window.editor.picture() == before {
            assert!(began.elapsed().as_secs() < 60, "the drag missed the parameter");
            std::thread::sleep(Duration::from_millis(4));
            window.frame(Vec::new());
        }
        delays.push(began.elapsed());
    }
    report("A frame of dragging a value", frames);
    report("From a drag to its picture", delays);
    println!("Shaders compiled by dragging: {}", window.gpu.pipeline_count() - pipelines);
}

fn viewport(mut window: Window) {
    window.settle();
    let torch = window.find("node torch");
    [true, false].into_iter().for_each(|is_down| window.button(torch, PointerButton::Primary, is_down));
    window.time_dragging("A frame of orbiting", VIEWER);
    let arrow = window.find("Move along x");
    window.time_dragging("A frame of dragging a gizmo", arrow);
}

/// An argument of `viewport` leaves out the rest.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, home) = (eddyline_render::device::open(None)?, tempfile::tempdir()?);
    if !std::env::args().any(|argument| argument == "viewport") {
        canvas(Window::open(&gpu, home.path(), &lattice())?);
    }
    viewport(Window::open(&gpu, home.path(), FIRE)?);
    Ok(())
}
