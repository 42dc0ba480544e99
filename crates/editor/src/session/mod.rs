//! One open graph: its document and history, and where in it the user is.

mod constants;
mod directing;
mod files;
mod keying;
mod level;
mod lookout;
mod recovery;
mod runs;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use eddyline_compile::Runs;
use eddyline_graph::edit::{Draft, History, Part, Refusal, Socket};
use eddyline_graph::{Diagnostics, Document, Graph, Input, Kind};
use eddyline_render::Effect;

use crate::{Setting, theme};
pub use constants::{Constant, Keeper};
pub use files::OnDisk;
pub use keying::{Keying, Tempo};
pub use level::Level;
pub use recovery::{Home, Recovered};

/// Entries for a graph's layout.
pub type Places = Vec<(String, (f64, f64))>;

pub struct Session {
    /// The present document, unfolded, with its kinds.
    pub effect: Arc<Effect>,
    pub history: History,
    pub disk: OnDisk,
    pub lookout: lookout::Lookout,
    /// Goes up with every change, and with every change of meaning.
    pub version: u64,
    pub revision: u64,
    /// The group nodes that have been entered, outermost first.
    pub trail: Vec<String>,
    pub selection: BTreeSet<Part>,
    /// The path of the value in the viewer, unless that is the first output.
    pub viewed: Option<String>,
    /// The path of what is being drawn on, while that is shown in place of the first output.
    pub stand_in: Option<String>,
    /// The path of the footage that the viewer may show behind a picture. It is no part of the graph.
    pub plate: String,
    /// The run that has been chosen to look at in each zone. Any other shows its first.
    pub runs: Runs,
    pub directing: directing::Directing,
    pub keying: Keying,
    /// Where the canvas has put the boxes that the graph's layout leaves out.
    pub unplaced: Places,
    /// What the user was last told, whether it is bad news, and when.
    pub notice: Option<(String, bool, Instant)>,
}

impl Session {
    pub fn new(mut effect: Effect, setting: &Setting) -> Self {
        effect.document.unfold();
        let disk = OnDisk::new(&effect, &setting.folders);
        effect.keep_values();
        effect.unfold();
        let mut session = Self {
            history: History::new(effect.document.clone()),
            effect: effect.into(),
            disk,
            lookout: Default::default(),
            version: 0,
            revision: 0,
            trail: Vec::new(),
            selection: BTreeSet::new(),
            viewed: None,
            stand_in: None,
            plate: String::new(),
            runs: Runs::new(),
            directing: Default::default(),
            keying: Keying::default(),
            unplaced: Vec::new(),
            notice: None,
        };
        session.post_lookout();
        session
    }

    pub fn document(&self) -> &Document {
        self.history.present()
    }

