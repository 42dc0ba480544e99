//! Saves a graph under a new name, so that it still finds its files from there.

use std::path::{self, Path, PathBuf};

use eddyline_graph::{Asset, Construct, Document, Graph, Input, Kind, Node, Placed, Port, Value};
use eddyline_io::real_path;
use indexmap::IndexMap;

use crate::{Effect, Error};

impl Effect {
    /// Writes the graph to a file that must not exist yet, with the version of each kind that it uses.
    pub fn save_copy(&self, path: &Path) -> Result<(), Error> {
        let mut document = self.document_for(path);
        self.stamp(&mut document);
        Ok(eddyline_io::write_text(path, &document.to_ron_over(&self.source), false)?)
    }

    /// Lists in `document` the version of each kind that it uses and doesn't list yet.
    pub fn stamp(&self, document: &mut Document) {
        self.library.stamp(document, &self.namespace);
    }

    /// The document with its paths as they should be in a file at `path`.
    pub fn document_for(&self, path: &Path) -> Document {
        let mut document = self.document.clone();
        let folder = real(path.parent().unwrap_or(Path::new("")));
        if folder == real(&self.source.resolve("")) {
            return document;
        }
        let mover = Mover { effect: self, folder: &folder };
        document.imports.iter_mut().for_each(|import| mover.path(&mut import.item));
        document.all_exports_mut().flat_map(|export| &mut export.options.mesh).for_each(|mesh| mover.path(mesh));
        for (parameter, value) in document.exports.values_mut().flat_map(|named| &mut named.item.set) {
            if let (true, Value::Text(text)) = (self.takes_path(parameter), &mut value.item) {
                mover.path(text);
            }
        }
        document.groups.values_mut().chain([&mut document.graph]).for_each(|graph| mover.graph(graph));
        document
    }
}

/// Rewrites the paths that a graph reads to start from another folder.
struct Mover<'a> {
    effect: &'a Effect,
    folder: &'a Path,
}

impl Mover<'_> {
    fn graph(&self, graph: &mut Graph) {
        for Placed { item: Port { ty, default, .. }, .. } in graph.parameters.values_mut() {
            default.iter_mut().for_each(|default| self.input(&mut default.item, ty.is_path()));
        }
        self.nodes(&mut graph.nodes);
        graph.outputs.values_mut().for_each(|output| self.input(&mut output.value.item, false));
    }

    fn nodes(&self, nodes: &mut IndexMap<String, Placed<Node>>) {
        nodes.values_mut().for_each(|node| self.node(&mut node.item));
    }

    fn node(&self, node: &mut Node) {
        let Effect { namespace, library, source, .. } = self.effect;
        let kind =
            library.namespaces.iter().chain([namespace]).rev().find_map(|namespace| namespace.kinds.get(&node.kind));
        let is_untyped = matches!(
            Construct::named(&node.kind),
            Some(Construct::Switch | Construct::Record | Construct::List | Construct::Formula)
        );
        for (name, input) in &mut node.inputs {
            let is_file = match (kind.map(Kind::inputs).and_then(|ports| ports.get(name)), &input.item) {
                (Some(port), _) => port.ty.is_path(),
                // These have no types: their inputs are whatever they turn out to be.
                (None, Input::Value(Value::Text(text))) => is_untyped && source.resolve(text).is_file(),
                (None, _) => false,
            };
            self.input(&mut input.item, is_file);
        }
        for body in &mut node.bodies {
            let carried = body.state.values_mut().flat_map(|carried| [&mut carried.initial, &mut carried.next]);
            carried.for_each(|input| self.input(&mut input.item, false));
            self.nodes(&mut body.nodes);
        }
    }

    fn input(&self, input: &mut Input, is_file: bool) {
        match input {
            Input::Value(Value::Text(text)) if is_file => self.path(text),
            Input::Node(node) => self.node(node),
            _ => {}
        }
    }

    fn path(&self, text: &mut String) {
        let Asset::File(file) = Asset::named(text, Some(&self.effect.source)) else { return };
        if Path::new(text).is_absolute() {
            return;
        }
        // A file that is a link keeps its own name.
        let found =
            file.parent().zip(file.file_name()).map_or_else(|| real(&file), |(folder, name)| real(folder).join(name));
        // No path leads from one drive to another.
        let moved = pathdiff::diff_paths(found, self.folder).filter(|moved| !moved.has_root());
        let moved = moved.or_else(|| path::absolute(&file).ok()).unwrap_or(file);
        *text = if moved.as_os_str().is_empty() {
            ".".into()
        } else {
            moved.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
        };
    }
}

/// An empty path is the working directory.
fn real(path: &Path) -> PathBuf {
    real_path(&Path::new(".").join(path))
}
