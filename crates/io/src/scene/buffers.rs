//! Finds a glTF file's buffers. The library's own loader trusts their names, and reads any file to its end.

use std::io::Read;
use std::path::{Path, PathBuf};

use gltf::buffer::Source as Place;

use super::{File, LARGEST_FILE};
use crate::{Error, Source};

/// `blob` is the binary chunk of a GLB.
pub(super) fn read(
    document: &gltf::Document,
    mut blob: Option<Vec<u8>>,
    File { path, folder, .. }: File<'_>,
) -> Result<Vec<Vec<u8>>, Error> {
    if document.buffers().fold(0, |all: u64, buffer| all.saturating_add(buffer.length() as u64)) > LARGEST_FILE {
        return Err(Error::unsupported(path, "has buffers over the limit of 2 GiB", "a lighter scene"));
    }
    let read = |buffer: gltf::Buffer<'_>| {
        let bytes = match buffer.source() {
            Place::Bin => blob.take(),
            Place::Uri(uri) if uri.starts_with("data:") => {
                uri.split_once(";base64,").and_then(|(_, text)| base64::decode(text).ok())
            }
            Place::Uri(uri) => folder.map(|folder| beside(path, folder, uri, buffer.length())).transpose()?,
        };
        let damaged = || Error::damaged(path, format!("buffer {} is missing or cut short", buffer.index()));
        bytes.filter(|bytes| bytes.len() >= buffer.length()).ok_or_else(damaged)
    };
    document.buffers().map(read).collect()
}

/// The files that a `.gltf` keeps its buffers in. Any other file has none, and nor has one that can't be read.
pub fn buffer_files(path: &Path) -> Vec<PathBuf> {
    let is_gltf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"));
    let is_readable = is_gltf && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE);
    let text = is_readable.then(|| std::fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let json = serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}'));
    let (json, folder) = (json.unwrap_or_default(), path.parent().unwrap_or(Path::new("")));
    let uris = json["buffers"].as_array().into_iter().flatten().filter_map(|buffer| buffer["uri"].as_str());
    uris.filter(|uri| !uri.starts_with("data:")).map(|uri| located(folder, uri)).collect()
}

fn located(folder: &Path, uri: &str) -> PathBuf {
    folder.join(unescaped(uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri)))
}

fn beside(path: &Path, folder: &Path, uri: &str, length: usize) -> Result<Vec<u8>, Error> {
    let (file, mut bytes) = (located(folder, uri), Vec::new());
    let refusal = |why: &dyn std::fmt::Display| Error::damaged(path, format!("its buffers can't be read: {why}"));
    let (_, opened) = Source::File(&file).open().map_err(|error| refusal(&error))?;
    opened.take(length as u64).read_to_end(&mut bytes).map_err(|error| refusal(&error))?;
    Ok(bytes)
}

/// `%20` is a space, and so on. Any other `%` is itself, since some exporters escape nothing.
fn unescaped(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escape =
            piece.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest)));
        let (byte, rest) = escape.unwrap_or((b'%', piece));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}
