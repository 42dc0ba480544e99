//! Plays sheets as an engine's shader does.

use std::sync::LazyLock;

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::raster::centre;
use crate::{Alpha, Error, Image, Manifest, Raster, Role, Sheet, Texture, Window};

const MOST_TAPS: Vec2 = Vec2::splat(4.0);

/// The light that each 16-bit sRGB code stands for. Every 8-bit code is among them.
static LIGHT: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let linear = |code: f32| if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) };
    (0..=u16::MAX).map(|code| linear(f32::from(code) / 65535.0)).collect()
});

/// How one cell gives way to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// All at once.
    Nearest,
    /// By a cross-fade.
    Plain,
    /// By a cross-fade in which both move along their vectors. With no vectors, this is `Plain`.
    Motion,
}

/// A set of sheets, ready to play.
#[derive(Clone, Debug)]
pub struct Flipbook {
    /// How they are played.
    pub manifest: Manifest,
    /// One for each of its textures.
    sheets: Vec<Sheet>,
}

impl Flipbook {
    /// Takes a sheet for each texture.
    pub fn new(manifest: Manifest, sheets: Vec<Sheet>) -> Result<Self, Error> {
        let Manifest { columns, rows, size: [width, height], ref frames, ref times, ref textures, .. } = manifest;
        let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(Error::Mismatch(fault.into())) };
        require((1..=width).contains(&columns) && (1..=height).contains(&rows), "its cells have no texels")?;
        require((1..=columns.saturating_mul(rows)).contains(&frames.len()), "the frames don't fit the cells")?;
        let is_timed = times.len() == frames.len() && times[0] == 0.0;
        let rises = times.iter().chain([&manifest.duration]).is_sorted_by(|earlier, later| earlier < later);
        require(is_timed && rises, "each frame needs a time, rising from 0 towards the duration")?;
        let has_area = |&[left, bottom, right, top]: &[f32; 4]| left < right && bottom < top;
        let is_framed = manifest.windows.len() == frames.len() && manifest.windows.iter().all(has_area);
        require(is_framed || !manifest.is_tight(), "each frame needs a window, with some width and height")?;
        require(sheets.len() == textures.len(), "each texture needs a sheet")?;
        for (sheet, texture) in sheets.iter().zip(textures) {
            let fault = format!("{} is {}x{}, not {width}x{height}", texture.file, sheet.width, sheet.height);
            require((sheet.width, sheet.height) == (width, height), &fault)?;
        }
        Ok(Self { manifest, sheets })
    }

    /// One of the textures at a time, as a picture of the quad with the texels of a cell.
    /// Colour comes out linear and premultiplied.
    pub fn replay(&self, texture: usize, seconds: f64, blend: Blend) -> Image {
        self.replay_at(texture, self.manifest.position(seconds), blend)
    }

    /// The same at a [position](Manifest::position) in cells.
    pub fn replay_at(&self, texture: usize, position: f64, blend: Blend) -> Image {
        self.replay_rows(texture, position, blend, 0..self.manifest.layout().whole_cell_size().1)
    }

    pub(crate) fn replay_rows(
        &self,
        texture: usize,
        position: f64,
        blend: Blend,
        rows: impl Iterator<Item = usize>,
    ) -> Image {
        let Manifest { ref frames, ref textures, is_loop, motion_scale, green, .. } = self.manifest;
        let count = frames.len();
        let position =
            if is_loop { position.rem_euclid(count as f64) } else { position.clamp(0.0, count as f64 - 1.0) };
        let share = if blend == Blend::Nearest { 0.0 } else { position.fract() as f32 };
        let vectors =
            textures.iter().position(|texture| texture.role == Role::Motion).filter(|_| blend == Blend::Motion);
        let scale = Vec2::new(1.0, green.sign()) * motion_scale.unwrap_or(0.0);

        let moved = |cell: usize, steps: f32| {
            let (picture, vectors) = (self.placed(texture, cell), vectors.map(|vectors| self.sampler(vectors, cell)));
            move |uv: Vec2| {
                let vector = vectors.as_ref().map_or(Vec2::ZERO, |vectors| (vectors(uv).xy() * 2.0 - 1.0) * scale);
                picture(uv - vector * steps)
            }
        };
        let (this, next) =
            (moved(position as usize % count, share), moved((position as usize + 1) % count, share - 1.0));
        let (width, height) = self.manifest.layout().whole_cell_size();
        let rows: Vec<_> = rows.collect();
        Image::from_fn(width, rows.len(), |x, row| {
            let uv = centre(x, rows[row]) / Vec2::new(width as f32, height as f32);
            this(uv).lerp(next(uv), share)
        })
    }

    /// Reads a cell, premultiplied, at shares of the quad. A tight one is finer than the replay, so several reads stand
    /// in for a mipmap. Beyond it there is no light, and data is as in its padding.
    fn placed(&self, texture: usize, cell: usize) -> impl Fn(Vec2) -> Vec4 {
        let (sampler, texture) = (self.sampler(texture, cell), &self.manifest.textures[texture]);
        let is_tight = self.manifest.is_tight() && texture.role != Role::Motion;
        let is_light = matches!(texture.role, Role::Colour | Role::SixWayA | Role::SixWayB);
        let Window { corner, size } = if is_tight { self.manifest.window(cell) } else { Window::WHOLE };
        let (pixel, taps) =
            (1.0 / self.manifest.layout().cell_size(), size.recip().round().clamp(Vec2::ONE, MOST_TAPS));
        let offsets =
            Raster::from_fn(taps.x as usize, taps.y as usize, |x, y| (centre(x, y) / taps - 0.5) * pixel).texels;
        move |uv| {
            let read = |offset: &Vec2| texture.premultiplied(sampler((uv + *offset - corner) / size));
            match is_tight && (uv.cmplt(corner).any() || uv.cmpgt(corner + size).any()) {
                true if is_light => Vec4::ZERO,
                true => read(&Vec2::ZERO),
                false => offsets.iter().map(read).sum::<Vec4>() / offsets.len() as f32,
            }
        }
    }

    /// Reads a cell bilinearly, keeping half a texel inside it so that its neighbours don't show.
    fn sampler(&self, texture: usize, cell: usize) -> impl Fn(Vec2) -> Vec4 {
        let (sheet, window) = (&self.sheets[texture], self.manifest.layout().window(cell));
        let texture = &self.manifest.textures[texture];
        move |uv| sheet.sample(window.corner + (uv * window.size).max(Vec2::splat(0.5)).min(window.size - 0.5), texture)
    }
}

impl Texture {
    /// What a sampler makes of a texel of the file.
    #[inline]
    pub(crate) fn sampled(&self, texel: Vec4) -> Vec4 {
        let linear = |code: f32| LIGHT[usize::from((code * 65535.0 + 0.5) as u16)];
        if self.srgb { texel.xyz().map(linear).extend(texel.w) } else { texel }
    }

    /// What a shader makes of a sample.
    pub(crate) fn premultiplied(&self, sample: Vec4) -> Vec4 {
        if self.alpha == Alpha::Straight { (sample * sample.w).with_w(sample.w) } else { sample }
    }
}
