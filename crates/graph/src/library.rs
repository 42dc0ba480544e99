//! The node kinds and groups that a graph can use.
//!
//! Kinds are scoped like names in a program: a graph sees its own groups and imports, then the
//! user's folders, then the built-in kinds. A group sees only what was visible where it was
//! defined, so a user's `noise` never changes a built-in solver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use crate::{
    Construct, Diagnostic, Diagnostics, Document, Entry, Files, Graph, Manifest, Object, Placed, Port, Source,
};

/// A node kind with a shader of its own.
#[derive(Debug)]
pub struct Primitive {
    /// Its manifest.
    pub manifest: Manifest,
    /// Its WGSL.
    pub wgsl: Arc<Source>,
    /// The folder that it is filed under.
    pub category: String,
}

impl Primitive {
    /// Whether its WGSL is a user's, and not built in.
    pub fn is_users(&self) -> bool {
        self.wgsl.folder.is_some()
    }
}

/// A graph used as a node.
#[derive(Clone, Debug)]
pub struct Group {
    /// The graph, with its promotions as they were written.
    pub written: Graph,
    /// The same with them resolved, if it has any.
    pub(crate) resolved: OnceLock<Graph>,
    /// The format that it was read in.
    pub(crate) format: u32,
    /// The kinds that its file brings with it.
    pub namespace: Namespace,
    /// The versions of the kinds that it was saved with.
    pub kinds: Arc<BTreeMap<String, u32>>,
}

impl Group {
    fn kind(written: Graph, namespace: Namespace, document: &Document, kinds: Arc<BTreeMap<String, u32>>) -> Kind {
        let format = document.format.number;
        Kind::Group(Self { written, resolved: OnceLock::new(), format, namespace, kinds }.into())
    }

    /// The graph, with all the parameters and outputs that it offers.
    pub fn graph(&self) -> &Graph {
        self.resolved.get().unwrap_or(&self.written)
    }
}

/// Something that a node can be.
#[derive(Clone, Debug)]
pub enum Kind {
    /// A manifest and WGSL.
    Primitive(Arc<Primitive>),
    /// A graph.
    Group(Arc<Group>),
}

impl Kind {
    /// What it does.
    pub fn help(&self) -> &str {
        match self {
            Self::Primitive(primitive) => &primitive.manifest.help,
            Self::Group(group) => &group.graph().description,
        }
    }

    /// Further words that a search should find it by.
    pub fn keywords(&self) -> &[String] {
        match self {
            Self::Primitive(primitive) => &primitive.manifest.keywords,
            Self::Group(group) => &group.graph().keywords,
        }
    }

    /// The sort of thing that it is in a scene, if it is one.
    pub fn object(&self) -> Option<Object> {
        match self {
            Self::Primitive(primitive) => primitive.manifest.object,
            Self::Group(group) => group.graph().object,
        }
    }

    /// Its inputs.
    pub fn inputs(&self) -> &IndexMap<String, Placed<Port>> {
        match self {
            Self::Primitive(primitive) => &primitive.manifest.inputs,
            Self::Group(group) => &group.graph().parameters,
        }
    }

    /// Its version.
    pub fn version(&self) -> u32 {
        match self {
            Self::Primitive(primitive) => primitive.manifest.version,
            Self::Group(group) => group.graph().version,
        }
    }
}

/// The kinds of one scope, by name.
#[derive(Clone, Debug, Default)]
pub struct Namespace {
    /// The kinds.
    pub kinds: BTreeMap<String, Kind>,
    /// The files and folders that it imports them from.
    pub imports: Vec<PathBuf>,
}

/// The built-in kinds, those in the user's folders, and the WGSL modules that nodes share.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The scopes, outermost first.
    pub namespaces: Vec<Namespace>,
    /// The modules that a manifest's `uses` can name.
    pub modules: BTreeMap<String, Arc<Source>>,
}