    /// The graph that is on the canvas.
    pub fn level(&self) -> Level<'_> {
        Level::at(&self.effect, &self.trail)
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.notice = Some((theme::quoted(&message.into()), false, Instant::now()));
    }

    pub fn complain(&mut self, message: impl Into<String>) {
        self.notice = Some((theme::quoted(&message.into()), true, Instant::now()));
    }

    /// The path of the value that the first output is.
    pub fn result(&self) -> Option<String> {
        let top = Level::at(&self.effect, &[]);
        top.path_of_output(top.resolved.outputs.keys().next()?)
    }

    /// The path of what the viewer shows: the chosen value, its stand-in, the result, or else the selected node.
    pub fn shown(&self) -> Option<String> {
        let selected = || Some(format!("{}{}", self.level().prefix, self.selection.first()?.node()?));
        self.viewed.clone().or(self.stand_in.clone()).or_else(|| self.result()).or_else(selected)
    }

    /// Changes the document as a whole. A refusal is shown, and changes nothing.
    pub fn edit_document<T>(&mut self, edit: impl FnOnce(&mut Document) -> Result<T, Refusal>) -> Option<T> {
        let mut document = self.document().clone();
        let result = edit(&mut document).map_err(|refusal| self.complain(refusal)).ok()?;
        self.history.change(document);
        self.catch_up();
        Some(result)
    }

    /// Changes the graph on the canvas. A group from elsewhere is first copied into the document.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Graph) -> Result<T, Refusal>) -> Option<T> {
        self.edit_level(|draft| edit(draft.graph()))
    }

    /// The same for a change that can't be refused.
    pub fn change(&mut self, change: impl FnOnce(&mut Graph)) {
        self.edit(|graph| {
            change(graph);
            Ok(())
        });
    }

    pub fn set(&mut self, socket: &Socket, input: Option<Input>) {
        self.change(|graph| graph.set(socket, input));
    }

    pub fn set_default(&mut self, parameter: &str, input: Option<Input>) {
        self.edit_level(|draft| {
            draft.set_default(parameter, input);
            Ok(())
        });
    }

    /// Renames a box, in the graphs that use this one too. Says whether it could.
    pub fn rename(&mut self, part: &Part, new: &str) -> bool {
        self.rewire_level(|draft| draft.rename(part, new)).is_some()
    }

    /// Removes some boxes, and what uses them from outside.
    pub fn remove(&mut self, parts: &BTreeSet<Part>) {
        if !parts.is_empty() {
            self.rewire_level(|draft| {
                parts.iter().for_each(|part| draft.remove(part));
                Ok(())
            });
        }
    }

    /// Adds a folder of nodes, if it loads.
    pub fn import(&mut self, folder: String) {
        let effect = self.effect.clone();
        self.edit_document(|document| {
            document.imports.push(folder.into());
            effect.with_document(document.clone()).map_err(|errors| first_message(&errors))
        });
    }

    /// As [`Session::rewire`], for a change that is wanted or not, and can't be refused.
    pub fn rewire_if(&mut self, is_wanted: bool, change: impl FnOnce(&mut Graph)) {
        if is_wanted {
            self.rewire(|graph| {
                change(graph);
                Ok(())
            });
        }
    }

    /// As [`Session::edit`], for a change of wiring, which first pins every box where it is, so that none jumps.
    pub fn rewire<T>(&mut self, edit: impl FnOnce(&mut Graph) -> Result<T, Refusal>) -> Option<T> {
        self.rewire_level(|draft| edit(draft.graph()))
    }

    /// As [`Session::rewire`], given the whole draft.
    pub fn rewire_level<T>(&mut self, edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>) -> Option<T> {
        let unplaced = self.unplaced.clone();
        self.edit_level(|draft| {
            let layout = &mut draft.graph().layout;
            unplaced.into_iter().for_each(|(key, position)| _ = layout.entry(key).or_insert(position));
            edit(draft)
        })
    }

    /// As [`Session::edit`], given the whole draft.
    pub fn edit_level<T>(&mut self, edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>) -> Option<T> {
        self.edit_at(&self.trail.clone(), edit)
    }

    fn edit_at<T>(&mut self, trail: &[String], edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>) -> Option<T> {
        let (effect, was_own) = (self.effect.clone(), Level::at(&self.effect, trail).is_own);
        let result = self.edit_document(|document| {
            let (own, top) = (make_own(document, trail, &effect)?, Level::at(&effect, &[]));
            document.edit(own.as_deref(), &|name| top.kind(name), edit)
        })?;
        if !was_own {
            self.say("This graph now has its own copy of the group");
        }
        Some(result)
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.catch_up();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.catch_up();
    }

    /// Brings all that follows from the document up to date with it.
    fn catch_up(&mut self) {
        if self.document().is_same(&self.effect.document) {
            return;
        }
        let has_new_meaning = !meaning(self.document()).is_same(&meaning(&self.effect.document));
        match self.effect.with_document(self.document().clone()) {
            Ok(effect) => self.install(effect, has_new_meaning),
            Err(errors) => {
                self.complain(first_message(&errors));
                let mut effect = (*self.effect).clone();
                effect.document = self.document().clone();
                effect.resolve();
                self.install(effect, false);
            }
        }
    }

    fn install(&mut self, mut effect: Effect, has_new_meaning: bool) {
        if !effect.document.imports.is_empty() {
            effect.unfold();
        }
        self.effect = effect.into();
        self.post_lookout();
        self.version += 1;
        self.revision += u64::from(has_new_meaning);
        self.trail.truncate(Level::at(&self.effect, &self.trail).depth);
        let level = Level::at(&self.effect, &self.trail);
        self.selection.retain(|part| level.has(part));
        self.viewed = self.viewed.take().filter(|path| Level::knows(&self.effect, path));
    }

    /// Shows the group that `trail` leads to.
    pub fn go_to(&mut self, trail: Vec<String>) {
        let left = self.trail.get(trail.len()).filter(|_| self.trail.starts_with(&trail)).cloned();
        self.selection = left.map(Part::Node).into_iter().collect();
        self.trail = trail;
        self.version += 1;
    }
}

pub fn first_message(errors: &Diagnostics) -> String {
    errors.0.first().map_or_else(String::new, |error| match error.places.last() {
        Some(place) => format!("{place:?}: {}", error.message),
        None => error.message.clone(),
    })
}

/// A document without its layout.
fn meaning(document: &Document) -> Document {
    let mut document = document.clone();
    document.groups.values_mut().chain([&mut document.graph]).for_each(|graph| graph.layout.clear());
    document
}

/// Makes each group along the trail one of the document's own, and gives the last one's name.
fn make_own(document: &mut Document, trail: &[String], effect: &Effect) -> Result<Option<String>, Refusal> {
    let top = Level::at(effect, &[]);
    let is_kind = |name: &str| top.kind(name).is_some();
    let mut own: Option<String> = None;
    for name in trail {
        let mut kind = document.graph_mut(own.as_deref()).node(name).ok_or("The group is gone")?.kind.clone();
        if !document.groups.contains_key(&kind) {
            let Some(Kind::Group(group)) = top.kind(&kind) else { return Err("The group is gone".into()) };
            let graph = document.import(group, &is_kind)?;
            kind = document.free_kind(&format!("my_{kind}"), &is_kind);
            document.groups.insert(kind.clone(), graph);
            document.graph_mut(own.as_deref()).node_mut(name).into_iter().for_each(|node| node.kind.clone_from(&kind));
        }
        own = Some(kind);
    }
    Ok(own)
}
