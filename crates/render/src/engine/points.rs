//! The manifest of vertex animation textures, and what plays them: a shader, or for Blender a script.

use std::path::{Path, PathBuf};

use eddyline_flipbook::Texture;
use eddyline_graph::{Engine, ExportOptions, FrameIndex};
use eddyline_io::Draft;
use serde::Serialize;

use super::{Asset, Blanks, Game, manifest_draft, sealed};
use crate::{Error, Report};

#[derive(Serialize)]
pub(crate) struct PointAnimation {
    /// The file of its quads.
    pub mesh: String,
    pub slots: usize,
    pub frames: Vec<FrameIndex>,
    pub fps: f64,
    pub duration: f64,
    /// That of each texture.
    pub size: [usize; 2],
    pub rows_per_frame: usize,
    /// The low and the high corner of the box of all the frames.
    pub bounds: [[f32; 3]; 2],
    /// Positions with radii, and then colours.
    pub textures: Vec<Texture>,
}

/// The file that plays the animation whose manifest this is, if there is a target.
pub(crate) fn player_path(options: &ExportOptions, manifest: &Path) -> Option<PathBuf> {
    let script = (options.target == Some(Engine::Blender)).then(|| manifest.with_extension("py"));
    Game::of(options).map(|game| game.shader_path(manifest)).or(script)
}

/// That file, and then the manifest.
pub(crate) fn equip_points(
    animation: &PointAnimation,
    options: &ExportOptions,
    path: &Path,
    report: &mut Report,
) -> Result<Vec<Draft>, Error> {
    if let Some(game) = Game::of(options) {
        return game.equip(animation, path, report).map(Vec::from);
    }
    let script =
        player_path(options, path).map(|script| sealed(&script, include_str!("shaders/points.py"), "#")).transpose()?;
    Ok(script.into_iter().chain([manifest_draft(path, animation)?]).collect())
}

impl Asset for PointAnimation {
    const IS_TABLE: bool = true;

    fn textures(&self) -> &[Texture] {
        &self.textures
    }

    fn longest_side(&self) -> usize {
        self.size[0].max(self.size[1])
    }

    fn template(game: Game) -> &'static str {
        match game {
            Game::Unity => include_str!("shaders/points.shader"),
            Game::Unreal => include_str!("shaders/points.hlsl"),
            Game::Godot => include_str!("shaders/points.gdshader"),
        }
    }

    fn blanks(&self, _: Game) -> Blanks {
        let mut blanks = Blanks::default();
        blanks.text("mesh", &self.mesh);
        blanks.text("positions", &self.textures[0].file);
        blanks.text("colours", &self.textures[1].file);
        blanks.code("width", self.size[0]);
        blanks.code("height", self.size[1]);
        blanks.code("rows", self.rows_per_frame);
        blanks.code("last_frame", self.frames.len() - 1);
        blanks.numbers("fps", &[self.fps]);
        blanks.numbers("duration", &[self.duration]);
        blanks
    }
}
