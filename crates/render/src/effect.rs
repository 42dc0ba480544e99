//! A loaded graph, with the values that it has been given.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use eddyline_compile::{Clip, Encoding, Lineages, Overrides, Plan, Preview, Request, Runs, Survey, Target, Wanted};
use eddyline_graph::{
    Asset, Cause, Diagnostic, Diagnostics, Document, Export, Graph, Input, Library, Namespace, Settings, Source, Value,
    suggestion,
};
use indexmap::IndexMap;

use crate::footage::Pacing;
use crate::{Disk, assets, built_in};

/// A graph and all that is needed to compile it.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The graph's file, in today's format.
    pub document: Document,
    /// Its graph, with all the parameters and outputs that it promotes.
    pub graph: Graph,
    /// What is wrong with its groups' promotions, and then with its own too.
    faults: [Diagnostics; 2],
    /// The text that it was read from.
    pub source: Arc<Source>,
    /// What an editor lays over it.
    pub overrides: Overrides,
    pub(crate) namespace: Namespace,
    pub(crate) library: Library,
    pub(crate) settings: Settings,
    pub(crate) parameters: IndexMap<String, Value>,
    /// The named export that has taken the plain one's place.
    pub(crate) followed: Option<String>,
    /// Found when it is first needed, and forgotten when a value changes.
    pub(crate) pacing: OnceLock<Pacing>,
}

impl Effect {
    /// Opens a graph file or, if there is no such file, the built-in graph of that name.
    pub fn open(graph: &Path, library: &Library) -> Result<Self, Diagnostics> {
        if graph.is_file() {
            return Self::new(Source::read(graph, &Disk)?, library);
        }
        let graphs = built_in::graphs();
        let name = graph.to_string_lossy();
        if let Some(source) = graphs.get(&name.to_lowercase().replace('\\', "/")) {
            return Self::new(source.clone(), library);
        }
        let error = Diagnostic::new(format!("`{name}` is neither a graph file nor a built-in graph"));
        let error = error.because(Cause::File(graph.into()));
        let nearest = suggestion(&name, graphs.keys().map(String::as_str)).filter(|_| graph.extension().is_none());
        Err(error.help(nearest.unwrap_or_else(|| "`eddyline graphs` lists the built-in ones".into())).into())
    }

    /// Reads a graph's text, and the files that it imports.
    pub fn new(source: Arc<Source>, library: &Library) -> Result<Self, Diagnostics> {
        Self::of(Document::parse(&source)?, source, library)
    }

    fn of(mut document: Document, source: Arc<Source>, library: &Library) -> Result<Self, Diagnostics> {
        let mut faults = Diagnostics::default();
        let namespace = Namespace::of(&document, &source, library, &Disk, &mut faults)?;
        library.migrate(&mut document, &namespace);
        let mut effect = Self {
            settings: document.settings,
            pacing: OnceLock::new(),
            document,
            graph: Graph::default(),
            faults: [faults, Diagnostics::default()],
            source,
            overrides: Overrides::default(),
            namespace,
            library: library.clone(),
            parameters: IndexMap::new(),
            followed: None,
        };
        effect.resolve();
        Ok(effect)
    }

    /// Brings [`Effect::graph`] into line with the document, whose groups and imports are taken to be as they were.
    pub fn resolve(&mut self) {
        self.faults[1] = self.faults[0].clone();
        self.graph = self.library.resolve(&self.document.graph, &self.namespace, &mut self.faults[1]);
    }

