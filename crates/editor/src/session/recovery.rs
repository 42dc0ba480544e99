//! What the editor keeps between runs: the recent files, the size of its cache, and unsaved work in case it crashes.
//!
//! Each running editor holds a lock. An autosave whose lock is free was left by one that died.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use eddyline_graph::{Diagnostics, Source};
use eddyline_render::Effect;

use super::Session;
use crate::{Setting, cache};

const MOST_RECENT: usize = 8;
const CACHE_BUDGET: &str = "cache-bytes.txt";
/// An autosave's first line is a comment that names the graph's own file, or just its name.
const HEADING: &str = "// Unsaved work on ";

pub struct Home {
    folder: PathBuf,
    autosave: PathBuf,
    lock: Option<File>,
    /// The version of the session that is in the autosave.
    kept: Option<u64>,
    cache_budget: u64,
}

/// Work that a crash left behind.
pub struct Recovered {
    /// The path of its file, or its name if it had none.
    pub original: PathBuf,
    autosave: PathBuf,
    text: String,
}

impl Home {
    pub fn new(folder: PathBuf) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let autosave = folder.join("unsaved").join(format!("{now}-{}.ron", std::process::id()));
        let budget = fs::read_to_string(folder.join(CACHE_BUDGET))
            .ok()
            .and_then(|text| text.trim_start_matches('\u{feff}').trim().parse().ok());
        Self { folder, autosave, lock: None, kept: None, cache_budget: budget.unwrap_or(cache::USUAL_BUDGET) }
    }

    /// In bytes.
    pub fn cache_budget(&self) -> u64 {
        self.cache_budget
    }

    /// If it can't be written, it lasts for this run.
    pub fn keep_cache_budget(&mut self, bytes: u64) {
        if std::mem::replace(&mut self.cache_budget, bytes) != bytes {
            drop(eddyline_io::write_text(&self.folder.join(CACHE_BUDGET), &format!("{bytes}\n"), true));
        }
    }

    pub fn recent(&self) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.folder.join("recent.txt")).unwrap_or_default();
        list.lines().map(PathBuf::from).filter(|path| path.is_file()).collect()
    }

    /// A list that can't be written is not worth interrupting anyone for.
    pub fn remember(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let others = self.recent().into_iter().filter(|other| *other != path);
        let lines: String = [path.clone()]
            .into_iter()
            .chain(others)
            .take(MOST_RECENT)
            .map(|path| format!("{}\n", path.display()))
            .collect();
        drop(eddyline_io::write_text(&self.folder.join("recent.txt"), &lines, true));
    }

    /// Writes the session's unsaved work, or removes the autosave if there is none.
    pub fn autosave(&mut self, session: Option<&Session>) -> Result<(), String> {
        let Some(session) = session.filter(|session| session.is_dirty()) else {
            self.discard();
            return Ok(());
        };
        if self.kept == Some(session.version) {
            return Ok(());
        }
        if self.lock.is_none() {
            eddyline_io::prepare(&self.autosave).map_err(|error| error.to_string())?;
            let lock = File::create(self.autosave.with_extension("lock")).and_then(|lock| lock.lock().map(|()| lock));
            self.lock = Some(lock.map_err(|error| format!("cannot lock {}: {error}", self.autosave.display()))?);
        }
        let original =
            session.disk.path.as_ref().and_then(|path| std::path::absolute(path).ok()).unwrap_or(session.name().into());
        let text = format!("{HEADING}{}\n{}", original.display(), session.text_of(session.document().clone()));
        eddyline_io::write_text(&self.autosave, &text, true).map_err(|error| error.to_string())?;
        self.kept = Some(session.version);
        Ok(())
    }

    pub fn discard(&mut self) {
        self.kept = None;
        if self.lock.take().is_some() {
            remove(&self.autosave);
        }
    }

    pub fn recovered(&self) -> Vec<Recovered> {
        let files = fs::read_dir(self.folder.join("unsaved")).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_orphan =
            |file: &PathBuf| File::open(file.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        let read = |autosave: PathBuf| {
            let text = fs::read_to_string(&autosave).ok()?;
            let (original, text) = text.strip_prefix(HEADING)?.split_once('\n')?;
            Some(Recovered { original: original.into(), autosave, text: text.into() })
        };
        files
            .filter(|file| file.extension().is_some_and(|kind| kind == "ron"))
            .filter(is_orphan)
            .filter_map(read)
            .collect()
    }
}

impl Recovered {
    pub fn open(&self, setting: &Setting) -> Result<Session, Diagnostics> {
        let name = self.original.display().to_string();
        let source: Arc<Source> = match self.original.parent().filter(|_| self.original.is_absolute()) {
            Some(folder) => Source::typed(&name, &self.text, folder),
            None => Source::embedded(&name, &self.text),
        };
        let mut session = Session::new(Effect::new(source, &setting.library()?)?, setting);
        session.disk.forget();
        Ok(session)
    }

    pub fn discard(&self) {
        remove(&self.autosave);
    }
}

fn remove(autosave: &Path) {
    [autosave.into(), autosave.with_extension("lock")]
        .into_iter()
        .for_each(|file: PathBuf| drop(fs::remove_file(file)));
}
