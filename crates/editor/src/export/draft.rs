//! An export as it is being typed, which need not make sense yet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eddyline_compile::Target;
use eddyline_graph::{Diagnostics, Export, ExportOptions, FrameRange, Input};
use eddyline_io::{Format, Pattern};
use eddyline_render::{Destination, Effect, Error};

use super::running::Order;
use crate::session::{Session, first_message};
use crate::timeline;

#[derive(Clone, PartialEq)]
pub struct Draft {
    /// The named export that it stands for, unless that is the plain one.
    pub name: Option<String>,
    pub folder: String,
    pub files: Vec<File>,
    pub frames: String,
    /// Each option that is given, as it would be on the command line.
    pub options: BTreeMap<&'static str, String>,
    /// What `--vary` would be given, with `;` between lists. A graph doesn't keep it.
    pub varied: String,
    /// The graph's outputs that are records of points.
    pub points: Vec<String>,
    /// Those that are 3D grids.
    pub solids: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct File {
    pub outputs: Vec<String>,
    /// Its path from the draft's folder.
    pub name: String,
}

/// Why a draft can't be rendered.
#[derive(Clone)]
pub struct Fault {
    /// The option that is to blame, or `frames` or `vary`.
    pub at: Option<&'static str>,
    pub text: String,
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.into())
}

/// Whether every frame of the graph is the same, as a flow map's are.
fn never_changes(effect: &Effect, target: &Target) -> bool {
    let plan = effect.compile(&effect.with_attributes(&effect.all_outputs()), target);
    plan.is_ok_and(|plan| !plan.has_state() && plan.programs.present.is_empty())
}

/// The graph as it follows a named export, or the plain one. [`Draft::order`] reports any values that are refused.
fn following(session: &Session, name: Option<&str>) -> Effect {
    let mut effect = (*session.effect).clone();
    name.into_iter().for_each(|name| _ = effect.follow_export(name));
    effect
}

impl Draft {
    pub fn new(session: &Session, name: Option<String>, target: &Target) -> Self {
        let effect = following(session, name.as_deref());
        let (document, destinations) = (&effect.document, effect.destinations());
        let first = destinations.first().map(|destination| whole(&destination.path)).unwrap_or_default();
        let folder = first.parent().unwrap_or(&first);
        let file = |Destination { outputs, path }: Destination| {
            let unnamed = effect.graph.outputs.keys().take(outputs.is_empty().into()).cloned();
            let path = whole(&path);
            let name = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
            File { outputs: unnamed.chain(outputs).collect(), name }
        };
        let mut files: Vec<_> = destinations.into_iter().map(file).collect();
        let points: Vec<_> = effect.attributes(&effect.all_outputs()).into_keys().collect();
        let solids = effect.solid_outputs(&effect.all_outputs()).unwrap_or_default();
        for file in files.iter_mut().filter(|file| document.export.files.is_empty() && file.has_any(&points)) {
            file.name = Path::new(&file.name).with_extension("ply").display().to_string();
        }
        if document.export == Export::default() && never_changes(&effect, target) {
            files.iter_mut().for_each(File::drop_number);
        }
        let given = |name| Some((name, document.export.options.get(name)?));
        let options: BTreeMap<_, _> = ExportOptions::ALL.iter().filter_map(|option| given(option.name)).collect();
        let is_one_frame = !options.contains_key("sheet")
            && files.iter().all(|file| {
                !file.is_numbered()
                    && file.format().is_some()
                    && !file.holds_all_frames(&points)
                    && !file.is_soup(&solids)
            });
        let frames = timeline::range_of(&effect);
        let frames = if is_one_frame { FrameRange::single(frames.first()) } else { frames };
        Self {
            name,
            folder: folder.display().to_string(),
            files,
            frames: frames.to_string(),
            options,
            varied: String::new(),
            points,
            solids,
        }
    }

    pub fn is_sheet(&self) -> bool {
        self.options.contains_key("sheet")
    }

    pub fn frame_count(&self) -> Option<u64> {
        self.frames.parse().ok().map(FrameRange::count)
    }

    /// Gives each file's name a place for the frame number if it now needs one, and takes away one it can't have.
    pub fn renumber(&mut self) {
        let (is_sheet, is_long) = (self.is_sheet(), self.frame_count().is_some_and(|count| count > 1));
        for file in &mut self.files {
            let Some(format) = file.format() else { continue };
            let holds_all = file.holds_all_frames(&self.points) || (is_sheet && format.is_still());
            let (stem, extension) = file.parts();
            match (file.is_numbered(), holds_all) {
                (true, true) => file.drop_number(),
                (false, false) if is_long && !file.is_soup(&self.solids) => {
                    file.name = format!("{stem}.####.{extension}");
                }
                _ => {}
            }
        }
    }

