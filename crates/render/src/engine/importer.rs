//! The script with which an engine's editor imports a set of sheets, and makes their material.

use std::path::{Path, PathBuf};

use eddyline_flipbook::Manifest;
use eddyline_io::{Draft, digest};
use serde_json::Value;

use super::flipbook::Slots;
use super::{Blanks, Game, beside, cutout, file_name, import, sealed};
use crate::Error;

pub(super) fn path(game: Game, manifest: &Path) -> Option<PathBuf> {
    match game {
        Game::Unity => Some(beside(manifest, "_import.cs")),
        Game::Unreal => Some(beside(manifest, "_import.py")),
        Game::Godot => None,
    }
}

pub(super) fn draft(game: Game, manifest: &Manifest, manifest_path: &Path) -> Result<Option<Draft>, Error> {
    let Some(path) = path(game, manifest_path) else { return Ok(None) };
    Ok(Some(match game {
        Game::Unity => sealed(&path, &for_unity(manifest, manifest_path), "//")?,
        _ => sealed(&path, include_str!("importers/unreal_sheets.py"), "#")?,
    }))
}

/// Unity's own JSON reader takes no maps, so the settings are written as code.
fn for_unity(manifest: &Manifest, path: &Path) -> String {
    let mut blanks = Blanks::default();
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    blanks.code("name", literal(&name));
    blanks.code("manifest", literal(&file_name(path)));
    // Each export's class needs a name of its own.
    blanks.code("stamp", &digest(format!("{name}{manifest:?}").as_bytes()).to_hex()[..16]);

    let settings = import::settings(Game::Unity, manifest).into_iter().map(|(file, settings)| {
        let lines = settings.as_object().into_iter().flatten().map(|(property, value)| assignment(property, value));
        format!("Configure(folder + {}, texture =>\n{{\n{}}});", literal(&file), lines.collect::<String>())
    });
    blanks.code("settings", settings.collect::<Vec<_>>().join("\n"));
    let slots = Slots::of(&manifest.textures).files().map(|(slot, file)| {
        let slot = if slot == "Sheet" { "MainTex" } else { slot };
        format!("material.SetTexture(\"_{slot}\", Load<Texture2D>(folder + {}));", literal(file))
    });
    blanks.code("slots", slots.collect::<Vec<_>>().join("\n"));
    blanks.switch("motion", manifest.motion_scale.is_some());
    blanks.numbers("motion_scale", &[manifest.motion_scale.unwrap_or_default().into()]);
    blanks.calls("vertices", "Vertex", cutout::vertices(manifest));
    blanks.fill(include_str!("importers/unity_sheets.cs"))
}

fn assignment(property: &str, value: &Value) -> String {
    let enumeration = match property {
        "textureType" => "TextureImporterType",
        "alphaSource" => "TextureImporterAlphaSource",
        "textureCompression" => "TextureImporterCompression",
        "npotScale" => "TextureImporterNPOTScale",
        "wrapMode" => "TextureWrapMode",
        "filterMode" => "FilterMode",
        _ => return format!("    texture.{property} = {value};\n"),
    };
    format!("    texture.{property} = {enumeration}.{};\n", value.as_str().unwrap_or_default())
}

/// A user's text as a string of C#, with all but the plainest characters escaped.
fn literal(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || b" ._-/".contains(&byte) => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
