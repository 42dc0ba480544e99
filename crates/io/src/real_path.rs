//! One spelling for each file, whether or not it exists yet.

use std::path::{self, Component, Path, PathBuf};

/// Links may form a ring.
const LONGEST_CHAIN: usize = 8;

/// The path from the root that writing would reach, once any missing folders were made: with no links and no `..`.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| step_by_step(path, LONGEST_CHAIN))
}

fn step_by_step(path: &Path, links_left: usize) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        // A drive's letter alone would stand for the working directory.
        if real.has_root() {
            real = match (real.canonicalize(), real.read_link()) {
                (Ok(found), _) => found,
                // A link to a file that is yet to be written.
                (_, Ok(target)) if links_left > 0 => {
                    step_by_step(&real.with_file_name("").join(target), links_left - 1)
                }
                _ => real,
            };
        }
    }
    real
}
