//! Output paths with a place for the frame number.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// An output path in which `####`, `%04d`, `%d`, `$F4` or `$F` stands for the frame number.
///
/// Only the file name is searched, and only if it is Unicode.
///
/// ```
/// # use std::path::Path;
/// let pattern = eddyline_io::Pattern::new(Path::new("C#/fire.$F4.png"));
/// assert_eq!(pattern.at(12), Path::new("C#/fire.0012.png"));
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    path: PathBuf,
    name: Vec<Piece>,
}

#[derive(Clone, Copy, Debug)]
enum Piece {
    Literal(char),
    Frame { digits: usize },
}

impl Pattern {
    /// Finds the frame numbers in `path`. There may be none, or several.
    pub fn new(path: &Path) -> Pattern {
        let mut text = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
        let mut name = Vec::new();
        while let Some((piece, rest)) = first_piece(text) {
            name.push(piece);
            text = rest;
        }
        Self { path: path.to_owned(), name }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether each frame gets a path of its own.
    pub fn is_numbered(&self) -> bool {
        self.name.iter().any(|piece| matches!(piece, Piece::Frame { .. }))
    }

    /// The frame that would have this file's name, if any would.
    pub fn frame_of(&self, path: &Path) -> Option<u64> {
        let name = path.file_name()?.to_str()?;
        let before = self.name.iter().take_while(|piece| matches!(piece, Piece::Literal(_))).count();
        let digits: String = name.chars().skip(before).take_while(char::is_ascii_digit).collect();
        let numbers = (1..=digits.len()).filter_map(|length| digits[..length].parse().ok());
        { numbers }.find(|&frame| self.at(frame).file_name() == path.file_name())
    }

    /// The same for footage, whose numbers may be negative. Some programs count the sign as a digit, and some don't.
    pub(crate) fn number_of(&self, path: &Path) -> Option<i64> {
        let name = path.file_name()?.to_str()?;
        let literal = |piece: &Piece| if let Piece::Literal(character) = piece { Some(*character) } else { None };
        let before: String = self.name.iter().map_while(literal).collect();
        let Some(rest) = name.strip_prefix(&before)?.strip_prefix('-') else {
            return self.frame_of(path)?.try_into().ok();
        };
        let frame = ["", "0"].iter().find_map(|sign| self.frame_of(format!("{before}{sign}{rest}").as_ref()))?;
        0_i64.checked_sub_unsigned(frame).filter(|&number| number < 0)
    }

    /// The frames whose files exist, in order.
    pub fn frames_on_disk(&self) -> io::Result<Vec<u64>> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut frames: Vec<_> =
            fs::read_dir(folder)?.flatten().filter_map(|entry| self.frame_of(&entry.path())).collect();
        frames.sort_unstable();
        Ok(frames)
    }

    /// The path for one frame. A number longer than its place is kept whole.
    pub fn at(&self, frame: u64) -> PathBuf {
        if !self.is_numbered() {
            return self.path.clone();
        }
        let number = frame.to_string();
        let mut name = String::new();
        for &piece in &self.name {
            match piece {
                Piece::Literal(character) => name.push(character),
                Piece::Frame { digits } => {
                    name += &"0".repeat(digits.saturating_sub(number.len()));
                    name += &number;
                }
            }
        }
        self.path.with_file_name(name)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(formatter)
    }
}

fn first_piece(text: &str) -> Option<(Piece, &str)> {
    if let Some((digits, rest)) = hashes(text).or_else(|| printf(text)).or_else(|| houdini(text)) {
        return Some((Piece::Frame { digits }, rest));
    }
    let mut characters = text.chars();
    Some((Piece::Literal(characters.next()?), characters.as_str()))
}

/// A lone one before a letter or a digit, as in `take #2.png`, is part of the name.
fn hashes(text: &str) -> Option<(usize, &str)> {
    let rest = text.strip_prefix('#').filter(|rest| !rest.starts_with(char::is_alphanumeric))?.trim_start_matches('#');
    Some((text.len() - rest.len(), rest))
}

/// A width needs its zero, so that a URL's escaped space in `my%20dust.png` is left alone.
fn printf(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_prefix('%').filter(|text| text.starts_with(['0', 'd']))?;
    let (digits, rest) = width(text)?;
    Some((digits, rest.strip_prefix('d')?))
}

fn houdini(text: &str) -> Option<(usize, &str)> {
    width(text.strip_prefix("$F").filter(|rest| !rest.starts_with(char::is_alphabetic))?)
}

/// An optional width. One that no file name could hold is not a width.
fn width(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    match &text[..text.len() - rest.len()] {
        "" => Some((1, rest)),
        digits => Some((digits.parse::<u8>().ok()?.into(), rest)),
    }
}
