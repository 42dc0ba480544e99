//! Where an output is written.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use eddyline_compile::{Encoding, Wanted};
use eddyline_graph::{Diagnostic, Export, ExportOptions, FrameRange, Graph};
use eddyline_io::{Format, Pattern};

use crate::options::is_too_deep_for_png;
use crate::{Effect, Error};

/// A path, and the outputs to write there. With no names, that is the graph's first output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    /// The outputs' names, or nodes' paths.
    pub outputs: Vec<String>,
    /// The path, which may have a place for the frame number.
    pub path: PathBuf,
}

/// Reads `[NAME[,NAME…]=]PATH`. A path with `=` in it can be written `./a=b.png`.
impl FromStr for Destination {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.split_once('=') {
            Some((names, path)) if !names.starts_with(['.', '/', '~']) && !names.contains(['\\', ':']) => {
                Self { outputs: Export::names(names).map(String::from).collect(), path: path.into() }
            }
            _ => Self { outputs: Vec::new(), path: text.into() },
        })
    }
}

impl Effect {
    /// The graph's `export` files, or else a PNG sequence of its first output in a folder named after it.
    pub fn destinations(&self) -> Vec<Destination> {
        self.destinations_for(&self.document.export.options)
    }

    /// The same with other options. A sheet is one picture in that folder, and a PNG that couldn't take its bits to the
    /// target is an EXR.
    pub fn destinations_for(&self, options: &ExportOptions) -> Vec<Destination> {
        let mut own = self.own_destinations(options);
        for Destination { path, .. } in own.iter_mut().filter(|_| is_too_deep_for_png(options)) {
            if Format::of(path).is_ok_and(|format| format == Format::Png) {
                path.set_extension("exr");
            }
        }
        own
    }

    fn own_destinations(&self, options: &ExportOptions) -> Vec<Destination> {
        let Self { document, source, .. } = self;
        if document.export.files.is_empty() {
            let name = Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
            let export = self.followed.as_ref().map(|export| format!("_{export}")).unwrap_or_default();
            let number = if options.sheet.is_some() { "" } else { ".####" };
            return vec![Destination {
                outputs: Vec::new(),
                path: source.resolve(&format!("{name}/{name}{export}{number}.png")),
            }];
        }
        let names = |key| Export::names(key).map(String::from).collect();
        let files = document.export.files.iter();
        files.map(|(key, path)| Destination { outputs: names(key), path: source.resolve(path) }).collect()
    }
}

/// A destination that has been checked against its graph.
#[derive(Clone, Debug)]
pub(crate) struct File {
    /// At least one.
    pub outputs: Vec<String>,
    pub pattern: Pattern,
    pub format: Format,
    /// Whether it is a mesh of where its first output is zero.
    pub is_surface: bool,
    /// Whether it is a mesh that plays all the frames of some points, or of that surface.
    pub is_animation: bool,
}

impl File {
    pub fn new(Destination { outputs, path }: &Destination, graph: &Graph) -> Result<Self, Error> {
        let format = Format::of(path)?;
        let is_node = |name: &str| {
            graph.nodes.contains_key(name)
                || graph.all_nodes().any(|node| node.bodies.iter().any(|body| body.nodes.contains_key(name)))
        };
        if let Some((first, _)) =
            outputs.iter().filter_map(|name| name.split_once('/')).find(|(first, _)| !is_node(first))
        {
            let error = Diagnostic::unknown("node", first, graph.nodes.keys().map(String::as_str));
            let advice =
                error.help.iter().map(String::as_str).chain(["start a file's path with ./ if it has `=` in it"]);
            let advice = advice.collect::<Vec<_>>().join("\n");
            return Err(error.help(advice).into());
        }
        let outputs = match (outputs.as_slice(), graph.outputs.first()) {
            ([], Some((first, _))) => vec![first.clone()],
            ([], None) => return Err(Diagnostic::new("the graph has no outputs").into()),
            (names, _) => names.into(),
        };
        Ok(Self {
            outputs,
            pattern: Pattern::new(path),
            format,
            is_surface: format == Format::Obj,
            is_animation: false,
        })
    }

    /// The same as its outputs make it: a surface, or with each record of points as its attributes.
    pub fn for_contents(self, effect: &Effect) -> Result<Self, Error> {
        if !matches!(self.format, Format::Ply | Format::Csv | Format::Npy | Format::Gltf) {
            return Ok(self);
        }
        let wanted = self.wanted(Encoding::Floats);
        let attributes = effect.attributes(&wanted);
        let is_surface = matches!(self.format, Format::Ply | Format::Gltf)
            && attributes.is_empty()
            && !effect.solid_outputs(&wanted[..1])?.is_empty();
        let plays = if is_surface { !self.pattern.is_numbered() } else { !attributes.is_empty() };
        let is_animation = self.format == Format::Gltf && plays;
        let spread = |name: String| attributes.get(&name).cloned().unwrap_or(vec![name]);
        Ok(Self { outputs: self.outputs.into_iter().flat_map(spread).collect(), is_surface, is_animation, ..self })
    }

    /// The same for these frames. One frame of a surface is a plain mesh.
    pub fn for_frames(self, frames: FrameRange) -> Self {
        Self { is_animation: self.is_animation && (frames.count() > 1 || !self.is_surface), ..self }
    }

    pub fn wanted(&self, encoding: Encoding) -> Vec<Wanted> {
        self.outputs.iter().map(|name| Wanted { name: name.clone(), encoding }).collect()
    }

    pub fn holds_one_frame(&self) -> bool {
        !self.pattern.is_numbered() && !self.format.is_movie() && self.format != Format::Csv && !self.is_animation
    }

    /// Whether it becomes a sheet when one is asked for.
    pub fn can_be_sheet(&self) -> bool {
        self.format.is_still() && !self.pattern.is_numbered()
    }

    /// Refuses several frames for a file that holds one.
    pub fn check_numbered(&self, frames: FrameRange) -> Result<(), Diagnostic> {
        if frames.count() == 1 || !self.holds_one_frame() {
            return Ok(());
        }
        let error = Diagnostic::new(format!("{} can hold one frame, but there are {}", self.pattern, frames.count()));
        let or_sheet = if self.format.is_still() { ", pack them with --sheet" } else { "" };
        Err(error
            .help(format!("put #### in its name for the frame number{or_sheet}, or choose one frame with --frames")))
    }
}
