//! Numbered files that make a clip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Pattern};

/// The files that a pattern such as `shot.####.exr` stands for, whose numbers go up in even steps.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// The lowest number.
    pub first: i64,
    /// From each number to the next, which is 2 for a sequence on twos.
    pub step: u64,
    /// The files, in order. There is at least one.
    pub paths: Vec<PathBuf>,
}

impl Sequence {
    /// `None` if the path has no place for a number, or is itself a file.
    pub fn find(path: &Path) -> Result<Option<Self>, Error> {
        let Some(files) = Self::files(path)? else { return Ok(None) };
        let missing = |what: String| Err(Error::read(path, io::Error::other(what)));
        let numbers: Vec<_> = files.keys().copied().collect();
        let Some(&first) = numbers.first() else { return missing("no file fits that pattern".into()) };
        // Two files that are apart are as likely to have lost the ones between.
        let steps = numbers.windows(2).map(|pair| pair[1].abs_diff(pair[0]));
        let step = steps.min().filter(|_| numbers.len() > 2).unwrap_or(1);
        if let Some(pair) = numbers.windows(2).find(|pair| pair[1].abs_diff(pair[0]) != step) {
            let number = pair[0].saturating_add_unsigned(step);
            let name = u64::try_from(number)
                .map_or(format!("number {number}"), |n| Pattern::new(path).at(n).display().to_string());
            return missing(format!("{name} is missing from the sequence"));
        }
        Ok(Some(Self { first, step, paths: files.into_values().collect() }))
    }

    /// The same files by their numbers, whatever gaps they have.
    pub fn files(path: &Path) -> Result<Option<BTreeMap<i64, PathBuf>>, Error> {
        let pattern = Pattern::new(path);
        if !pattern.is_numbered() || path.is_file() {
            return Ok(None);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let entries = fs::read_dir(folder).map_err(|cause| Error::read(path, cause))?;
        let paths = entries.flatten().map(|entry| path.with_file_name(entry.file_name()));
        Ok(Some(paths.filter_map(|path| Some((pattern.number_of(&path)?, path))).collect()))
    }
}
