//! Writes a picture of the editor with one graph's canvas fitted to it, to judge a layout by. It needs no display.
//!
//! `cargo run --example screenshot -- OUT.png SUBJECT [NODE/NODE…]`
//!
//! The subject is a graph's file, a built-in graph or a group's kind, and the nodes are the groups to enter from there.
//! `--nodes FOLDER` adds kinds, `--arrange` lays it out afresh, `--run` makes thumbnails, and `--panels` shows them all.
//! `--size 1536x900` sets the window's size. `--do 'Right*18 900,400 900,400*2'` then
//! presses a key 18 times, clicks at a place, and zooms in there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eddyline_editor::{Editor, Offscreen, Setting};
use eddyline_graph::Source;
use eddyline_render::{Disk, Effect, built_in};
use egui::{Event, Key, Modifiers, Pos2, Rect, Vec2, vec2};

type Failure = Box<dyn std::error::Error>;

struct Window {
    size: Vec2,
    context: egui::Context,
    editor: Editor,
    offscreen: Offscreen,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Vec<egui::epaint::ClippedShape> {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = egui::RawInput { screen_rect, events, predicted_dt: 0.5, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        self.offscreen.update(&mut output.textures_delta);
        output.shapes
    }

    fn press(&mut self, key: Key, modifiers: Modifiers, times: usize) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        (0..times).for_each(|_| _ = self.frame([true, false].map(event).into()));
        self.settle();
    }

    fn click(&mut self, pos: Pos2) {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        let presses = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        [Event::PointerMoved(pos)].into_iter().chain(presses).for_each(|event| _ = self.frame(vec![event]));
        self.settle();
    }

    /// One word of `--do`.
    fn act(&mut self, word: &str) -> Result<(), Failure> {
        let (what, times) = word.split_once('*').map_or((word, None), |(what, times)| (what, Some(times)));
        match (what.split_once(','), times) {
            (Some((x, y)), None) => self.click(Pos2::new(x.parse()?, y.parse()?)),
            (Some((x, y)), Some(zoom)) => {
                self.frame(vec![Event::PointerMoved(Pos2::new(x.parse()?, y.parse()?))]);
                self.frame(vec![Event::Zoom(zoom.parse()?)]);
                self.settle();
            }
            (None, _) => {
                let key = Key::from_name(what).ok_or(format!("there is no key `{what}`"))?;
                self.press(key, Modifiers::NONE, times.map_or(Ok(1), str::parse)?);
            }
        }
        Ok(())
    }

    fn settle(&mut self) {
        (0..3).for_each(|_| _ = self.frame(Vec::new()));
        while !self.editor.is_settled() {
            std::thread::sleep(Duration::from_millis(100));
            self.frame(Vec::new());
        }
    }
}

/// The graph to open, and the node to enter first if the subject is a kind.
fn open(subject: &str, folders: &[PathBuf]) -> Result<(Effect, Option<String>), Failure> {
    let mut library = built_in::library()?;
    folders.iter().try_for_each(|folder| library.add_folder(folder, &Disk))?;
    if library.kinds().contains_key(subject) {
        let text = format!(r#"(format: 1, nodes: {{"{subject}": {subject}()}})"#);
        return Ok((Effect::new(Source::embedded("graph", &text), &library)?, Some(subject.into())));
    }
    Ok(match built_in::graphs().get(subject) {
        Some(source) => (Effect::new(source.clone(), &library)?, None),
        None => (Effect::open(Path::new(subject), &library)?, None),
    })
}

fn run(mut arguments: Vec<String>) -> Result<(), Failure> {
    let [folders, sizes, actions] = ["--nodes", "--size", "--do"].map(|option| {
        let next = || {
            let index = arguments.windows(2).position(|pair| pair[0] == option)?;
            arguments.drain(index..index + 2).nth(1)
        };
        Vec::from_iter(std::iter::from_fn(next))
    });
    let folders: Vec<_> = folders.into_iter().map(PathBuf::from).collect();
    let (width, height) =
        sizes.last().map_or("1920x1080", String::as_str).split_once('x').ok_or("expected --size WxH")?;
    let (width, height): (u32, u32) = (width.parse()?, height.parse()?);
    let [arranges, runs, has_panels] =
        ["--arrange", "--run", "--panels"].map(|flag| arguments.extract_if(.., |word| word == flag).count() > 0);
    let [out, subject, nodes @ ..] = &arguments[..] else {
        return Err("expected OUT.png SUBJECT [NODE/NODE…]".into());
    };
    let (effect, kind) = open(subject, &folders)?;
    let trail = kind.into_iter().chain(nodes.iter().flat_map(|path| path.split('/')).map(String::from));

    let (gpu, home, context) = (eddyline_render::device::open(None)?, tempfile::tempdir()?, egui::Context::default());
    let offscreen = Offscreen::new(&gpu);
    offscreen.attach(&context);
    let mut editor =
        Editor::new(&context, Setting { home: home.path().into(), ..Setting::new(gpu, folders) }, Some(effect));
    editor.study(trail.collect(), runs)?;
    let mut window = Window { size: vec2(width as f32, height as f32), context, editor, offscreen };
    window.settle();
    if has_panels {
        window.press(Key::Space, Modifiers::SHIFT, 1);
    }
    if arranges {
        window.press(Key::L, Modifiers::NONE, 1);
    }
    window.press(Key::F, Modifiers::NONE, 1);
    actions.iter().flat_map(|words| words.split_whitespace()).try_for_each(|word| window.act(word))?;
    let shapes = window.frame(Vec::new());
    let picture = window.offscreen.draw(&window.context, shapes).ok_or("the device failed")?;
    Ok(image::save_buffer(out, picture.as_raw(), width, height, image::ColorType::Rgba8)?)
}

fn main() -> std::process::ExitCode {
    let outcome = run(std::env::args().skip(1).collect()).inspect_err(|error| eprintln!("{error}"));
    u8::from(outcome.is_err()).into()
}
