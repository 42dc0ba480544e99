//! Remembers what is slow to find out about a file, since the editor compiles on every move of the pointer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use eddyline_graph::Asset;

/// When a file was last changed, and its length. An embedded one never changes.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Cache<T>(Mutex<BTreeMap<Asset, (Stamp, T)>>);

impl<T: Clone> Cache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// What `read` gave for this asset, unless its file has changed since.
    pub fn get<E>(&self, asset: &Asset, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let (stamp, mut known) = (stamp(asset), self.known());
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

pub(super) fn stamp(asset: &Asset) -> Stamp {
    let Asset::File(path) = asset else { return None };
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}