impl Library {
    /// Makes a library of embedded texts, each named by its path. Modules are those under `lib/`.
    pub fn embedded(sources: impl IntoIterator<Item = Arc<Source>>) -> Result<Self, Diagnostics> {
        let is_module = |source: &Arc<Source>| category(Path::new(&source.name)) == "lib";
        let (modules, sources): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_module);
        let mut loader = Loader::new(None);
        let mut namespace = Namespace::default();
        loader.load(&sources, &mut namespace);
        Self::default().link(&mut namespace, &mut loader.errors);
        let modules = modules.into_iter().map(|module| (kind_name(Path::new(&module.name)), module)).collect();
        loader.errors.or(Self { namespaces: vec![namespace], modules })
    }

    /// Adds a folder of the user's, which hides earlier kinds of the same names.
    pub fn add_folder(&mut self, folder: &Path, files: &dyn Files) -> Result<(), Diagnostics> {
        let mut loader = Loader::new(Some(files));
        let mut namespace = Namespace::default();
        let imported = loader.import(folder, &mut namespace);
        loader.errors.keep(imported);
        self.link(&mut namespace, &mut loader.errors);
        loader.errors.or(namespace).map(|namespace| self.namespaces.push(namespace))
    }

    /// Every kind that a graph with no groups or imports can use.
    pub fn kinds(&self) -> BTreeMap<&str, &Kind> {
        self.namespaces
            .iter()
            .flat_map(|namespace| &namespace.kinds)
            .map(|(name, kind)| (name.as_str(), kind))
            .collect()
    }

    /// Records in `document` the version of each kind that it uses, ready for saving.
    pub fn stamp(&self, document: &mut Document, own: &Namespace) {
        let used = document.groups.values().chain([&document.graph]).flat_map(Graph::all_nodes).map(|node| &node.kind);
        let known = self.kinds();
        for name in used.filter(|name| !document.groups.contains_key(*name)) {
            if let Some(kind) = own.kinds.get(name).or(known.get(name.as_str()).copied()) {
                document.kinds.entry(name.clone()).or_insert(kind.version());
            }
        }
    }
}

impl Namespace {
    /// The groups and imports of a document that was read from `source`. Faulty promotions go in `faults`.
    pub fn of(
        document: &Document,
        source: &Source,
        library: &Library,
        files: &dyn Files,
        faults: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let mut loader = Loader::new(Some(files));
        let mut namespace = loader.own_namespace(document, source);
        library.link(&mut namespace, faults);
        loader.errors.or(namespace)
    }
}

struct Loader<'a> {
    /// Embedded texts have none to import from.
    files: Option<&'a dyn Files>,
    errors: Diagnostics,
    /// The files and folders whose imports are being followed.
    open: Vec<PathBuf>,
    files_read: usize,
}

impl<'a> Loader<'a> {
    const MOST_FILES: usize = 10_000;
    const DEEPEST: usize = 64;

    fn new(files: Option<&'a dyn Files>) -> Self {
        Self { files, errors: Diagnostics::default(), open: Vec::new(), files_read: 0 }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(self.files?.find(path).ok()?.real_path)
    }

    fn own_namespace(&mut self, document: &Document, source: &Source) -> Namespace {
        let mut namespace = Namespace::default();
        self.open.push(self.real_path(Path::new(&source.name)).unwrap_or_default());
        for import in &document.imports {
            let path = source.resolve(import);
            let imported = self.import(&path, &mut namespace);
            namespace.imports.push(path);
            self.errors.keep(imported.map_err(|error| error.at(import.place.as_ref())));
        }
        self.open.pop();
        let kinds = Arc::new(document.kinds.clone());
        for (name, graph) in &document.groups {
            let group = Group::kind(graph.clone(), Namespace::default(), document, kinds.clone());
            self.errors.keep(insert(&mut namespace, name.clone(), group, source));
        }
        namespace
    }

