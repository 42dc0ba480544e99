//! Atomic writing: a file grows under a hidden name, and takes its own only when whole.

mod claim;
mod seal;
mod system;
mod tenancy;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

pub use claim::{Claim, Share};
pub use seal::{SEAL, check_sealed};
pub use tenancy::discard_drafts;

use self::tenancy::{Hidden, Tenancy};
use crate::{Error, real_path};

/// Makes missing folders and proves that a file can be written at `path`, leaving no file.
pub fn prepare(path: &Path) -> Result<(), Error> {
    Draft::create(path).map(drop)
}

/// A nameless file in the folder of `path`, which goes when it is dropped. The system's own folder may be in memory.
pub fn scratch(path: &Path) -> Result<File, Error> {
    tempfile::tempfile_in(folder_of(path)).map_err(|cause| Error::write(path, cause))
}

/// Writes text. Unless `overwrite` is set, an existing file is an error and is left untouched.
pub fn write_text(path: &Path, text: &str, overwrite: bool) -> Result<(), Error> {
    let draft = Draft::of_bytes(path, text.as_bytes())?;
    if overwrite { draft.publish() } else { draft.publish_if_new() }
}

/// An unfinished file, removed when dropped. It has no buffer, so no error waits for a flush.
#[derive(Debug)]
pub struct Draft {
    /// The path as given, for messages.
    path: PathBuf,
    destination: PathBuf,
    file: File,
    hidden: Hidden,
}

impl Draft {
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        make_folder_for(path)?;
        let begin = || {
            let (destination, replaced) = destination(path)?;
            let (file, hidden) = Tenancy::of(folder_of(&destination))?.create("part", replaced.as_ref())?;
            Ok(Self { path: path.to_owned(), destination, file, hidden })
        };
        begin().map_err(|cause| Error::write(path, cause))
    }

    /// A whole file that has yet to take its name, so that several can be published together.
    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let mut draft = Self::create(path)?;
        draft.append(bytes).map(|()| draft)
    }

    /// Where it is meanwhile, for another program to write to.
    pub(crate) fn hidden_path(&self) -> &Path {
        self.hidden.path()
    }

    pub(crate) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|cause| Error::write(&self.path, cause))
    }

    /// Gives the file its name.
    pub fn publish(self) -> Result<(), Error> {
        let Self { path, destination, file, hidden } = self;
        // A network's disk may say that it is full only now. And after a power cut, the name mustn't be there without the bytes.
        let synced = system::sync(&file);
        drop(file);
        let renamed = synced.and_then(|()| system::patiently(|| fs::rename(hidden.path(), &destination)));
        renamed.map_err(|cause| Error::write(&path, cause))
    }

    /// The name is taken by an empty file first, since a network's disk may have no rename that spares its target.
    fn publish_if_new(self) -> Result<(), Error> {
        let destination = self.destination.clone();
        match File::create_new(&destination).map(drop) {
            Ok(()) => self.publish().inspect_err(|_| drop(fs::remove_file(destination))),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Err(Error::Exists { path: self.path }),
            Err(cause) => Err(Error::write(&self.path, cause)),
        }
    }
}

fn make_folder_for(path: &Path) -> Result<(), Error> {
    if path.file_name().is_none() || path.to_string_lossy().ends_with(path::is_separator) {
        return Err(Error::write(path, io::Error::other("it names a folder, not a file")));
    }
    let folder = folder_of(path);
    fs::create_dir_all(folder).map_err(|cause| Error::Folder {
        path: path.to_owned(),
        folder: folder.to_owned(),
        cause: match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => io::Error::new(cause.kind(), "a file is in the way"),
            _ => cause,
        },
    })
}

/// The name to rename to, and the file that has it now. A rename replaces whatever is there, so a link is followed
/// to its file, and anything that couldn't be written in place is refused.
fn destination(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let is_denied = || File::options().write(true).open(path).is_err_and(|no| no.kind() == ErrorKind::PermissionDenied);
    let name = || if path.is_symlink() { real_path(path) } else { path.to_owned() };
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(found) if found.permissions().readonly() || is_denied() => Err(io::Error::other("it is read-only")),
        Ok(found) => Ok((name(), Some(found))),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok((name(), None)),
        Err(cause) => Err(cause),
    }
}

fn folder_of(path: &Path) -> &Path {
    (path.parent().filter(|folder| !folder.as_os_str().is_empty())).unwrap_or(Path::new("."))
}
