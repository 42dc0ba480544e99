//! Writes a picture of the editor with one graph's canvas fitted to it, to judge a layout by. It needs no display.
//!
//! `cargo run --example screenshot -- OUT.png SUBJECT [NODE/NODE…]`
//!
//! The subject is a graph's file, a built-in graph or a group's kind, and the nodes are the groups to enter from there.
//! `--nodes FOLDER` adds kinds, `--arrange` lays it out afresh, `--run` makes thumbnails, and `--panels` shows them all.
//! `--size 1536x900` sets the window's size, whose width is a multiple of 64. `--do 'Right*18 900,400 900,400*2'` then
//! presses a key 18 times, clicks at a place, and zooms in there.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eddyline_editor::{Editor, Setting};
use eddyline_graph::Source;
use eddyline_render::{Disk, Effect, built_in};
use egui::mutex::RwLock;
use egui::{Event, Key, Modifiers, Pos2, Rect, vec2};
use egui_wgpu::{Renderer, ScreenDescriptor};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

type Failure = Box<dyn std::error::Error>;

struct Window {
    size: wgpu::Extent3d,
    context: egui::Context,
    editor: Editor,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Arc<RwLock<Renderer>>,
}

impl Window {
    fn frame(&mut self, events: Vec<Event>) -> Vec<egui::epaint::ClippedShape> {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(self.size.width as f32, self.size.height as f32)));
        let input = egui::RawInput { screen_rect, events, predicted_dt: 0.5, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        for (id, deltas) in &output.textures_delta.set {
            deltas.iter().for_each(|delta| self.renderer.write().update_texture(&self.device, &self.queue, *id, delta));
        }
        output.textures_delta.clear();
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

    fn pixels(&mut self) -> Result<Vec<u8>, Failure> {
        let shapes = self.frame(Vec::new());
        let (meshes, mut renderer) = (self.context.tessellate(shapes, 1.0), self.renderer.write());
        let target = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: self.size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * self.size.width * self.size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let screen = ScreenDescriptor { size_in_pixels: [self.size.width, self.size.height], pixels_per_point: 1.0 };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        renderer.update_buffers(&self.device, &self.queue, &mut encoder, &meshes, &screen);
        let (view, clear) = (&target.create_view(&Default::default()), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        let ops = wgpu::Operations { load: clear, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * self.size.width), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.size,
        );
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        Ok(buffer.get_mapped_range(..)?.to_vec())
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
    let (width, height) = (width.parse()?, height.parse()?);
    let [arranges, runs, has_panels] =
        ["--arrange", "--run", "--panels"].map(|flag| arguments.extract_if(.., |word| word == flag).count() > 0);
    let [out, subject, nodes @ ..] = &arguments[..] else {
        return Err("expected OUT.png SUBJECT [NODE/NODE…]".into());
    };
    let (effect, kind) = open(subject, &folders)?;
    let trail = kind.into_iter().chain(nodes.iter().flat_map(|path| path.split('/')).map(String::from));

    let (gpu, home, context) = (eddyline_render::device::open(None)?, tempfile::tempdir()?, egui::Context::default());
    let (_, _, device, queue) = gpu.handles();
    let renderer = Arc::new(RwLock::new(Renderer::new(&device, FORMAT, Default::default())));
    eddyline_editor::draw_with(&context, renderer.clone());
    let mut editor =
        Editor::new(&context, Setting { home: home.path().into(), ..Setting::new(gpu, folders) }, Some(effect));
    editor.study(trail.collect(), runs)?;
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let mut window = Window { size, context, editor, device, queue, renderer };
    window.settle();
    if has_panels {
        window.press(Key::Space, Modifiers::SHIFT, 1);
    }
    if arranges {
        window.press(Key::L, Modifiers::NONE, 1);
    }
    window.press(Key::F, Modifiers::NONE, 1);
    actions.iter().flat_map(|words| words.split_whitespace()).try_for_each(|word| window.act(word))?;
    Ok(image::save_buffer(out, &window.pixels()?, width, height, image::ColorType::Rgba8)?)
}

fn main() -> std::process::ExitCode {
    let outcome = run(std::env::args().skip(1).collect()).inspect_err(|error| eprintln!("{error}"));
    u8::from(outcome.is_err()).into()
}
