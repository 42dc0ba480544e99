//! The hidden files that a process has in a folder, and the lock which shows that it still runs.
//!
//! The lock is `.eddyline-HOST-TOKEN.lock`, and its files are `.eddyline-HOST-TOKEN.N.part` and the like. The system
//! frees a lock however its process ends, so the next to write in the folder can clear away what that left.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::system;
use crate::digest;

const PREFIX: &str = ".eddyline-";
const EXTENSIONS: [&str; 3] = ["part", "claim", "lock"];
/// Not every network carries locks from one machine to another, so another's files are left for this long.
const GRACE: Duration = Duration::from_hours(24);

/// How the names of this machine's files start.
static LOCAL: LazyLock<String> =
    LazyLock::new(|| format!("{PREFIX}{}-", &digest(gethostname::gethostname().as_encoded_bytes()).to_hex()[..8]));

/// Removes every unfinished file, for a process that is about to end. No draft can be begun afterwards.
pub fn discard_drafts() {
    let all = Tenancy::all();
    all.iter().filter_map(Weak::upgrade).for_each(|tenancy| clear(&tenancy.lock_path));
    std::mem::forget(all);
}

#[derive(Debug)]
pub(super) struct Tenancy {
    lock_path: PathBuf,
    _lock: File,
    files_made: AtomicU64,
    /// Whether one of its files couldn't be removed. The lock then stays too, to show whose it was.
    has_litter: AtomicBool,
}

impl Tenancy {
    fn all() -> MutexGuard<'static, Vec<Weak<Self>>> {
        static ALL: Mutex<Vec<Weak<Tenancy>>> = Mutex::new(Vec::new());
        ALL.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// This process's tenancy of a folder. Beginning one clears away the files of those that have ended.
    pub fn of(folder: &Path) -> io::Result<Arc<Self>> {
        let (folder, mut all) = (path::absolute(folder)?, Self::all());
        all.retain(|tenancy| tenancy.strong_count() > 0);
        if let Some(ours) = all.iter().filter_map(Weak::upgrade).find(|tenancy| tenancy.folder() == folder) {
            return Ok(ours);
        }
        sweep(&folder);
        let ours = Arc::new(Self::begin(&folder)?);
        all.push(Arc::downgrade(&ours));
        Ok(ours)
    }

    fn begin(folder: &Path) -> io::Result<Self> {
        loop {
            let lock_path = folder.join(format!("{}{:016x}.lock", *LOCAL, fastrand::u64(..)));
            let lock = File::create_new(&lock_path)?;
            // A disk with no locks is still written to. Its litter is only cleared later.
            drop(lock.lock());
            // Until it was locked, another process's sweep could take it for litter.
            if lock_path.exists() {
                return Ok(Self { lock_path, _lock: lock, files_made: 0.into(), has_litter: false.into() });
            }
        }
    }

    fn folder(&self) -> &Path {
        self.lock_path.parent().expect("it was joined to one")
    }

    /// A new hidden file, with the owner and permissions of the one that it is to replace.
    pub fn create(self: Arc<Self>, extension: &str, replaced: Option<&Metadata>) -> io::Result<(File, Hidden)> {
        let _unless_discarded = Self::all();
        let number = self.files_made.fetch_add(1, Ordering::Relaxed);
        let path = self.lock_path.with_extension(format!("{number}.{extension}"));
        let file = replaced.map_or_else(|| File::create_new(&path), |old| system::create_like(&path, old))?;
        Ok((file, Hidden { path, tenancy: self }))
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        if !*self.has_litter.get_mut() {
            remove(&self.lock_path);
        }
    }
}

/// A file of a tenancy's, which is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
pub(super) struct Hidden {
    path: PathBuf,
    tenancy: Arc<Tenancy>,
}

impl Hidden {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The other files of its kind in its folder, of all the processes that still run.
    pub fn peers(&self) -> impl Iterator<Item = PathBuf> {
        let is_peer = |path: &PathBuf| path.extension() == self.path.extension() && *path != self.path;
        let is_live = |path: &PathBuf| matches!(try_lock(&lock_of(path)), Err(TryLockError::WouldBlock));
        hidden_files(self.tenancy.folder()).filter(is_peer).filter(is_live)
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        self.tenancy.has_litter.fetch_or(!remove(&self.path), Ordering::Relaxed);
    }
}

fn sweep(folder: &Path) {
    for path in hidden_files(folder) {
        let age = path.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        match try_lock(&lock_of(&path)) {
            Err(TryLockError::WouldBlock) => {}
            Ok(_held) if name(&path).starts_with(&*LOCAL) => clear(&lock_of(&path)),
            _ if age > Some(GRACE) => drop(remove(&path)),
            _ => {}
        }
    }
}

/// Removes a tenancy's files, and last its lock.
fn clear(lock: &Path) {
    let files = hidden_files(super::folder_of(lock)).filter(|path| path != lock && lock_of(path) == lock);
    if files.filter(|path| !remove(path)).count() == 0 {
        remove(lock);
    }
}

fn hidden_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| {
        name(path).starts_with(PREFIX) && EXTENSIONS.iter().any(|ours| path.extension() == Some(ours.as_ref()))
    })
}

fn lock_of(hidden: &Path) -> PathBuf {
    hidden.with_file_name(hidden.file_prefix().unwrap_or_default()).with_added_extension("lock")
}

fn try_lock(lock: &Path) -> Result<File, TryLockError> {
    let file = File::open(lock).map_err(TryLockError::Error)?;
    file.try_lock_shared().map(|()| file)
}

/// Says whether the file is gone.
fn remove(path: &Path) -> bool {
    system::patiently(|| fs::remove_file(path)).err().is_none_or(|cause| cause.kind() == ErrorKind::NotFound)
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
