//! Remembers what is slow to find out about a file, since the editor compiles on every move of the pointer.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use eddyline_graph::Asset;
use eddyline_io::scene::buffer_files;

/// When a file was last changed, and its length. An embedded one never changes.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Cache<T>(Mutex<BTreeMap<Asset, (Stamp, T)>>);

impl<T: Clone> Cache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// What `read` gave for this asset, unless its file has changed since.
    pub fn get<E>(&self, asset: &Asset, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.get_at(asset, stamp(asset), read)
    }

    fn get_at<E>(&self, asset: &Asset, stamp: Stamp, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let mut known = self.known();
        match known.get(asset) {
            Some((then, value)) if *then == stamp => Ok(value.clone()),
            _ => read().inspect(|value| drop(known.insert(asset.clone(), (stamp, value.clone())))),
        }
    }

    /// What is held for this asset, on the same terms.
    pub fn peek(&self, asset: &Asset) -> Option<T> {
        self.known().get(asset).filter(|(then, _)| *then == stamp(asset)).map(|(_, value)| value.clone())
    }

    /// All that is held for files on disk.
    pub fn files(&self) -> Vec<(PathBuf, Stamp, T)> {
        let of_file = |(asset, (stamp, value)): (&Asset, &(Stamp, T))| match asset {
            Asset::File(path) => Some((path.clone(), *stamp, value.clone())),
            Asset::BuiltIn(_) => None,
        };
        self.known().iter().filter_map(of_file).collect()
    }

    pub fn extend(&self, files: Vec<(PathBuf, Stamp, T)>) {
        self.known().extend(files.into_iter().map(|(path, stamp, value)| (Asset::File(path), (stamp, value))));
    }

    fn known(&self) -> MutexGuard<'_, BTreeMap<Asset, (Stamp, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// That of a file together with those that hold its buffers.
pub(super) fn stamp(asset: &Asset) -> Stamp {
    static BUFFERS: Cache<Vec<PathBuf>> = Cache::new();
    let Asset::File(path) = asset else { return None };
    let own = stamp_of(path)?;
    let Ok(buffers) = BUFFERS.get_at(asset, Some(own), || Ok::<_, Infallible>(buffer_files(path)));
    let stamps = buffers.iter().filter_map(|buffer| stamp_of(buffer));
    Some(stamps.fold(own, |(latest, total), (time, length)| (latest.max(time), total.wrapping_add(length))))
}

fn stamp_of(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

/// Tells the files that an asset now stands for from those of any other time. It is the default if there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edition(BTreeMap<Asset, (SystemTime, u64)>);

impl Edition {
    /// Looks at the disk, for each file of a sequence.
    pub fn of(asset: &Asset) -> Self {
        let files = super::paths(asset).into_iter().map(Asset::File);
        Self(files.filter_map(|file| stamp(&file).map(|stamp| (file, stamp))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edition_changes_with_a_meshs_buffer_and_a_sequences_frames_but_not_with_their_folder() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        let editions =
            || ["cart.gltf", "shot.#.png", ""].map(|name| Edition::of(&Asset::File(folder.path().join(name))));
        write("cart.gltf", r#"{"buffers": [{"uri": "my%20wheels.bin"}]}"#);
        let changes_of = |name, text| {
            let before = editions();
            write(name, text);
            Vec::from_iter(before.into_iter().zip(editions()).map(|(then, now)| then != now))
        };
        for text in ["new", "longer"] {
            assert_eq!(changes_of("my wheels.bin", text), [true, false, false]);
            assert_eq!(changes_of("shot.1.png", text), [false, true, false]);
        }
        assert_eq!(changes_of("shot.2.png", "next"), [false, true, false]);
        assert_eq!(changes_of("notes.txt", "unread"), [false; 3]);
    }
}
