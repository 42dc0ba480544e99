//! The shader that plays a set of sheets, as [`eddyline_flipbook::Flipbook::replay`] does.

use std::path::{Path, PathBuf};

use eddyline_flipbook::{Alpha, Manifest, Role, Texture, Window};
use eddyline_io::Draft;
use serde_json::{Map, Value, json};

use super::{Asset, Blanks, Game, cutout, file_name, find, importer};
use crate::{Error, Report};

/// Times that stray from even steps by less than this share of one are taken as even.
const EVEN_ENOUGH: f64 = 1e-4;

impl Game {
    /// What a set of sheets gets beside its manifest.
    pub fn sheet_equipment(self, manifest: &Path) -> Vec<PathBuf> {
        [self.shader_path(manifest), cutout::path(manifest)].into_iter().chain(importer::path(self, manifest)).collect()
    }

    /// Those files, and then the manifest at `path`.
    pub fn equip_sheets(self, manifest: &Manifest, path: &Path, report: &mut Report) -> Result<Vec<Draft>, Error> {
        let mut drafts = vec![cutout::draft(manifest, path)?];
        drafts.extend(importer::draft(self, manifest, path)?);
        drafts.extend(self.equip(manifest, path, report)?);
        Ok(drafts)
    }
}

/// The textures that the shader reads.
pub(super) struct Slots<'a> {
    sheet: Option<&'a Texture>,
    second_sheet: Option<&'a Texture>,
    emission_sheet: Option<&'a Texture>,
    motion_sheet: Option<&'a Texture>,
}

impl<'a> Slots<'a> {
    /// Six-way maps are played if there are both; or else the first colour, or else whatever there is.
    pub fn of(textures: &'a [Texture]) -> Self {
        let with = |role| find(textures, |texture| texture.role == role);
        let (a, b) = with(Role::SixWayA).zip(with(Role::SixWayB)).unzip();
        let colour =
            find(textures, |texture| texture.role == Role::Colour && !is_emission(texture)).or(with(Role::Colour));
        let sheet = a.or(colour).or(find(textures, |texture| texture.role != Role::Motion));
        let emission_sheet =
            find(textures, |one| is_emission(one) && sheet.is_some_and(|sheet| sheet.output != one.output));
        Self { sheet, second_sheet: b, emission_sheet, motion_sheet: with(Role::Motion) }
    }

    /// The name and the file of each that is filled.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &'a str)> + use<'a> {
        let names = ["Sheet", "SecondSheet", "EmissionSheet", "MotionSheet"];
        let textures = [self.sheet, self.second_sheet, self.emission_sheet, self.motion_sheet];
        names.into_iter().zip(textures).filter_map(|(name, texture)| Some((name, texture?.file.as_str())))
    }

    fn glows(&self) -> bool {
        self.second_sheet.or(self.emission_sheet).is_some()
    }

    fn has_grey_glow(&self) -> bool {
        self.emission_sheet.is_none_or(|emission| emission.channels.len() == 1)
    }
}

impl Asset for Manifest {
    fn textures(&self) -> &[Texture] {
        &self.textures
    }

    fn longest_side(&self) -> usize {
        self.size[0].max(self.size[1])
    }

    fn template(game: Game) -> &'static str {
        match game {
            Game::Unity => include_str!("shaders/flipbook.shader"),
            Game::Unreal => include_str!("shaders/flipbook.hlsl"),
            Game::Godot => include_str!("shaders/flipbook.gdshader"),
        }
    }

    fn blanks(&self, game: Game) -> Blanks {
        let mut blanks = Blanks::default();
        let [columns, rows] = [self.columns, self.rows].map(|cells| cells as f64);
        blanks.numbers("grid", &[columns, rows]);
        blanks.numbers("cell_size", &[self.size[0] as f64 / columns, self.size[1] as f64 / rows]);
        blanks.numbers("cells", &[self.frames.len() as f64]);
        fill_timing(self, &mut blanks);
        fill_windows(self, game, &mut blanks);
        let slots = Slots::of(&self.textures);
        fill_pictures(&slots, &mut blanks);
        blanks.switch("glows", slots.glows());
        blanks.switch("grey_glow", slots.has_grey_glow());

        blanks.switch("motion", slots.motion_sheet.is_some());
        if let Some(Texture { file, channels, .. }) = slots.motion_sheet {
            blanks.text("motion_sheet", file);
            blanks.code("motion_channels", channels);
            blanks.numbers("motion_scale", &[self.motion_scale.unwrap_or_default().into()]);
            blanks.numbers("green_to_v", &[game.green_to_v(self.green)]);
        }
        blanks
    }

    fn notes(&self, game: Game, manifest: &Path) -> Map<String, Value> {
        let slots = Slots::of(&self.textures);
        let files = slots.files().map(|(name, file)| (name.into(), file.into())).collect();
        let glow = if slots.has_grey_glow() { [4.0, 1.2, 0.2] } else { [1.0; 3] };
        // Only in this blend mode does VFX Graph allow for light maps that are premultiplied.
        let is_six_way = self.textures.iter().any(|texture| texture.role == Role::SixWayA);
        let suits_vfx_graph = game == Game::Unity && is_six_way && !self.is_tight();
        let notes = [
            Some(("slots", Value::Object(files))),
            slots.glows().then(|| ("glow", json!(glow))),
            Some(("mesh", file_name(&cutout::path(manifest)).into())),
            suits_vfx_graph.then(|| ("vfx_graph", json!({"blendMode": "AlphaPremultiplied"}))),
        ];
        notes.into_iter().flatten().map(|(name, value)| (name.into(), value)).collect()
    }
}

