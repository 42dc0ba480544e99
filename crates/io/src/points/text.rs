//! The lines of a text file, which know their numbers.

use std::fmt::Display;
use std::io::{BufRead, Read, Seek};
use std::path::Path;

use crate::Error;
use crate::source::Bytes;

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";
const LONGEST_LINE: u64 = 1 << 20;

pub(super) struct Lines<'a> {
    pub path: &'a Path,
    pub bytes: Box<dyn Bytes + 'a>,
    /// That of the current line, from 1.
    pub number: usize,
    line: String,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, bytes: Box<dyn Bytes + 'a>) -> Self {
        Self { path, bytes, number: 0, line: String::new() }
    }

    /// The current line, without its ending.
    pub fn line(&self) -> &str {
        self.line.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(['\r', '\n'])
    }

    /// Goes on to the next line that isn't blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        loop {
            let mut line = std::mem::take(&mut self.line).into_bytes();
            line.clear();
            let read = (&mut self.bytes).take(LONGEST_LINE).read_until(b'\n', &mut line);
            let length = read.map_err(|cause| Error::read(self.path, cause))?;
            self.number += 1;
            if length as u64 == LONGEST_LINE {
                return Err(self.fault(format_args!("is over the limit of {LONGEST_LINE} bytes")));
            }
            if line.contains(&0) {
                let found = format!("has a zero byte in line {}, as UTF-16 does", self.number);
                return Err(Error::unsupported(self.path, found, "text in UTF-8"));
            }
            // What isn't UTF-8 is taken as Latin-1, which is near to what a spreadsheet saves on Windows.
            let latin = |error: std::string::FromUtf8Error| error.into_bytes().into_iter().map(char::from).collect();
            self.line = String::from_utf8(line).unwrap_or_else(latin);
            if length == 0 || !self.line().trim().is_empty() {
                return Ok(length > 0);
            }
        }
    }

    pub fn rewind(&mut self) -> Result<(), Error> {
        self.number = 0;
        self.bytes.rewind().map_err(|cause| Error::read(self.path, cause))
    }

    /// Blames the current line, with a verb first.
    pub fn fault(&self, what: impl Display) -> Error {
        Error::damaged(self.path, format!("line {} {what}", self.number))
    }

    /// Blames it for an entry that is no number.
    pub fn misfit(&self, entry: &str, column: &str) -> Error {
        let start: String = entry.chars().take(40).collect();
        self.fault(format_args!("has `{start}` for `{column}`, which is no number"))
    }
}
