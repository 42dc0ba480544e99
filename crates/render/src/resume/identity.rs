//! Digests that tell one simulation, and one render, from another.

use std::collections::HashMap;

use eddyline_compile::{Lineage, Lineages};
use eddyline_graph::{Asset, Engine, ExportOptions};
use eddyline_io::{Digest, Format, digest};

use super::{Digests, Revisions};
use crate::destination::File;
use crate::sinks::Order;
use crate::{Error, assets, built_in};

#[derive(Debug)]
pub(crate) struct Identity {
    /// One for each of a plan's states.
    pub states: Vec<Origin>,
    /// One for each of its assertions.
    pub assertions: Vec<Origin>,
    /// That of what any one frame puts in the job's files.
    pub recipe: Origin,
}

/// All that a result depends on.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// A digest of the user's part: nodes, values and input files.
    pub lineage: Digest,
    /// eddyline's own part.
    pub revisions: Revisions,
}

impl Origin {
    /// One digest of both parts.
    pub fn digest(&self) -> Digest {
        digest(serde_json::json!([self.lineage.to_string(), self.revisions]).to_string().as_bytes())
    }
}

impl Identity {
    pub fn new(
        Lineages { states, assertions, mut outputs }: Lineages,
        Order { frames, options, looped }: &Order,
        files: &[&File],
        digests: &Digests,
    ) -> Result<Self, Error> {
        outputs.revised.extend(files.iter().filter_map(|file| revised_writer(file, options)));
        let mut options = options.clone();
        outputs.assets.extend(options.mesh.take().map(|mesh| Asset::named(&mesh, None)));
        let options: Vec<_> =
            ExportOptions::ALL.iter().filter_map(|one| Some((one.name, options.get(one.name)?))).collect();
        let layers: Vec<_> = files.iter().map(|file| (file.format, &file.outputs)).collect();
        // Motion is the distance to the next frame, so the step matters.
        outputs.text += &format!("{:?}", (frames.step(), options, looped, layers));

        let (mut contents, embedded) = (HashMap::new(), built_in::assets());
        let mut origin = |Lineage { mut text, assets, code, revised }: Lineage| -> Result<Origin, Error> {
            let mut revisions = Revisions::default();
            code.iter().for_each(|(part, code)| revisions.add(part, code.as_bytes()));
            revised.into_iter().for_each(|(part, revision)| revisions.set(part, revision));
            for asset in assets {
                if let Asset::BuiltIn(name) = &asset {
                    embedded.get(name).inspect(|bytes| revisions.add(&asset.to_string(), bytes));
                }
                if !contents.contains_key(&asset) {
                    contents.insert(asset.clone(), describe(&asset, digests)?);
                }
                text += &contents[&asset];
            }
            Ok(Origin { lineage: digest(text.as_bytes()), revisions })
        };
        Ok(Self {
            recipe: origin(outputs)?,
            states: states.into_iter().map(&mut origin).collect::<Result<_, _>>()?,
            assertions: assertions.into_iter().map(&mut origin).collect::<Result<_, _>>()?,
        })
    }
}

/// The code that writes each frame of a sequence, if it is past its first revision.
fn revised_writer(file: &File, options: &ExportOptions) -> Option<(&'static str, u32)> {
    let writer = match file.format {
        Format::Gltf => Some(("writing of meshes", 2)),
        Format::Vdb => (options.target == Some(Engine::Unreal)).then_some(("writing of volumes for Unreal", 2)),
        Format::Png | Format::Tga | Format::Jpeg => options.flow_scale.map(|_| ("writing of vectors", 2)),
        _ => None,
    };
    writer.filter(|_| file.pattern.is_numbered())
}

/// A file is known by what it holds, and not by where it is or when it was saved.
fn describe(asset: &Asset, digests: &Digests) -> Result<String, Error> {
    let Asset::File(path) = asset else { return Ok(format!("{asset}\n")) };
    let mut digests = digests.of(&assets::paths(asset))?;
    // Its vertices may be in other files. One that is no plain mesh is a scene, whose lineage has its own digest.
    if Format::of(path).is_ok_and(|format| format == Format::Gltf) {
        digests.extend(assets::mesh_digest(asset).map(|digest| digest.to_string()));
    }
    Ok(digests.iter().map(|digest| format!("{digest}\n")).collect())
}