    /// Loads a group file, a manifest with its shader, or all of either in a folder.
    fn import(&mut self, path: &Path, namespace: &mut Namespace) -> Result<(), Diagnostic> {
        let cannot = |reason: &dyn std::fmt::Display| Diagnostic::unreadable(path, reason);
        let disk = self.files.ok_or_else(|| cannot(&"a built-in kind can't import"))?;
        let Entry { real_path: real, is_folder } = disk.find(path).map_err(|error| cannot(&error))?;
        match self.open.contains(&real) {
            // A group that imports its own folder already sees the rest of it.
            true if is_folder => return Ok(()),
            true => return Err(Diagnostic::new(format!("{} imports itself", path.display()))),
            false if self.open.len() > Self::DEEPEST => {
                return Err(cannot(&format_args!("imports nest past the limit of {}", Self::DEEPEST)));
            }
            false => {}
        }
        let mut files = Vec::new();
        if is_folder {
            for file in disk.list(path).map_err(|error| cannot(&error))? {
                let is_open = self.real_path(&file).is_some_and(|real| self.open.contains(&real));
                let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                if !is_open && !is_hidden && ["ron", "wgsl"].iter().any(|kind| has_extension(&file, kind)) {
                    files.push(file);
                }
            }
        } else if has_extension(path, "ron") {
            files.push(path.to_owned());
            let shaders = ["wgsl", "WGSL"].map(|kind| path.with_extension(kind));
            files.extend(shaders.into_iter().find(|shader| disk.find(shader).is_ok()));
        } else {
            return Err(cannot(&"kinds come from a folder or a .ron file"));
        }
        self.files_read += files.len();
        if self.files_read > Self::MOST_FILES {
            return Err(cannot(&format_args!("imports pass the limit of {} files", Self::MOST_FILES)));
        }
        let sources: Vec<_> = files.iter().filter_map(|file| self.errors.keep(Source::read(file, disk))).collect();
        self.open.push(real);
        self.load(&sources, namespace);
        self.open.pop();
        Ok(())
    }

    /// A `.ron` beside a `.wgsl` of the same name is a manifest; any other is a group.
    fn load(&mut self, sources: &[Arc<Source>], namespace: &mut Namespace) {
        let stem = |source: &Source| Path::new(&source.name).with_extension("");
        let is = |source: &Source, extension| has_extension(Path::new(&source.name), extension);
        let shaders: BTreeMap<_, _> =
            sources.iter().filter(|source| is(source, "wgsl")).map(|source| (stem(source), source)).collect();
        for source in sources.iter().filter(|source| is(source, "ron")) {
            let path = Path::new(&source.name);
            let loaded = match shaders.get(&stem(source)) {
                Some(&wgsl) => Manifest::parse(source).map(|manifest| {
                    let name = manifest.name.item.clone();
                    (name, Kind::Primitive(Primitive { manifest, wgsl: wgsl.clone(), category: category(path) }.into()))
                }),
                None => Document::parse(source).map(|mut document| {
                    let (namespace, kinds) = (self.own_namespace(&document, source), document.kinds.clone().into());
                    (kind_name(path), Group::kind(std::mem::take(&mut document.graph), namespace, &document, kinds))
                }),
            };
            match loaded {
                Ok((name, kind)) => drop(self.errors.keep(insert(namespace, name, kind, source))),
                Err(_) if !shaders.contains_key(&stem(source)) && Manifest::parse(source).is_ok() => {
                    let shader = path.with_extension("wgsl");
                    self.errors.push(Diagnostic::new(format!(
                        "the manifest {} has no {} beside it",
                        source.name,
                        shader.display()
                    )));
                }
                Err(errors) => self.errors.0.extend(errors.0),
            }
        }
    }
}

fn insert(namespace: &mut Namespace, name: String, kind: Kind, source: &Source) -> Result<(), Diagnostic> {
    if Construct::named(&name).is_some() || namespace.kinds.contains_key(&name) {
        return Err(Diagnostic::new(format!("{}: there is already a kind called `{name}`", source.name)));
    }
    namespace.kinds.insert(name, kind);
    Ok(())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// `My Smoke.ron` is the kind `my_smoke`.
fn kind_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}

fn category(path: &Path) -> String {
    path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}
