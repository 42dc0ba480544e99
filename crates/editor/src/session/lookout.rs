//! Notices when a picture, a clip, a mesh or any other file that the graph reads changes on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::JoinHandle;

use eddyline_graph::Asset;
use eddyline_render::Edition;

use super::Session;
use crate::live::Changes;

#[derive(Default)]
pub struct Lookout {
    named: BTreeSet<Asset>,
    /// As each was last seen. A file stays here when it is no longer named, since a runtime may still hold it.
    seen: BTreeMap<Asset, Edition>,
    /// A long sequence on a slow disk would hold up the window, so the looking has a thread of its own.
    looking: Option<JoinHandle<Vec<(Asset, Edition)>>>,
    pub changes: Changes,
}

impl Lookout {
    /// A newcomer is looked at now, before anything reads it.
    fn follow(&mut self, named: BTreeSet<Asset>) {
        self.seen.retain(|asset, edition| named.contains(asset) || *edition != Edition::default());
        named.iter().for_each(|asset| _ = self.seen.entry(asset.clone()).or_insert_with(|| Edition::of(asset)));
        self.named = named;
    }

    /// Those that the last look found to have changed, if it has ended. Then another starts.
    fn news(&mut self) -> Vec<Asset> {
        if self.looking.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Vec::new();
        }
        let named = self.named.clone();
        let look = move || named.iter().map(|asset| (asset.clone(), Edition::of(asset))).collect();
        let found = self.looking.replace(std::thread::spawn(look)).and_then(|thread| thread.join().ok());
        let mut changed = Vec::new();
        for (asset, now) in found.unwrap_or_default() {
            if let Some(then) = self.seen.get_mut(&asset).filter(|then| **then != now) {
                *then = now;
                *self.changes.entry(asset.clone()).or_default() += 1;
                changed.push(asset);
            }
        }
        changed
    }
}

impl Session {
    /// Tells the lookout what the graph and the viewer's plate now name.
    pub(super) fn post_lookout(&mut self) {
        let mut named = self.effect.named_assets();
        named.extend((!self.plate.is_empty()).then(|| Asset::named(&self.plate, Some(&self.effect.source))));
        self.lookout.follow(named);
    }

    /// A file that has changed gives the graph a new meaning, and perhaps its footage a new length.
    pub(super) fn watch_assets(&mut self) {
        self.post_lookout();
        let Some(changed) = self.lookout.news().into_iter().next() else { return };
        let fresh = self.effect.with_document(self.document().clone());
        self.install(fresh.unwrap_or_else(|_| (*self.effect).clone()), true);
        self.say(format!("Reloaded {changed}"));
    }
}
