//! `eddyline graphs`

use std::path::PathBuf;

use eddyline_graph::{Diagnostics, Document};
use eddyline_render::{Effect, Error, built_in};
use serde_json::{Value, json};

use super::ports;
use crate::options::Kinds;
use crate::terminal;

/// List the built-in graphs, or show one graph's parameters, outputs and named exports
#[derive(clap::Args)]
pub struct Arguments {
    /// A graph file, or the name of a built-in graph
    graph: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    kinds: Kinds,
}

pub fn run(Arguments { graph, json, kinds }: &Arguments) -> Result<(), Error> {
    let graphs: Vec<(String, Document)> = match graph {
        Some(path) => {
            let Effect { document, graph, .. } = Effect::open(path, &kinds.library()?)?;
            vec![(path.display().to_string(), Document { graph, ..document })]
        }
        None => {
            let parsed = built_in::graphs().into_iter().map(|(name, source)| Ok((name, Document::parse(&source)?)));
            let mut graphs: Vec<_> = parsed.collect::<Result<_, Diagnostics>>()?;
            graphs.sort_by_key(|(name, _)| name.contains('/'));
            graphs
        }
    };
    match (json, graph) {
        (true, _) => terminal::print_json(Value::from_iter(graphs.iter().map(|(name, file)| to_json(name, file)))),
        (_, Some(_)) => terminal::print(to_text(&graphs[0].1)),
        _ => terminal::print(terminal::columns(&Vec::from_iter(
            graphs.into_iter().map(|(name, file)| (name, file.graph.description)),
        ))),
    }
}

fn to_json(name: &str, Document { graph, exports, .. }: &Document) -> Value {
    let exports = exports.iter().map(|(name, named)| json!({"name": name, "help": named.description}));
    json!({
        "name": name,
        "help": graph.description,
        "parameters": ports::to_json(&graph.parameters),
        "outputs": Vec::from_iter(graph.outputs.keys()),
        "exports": Vec::from_iter(exports),
    })
}

fn to_text(Document { graph, exports, .. }: &Document) -> String {
    let outputs: Vec<_> =
        graph.outputs.iter().map(|(name, output)| (format!("  {name}"), output.help.clone())).collect();
    let exports: Vec<_> =
        exports.iter().map(|(name, named)| (format!("  {name}"), named.description.clone())).collect();
    let exports =
        if exports.is_empty() { String::new() } else { format!("\n\nExports\n{}", terminal::columns(&exports)) };
    format!(
        "{}\n\nParameters\n{}\n\nOutputs\n{}{exports}",
        graph.description,
        ports::to_text(&graph.parameters),
        terminal::columns(&outputs)
    )
}