    /// Gives a parameter, or one of the graph's settings, a value as it is typed on a command line.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        self.pacing.take();
        self.assign(name, text).map_err(|error| match error.cause {
            Some(_) => error,
            None => error.because(Cause::Value(name.into())),
        })
    }

    fn assign(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let ports = &self.graph.parameters;
        if let Some(port) = ports.get(name) {
            let value = port.parse(text).map_err(|error| error.about(format_args!("parameter `{name}`")))?;
            self.parameters.insert(name.into(), value);
            return Ok(());
        }
        if name == Settings::FILE_NUMBERS {
            let refusal = |_| Diagnostic::new(format!("`{name}` must be true or false, not `{text}`"));
            self.settings.file_numbers = text.trim().to_lowercase().parse().map_err(refusal)?;
            return Ok(());
        }
        let settings = Settings::LIMITS.map(|(name, ..)| name);
        let known = ports.keys().map(String::as_str).chain(settings).chain([Settings::FILE_NUMBERS]);
        let unknown = || Diagnostic::unknown("parameter", name, known).because(Cause::UnknownParameter(name.into()));
        let index = settings.iter().position(|setting| *setting == name).ok_or_else(unknown)?;
        let value =
            text.trim().parse().map_err(|_| Diagnostic::new(format!("`{name}` must be a number, not `{text}`")))?;
        self.settings.set(index, value).map_err(Diagnostic::new)
    }

    /// Every output, as plain numbers.
    pub fn all_outputs(&self) -> Vec<Wanted> {
        self.graph.outputs.keys().map(|name| Wanted { name: name.clone(), encoding: Encoding::Floats }).collect()
    }

    /// Those of some outputs that are a record of points or their `position`, each with the outputs that it stands for.
    pub fn attributes(&self, outputs: &[Wanted]) -> IndexMap<String, Vec<String>> {
        eddyline_compile::attributes(&self.request(outputs, &Target::default()))
    }

    /// Those of some outputs that are 3D grids; or what is wrong with the graph, if that keeps it from being known.
    pub fn solid_outputs(&self, outputs: &[Wanted]) -> Result<Vec<String>, Diagnostics> {
        eddyline_compile::solid_outputs(&self.request(outputs, &Target::default()))
    }

    /// Some outputs, with each record of points as its attributes.
    pub fn with_attributes(&self, outputs: &[Wanted]) -> Vec<Wanted> {
        eddyline_compile::with_attributes(&self.request(outputs, &Target::default()))
    }

    /// Reports everything that is wrong with it.
    pub fn check(&self, target: &Target) -> Result<(), Diagnostics> {
        let outputs = &self.graph.outputs;
        let exported = self.document.export.files.keys().flat_map(|key| Export::names(key));
        let strays = exported
            .filter(|name| !outputs.contains_key(*name))
            .filter(|name| self.document.export.options.sheet.is_none() || !self.leaves_to_sheet(name))
            .map(|name| Wanted { name: name.into(), encoding: Encoding::Floats });
        let wanted: Vec<_> = self.all_outputs().into_iter().chain(strays).collect();
        let result = eddyline_compile::check(&self.request(&wanted, target));
        if outputs.is_empty() && self.document.groups.is_empty() && result.is_ok() {
            return Err(Diagnostic::new(format!("{} has no outputs", self.source.name)).into());
        }
        result
    }

    /// Plans the work for some of its outputs.
    pub fn compile(&self, outputs: &[Wanted], target: &Target) -> Result<Plan, Diagnostics> {
        eddyline_compile::compile(&self.request(outputs, target))
    }

    /// Traces what those outputs, and the state behind them, are made from.
    pub(crate) fn lineages(&self, outputs: &[Wanted], target: &Target) -> Result<Lineages, Diagnostics> {
        eddyline_compile::lineages(&self.request(outputs, target))
    }

    /// The same graph's file, kinds and values, with an edited document.
    pub fn with_document(&self, document: Document) -> Result<Self, Diagnostics> {
        Ok(Self { parameters: self.parameters.clone(), ..Self::of(document, self.source.clone(), &self.library)? })
    }

    /// Writes the values that it has been given into its document, as the defaults.
    pub fn keep_values(&mut self) {
        self.document.settings = self.settings;
        for (name, mut value) in std::mem::take(&mut self.parameters) {
            let port = &self.graph.parameters[&name];
            if let (true, Value::Text(text)) = (port.ty.is_path(), &mut value)
                && let Asset::File(path) = Asset::named(text, None)
            {
                *text = std::path::absolute(&path).unwrap_or(path).display().to_string();
            }
            self.document.graph.set_default(&name, port, Input::Value(value));
        }
        self.resolve();
    }

    /// Names every node, in the graph and in all its groups, so that each has a path.
    pub fn unfold(&mut self) {
        self.document.unfold();
        self.library.namespaces.iter_mut().chain([&mut self.namespace]).for_each(Namespace::unfold);
        self.resolve();
    }

    /// The kinds in sight, outermost first. The last are the graph's own.
    pub fn namespaces(&self) -> impl DoubleEndedIterator<Item = &Namespace> {
        self.library.namespaces.iter().chain([&self.namespace])
    }

    /// Types every node, and finds what is wrong with each.
    pub fn survey(&self, target: &Target) -> Survey {
        self.survey_at(Runs::new(), target)
    }

    /// The same, with some zones looked into: see [`Preview::runs`].
    pub fn survey_at(&self, runs: Runs, target: &Target) -> Survey {
        let preview = Preview { runs, ..Preview::default() };
        eddyline_compile::survey(&Request { preview: Some(&preview), ..self.request(&[], target) })
    }

    /// Plans the work for looking at some outputs or nodes.
    pub fn preview(&self, outputs: &[Wanted], preview: &Preview, target: &Target) -> Result<Plan, Diagnostics> {
        eddyline_compile::compile(&Request { preview: Some(preview), ..self.request(outputs, target) })
    }

    /// The clips that some outputs need, as they would play by this clock.
    pub(crate) fn clips(&self, outputs: &[Wanted], settings: Settings) -> Vec<Clip> {
        eddyline_compile::footage(&self.request_at(settings, outputs, &Target::default()))
    }

    /// What the compiler is asked, for some of its outputs.
    pub fn request<'a>(&'a self, outputs: &'a [Wanted], target: &'a Target) -> Request<'a> {
        self.request_at(self.settings(), outputs, target)
    }

    fn request_at<'a>(&'a self, settings: Settings, outputs: &'a [Wanted], target: &'a Target) -> Request<'a> {
        let Self { document, graph, faults: [_, faults], source, namespace, library, parameters, .. } = self;
        Request {
            document,
            graph,
            faults,
            source,
            namespace,
            library,
            settings,
            parameters,
            live: &[],
            overrides: &self.overrides,
            outputs,
            header: &assets::header,
            mesh: &assets::mesh_header,
            scenes: &assets::SceneFiles,
            volume: &assets::volume_header,
            clouds: &assets::CloudFiles,
            target,
            preview: None,
        }
    }
}
