//! Saving, and noticing when the file or its nodes change on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use eddyline_graph::edit::History;
use eddyline_graph::{Diagnostics, Document, Source};
use eddyline_render::{Disk, Effect, Error};

use super::{Session, first_message};
use crate::Setting;

/// What is known of the graph's files.
pub struct OnDisk {
    /// A built-in or a new graph has none.
    pub path: Option<PathBuf>,
    /// The text as it was read, and its document. Each save is written over this and not over the last save, so
    /// undoing a deletion brings its comments back.
    original: (Arc<Source>, Document),
    /// The document as it was read or last saved.
    saved: Option<Document>,
    /// Whether the file has changed under edits that are not yet saved.
    pub has_conflict: bool,
    /// When the graph's file and each file of its nodes were last written.
    graph_stamp: Option<SystemTime>,
    node_stamps: Vec<(PathBuf, SystemTime)>,
}

fn stamp(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// The files of a graph's imports, and of the user's folders.
fn node_stamps(effect: &Effect, folders: &[PathBuf]) -> Vec<(PathBuf, SystemTime)> {
    let with_shader = |root: PathBuf| [root.with_extension("wgsl"), root.with_extension("WGSL"), root];
    let roots = effect.imports().into_iter().flat_map(with_shader).chain(folders.iter().cloned());
    let files = roots.flat_map(walkdir::WalkDir::new).flatten().map(walkdir::DirEntry::into_path);
    let is_node = |file: &PathBuf| {
        file.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("ron") || kind.eq_ignore_ascii_case("wgsl"))
    };
    files.filter(is_node).filter_map(|file| Some((file.clone(), stamp(&file)?))).collect()
}

impl OnDisk {
    pub(super) fn new(effect: &Effect, folders: &[PathBuf]) -> Self {
        let path = effect.source.folder.as_ref().map(|_| PathBuf::from(&effect.source.name));
        Self {
            graph_stamp: path.as_deref().and_then(stamp),
            node_stamps: node_stamps(effect, folders),
            path,
            original: (effect.source.clone(), effect.document.clone()),
            saved: Some(effect.document.clone()),
            has_conflict: false,
        }
    }

    /// Counts the whole document as unsaved.
    pub fn forget(&mut self) {
        (self.saved, self.has_conflict) = (None, false);
    }
}

impl Session {
    pub fn is_dirty(&self) -> bool {
        self.disk.saved.as_ref().is_none_or(|saved| !saved.is_same(self.document()))
    }

    /// The file's name, or the built-in graph's.
    pub fn name(&self) -> String {
        Path::new(&self.effect.source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A path as the graph should hold it: from its own folder if it lies under that, and otherwise whole.
    pub fn path_text(&self, path: &Path) -> String {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        let (path, folder) = (whole(path), self.effect.source.folder.as_ref().map(|folder| whole(&folder.join("."))));
        let under = folder
            .and_then(|folder| Some(path.strip_prefix(folder).ok()?.to_owned()))
            .filter(|under| !under.as_os_str().is_empty());
        under.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The graph as a render would read it from its file.
    pub fn folded(&self) -> Result<Effect, Diagnostics> {
        let mut document = self.document().clone();
        document.fold();
        self.effect.with_document(document)
    }

    /// The text of a file that holds `document`: the graph's own, changed only where the two differ.
    pub(super) fn text_of(&self, mut document: Document) -> String {
        let (source, original) = &self.disk.original;
        if document.is_same(original) {
            return source.contents();
        }
        self.stamp_new_kinds(&mut document);
        document.fold();
        document.to_ron_over(source)
    }

    /// Lists the kinds that edits have brought in. A file with no list gets one only for a version past the first.
    fn stamp_new_kinds(&self, document: &mut Document) {
        let (mut before, listed) = (self.disk.original.1.clone(), document.kinds.clone());
        self.effect.stamp(&mut before);
        self.effect.stamp(document);
        document.kinds.retain(|kind, version| {
            listed.contains_key(kind) || !before.kinds.contains_key(kind) && (*version > 1 || !listed.is_empty())
        });
    }

    pub fn save(&mut self, path: &Path, setting: &Setting) -> Result<(), Error> {
        let document = self.effect.document_for(path);
        let is_moved = document != *self.document();
        let text = self.text_of(document);
        let source = Source::typed(&path.display().to_string(), &text, path.parent().unwrap_or(Path::new("")));
        // Nothing is written that wouldn't open again, but a broken folder of nodes mustn't stop a save.
        let mut document = Document::parse(&source)?;
        if !Source::read(path, &Disk).is_ok_and(|there| there.contents() == text) {
            eddyline_io::write_text(path, &text, true)?;
        }
        self.say(if is_moved {
            format!("Saved {}. Its paths now start from there, so earlier steps can't be undone", path.display())
        } else {
            format!("Saved {}", path.display())
        });
        // Earlier steps hold paths from the old folder, which would now lead nowhere.
        if is_moved {
            document.unfold();
            self.history = History::new(document);
        }
        let mut effect = (*self.effect).clone();
        (effect.source, effect.document) = (source, self.document().clone());
        self.disk = OnDisk { original: self.disk.original.clone(), ..OnDisk::new(&effect, &setting.folders) };
        self.install(effect.with_document(effect.document.clone()).unwrap_or(effect), is_moved);
        Ok(())
    }

    /// Takes the file as it now is on disk, as a step that can be undone.
    pub fn reload(&mut self, setting: &Setting) {
        let Some(path) = self.disk.path.clone() else { return };
        match setting.library().and_then(|library| Effect::open(&path, &library)) {
            Ok(mut effect) => {
                effect.unfold();
                self.history.end_gesture();
                self.history.change(effect.document.clone());
                self.disk = OnDisk::new(&effect, &setting.folders);
                self.install(effect, true);
                self.say(format!("Reloaded {}", path.display()));
            }
            // What is open is now the only good copy.
            Err(errors) => {
                self.disk.forget();
                self.complain(first_message(&errors));
            }
        }
    }

    /// Looks at the disk. Unless edits are `precious`, a changed file replaces them.
    pub fn watch(&mut self, setting: &Setting, precious: bool) {
        self.watch_assets();
        let now = self.disk.path.as_deref().and_then(stamp);
        if now.is_some() && std::mem::replace(&mut self.disk.graph_stamp, now) != now {
            self.disk.has_conflict = precious && self.is_dirty();
            if !self.disk.has_conflict {
                self.reload(setting);
            }
        }
        let now = node_stamps(&self.effect, &setting.folders);
        if std::mem::replace(&mut self.disk.node_stamps, now) == self.disk.node_stamps {
            return;
        }
        let fresh = setting.library().and_then(|library| Effect::new(self.effect.source.clone(), &library));
        match fresh.and_then(|fresh| fresh.with_document(self.document().clone())) {
            Ok(mut effect) => {
                effect.unfold();
                self.install(effect, true);
                self.say("Reloaded the nodes");
            }
            Err(errors) => self.complain(first_message(&errors)),
        }
    }
}
