//! Keeps compiled kernels from one run to the next, in a file each.
//!
//! It only saves time, so whatever goes wrong with it, the kernel is just compiled again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use eddyline_io::digest;

/// The variable that names another folder or, if it is empty, none.
const FOLDER: &str = "EDDYLINE_CACHE";
const MOST_BYTES: u64 = 256 << 20;
/// Only files with this ending are ever removed.
const ENDING: &str = ".eddyline-kernel";

pub(super) struct Cache {
    folder: PathBuf,
    /// The adapter and the driver that its kernels are for.
    driver: String,
    most_bytes: u64,
    has_grown: AtomicBool,
}

impl Cache {
    pub fn of_user(adapter: &wgpu::AdapterInfo) -> Option<Self> {
        let folder = match std::env::var_os(FOLDER) {
            Some(folder) if folder.is_empty() => return None,
            Some(folder) => folder.into(),
            None => dirs::cache_dir()?.join("eddyline"),
        };
        let driver = format!("{} {} {}", wgpu::util::pipeline_cache_key(adapter)?, adapter.driver, adapter.driver_info);
        Some(Self { folder, driver, most_bytes: MOST_BYTES, has_grown: false.into() })
    }

    /// A file is a digest, and then the bytes that it vouches for.
    pub fn recall(&self, source: &str) -> Option<Vec<u8>> {
        let path = self.path(source);
        path.metadata().ok().filter(|found| found.is_file() && found.len() <= self.most_bytes)?;
        let bytes = fs::read(&path).ok()?;
        let (_, compiled) = bytes.split_first_chunk().filter(|(seal, rest)| digest(rest) == **seal)?;
        drop(File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now())));
        Some(compiled.into())
    }

    /// The file isn't flushed to the disk, since its digest tells if a power cut has spoilt it.
    pub fn keep(&self, source: &str, compiled: &[u8]) {
        let write = || -> io::Result<File> {
            fs::create_dir_all(&self.folder)?;
            let mut draft = tempfile::Builder::new().suffix(ENDING).tempfile_in(&self.folder)?;
            draft.write_all(&[digest(compiled).as_bytes(), compiled].concat())?;
            Ok(draft.persist(self.path(source))?)
        };
        self.has_grown.fetch_or(write().is_ok(), Ordering::Relaxed);
    }

    /// Removes the files that were used longest ago, until the rest are within the limit.
    pub fn trim(&self) {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return;
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().as_encoded_bytes().ends_with(ENDING.as_bytes()));
        let described = ours.filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        });
        let mut files: Vec<_> = described.collect();
        files.sort();
        let mut total = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            total += bytes;
            if total > self.most_bytes {
                drop(fs::remove_file(path));
            }
        }
    }

    fn path(&self, source: &str) -> PathBuf {
        self.folder.join(format!("{}{ENDING}", digest(format!("{}\n{source}", self.driver).as_bytes())))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::time::Duration;

    use super::*;

    /// It has room for two kernels of eight bytes.
    fn cache(folder: &Path, driver: &str) -> Cache {
        Cache { folder: folder.into(), driver: driver.into(), most_bytes: 80, has_grown: false.into() }
    }

    #[test]
    fn a_kernel_comes_back_only_whole_and_to_its_own_driver() {
        let folder = tempfile::tempdir().unwrap();
        cache(folder.path(), "old").keep("a", b"compiled");
        let again = cache(folder.path(), "old");
        assert_eq!(again.recall("a").unwrap(), b"compiled");
        assert_eq!([again.recall("b"), cache(folder.path(), "new").recall("a")], [None, None]);

        let whole = fs::read(again.path("a")).unwrap();
        for damaged in [&whole[..39], &whole[..7], &[&whole[..39], b"!"].concat(), &[&whole[..], b"!"].concat()] {
            fs::write(again.path("a"), damaged).unwrap();
            assert_eq!(again.recall("a"), None);
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_keeps_nothing() {
        let in_the_way = tempfile::NamedTempFile::new().unwrap();
        let cache = cache(&in_the_way.path().join("cache"), "");
        cache.keep("a", b"compiled");
        cache.trim();
        assert_eq!(cache.recall("a"), None);
    }

    #[test]
    fn the_kernel_used_longest_ago_makes_room_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, other) = (cache(folder.path(), ""), folder.path().join("notes.txt"));
        fs::write(&other, [0; 100]).unwrap();
        for (second, source) in (0..).zip(["a", "b"]) {
            cache.keep(source, b"compiled");
            let file = File::options().append(true).open(cache.path(source)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 10 * second)).unwrap();
        }
        cache.recall("a").unwrap();
        cache.keep("c", b"compiled");
        cache.trim();
        assert_eq!(["a", "b", "c"].map(|source| cache.recall(source).is_some()), [true, false, true]);
        assert!(other.exists());
    }
}