    /// The graph as a render would read it, with this as its `export`.
    pub fn order(&self, session: &Session) -> Result<Order, Fault> {
        let mut effect = session.folded().map_err(Error::from)?;
        self.name.iter().try_for_each(|name| effect.follow_export(name)).map_err(Error::from)?;
        effect.document.export = self.export(session, &effect.document.export)?;
        let lists = self.varied.split(';').filter(|list| !list.trim().is_empty());
        let varied =
            lists.map(str::parse).collect::<Result<_, _>>().map_err(|text| Fault { at: Some("vary"), text })?;
        Ok(Order { effect, varied })
    }

    /// With it in the graph, `eddyline render` with no other option than its name does the same.
    pub fn remember(&self, session: &mut Session) {
        let effect = following(session, self.name.as_deref());
        let own = &effect.document.export;
        let Ok(mut export) = self.export(session, own) else { return };
        // One frame of a sequence is only a try, and a still takes the first of the timeline's frames anyway.
        let is_first = export.frames == Some(FrameRange::single(timeline::range_of(&effect).first()));
        let is_a_try = self.frame_count() == Some(1) && (is_first || self.files.iter().any(File::is_numbered));
        // Frames that are still the graph's own go on following its footage.
        if is_a_try || export.frames == effect.frames() {
            (export.frames, export.yields_to_footage) = (own.frames, own.yields_to_footage);
        }
        session.edit_document(|document| {
            match &self.name {
                Some(name) => document.exports.get_mut(name).ok_or("The export is gone")?.item.export = export,
                None => document.export = export,
            }
            Ok(())
        });
    }

    /// `old` is the export that it would replace.
    fn export(&self, session: &Session, old: &Export) -> Result<Export, Fault> {
        let frames = self.frames.parse().map_err(|text| Fault { at: Some("frames"), text })?;
        let mut export = Export { frames: Some(frames), ..Export::default() };
        for (&name, text) in self.options.iter().filter(|(_, text)| !text.trim().is_empty()) {
            export.options.set(name, text).map_err(|text| Fault { at: Some(name), text })?;
        }
        let Effect { document, source, .. } = &*session.effect;
        for File { outputs, name } in &self.files {
            let is_bare = |name: &&String| {
                document.graph.outputs.get(*name).is_some_and(|output| output.value.item == Input::number(0.0))
            };
            if let Some(bare) = outputs.iter().find(is_bare) {
                return Err(Fault { at: None, text: format!("Nothing is wired to the output `{bare}`") });
            }
            let path = whole(&source.resolve(&self.folder).join(name));
            // A path that hasn't changed stays as it was written.
            let kept = old.files.values().find(|text| whole(&source.resolve(text)) == path);
            let text = kept.cloned().unwrap_or_else(|| session.path_text(&path).into());
            if export.files.insert(outputs.join(","), text).is_some() {
                let text = format!("`{}` is listed twice, and a graph keeps one file for it", outputs.join(", "));
                return Err(Fault { at: None, text });
            }
        }
        Ok(export)
    }
}

impl File {
    pub fn format(&self) -> Option<Format> {
        Format::of(Path::new(&self.name)).ok()
    }

    /// Its name up to any frame number, and its extension.
    pub fn parts(&self) -> (&str, &str) {
        let (stem, extension) = self.name.rsplit_once('.').unwrap_or((&self.name, ""));
        let marked = stem.rfind(['#', '%', '$']).filter(|_| self.is_numbered());
        (marked.map_or(stem, |at| stem[..at].trim_end_matches(['#', '.', '_', '-'])), extension)
    }

    fn drop_number(&mut self) {
        let (stem, extension) = self.parts();
        self.name = format!("{stem}.{extension}");
    }

    fn is_numbered(&self) -> bool {
        Pattern::new(Path::new(&self.name)).is_numbered()
    }

    fn has_any(&self, outputs: &[String]) -> bool {
        self.outputs.iter().any(|name| outputs.contains(name))
    }

    /// Whether it is a mesh that plays one of these records of points.
    pub fn is_animation(&self, points: &[String]) -> bool {
        self.format() == Some(Format::Gltf) && self.has_any(points)
    }

    /// Whether it is a mesh of where one of these grids is zero.
    pub fn is_surface(&self, solids: &[String]) -> bool {
        matches!(self.format(), Some(Format::Gltf | Format::Ply | Format::Obj))
            && self.outputs.first().is_some_and(|first| solids.contains(first))
    }

    /// Whether it is one that plays all the frames, if there are several.
    pub fn is_soup(&self, solids: &[String]) -> bool {
        self.is_surface(solids) && self.format() == Some(Format::Gltf) && !self.is_numbered()
    }

    fn holds_all_frames(&self, points: &[String]) -> bool {
        self.is_animation(points) || self.format().is_some_and(|format| format.is_movie() || format == Format::Csv)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let at = if let Error::Option { name, .. } = error { Some(name) } else { None };
        let errors = Diagnostics::from(error);
        let first = errors.0.first();
        let in_node = first.and_then(|error| Some(format!("In `{}`, {}", error.node.as_ref()?, error.message)));
        let help = first.and_then(|error| error.help.clone());
        let lines = [in_node.unwrap_or_else(|| first_message(&errors))].into_iter().chain(help);
        Self { at, text: lines.collect::<Vec<_>>().join("\n") }
    }
}
