//! Poses the editor, and writes a picture of it into the manual.

use std::fs::File;
use std::path::Path;

use eddyline_editor::Offscreen;
use eddyline_graph::Source;
use eddyline_render::{Effect, built_in};
use egui::{Rect, vec2};
use image::codecs::jpeg::JpegEncoder;

use crate::user::User;

/// What the harness leaves round the window.
const MARGIN: f32 = 8.0;

pub struct Camera(Offscreen);

/// An editor that is paused at frame 0 of a built-in graph, or of a graph's text.
pub fn sitting(graph: &str, [width, height]: [f32; 2]) -> (User, Camera) {
    let source = built_in::graphs().get(graph).cloned().unwrap_or_else(|| Source::embedded("effect.ron", graph));
    let effect = Effect::new(source, &built_in::library().unwrap()).unwrap();
    let (mut user, offscreen) = User::in_sight(vec2(width, height) + vec2(2.0, 2.0) * MARGIN, Some(effect));
    user.pause();
    (user, Camera(offscreen))
}

impl Camera {
    /// The whole window, once it has settled.
    pub fn shoot(&self, user: &mut User, file: &str) {
        self.shoot_part(user, file, Rect::EVERYTHING);
    }

    pub fn shoot_part(&self, user: &mut User, file: &str, part: Rect) {
        (0..2).for_each(|_| user.wait_until(|user| user.editor().is_settled()));
        user.screen.run_steps(4);
        let context = &user.screen.ctx;
        let whole = self.0.draw(context, user.screen.output().shapes.clone()).unwrap();
        let cut = whole.region(&part.intersect(context.viewport_rect().shrink(MARGIN)), None);
        let colours = cut.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
        let picture = image::RgbImage::from_raw(cut.width() as u32, cut.height() as u32, colours).unwrap();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/pictures").join(file);
        if file.ends_with(".jpg") {
            picture.write_with_encoder(JpegEncoder::new_with_quality(File::create(path).unwrap(), 88)).unwrap();
        } else {
            picture.save(path).unwrap();
        }
    }
}
