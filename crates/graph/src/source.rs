//! The texts that graphs and nodes are read from, places in them, and the files they name.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Cause, Diagnostic, Files};

/// The text of one graph, manifest or shader.
#[derive(Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its text, without a byte-order mark.
    pub text: String,
    /// Whether it had one, as a file that is saved from it then does.
    has_byte_order_mark: bool,
    /// The folder that its relative paths start from. Built-in texts have none.
    pub folder: Option<PathBuf>,
}

impl Source {
    /// The largest text that is read, in bytes.
    pub const LARGEST: u64 = 64 << 20;

    /// A text that is not a file of the user's.
    pub fn embedded(name: &str, text: &str) -> Arc<Self> {
        Self::new(name.to_owned(), text, None)
    }

    /// A text of the user's that is in no file as it stands. Its paths start from `folder`.
    pub fn typed(name: &str, text: &str, folder: &Path) -> Arc<Self> {
        Self::new(name.to_owned(), text, Some(folder.to_owned()))
    }

    /// Reads a UTF-8 file.
    pub fn read(path: &Path, files: &dyn Files) -> Result<Arc<Self>, Diagnostic> {
        let name = path.display().to_string();
        let bytes = files.read(path, Self::LARGEST).map_err(|error| Diagnostic::unreadable(path, error))?;
        let text = decode(&bytes).map_err(|(line, found)| {
            let error = Diagnostic::new(format!("cannot read {name}:{line}: this line {found}"));
            error.help("save the file as UTF-8").because(Cause::File(path.into()))
        })?;
        Ok(Self::new(name, text, path.parent().map(Path::to_owned)))
    }

    fn new(name: String, text: &str, folder: Option<PathBuf>) -> Arc<Self> {
        let bare = text.trim_start_matches('\u{feff}');
        Arc::new(Self { name, text: bare.to_owned(), has_byte_order_mark: bare.len() < text.len(), folder })
    }

    /// Its text as a file holds it.
    pub fn contents(&self) -> String {
        self.marked(&self.text)
    }

    /// Some text, after a byte-order mark if this had one.
    pub(crate) fn marked(&self, text: &str) -> String {
        [if self.has_byte_order_mark { "\u{feff}" } else { "" }, text].concat()
    }

    /// Where `path`, as written in this text, leads from the working directory.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(path)
    }
}

/// The text, or else the first line that isn't UTF-8 and what that is.
fn decode(bytes: &[u8]) -> Result<&str, (usize, &'static str)> {
    // With no mark, UTF-16 would pass for UTF-8 with a zero beside each letter.
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, ..] | [0, 1..=255, ..]) {
        return Err((1, "is in UTF-16, as the whole file is"));
    }
    str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        (line, "has a character that is not UTF-8, and may be Windows-1252")
    })
}

/// A stretch of a source.
#[derive(Clone)]
pub struct Place {
    /// The text.
    pub source: Arc<Source>,
    /// Byte offsets into it.
    pub span: Range<usize>,
}

impl Place {
    /// The place of `slice`, which must be borrowed from the source's text.
    pub(crate) fn of(source: &Arc<Source>, slice: &str) -> Self {
        let start = slice.as_ptr().addr() - source.text.as_ptr().addr();
        Self { source: source.clone(), span: start..start + slice.len() }
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.span.start].matches('\n').count()
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

/// An image or array file that a graph reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Asset {
    /// A file embedded in the program, by its name after `builtin:`.
    BuiltIn(String),
    /// A file on disk.
    File(PathBuf),
}

impl Asset {
    const PREFIX: &str = "builtin:";

    /// The asset that `text` names in `source`, or from the working directory.
    pub fn named(text: &str, source: Option<&Source>) -> Self {
        match text.strip_prefix(Self::PREFIX) {
            Some(name) => Self::BuiltIn(name.to_owned()),
            None => Self::File(source.map_or_else(|| text.into(), |source| source.resolve(text))),
        }
    }

    /// The mistake of its not being readable, for a reason that names it.
    pub fn refusal(&self, reason: String) -> Diagnostic {
        let path = if let Self::File(path) = self { path.clone() } else { self.to_string().into() };
        Diagnostic::new(reason).because(Cause::File(path))
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => write!(f, "{}{name}", Self::PREFIX),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
