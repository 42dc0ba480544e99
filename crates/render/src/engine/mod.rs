//! What a game engine needs beside the textures: their import settings, and a shader that plays them.

mod cutout;
mod flipbook;
mod flow_map;
mod import;
mod importer;
mod points;
mod surface;
mod template;

use std::path::{Path, PathBuf};

use eddyline_flipbook::Texture;
use eddyline_graph::{Engine, ExportOptions};
use eddyline_io::{Draft, SEAL};
pub(crate) use flow_map::{equip_flow_maps, flow_map_equipment};
pub(crate) use points::{PointAnimation, equip_points, player_path};
use serde::Serialize;
use serde_json::{Map, Value};
pub(crate) use surface::{SurfaceAnimation, equip_surface};

use self::template::Blanks;
use crate::{Error, Report};

/// A target that takes a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Game {
    Unity,
    Unreal,
    Godot,
}

/// Textures that are played together.
pub(crate) trait Asset: Serialize {
    /// Whether its texels are looked up one by one, as numbers, and are no picture.
    const IS_TABLE: bool = false;

    fn textures(&self) -> &[Texture];
    /// The longest side of any of them, in texels.
    fn longest_side(&self) -> usize;
    fn template(game: Game) -> &'static str;
    fn blanks(&self, game: Game) -> Blanks;

    /// More for its manifest to say to an engine.
    fn notes(&self, _: Game, _manifest: &Path) -> Map<String, Value> {
        Map::new()
    }
}

/// An asset's manifest, with what its engine needs as well.
#[derive(Serialize)]
struct Equipped<'a, A> {
    #[serde(flatten)]
    asset: &'a A,
    target: Game,
    shader: &'a str,
    import: Map<String, Value>,
    #[serde(flatten)]
    notes: Map<String, Value>,
}

impl Game {
    pub fn of(options: &ExportOptions) -> Option<Self> {
        match options.target? {
            Engine::Unity => Some(Self::Unity),
            Engine::Unreal => Some(Self::Unreal),
            Engine::Godot => Some(Self::Godot),
            Engine::Blender => None,
        }
    }

    /// The shader that goes with a manifest.
    pub fn shader_path(self, manifest: &Path) -> PathBuf {
        manifest.with_extension(match self {
            Self::Unity => "shader",
            Self::Unreal => "hlsl",
            Self::Godot => "gdshader",
        })
    }

    /// A shader, and then the manifest at `path` that names it.
    pub fn equip<A: Asset>(self, asset: &A, path: &Path, report: &mut Report) -> Result<[Draft; 2], Error> {
        report.warnings.extend(hidden_layers(asset.textures()));
        let shader_path = self.shader_path(path);
        let mut blanks = asset.blanks(self);
        blanks.text("name", &path.file_stem().unwrap_or_default().to_string_lossy());
        let shader = sealed(&shader_path, &blanks.fill(A::template(self)), "//")?;

        let name = file_name(&shader_path);
        let import = import::settings(self, asset);
        let manifest = Equipped { asset, target: self, shader: &name, import, notes: asset.notes(self, path) };
        Ok([shader, manifest_draft(path, &manifest)?])
    }

    /// What a vector's green is multiplied by to run along v, which rises up a texture only in Unity.
    fn green_to_v(self, green: eddyline_flipbook::Green) -> f64 {
        f64::from(green.sign()) * if self == Self::Unity { 1.0 } else { -1.0 }
    }
}

/// Code whose last line is its seal, after the mark of a `comment`.
fn sealed(path: &Path, code: &str, comment: &str) -> Result<Draft, Error> {
    let text = format!("{code}\n{comment} A render replaces this file only while it is unedited. {SEAL}\n");
    Ok(Draft::of_sealed_text(path, &text)?)
}

/// A file beside a manifest, whose name has this ending after the manifest's own.
fn beside(manifest: &Path, ending: &str) -> PathBuf {
    let mut name = manifest.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    manifest.with_file_name(name)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A manifest, whose last field is its seal.
pub(crate) fn manifest_draft(path: &Path, manifest: &impl Serialize) -> Result<Draft, Error> {
    #[derive(Serialize)]
    struct Sealed<'a, M> {
        #[serde(flatten)]
        manifest: &'a M,
        seal: &'a str,
    }
    let text = serde_json::to_string_pretty(&Sealed { manifest, seal: SEAL }).expect("a manifest is plain data");
    Ok(Draft::of_sealed_text(path, &(text + "\n"))?)
}

/// The first texture that passes a test and that an engine can read, as it can't an EXR's further layers.
fn find(textures: &[Texture], test: impl Fn(&Texture) -> bool) -> Option<&Texture> {
    textures.iter().find(|texture| texture.layer.is_none() && test(texture))
}

/// A warning if some of the textures are beyond an engine's reach.
fn hidden_layers(textures: &[Texture]) -> Option<String> {
    let Texture { output, file, .. } = textures.iter().find(|texture| texture.layer.is_some())?;
    Some(format!("engines read only the first layer of {file}; give `{output}` a file of its own"))
}
