//! Everything that can go wrong with a file. Each message is complete without a source chain.

use std::io;
use std::path::{Path, PathBuf};

use crate::Format;

/// A file that cannot be read or written, and why.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read the file.
    #[error("cannot read {path}: {cause}")]
    Read {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// The file is of a kind, or holds a type, that is not read.
    #[error("cannot read {path}: it {found}; use {wanted}")]
    Unsupported {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// What it is or holds, verb first.
        found: String,
        /// What would do instead.
        wanted: &'static str,
    },

    /// An EXR has no layer or part of the name that is wanted.
    #[error("cannot read {path}: it has no layer `{wanted}`; {}", describe_layers(.layers))]
    NoLayer {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// The name.
        wanted: String,
        /// Those that it has.
        layers: Vec<String>,
    },

    /// A file of points has no attribute of the name that is wanted.
    #[error("cannot read {path}: it has no attribute `{wanted}`; {}", describe_attributes(.attributes))]
    NoAttribute {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// The name.
        wanted: String,
        /// Those that it has.
        attributes: Vec<String>,
    },

    /// The file is cut short, or breaks its format's rules.
    #[error("cannot read {path}: the file is damaged ({detail})")]
    Damaged {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// What is wrong with it.
        detail: String,
    },

    /// The file's contents would not fit in memory.
    #[error("cannot read {path}: its shape, {shape:?}, is too large to hold in memory")]
    TooLarge {
        /// The file, or an embedded source's name.
        path: PathBuf,
        /// The shape that its header gives.
        shape: Vec<usize>,
    },

    /// The path's extension picks no format.
    #[error("cannot write {path}: {}; use one of .{}", describe_extension(.path), known_extensions())]
    UnknownExtension {
        /// The output.
        path: PathBuf,
    },

    /// The folder that should hold the file cannot be made.
    #[error("cannot write {path}: cannot make the folder {folder}: {cause}")]
    Folder {
        /// The output.
        path: PathBuf,
        /// The folder that is missing.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// The system refused to write the file.
    #[error("cannot write {path}: {cause}")]
    Write {
        /// The output.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// A file is already there, and was to be kept.
    #[error("{path} already exists; choose another name, or remove it first")]
    Exists {
        /// The output.
        path: PathBuf,
    },

    /// A file that eddyline would name by itself is there already, and isn't as eddyline left it.
    #[error(
        "{path} would be replaced, but it has been edited or was written by something else; \
         rename it or remove it, or give the output another name"
    )]
    Unsealed {
        /// The file.
        path: PathBuf,
    },

    /// Another render has claimed the file.
    #[error("another render is writing {path}; wait for it to end, or choose another name")]
    Claimed {
        /// The output.
        path: PathBuf,
    },

    /// A video needs ffmpeg, and there is none.
    #[error(
        "{path} needs ffmpeg, which is not on the PATH. Install it with `apt install ffmpeg`, `brew install ffmpeg` \
         or `winget install ffmpeg`, or from https://ffmpeg.org/download.html"
    )]
    NoFfmpeg {
        /// The video.
        path: PathBuf,
    },

    /// ffmpeg could not do its work.
    #[error("ffmpeg failed on {path}: {words}")]
    Ffmpeg {
        /// The video.
        path: PathBuf,
        /// What it said.
        words: String,
    },

    /// The format cannot hold what it was given.
    #[error("cannot write {path}: {detail}")]
    Unencodable {
        /// The output.
        path: PathBuf,
        /// What does not fit.
        detail: String,
    },
}

impl Error {
    /// The file at fault.
    pub fn path(&self) -> &Path {
        let (Self::Read { path, .. }
        | Self::Unsupported { path, .. }
        | Self::NoLayer { path, .. }
        | Self::NoAttribute { path, .. }
        | Self::Damaged { path, .. }
        | Self::TooLarge { path, .. }
        | Self::UnknownExtension { path }
        | Self::Folder { path, .. }
        | Self::Write { path, .. }
        | Self::Exists { path }
        | Self::Unsealed { path }
        | Self::Claimed { path }
        | Self::NoFfmpeg { path }
        | Self::Ffmpeg { path, .. }
        | Self::Unencodable { path, .. }) = self;
        path
    }

    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        match cause.kind() {
            io::ErrorKind::UnexpectedEof => Self::damaged(&path, "it is cut short"),
            _ => Self::Read { path, cause },
        }
    }

    pub(crate) fn unsupported(path: &Path, found: impl ToString, wanted: &'static str) -> Self {
        Self::Unsupported { path: path.to_owned(), found: found.to_string(), wanted }
    }

    pub(crate) fn damaged(path: &Path, detail: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), detail: detail.to_string() }
    }

    pub(crate) fn too_large(path: &Path, shape: &[usize]) -> Self {
        Self::TooLarge { path: path.to_owned(), shape: shape.to_vec() }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn unencodable(path: &Path, detail: impl ToString) -> Self {
        Self::Unencodable { path: path.to_owned(), detail: detail.to_string() }
    }
}

fn known_extensions() -> String {
    Format::EXTENSIONS.map(|(extension, _)| extension).join(", .")
}

fn describe_layers(layers: &[String]) -> String {
    if layers.is_empty() {
        "none of its layers has a name".into()
    } else {
        format!("choose from `{}`", layers.join("`, `"))
    }
}

fn describe_attributes(attributes: &[String]) -> String {
    if attributes.is_empty() { "it has none".into() } else { format!("choose from `{}`", attributes.join("`, `")) }
}

fn describe_extension(path: &Path) -> String {
    match path.extension().filter(|extension| !extension.is_empty()) {
        Some(extension) => format!("the extension .{} is not known", extension.display()),
        None => "it has no extension to pick a format".to_owned(),
    }
}
