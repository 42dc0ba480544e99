//! Vertex animation textures: a mesh of slots, and pictures of what each slot holds in each frame. A point's is a quad.

mod layout;
mod slots;
mod soup;
mod write;

use std::fs;
use std::path::{Path, PathBuf};

use eddyline_compile::{Encoding, Output, Plan, Wanted, readable_bytes};
use eddyline_graph::{Diagnostic, ExportOptions, FrameRange};
use eddyline_io::{Attribute, Depth, Pattern};
use serde_json::json;

use self::layout::Layout;
use self::slots::{Slots, Texel};
pub(super) use self::soup::Soup;
use super::points::Cloud;
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::{Error, Report, engine};

/// The attributes that are baked, and the numbers that each may have.
const BAKED: [(&str, &[usize]); 4] = [("position", &[2, 3]), ("id", &[1]), ("radius", &[1]), ("colour", &[1, 3, 4])];
/// The radius of points that have none.
const RADIUS: f32 = 0.005;
/// What a slot takes in each frame: as it is kept, and as its file is encoded.
const BYTES_A_TEXEL: usize = size_of::<Texel>() + 4 * size_of::<f32>();
/// What it takes in the mesh, likewise.
const BYTES_A_QUAD: usize = 800;

/// Where the picture of one attribute goes.
fn texture_path(file: &File, attribute: &str) -> PathBuf {
    let mesh = file.pattern.at(0);
    mesh.with_file_name(format!("{}_{attribute}.exr", mesh.file_stem().unwrap_or_default().to_string_lossy()))
}

/// The depth of the positions, and that of the rest.
fn depths(options: &ExportOptions) -> [Depth; 2] {
    [32, 16].map(
        |usual| if options.bits.filter(|&bits| bits > 8).unwrap_or(usual) == 32 { Depth::Float } else { Depth::Half },
    )
}

/// A picture is replaced only if the manifest, which is sealed, says that it was written with it.
fn check_listed(manifest: &Path, pictures: impl IntoIterator<Item = PathBuf>) -> Result<(), Error> {
    let manifest = fs::read_to_string(manifest).unwrap_or_default();
    let is_listed = |path: &PathBuf| {
        path.file_name().is_some_and(|name| manifest.contains(&json!(name.to_string_lossy()).to_string()))
    };
    let foreign = pictures.into_iter().find(|path| path.exists() && !is_listed(path));
    foreign.map_or(Ok(()), |path| Err(eddyline_io::Error::Unsealed { path }.into()))
}

#[derive(Clone, Debug)]
pub(super) struct Animation {
    file: File,
    frames: FrameRange,
    options: ExportOptions,
}

impl Animation {
    pub fn new(mut file: File, Order { frames, options, .. }: &Order) -> Result<Self, Diagnostic> {
        if file.pattern.is_numbered() {
            let error = Diagnostic::new(format!("{} would hold all the frames of its points", file.pattern));
            return Err(error.help("leave the frame number out of its name, or write a sequence of .ply files"));
        }
        file.outputs.retain(|output| BAKED.iter().any(|(name, _)| output.rsplit(['.', '/']).next() == Some(name)));
        Ok(Self { file, frames: *frames, options: options.clone() })
    }

    fn manifest_path(&self) -> PathBuf {
        self.file.pattern.at(0).with_extension("json")
    }

    /// The picture of the positions, and that of the colours.
    fn texture_paths(&self) -> [PathBuf; 2] {
        ["position", "colour"].map(|what| texture_path(&self.file, what))
    }

    fn refusal(&self, reason: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!("cannot write {}: {reason}", self.file.pattern))
    }
}

impl Sink for Animation {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn companions(&self) -> Vec<PathBuf> {
        let manifest = self.manifest_path();
        engine::player_path(&self.options, &manifest).into_iter().chain([manifest]).collect()
    }