/// Each tight cell's corner and size on the quad, in the engine's own UVs.
fn fill_windows(manifest: &Manifest, game: Game, blanks: &mut Blanks) {
    let window = |cell| {
        let Window { corner, size } = manifest.window(cell);
        let v = if game == Game::Unity { corner.y } else { 1.0 - corner.y - size.y };
        [corner.x, v, size.x, size.y]
    };
    let count = manifest.windows.len();
    blanks.switch("tight", manifest.is_tight());
    blanks.calls("windows", if game == Game::Godot { "vec4" } else { "float4" }, (0..count).map(window));
    blanks.code("window_count", count);
}

/// A loop has one more step than a one-shot, from its last cell to its first.
fn fill_timing(manifest: &Manifest, blanks: &mut Blanks) {
    let times: Vec<_> = manifest.times.iter().copied().chain(manifest.is_loop.then_some(manifest.duration)).collect();
    let step = times.get(1).copied().unwrap_or(manifest.duration);
    let is_in_step = |(cell, time): (usize, &f64)| (time / step - cell as f64).abs() < EVEN_ENOUGH;
    blanks.switch("loop", manifest.is_loop);
    blanks.switch("even", times.iter().enumerate().all(is_in_step));
    blanks.numbers("duration", &[manifest.duration]);
    blanks.numbers("fps", &[1.0 / step]);
    blanks.numbers("last_place", &[times.len() as f64 - 1.0]);
    blanks.numbers("times", &times);
    blanks.code("time_count", times.len());
}

fn fill_pictures(
    &Slots { sheet: picture, second_sheet: b, emission_sheet: emission, .. }: &Slots,
    blanks: &mut Blanks,
) {
    blanks.switch("six_way", b.is_some());
    blanks.text("sheet", picture.map_or("a sheet of your own", |picture| &picture.file));
    blanks.text("second_sheet", b.map_or("", |b| &b.file));
    blanks.switch("srgb", picture.is_none_or(|picture| picture.srgb));
    blanks.switch("straight", picture.is_none_or(|picture| picture.alpha == Alpha::Straight));
    // A lone channel is a mask, and so premultiplied white.
    let mask = picture.filter(|picture| picture.channels.len() == 1);
    blanks.code("swizzle", mask.map(|mask| format!(".{}", mask.channels.repeat(4))).unwrap_or_default());
    fill_emission(emission, blanks);
}

fn is_emission(Texture { output, role, channels, .. }: &Texture) -> bool {
    let is_named = ["emission", "emissive", "glow"].iter().any(|name| output.to_lowercase().contains(name));
    is_named && matches!(role, Role::Colour | Role::Data) && channels.len() != 2
}

/// An emission sheet is added to the picture, in place of the one channel that six-way maps have for it.
fn fill_emission(emission: Option<&Texture>, blanks: &mut Blanks) {
    blanks.switch("emission", emission.is_some());
    blanks.switch("emission_srgb", emission.is_some_and(|emission| emission.srgb));
    blanks.switch("emission_straight", emission.is_some_and(|emission| emission.alpha == Alpha::Straight));
    if let Some(Texture { file, channels, .. }) = emission {
        blanks.text("emission_sheet", file);
        blanks.code("emission_channels", &channels.repeat(3)[..3]);
    }
}
