//! Reads the pictures, arrays, clips, volumes, meshes and scenes that a graph names.

mod cache;
mod files;
mod meshes;
mod scenes;
mod videos;
mod volumes;

use std::sync::Arc;

use eddyline_compile::{Contents, Plan};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::Asset;
use eddyline_io::Source;

use crate::{Error, built_in};
pub(crate) use files::{header, paths, video};
pub(crate) use meshes::{mesh, mesh_digest, mesh_header};
pub(crate) use scenes::SceneFiles;
pub use videos::{keep_listings, recall_listings};
pub(crate) use volumes::volume_header;

/// A runtime for `plan` with its files in place, and a warning for each that had to be mended.
pub fn start(gpu: &Gpu, plan: Arc<Plan>) -> Result<(Runtime, Vec<String>), Error> {
    let mut runtime = Runtime::new(gpu, plan.clone())?;
    let mut warnings = Vec::new();
    for (index, upload) in plan.uploads.iter().enumerate() {
        match &upload.contents {
            Contents::File { asset, header, is_colour, playback: None } => {
                let still = files::still(asset, header, *is_colour).map_err(|why| asset.refusal(why))?;
                warnings.extend(still.warning);
                runtime.upload(index, &still.values)?;
            }
            Contents::File { asset, header, is_colour, .. } => {
                runtime.feed(index, files::frames(asset, header, *is_colour).map_err(|why| asset.refusal(why))?);
            }
            Contents::Volume { asset, import, header, playback } => {
                let mut frames = volumes::frames(asset, import, header).map_err(|why| asset.refusal(why))?;
                if playback.is_some() {
                    runtime.feed(index, frames);
                } else {
                    let still = frames(0).map_err(|why| asset.refusal(why))?;
                    warnings.extend(still.warning);
                    runtime.upload(index, &still.values)?;
                }
            }
            Contents::Mesh { asset, header } => {
                runtime.upload(index, meshes::rows(asset, header).map_err(|why| asset.refusal(why))?.as_flattened())?;
            }
            Contents::Scene { selection, header, .. } => {
                runtime.pose(index, scenes::poses(selection, header).map_err(|why| selection.asset.refusal(why))?);
            }
            Contents::Rows(_) => {}
        }
    }
    Ok((runtime, warnings))
}

fn source(asset: &Asset) -> Result<Source<'_>, String> {
    let name = match asset {
        Asset::File(path) => return Ok(Source::File(path)),
        Asset::BuiltIn(name) => name,
    };
    let assets = built_in::assets();
    let known = || assets.keys().map(String::as_str).collect::<Vec<_>>().join("`, `");
    let bytes =
        assets.get(name).ok_or_else(|| format!("there is no built-in file `{name}`; choose from `{}`", known()))?;
    Ok(Source::Embedded { name, bytes })
}

fn changed(asset: &Asset) -> String {
    format!("{asset} changed while it was being read")
}
