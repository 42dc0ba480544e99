//! `eddyline graphs`

use std::path::PathBuf;

use eddyline_graph::{Diagnostics, Document, Graph};
use eddyline_render::{Effect, Error, built_in};
use serde_json::{Value, json};

use super::ports;
use crate::options::Kinds;
use crate::terminal;

/// List the built-in graphs, or show one graph's parameters and outputs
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
    let graphs: Vec<(String, Graph)> = match graph {
        Some(path) => vec![(path.display().to_string(), Effect::open(path, &kinds.library()?)?.graph)],
        None => {
            let parsed =
                built_in::graphs().into_iter().map(|(name, source)| Ok((name, Document::parse(&source)?.graph)));
            let mut graphs: Vec<_> = parsed.collect::<Result<_, Diagnostics>>()?;
            graphs.sort_by_key(|(name, _)| name.contains('/'));
            graphs
        }
    };
    match (json, graph) {
        (true, _) => terminal::print_json(Value::from_iter(graphs.iter().map(|(name, graph)| to_json(name, graph)))),
        (_, Some(_)) => terminal::print(to_text(&graphs[0].1)),
        _ => terminal::print(terminal::columns(&Vec::from_iter(
            graphs.into_iter().map(|(name, graph)| (name, graph.description)),
        ))),
    }
}

fn to_json(name: &str, graph: &Graph) -> Value {
    json!({
        "name": name,
        "help": graph.description,
        "parameters": ports::to_json(&graph.parameters),
        "outputs": Vec::from_iter(graph.outputs.keys()),
    })
}

fn to_text(graph: &Graph) -> String {
    let outputs: Vec<_> =
        graph.outputs.iter().map(|(name, output)| (format!("  {name}"), output.help.clone())).collect();
    format!(
        "{}\n\nParameters\n{}\n\nOutputs\n{}",
        graph.description,
        ports::to_text(&graph.parameters),
        terminal::columns(&outputs)
    )
}
