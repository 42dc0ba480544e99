//! Times the editor's own work on a graph of 500 nodes, and how soon a dragged value shows.
//! Drawing the triangles is the GPU's work, and is left out.

use std::fmt::Write;
use std::time::{Duration, Instant};

use eddyline_editor::{Editor, Setting};
use eddyline_graph::Source;
use eddyline_render::{Effect, built_in};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2, vec2};

const NODES: usize = 500;
/// In a 1920×1080 window: a place on the canvas, and the graph's one parameter.
const CANVAS: Pos2 = pos2(1000.0, 500.0);
const PARAMETER: Pos2 = pos2(1720.0, 168.0);

struct Window {
    context: egui::Context,
    editor: Editor,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events,
            ..Default::default()
        };
        let began = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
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
        while !self.editor.is_settled() {
            std::thread::sleep(Duration::from_millis(5));
            self.frame(Vec::new());
        }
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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, home, context) = (eddyline_render::device::open(None)?, tempfile::tempdir()?, egui::Context::default());
    let effect = Effect::new(Source::embedded("lattice", &lattice()), &built_in::library()?)?;
    let setting = Setting { home: home.path().into(), ..Setting::new(gpu.clone(), Vec::new()) };
    let mut window = Window { editor: Editor::new(&context, setting, Some(effect)), context };
    (0..3).for_each(|_| _ = window.frame(Vec::new()));
    window.press(Key::Space);
    window.time_panning("A frame of panning, as it opens");
    window.press(Key::F);
    window.time_panning("A frame of panning, with all 500 nodes in view");
    window.settle();

    let pipelines = gpu.pipeline_count();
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
    println!("Shaders compiled by dragging: {}", gpu.pipeline_count() - pipelines);
    Ok(())
}
