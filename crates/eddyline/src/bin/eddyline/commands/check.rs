//! `eddyline check`

use std::path::PathBuf;

use eddyline_compile::Target;
use eddyline_graph::Diagnostics;
use eddyline_render::Error;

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
        match setup
            .open(graph, &library)
            .and_then(|effect| effect.check(&target).and_then(|()| effect.check_export(&target)))
        {
            Ok(()) => terminal::print(format_args!("{}: ok", graph.display()))?,
            Err(Diagnostics(found)) => errors.0.extend(found.into_iter().map(|error| {
                let is_ambiguous = error.places.is_empty() && graphs.len() > 1;
                if is_ambiguous { error.about(graph.display()) } else { error }
            })),
        }
    }
    Ok(errors.or(())?)
}
