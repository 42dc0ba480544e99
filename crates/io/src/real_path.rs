//! One spelling for each file, whether or not it exists yet.

use std::path::{self, Component, Path, PathBuf};

/// The path from the root that writing would reach, once any missing folders were made: with no links and no `..`.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| step_by_step(path))
}

fn step_by_step(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        // A drive's letter alone would stand for the working directory.
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
