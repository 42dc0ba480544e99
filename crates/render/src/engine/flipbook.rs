//! The shader that plays a set of sheets, as [`eddyline_flipbook::Flipbook::replay`] does.

use eddyline_flipbook::{Alpha, Manifest, Role, Texture};

use super::{Asset, Blanks, Game, find};

/// Times that stray from even steps by less than this share of one are taken as even.
const EVEN_ENOUGH: f64 = 1e-4;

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
        fill_pictures(&self.textures, &mut blanks);

        let motion = find(&self.textures, |texture| texture.role == Role::Motion);
        blanks.switch("motion", motion.is_some());
        if let Some(Texture { file, channels, .. }) = motion {
            blanks.text("motion_sheet", file);
            blanks.code("motion_channels", channels);
            blanks.numbers("motion_scale", &[self.motion_scale.unwrap_or_default().into()]);
            blanks.numbers("green_to_v", &[game.green_to_v(self.green)]);
        }
        blanks
    }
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

/// Six-way maps are played if there are both; or else the first colour, or else whatever there is.
fn fill_pictures(textures: &[Texture], blanks: &mut Blanks) {
    let with = |role| find(textures, |texture| texture.role == role);
    let (a, b) = with(Role::SixWayA).zip(with(Role::SixWayB)).unzip();
    let colour = find(textures, |texture| texture.role == Role::Colour && !is_emission(texture)).or(with(Role::Colour));
    let picture = a.or(colour).or(find(textures, |texture| texture.role != Role::Motion));
    blanks.switch("six_way", a.is_some());
    blanks.text("sheet", picture.map_or("a sheet of your own", |picture| &picture.file));
    blanks.text("second_sheet", b.map_or("", |b| &b.file));
    blanks.switch("srgb", picture.is_none_or(|picture| picture.srgb));
    blanks.switch("straight", picture.is_none_or(|picture| picture.alpha == Alpha::Straight));
    // A lone channel is a mask, and so premultiplied white.
    let mask = picture.filter(|picture| picture.channels.len() == 1);
    blanks.code("swizzle", mask.map(|mask| format!(".{}", mask.channels.repeat(4))).unwrap_or_default());

    let emission =
        find(textures, |one| is_emission(one) && picture.is_some_and(|picture| picture.output != one.output));
    blanks.switch("glows", a.or(emission).is_some());
    fill_emission(emission, blanks);
}

fn is_emission(Texture { output, role, channels, .. }: &Texture) -> bool {
    let is_named = ["emission", "emissive", "glow"].iter().any(|name| output.to_lowercase().contains(name));
    is_named && matches!(role, Role::Colour | Role::Data) && channels.len() != 2
}

/// An emission sheet is added to the picture, in place of the one channel that six-way maps have for it.
fn fill_emission(emission: Option<&Texture>, blanks: &mut Blanks) {
    blanks.switch("emission", emission.is_some());
    blanks.switch("grey_glow", emission.is_none_or(|emission| emission.channels.len() == 1));
    blanks.switch("emission_srgb", emission.is_some_and(|emission| emission.srgb));
    blanks.switch("emission_straight", emission.is_some_and(|emission| emission.alpha == Alpha::Straight));
    if let Some(Texture { file, channels, .. }) = emission {
        blanks.text("emission_sheet", file);
        blanks.code("emission_channels", &channels.repeat(3)[..3]);
    }
}
