//! Reads a set of sheets back from its files, as an engine would.

use std::fs;
use std::path::Path;

use eddyline_flipbook::{Flipbook, Image, Manifest, Sheet, Texture};
use eddyline_graph::Diagnostic;
use eddyline_io::{Array, Source};

use crate::Error;

/// Loads a manifest and each sheet that it names. A sheet of one channel is given as opaque grey.
pub fn load_flipbook(path: &Path) -> Result<Flipbook, Error> {
    let damaged = |detail: String| eddyline_io::Error::Damaged { path: path.into(), detail };
    let text = fs::read_to_string(path).map_err(|cause| eddyline_io::Error::Read { path: path.into(), cause })?;
    let manifest: Manifest = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|cause| Diagnostic::new(format!("{} is not the manifest of a sheet: {cause}", path.display())))?;

    let sheet = |texture @ Texture { file, layer, channels, .. }: &Texture| -> Result<Sheet, Error> {
        let first = "rgba".find(channels).filter(|_| !channels.is_empty());
        let first = first.ok_or_else(|| damaged(format!("`{channels}` is no run of the channels rgba")))?;
        let file = path.with_file_name("").join(file);
        let Array { shape, values } = eddyline_io::read(Source::File(&file).layer(layer.as_deref()))?.array;
        let [height, width, 4] = shape[..] else {
            return Err(damaged(format!("{} is not a picture", file.display())).into());
        };
        let mut sheet = Sheet::blank([width, height], 4, texture);
        for (y, row) in values.chunks_exact(4 * width).enumerate() {
            sheet.paste([0, y], &Image::from_channels(width, 1, 4, row).channels(first..first + channels.len()));
        }
        Ok(sheet)
    };
    let sheets = manifest.textures.iter().map(sheet).collect::<Result<_, _>>()?;
    Ok(Flipbook::new(manifest, sheets).map_err(|error| damaged(error.to_string()))?)
}
