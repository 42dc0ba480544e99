//! The disk, as the place that graphs and kinds are read from.

use std::path::{Path, PathBuf};
use std::{fs, io};

use eddyline_graph::{Entry, Files};
use walkdir::WalkDir;

/// This machine's files.
pub struct Disk;

impl Files for Disk {
    fn find(&self, path: &Path) -> io::Result<Entry> {
        // An empty path is the working directory.
        let real_path = path.join(".").canonicalize().or_else(|_| path.canonicalize())?;
        Ok(Entry { is_folder: real_path.is_dir(), real_path })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = WalkDir::new(folder).sort_by_file_name().follow_links(true).into_iter();
        entries.map(|entry| Ok(entry?.into_path())).collect()
    }

    fn read(&self, file: &Path, most: u64) -> io::Result<Vec<u8>> {
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > most {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", most >> 20)));
        }
        fs::read(file)
    }
}
