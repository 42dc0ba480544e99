//! One moment of a flipbook, as a picture for the screen.

use std::sync::LazyLock;

use eddyline_flipbook::{Blend, Flipbook, Image, Manifest, Role, Vec3, Vec4, relight};
use egui::{Color32, ColorImage};

/// What the emission of six-way maps glows with. An engine has a colour of its own for it.
const GLOW: Vec3 = Vec3::new(2.0, 0.6, 0.1);

/// Something to look at. Each number is that of a texture.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Texture(usize),
    SixWay([usize; 2]),
}

impl Subject {
    /// All that a manifest has, and their names.
    pub fn all(manifest: &Manifest) -> Vec<(Self, &str)> {
        let find = |role| manifest.textures.iter().position(|texture| texture.role == role);
        let relit = find(Role::SixWayA).zip(find(Role::SixWayB)).map(|pair| (Self::SixWay(pair.into()), "relit"));
        let textures = manifest.textures.iter().enumerate();
        relit.into_iter().chain(textures.map(|(index, texture)| (Self::Texture(index), &*texture.output))).collect()
    }
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub subject: Subject,
    /// In cells.
    pub position: f64,
    pub blend: Blend,
    pub towards_light: Vec3,
}

impl Moment {
    pub fn picture(&self, flipbook: &Flipbook) -> ColorImage {
        let replay = |texture| flipbook.replay_at(texture, self.position, self.blend);
        match self.subject {
            Subject::SixWay([a, b]) => {
                image(&relight(&replay(a), &replay(b), self.towards_light, Vec3::ONE, GLOW), lit)
            }
            Subject::Texture(index) => match &flipbook.manifest.textures[index] {
                texture if texture.role == Role::Colour => image(&replay(index), lit),
                texture if texture.channels.len() == 1 => image(&replay(index), |texel| stored(Vec4::splat(texel.x))),
                _ => image(&replay(index), stored),
            },
        }
    }
}

fn image(cell: &Image, colour: impl Fn(Vec4) -> Color32) -> ColorImage {
    let pixels = cell.texels.chunks_exact(cell.width).rev().flatten().map(|&texel| colour(texel));
    ColorImage::new([cell.width, cell.height], pixels.collect())
}

/// As a PNG has it: alpha is raised to cover the light.
fn lit(texel: Vec4) -> Color32 {
    const STEPS: usize = 1 << 14;
    static CURVE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=STEPS).map(|step| egui::ecolor::gamma_u8_from_linear_f32(step as f32 / STEPS as f32)).collect()
    });
    let alpha = texel.max_element().clamp(1e-9, 1.0);
    let code = |light: f32| CURVE[((light / alpha).min(1.0) * STEPS as f32 + 0.5) as usize];
    Color32::from_rgba_unmultiplied(code(texel.x), code(texel.y), code(texel.z), (255.0 * alpha + 0.5) as u8)
}

/// Data is shown as the codes that it is.
fn stored(texel: Vec4) -> Color32 {
    let [r, g, b, _] = texel.to_array().map(|value| (255.0 * value + 0.5) as u8);
    Color32::from_rgb(r, g, b)
}
