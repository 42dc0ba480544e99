//! What is embedded in the program: node kinds, groups, graphs and their assets.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use eddyline_graph::{Diagnostics, Library, Source};
use eddyline_io::Digest;
use include_dir::{Dir, DirEntry, File};

const KINDS: [&str; 2] = ["groups/", "records/"];
const ASSETS: &str = "assets/";

/// The built-in node kinds and groups.
pub fn library() -> Result<Library, Diagnostics> {
    static LIBRARY: LazyLock<Result<Library, Diagnostics>> = LazyLock::new(|| Library::embedded(kinds()));
    LIBRARY.clone()
}

/// A digest of them all.
pub(crate) fn digest() -> Digest {
    eddyline_io::digest(kinds().map(|source| source.text.clone()).collect::<String>().as_bytes())
}

fn is_kind(path: &str) -> bool {
    KINDS.iter().any(|folder| path.starts_with(folder))
}

fn kinds() -> impl Iterator<Item = Arc<Source>> {
    let groups = texts(&eddyline_graphs::FILES).filter(|(path, _)| is_kind(path));
    let groups = groups.map(|(path, text)| Source::embedded(&format!("graphs/{path}"), text));
    let nodes = texts(&eddyline_shaders::FILES).map(|(path, text)| Source::embedded(&format!("shaders/{path}"), text));
    nodes.chain(groups)
}

/// The built-in graphs, by name.
pub fn graphs() -> BTreeMap<String, Arc<Source>> {
    let graphs = texts(&eddyline_graphs::FILES).filter(|(path, _)| !is_kind(path) && !path.starts_with(ASSETS));
    let named = |(path, text): (String, &str)| {
        Some((path.strip_suffix(".ron")?.into(), Source::embedded(&format!("graphs/{path}"), text)))
    };
    graphs.filter_map(named).collect()
}

/// A small picture of a gallery graph, as a JPEG.
pub fn thumbnail(graph: &str) -> Option<&'static [u8]> {
    eddyline_graphs::FILES.get_file(format!("thumbnails/{graph}.jpg")).map(File::contents)
}

/// The files that a graph can name after `builtin:`.
pub(crate) fn assets() -> BTreeMap<String, &'static [u8]> {
    let named = |(path, file): (String, &'static File<'_>)| Some((path.strip_prefix(ASSETS)?.into(), file.contents()));
    files(&eddyline_graphs::FILES).into_iter().filter_map(named).collect()
}

fn texts(folder: &'static Dir<'_>) -> impl Iterator<Item = (String, &'static str)> {
    let texts = files(folder).into_iter().filter(|(path, _)| path.ends_with(".ron") || path.ends_with(".wgsl"));
    texts.filter_map(|(path, file)| Some((path, file.contents_utf8()?)))
}

fn files(folder: &'static Dir<'_>) -> Vec<(String, &'static File<'static>)> {
    let within = |entry: &'static DirEntry<'_>| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => vec![(file.path().to_string_lossy().replace('\\', "/"), file)],
    };
    folder.entries().iter().flat_map(within).collect()
}