    fn textures(&self) -> Vec<Pattern> {
        self.texture_paths().iter().map(|path| Pattern::new(path)).collect()
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let cloud = Cloud::new(outputs, &self.file)?;
        eddyline_io::check_attributes(self.file.pattern.path(), &cloud.attributes)?;
        let places = BAKED.map(|(name, _)| cloud.attributes.iter().position(|attribute| attribute.name == name));
        for (place, (_, allowed)) in places.iter().zip(BAKED) {
            if let Some(Attribute { name, channels, .. }) = place.map(|place| &cloud.attributes[place])
                && !allowed.contains(channels)
            {
                return Err(self.refusal(format_args!("`{name}` can't have {channels} components")).into());
            }
        }
        Layout::new(0, self.frames.count()).map_err(|reason| self.refusal(reason))?;
        let fps = plan.timing.fps() / self.frames.step() as f64;
        Ok(Box::new(Baker { sink: self.clone(), cloud, places, fps, slots: Slots::default(), spare: u64::MAX }))
    }
}

struct Baker {
    sink: Animation,
    cloud: Cloud,
    /// Where each of [`BAKED`] is among the attributes.
    places: [Option<usize>; 4],
    fps: f64,
    slots: Slots,
    /// The bytes that it may take.
    spare: u64,
}

impl Baker {
    /// Refuses slots that all the frames would not have room for, in a picture or in memory.
    fn layout(&self) -> Result<Layout, Diagnostic> {
        let (slots, frames) = (self.slots.count(), self.sink.frames.count());
        let refuse = |reason| self.sink.refusal(reason).help("bake fewer points or frames");
        let layout = Layout::new(slots, frames).map_err(refuse)?;
        let needed = slots as u64 * (frames * BYTES_A_TEXEL as u64 + BYTES_A_QUAD as u64);
        if needed > self.spare {
            let [needed, spare] = [needed, self.spare].map(readable_bytes);
            return Err(refuse(format!(
                "{slots} slots in {frames} frames need {needed} of memory, and {spare} is left"
            )));
        }
        Ok(layout)
    }
}

impl Open for Baker {
    fn allow_bytes(&mut self, spare: u64) {
        self.spare = spare;
    }

    fn rehearse(&mut self) -> Result<(), Error> {
        check_listed(&self.sink.manifest_path(), self.sink.texture_paths())
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let values = self.cloud.values(frame);
        let [positions, ids, radii, colours] = self
            .places
            .map(|place| place.map(|place| values[place].chunks_exact(self.cloud.attributes[place].channels)));
        let (positions, [mut ids, mut radii, mut colours]) =
            (positions.expect("points have one"), [ids, radii, colours]);
        if ids.is_none() && !self.slots.frames.is_empty() && positions.len() != self.slots.count() {
            let error = self.sink.refusal(format_args!("the count of its points changes at frame {}", frame.number));
            return Err(error.help("give them an attribute `id`, by which to follow each").into());
        }
        let points = positions.zip(0..).map(|(position, number)| {
            let [id, radius, colour] = [&mut ids, &mut radii, &mut colours].map(|values| values.as_mut()?.next());
            let texel = Texel {
                position: std::array::from_fn(|axis| position.get(axis).copied().unwrap_or_default()),
                radius: radius.map_or(RADIUS, |radius| radius[0]),
                colour: match colour.unwrap_or(&[1.0]) {
                    &[grey] => [grey, grey, grey, 1.0],
                    light => std::array::from_fn(|channel| light.get(channel).copied().unwrap_or(1.0)),
                },
            };
            (id.map_or(number as f32, |id| id[0]).to_bits(), texel)
        });
        self.slots.add(points).map_err(|id| {
            self.sink.refusal(format_args!("two points have the `id` {} at frame {}", f32::from_bits(id), frame.number))
        })?;
        Ok(self.layout().map(drop)?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        write::publish(&self.sink, &self.slots, self.layout()?, self.fps, report)
    }
}
