//! The digests of input files, remembered so that a farm's tasks don't each read all the footage.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, thread};

use eddyline_io::{Error, Pattern, Share, digest_file};
use serde::{Deserialize, Serialize};

/// Any folder may hold checkpoints, so this is no name that a user's file would have.
const FILE: &str = "inputs.digests";

/// A digest for each file that has been read, which holds while the file's size and times do. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Digests(Arc<Mutex<Known>>);

type Known = BTreeMap<String, (Stamp, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Stamp {
    bytes: u64,
    modified: Duration,
    /// Unlike `modified`, no program can set this back.
    changed: Duration,
}

impl Digests {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The digest of each file, in hexadecimal.
    pub(crate) fn of(&self, paths: &[PathBuf]) -> Result<Vec<String>, Error> {
        let mut known = self.known();
        let files = paths.iter().map(|path| Ok((path, path.display().to_string(), Stamp::of(path)?)));
        let files: Vec<_> = files.collect::<Result<_, Error>>()?;
        let is_new = |name: &String, stamp: &Stamp| known.get(name).is_none_or(|(held, _)| held != stamp);
        let new: Vec<_> = files.iter().filter(|(_, name, stamp)| is_new(name, stamp)).collect();
        thread::sleep(new.iter().map(|(.., stamp)| stamp.time_to_settle()).max().unwrap_or_default());
        for (path, name, stamp) in new {
            known.insert(name.clone(), (*stamp, digest_file(path)?.to_string()));
        }
        Ok(files.iter().map(|(_, name, _)| known[name].1.clone()).collect())
    }

    /// Takes in those that were kept in a folder. Without them, the files are simply read again.
    pub(crate) fn recall(&self, folder: &Path) {
        let mut known = self.known();
        *known = stored(folder).into_iter().chain(std::mem::take(&mut *known)).collect();
    }

    /// Their file, which any render may write.
    pub(crate) fn share(folder: &Path) -> Share {
        Share::common(Pattern::new(&folder.join(FILE)))
    }

    pub(crate) fn keep(&self, folder: &Path) -> Result<(), Error> {
        let known = self.known();
        if *known == stored(folder) {
            return Ok(());
        }
        eddyline_io::write_text(&folder.join(FILE), &serde_json::to_string(&*known).expect("it is plain data"), true)
    }
}

fn stored(folder: &Path) -> Known {
    fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

impl Stamp {
    fn of(path: &Path) -> Result<Self, Error> {
        let found = path.metadata().map_err(|cause| Error::Read { path: path.into(), cause })?;
        let modified = found.modified().map(since_epoch).unwrap_or_default();
        let changed = cfg_select! {
            unix => {{
                use std::os::unix::fs::MetadataExt;
                Duration::new(found.ctime() as u64, found.ctime_nsec() as u32)
            }}
            _ => modified,
        };
        Ok(Self { bytes: found.len(), modified, changed })
    }

    /// A disk's clock moves in ticks, of up to 2 s. Within one, a file could change again and keep its stamp.
    fn time_to_settle(&self) -> Duration {
        let tick = Duration::from_millis(if self.changed.subsec_nanos() == 0 { 2000 } else { 20 });
        tick.saturating_sub(since_epoch(SystemTime::now()).saturating_sub(self.changed))
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
