//! `eddyline edit`

use std::path::PathBuf;

use eddyline_editor::Setting;
use eddyline_graph::Diagnostic;
use eddyline_render::Error;

use crate::options::{Device, Setup};

/// Open the editor
#[derive(clap::Args)]
pub struct Arguments {
    /// A graph file, or the name of a built-in graph [default: the gallery]
    graph: Option<PathBuf>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(Arguments { graph, device, setup }: &Arguments) -> Result<(), Error> {
    let library = setup.kinds.library()?;
    let effect = graph.as_ref().map(|graph| setup.open(graph, &library)).transpose()?;
    Ok(eddyline_editor::edit(setting(device, setup)?, effect)?)
}

/// What a window needs, if there can be one.
pub fn setting(device: &Device, setup: &Setup) -> Result<Setting, Error> {
    if !eddyline_editor::has_display() {
        let error = Diagnostic::new("there is no display to open a window on");
        return Err(error.help("`eddyline render` needs none: try `eddyline render fire -o fire.gif`").into());
    }
    Ok(Setting::new(device.open(setup)?, setup.kinds.folders()))
}
