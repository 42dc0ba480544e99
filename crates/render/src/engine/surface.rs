//! The manifest of a changing surface's vertex animation textures, and the shader that plays them.

use std::path::Path;

use eddyline_flipbook::Texture;
use eddyline_graph::{ExportOptions, FrameIndex};
use eddyline_io::Draft;
use serde::Serialize;

use super::{Asset, Blanks, Game, manifest_draft};
use crate::{Error, Report};

#[derive(Serialize)]
pub(crate) struct SurfaceAnimation {
    /// The file of its loose triangles.
    pub mesh: String,
    pub triangles: usize,
    pub frames: Vec<FrameIndex>,
    pub fps: f64,
    pub duration: f64,
    /// Seconds of the effect from each frame to the next.
    pub interval: f64,
    /// That of each texture.
    pub size: [usize; 2],
    pub rows_per_frame: usize,
    /// The low and the high corner of the box of all the frames.
    pub bounds: [[f32; 3]; 2],
    /// Positions, normals, and then any others.
    pub textures: Vec<Texture>,
    /// Which of those others the shader reads.
    #[serde(skip)]
    pub velocities: Option<usize>,
    #[serde(skip)]
    pub colours: Option<usize>,
}

/// The shader, if the target is a game engine, and then the manifest.
pub(crate) fn equip_surface(
    animation: &SurfaceAnimation,
    options: &ExportOptions,
    path: &Path,
    report: &mut Report,
) -> Result<Vec<Draft>, Error> {
    match Game::of(options) {
        Some(game) => game.equip(animation, path, report).map(Vec::from),
        None => Ok(vec![manifest_draft(path, animation)?]),
    }
}

impl Asset for SurfaceAnimation {
    const IS_TABLE: bool = true;

    fn textures(&self) -> &[Texture] {
        &self.textures
    }

    fn longest_side(&self) -> usize {
        self.size[0].max(self.size[1])
    }

    fn template(game: Game) -> &'static str {
        match game {
            Game::Unity => include_str!("shaders/surface.shader"),
            Game::Unreal => include_str!("shaders/surface.hlsl"),
            Game::Godot => include_str!("shaders/surface.gdshader"),
        }
    }

    fn blanks(&self, _: Game) -> Blanks {
        let mut blanks = Blanks::default();
        blanks.text("mesh", &self.mesh);
        for (name, index) in
            [("positions", Some(0)), ("normals", Some(1)), ("velocities", self.velocities), ("colours", self.colours)]
        {
            blanks.switch(name, index.is_some());
            blanks.text(name, index.map_or("", |index| &self.textures[index].file));
        }
        blanks.code("width", self.size[0]);
        blanks.code("height", self.size[1]);
        blanks.code("rows", self.rows_per_frame);
        blanks.code("last_frame", self.frames.len() - 1);
        blanks.numbers("fps", &[self.fps]);
        blanks.numbers("duration", &[self.duration]);
        blanks.numbers("interval", &[self.interval]);
        blanks
    }
}
