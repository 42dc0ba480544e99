//! Reads the pictures, arrays, clips, volumes, points, meshes and scenes that a graph names.

mod cache;
mod clouds;
mod files;
mod meshes;
mod scenes;
mod videos;
mod volumes;

use std::sync::Arc;

use eddyline_compile::{Contents, Plan};
use eddyline_gpu::{Frame, Frames, Gpu, Runtime};
use eddyline_graph::Asset;
use eddyline_io::Source;

use crate::{Error, built_in};
pub use cache::Edition;
pub(crate) use clouds::CloudFiles;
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
            Contents::Volume { asset, import, header, .. } => {
                let frames = volumes::frames(asset, import, header);
                warnings.extend(supply(&mut runtime, index, asset, frames)?);
            }
            Contents::Attribute { asset, header, is_z_up, .. } => {
                let frames = clouds::frames(asset, header, upload.channels, *is_z_up);
                warnings.extend(supply(&mut runtime, index, asset, frames)?);
            }
            Contents::Counts { counts, .. } => {
                let counts = counts.clone();
                let count = move |number| Ok(Frame { values: vec![counts[number as usize] as f32], warning: None });
                runtime.feed(index, Box::new(count));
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

/// Gives an upload its frames if it plays them, and otherwise the first, with any warning of that.
fn supply(
    runtime: &mut Runtime,
    upload: usize,
    asset: &Asset,
    frames: Result<Frames, String>,
) -> Result<Option<String>, Error> {
    let mut frames = frames.map_err(|why| asset.refusal(why))?;
    if runtime.plan().uploads[upload].contents.playback().is_some() {
        runtime.feed(upload, frames);
        return Ok(None);
    }
    let still = frames(0).map_err(|why| asset.refusal(why))?;
    runtime.upload(upload, &still.values)?;
    Ok(still.warning)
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
