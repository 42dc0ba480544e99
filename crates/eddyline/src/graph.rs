use std::fmt;
use std::path::Path;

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
        let mut library = built_in::library().map_err(Error::new)?;
        folders.iter().try_for_each(|folder| library.add_folder(folder, &Disk)).map_err(Error::new)?;
        Effect::open(graph.as_ref(), &library).map(Self).map_err(Error::new)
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

    /// The names of its parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.0.document.graph.parameters.keys().map(String::as_str)
    }

    /// The names of its outputs, in order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.0.document.graph.outputs.keys().map(String::as_str)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({})", self.0.source.name)
    }
}
