//! Seals the files that eddyline names by itself, such as a sheet's manifest, with a digest of their own contents.
//!
//! Such a file is replaced only while its seal is whole, so one that the user wrote or edited is kept.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::Draft;
use crate::{Error, Format, Picture, digest};

/// Goes once in a text, as a string or in a comment, and is filled in when that is written.
pub const SEAL: &str = "eddyline-seal-0000000000000000";
const DIGITS: usize = 16;
const TAG: &str = SEAL.split_at(SEAL.len() - DIGITS).0;

/// The start of a PNG's chunk of text. Its length comes before, and its checksum after.
const COMMENT: &[u8] = b"tEXtComment\0";
const CHUNK_BYTES: usize = 4 + COMMENT.len() + SEAL.len() + 4;
const IEND_BYTES: usize = 12;

/// Refuses a path that has a file with no seal, or with a broken one.
pub fn check_sealed(path: &Path) -> Result<(), Error> {
    match fs::read(path) {
        Ok(bytes) if is_sealed_png(&bytes) || str::from_utf8(&bytes).is_ok_and(is_sealed_text) => Ok(()),
        Ok(_) => Err(Error::Unsealed { path: path.into() }),
        Err(cause) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&cause.kind()) => Ok(()),
        Err(cause) => Err(Error::write(path, cause)),
    }
}

impl Draft {
    /// A text that has a [`SEAL`] in it.
    pub fn of_sealed_text(path: &Path, text: &str) -> Result<Self, Error> {
        check_sealed(path)?;
        let (before, after) = text.rsplit_once(SEAL).expect("it has a place for its seal");
        Self::of_bytes(path, [before, &seal_of_text(before, after), after].concat().as_bytes())
    }

    /// A PNG, with its seal as its comment.
    pub fn of_sealed_png(path: &Path, picture: &Picture) -> Result<Self, Error> {
        check_sealed(path)?;
        let plain = Self::of_picture(path, Format::Png, picture)?;
        let png = fs::read(plain.hidden_path()).map_err(|cause| Error::write(path, cause))?;
        let (body, end) = png.split_at(png.len() - IEND_BYTES);
        Self::of_bytes(path, &[body, &chunk_after(body), end].concat())
    }
}

fn seal_of(bytes: &[u8]) -> String {
    format!("{TAG}{}", &digest(bytes).to_hex()[..DIGITS])
}

/// Version control may add a byte-order mark or change the lines' ends, which is no edit.
fn seal_of_text(before: &str, after: &str) -> String {
    seal_of([before.trim_start_matches('\u{feff}'), after].concat().replace("\r\n", "\n").as_bytes())
}

fn is_sealed_text(text: &str) -> bool {
    let Some((before, rest)) = text.rfind(TAG).map(|start| text.split_at(start)) else { return false };
    rest.split_at_checked(SEAL.len()).is_some_and(|(seal, after)| seal == seal_of_text(before, after))
}

fn chunk_after(body: &[u8]) -> Vec<u8> {
    let (contents, mut checksum) = ([COMMENT, seal_of(body).as_bytes()].concat(), flate2::Crc::new());
    checksum.update(&contents);
    [&(contents.len() as u32 - 4).to_be_bytes(), contents.as_slice(), &checksum.sum().to_be_bytes()].concat()
}

fn is_sealed_png(bytes: &[u8]) -> bool {
    let (body, rest) = bytes.split_at(bytes.len().saturating_sub(CHUNK_BYTES + IEND_BYTES));
    rest.starts_with(&chunk_after(body))
}
