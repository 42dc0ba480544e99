//! `eddyline check`

use std::path::PathBuf;

use eddyline_compile::Target;
use eddyline_graph::Diagnostics;
use eddyline_render::{Effect, Error};

use crate::options::Setup;
use crate::terminal;

/// Report every error in some graphs; needs no GPU
#[derive(clap::Args)]
pub struct Arguments {
    /// Graph files, or the names of built-in graphs
    #[arg(required = true, value_name = "GRAPH")]
    graphs: Vec<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(Arguments { graphs, setup }: &Arguments) -> Result<(), Error> {
    let (library, target) = (setup.kinds.library()?, setup.adjust(Target::default()));
    let mut errors = Diagnostics::default();
    for graph in graphs {
        match Effect::open(graph, &library).and_then(|effect| check(&effect, setup, &target)) {
            Ok(()) => terminal::print(format_args!("{}: ok", graph.display()))?,
            Err(Diagnostics(found)) => errors.0.extend(found.into_iter().map(|error| {
                let is_ambiguous = error.places.is_empty() && graphs.len() > 1;
                if is_ambiguous { error.about(graph.display()) } else { error }
            })),
        }
    }
    Ok(errors.or(())?)
}

/// The graph, and if that is sound, each of its exports.
fn check(effect: &Effect, setup: &Setup, target: &Target) -> Result<(), Diagnostics> {
    setup.apply(effect.clone(), None)?.check(target)?;
    let exports = [None].into_iter().chain(effect.document.exports.keys().map(|name| Some(name.as_str())));
    let checked = exports.map(|export| setup.apply(effect.clone(), export)?.check_export(target));
    Diagnostics(checked.filter_map(Result::err).flat_map(|errors| errors.0).collect()).or(())
}
