use std::fmt;
use std::path::Path;

use eddyline_graph::{Library, Source};
use eddyline_render::{Disk, Effect, built_in};

use crate::Error;

/// A graph, with the values that its parameters have been given.
#[derive(Clone)]
pub struct Graph(pub(crate) Effect);

impl Graph {
    /// Opens a graph file or, if there is no such file, the built-in graph of that name.
    ///
    /// # Errors
    /// If it or one of its imports can't be read. Faults in its wiring show when it is played or rendered.
    pub fn open(graph: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with_nodes(graph, &[])
    }

    /// The same, with folders of your own nodes and groups, as `--nodes` takes them.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if one of those can't be read.
    pub fn open_with_nodes(graph: impl AsRef<Path>, folders: &[&Path]) -> Result<Self, Error> {
        Effect::open(graph.as_ref(), &library(folders)?).map(Self).map_err(Error::new)
    }

    /// Reads a graph from the text that its file would hold. Its imports and other paths start from `folder`.
    ///
    /// ```
    /// let text = r#"(format: 1, outputs: {"clouds": (value: grid(field: noise(), size: (64, 64)))})"#;
    /// assert!(eddyline::Graph::from_text(text, ".")?.outputs().eq(["clouds"]));
    /// # Ok::<(), eddyline::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`open`](Self::open). Messages call the text `<text>`.
    pub fn from_text(text: &str, folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_text_with_nodes(text, folder, &[])
    }

    /// The same, with folders of your own nodes and groups.
    ///
    /// # Errors
    /// As for [`open_with_nodes`](Self::open_with_nodes).
    pub fn from_text_with_nodes(text: &str, folder: impl AsRef<Path>, folders: &[&Path]) -> Result<Self, Error> {
        if text.len() as u64 > Source::LARGEST {
            let message = format!("the graph's text is over the limit of {} MiB", Source::LARGEST >> 20);
            return Err(Error::saying(message, "keep pictures and arrays in files of their own"));
        }
        Effect::new(Source::typed("<text>", text, folder.as_ref()), &library(folders)?).map(Self).map_err(Error::new)
    }

    /// Gives a value to a parameter, or to `seed`, `fps`, `time_scale` or `pre_roll`.
    ///
    /// The value displays as `--set` takes it: `0.5`, `true`, `"64,64"`, `"#ff8000"`, a choice or a path.
    ///
    /// # Errors
    /// If there is no such parameter, or the value isn't of its form. Its limits are checked with the wiring.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) -> Result<(), Error> {
        self.0.set(name, &value.to_string()).map_err(Error::new)
    }

    /// A copy that follows one of its named [`exports`](Self::exports), as `--export` does.
    ///
    /// The copy has that export's values, until they are [`set`](Self::set) again, and a [`Render`](crate::Render)
    /// of it has that export's files, frames and options.
    ///
    /// # Errors
    /// If there is no such export, or one of its values is refused.
    pub fn with_export(&self, name: &str) -> Result<Self, Error> {
        let mut effect = self.0.clone();
        effect.follow_export(name).map_err(Error::new)?;
        Ok(Self(effect))
    }

    /// The names of its named exports, in order.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.0.document.exports.keys().map(String::as_str)
    }

    /// The names of its parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.0.graph.parameters.keys().map(String::as_str)
    }

    /// The names of its outputs, in order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.0.graph.outputs.keys().map(String::as_str)
    }
}

fn library(folders: &[&Path]) -> Result<Library, Error> {
    let mut library = built_in::library().map_err(Error::new)?;
    folders.iter().try_for_each(|folder| library.add_folder(folder, &Disk)).map_err(Error::new)?;
    Ok(library)
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({})", self.0.source.name)
    }
}
