//! How the caller lends its files, since this crate has no disk of its own.

use std::io;
use std::path::{Path, PathBuf};

/// Where graphs, manifests and shaders are read from.
pub trait Files {
    /// What a path leads to.
    fn find(&self, path: &Path) -> io::Result<Entry>;
    /// Everything in a folder and in those below it, in order of name.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    /// A file's bytes. One that has more than `most` is refused unread.
    fn read(&self, file: &Path, most: u64) -> io::Result<Vec<u8>>;
}

/// A file or a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The same for every path that leads to it.
    pub real_path: PathBuf,
    /// Whether it is a folder.
    pub is_folder: bool,
}
