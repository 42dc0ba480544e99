//! Meshes with outputs baked into their vertices: a mesh from a file, or one made of a height.

use std::borrow::Cow;
use std::path::Path;

use eddyline_compile::{Contents, Encoding, Output, Plan, Wanted};
use eddyline_graph::{Asset, Bake, Diagnostic, Engine, ExportOptions, FlowScale, Role};
use eddyline_io::{Baked, Coding, Depth, Format, Mesh, Raster, Speeds, shortened};
use serde_json::json;

use super::measured::{self, Measure};
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::{Error, Report, assets, encoder};

#[derive(Clone, Debug)]
pub(super) struct Meshes {
    file: File,
    order: Order,
}

impl Meshes {
    pub fn new(file: File, order: &Order) -> Result<Self, Error> {
        file.check_numbered(order.frames)?;
        let mut order = order.clone();
        // A UV set holds any number, so it needs no scale.
        if order.options.bake == Some(Bake::Uv) {
            order.options.flow_scale.get_or_insert(FlowScale::Fixed(1.0));
        }
        Ok(Self { file, order })
    }

    fn options(&self) -> &ExportOptions {
        &self.order.options
    }

    /// The mesh to bake into. With none, the first output is a height.
    fn given_mesh(&self, first: &Output, plan: &Plan) -> Result<Option<Asset>, Diagnostic> {
        let is_mesh = |contents: &&Contents| matches!(contents, Contents::Mesh { .. });
        let mut read = plan.uploads.iter().map(|upload| &upload.contents).filter(is_mesh).filter_map(Contents::asset);
        match (&self.options().mesh, read.next()) {
            (Some(path), _) => Ok(Some(Asset::named(path, None))),
            (None, Some(own)) if read.all(|other| other == own) => Ok(Some(own.clone())),
            (None, None) if matches!(first.role, Role::Data | Role::Distance) && first.channels <= 2 => Ok(None),
            _ => {
                let error = format!("{} needs a mesh to bake `{}` into", self.file.pattern, first.name);
                Err(Diagnostic::new(error).help("name one with --mesh, or put a height first among its outputs"))
            }
        }
    }

    fn uses_colours(&self) -> bool {
        self.options().bake != Some(Bake::Uv)
    }

    /// Unreal puts vertex colours through the sRGB curve as it imports them, and a material reads the result.
    fn undoes_srgb(&self) -> bool {
        self.uses_colours() && self.options().target == Some(Engine::Unreal)
    }
}

impl Sink for Meshes {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Pixels)
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let given = self.given_mesh(&outputs[0], plan)?;
        let given = given.map(|asset| assets::mesh(&asset)).transpose().map_err(Diagnostic::new)?;
        let needed: usize = outputs[usize::from(given.is_none())..].iter().map(encoder::channels).sum();
        if self.uses_colours() && needed > 4 {
            let error =
                format!("the vertex colours of {} have 4 channels, but its outputs need {needed}", self.file.pattern);
            return Err(Diagnostic::new(error).help("leave some out, or use --bake uv").into());
        }
        let (speeds, warnings) = (vec![Speeds::default(); outputs.len()], vec![None; outputs.len()]);
        let baker = Baker { sink: self.clone(), outputs: outputs.into(), given, speeds, warnings };
        Ok(measured::first(baker, &self.file, outputs, &self.order))
    }
}

struct Baker {
    sink: Meshes,
    outputs: Vec<Output>,
    given: Option<Mesh>,
    /// For each output, its vectors in all the frames, if it is measured.
    speeds: Vec<Speeds>,
    /// For each output, the first clipping.
    warnings: Vec<Option<String>>,
}

impl Baker {
    /// A mesh has no pixels to count motion in, so that stays a velocity.
    fn coding(&self, index: usize) -> Coding {
        let output = &self.outputs[index];
        let role = if output.role == Role::Motion { Role::Flow } else { output.role };
        encoder::coding(Format::Gltf, role, self.sink.options(), encoder::size(output)[0], &self.speeds[index])
    }

    /// A warning, if a colour can't hold an output's values at the vertices.
    fn clipping(&self, index: usize, sampled: &Raster, path: &Path) -> Option<String> {
        let (plain, coding) = match self.coding(index) {
            colour @ Coding::Colour(..) => {
                let values = sampled.values.chunks_exact(sampled.channels).flat_map(|all| coded(all, colour)).collect();
                (&Raster { channels: 4, values, ..*sampled }, Coding::Linear)
            }
            other => (sampled, other),
        };
        let advice = encoder::against_clipping(plain, coding, Depth::Sixteen, self.sink.options(), "use --bake uv")?;
        Some(format!("`{}` is clipped in {}; {advice}", self.outputs[index].name, path.display()))
    }

    /// One channel of an output at each vertex, as it is stored in the `place`th channel of the mesh.
    fn channel(&self, sampled: &Raster, coding: Coding, channel: usize, place: usize) -> Vec<f32> {
        let undoes_srgb = self.sink.undoes_srgb() && place < 3 && !matches!(coding, Coding::Colour(..));
        let stored = |vertex| match coded(vertex, coding) {
            coded if !self.sink.uses_colours() => coded[channel],
            coded if undoes_srgb => eddyline_io::from_srgb(as_colour(coded, coding)[channel]),
            coded => as_colour(coded, coding)[channel],
        };
        sampled.values.chunks_exact(sampled.channels).map(stored).collect()
    }
}

impl Measure for Baker {
    fn measure(&mut self, frame: &Frame<'_>) {
        for ((output, contents), speeds) in self.outputs.iter().zip(frame.contents).zip(&mut self.speeds) {
            if encoder::is_measured(Format::Gltf, output.role, self.sink.options()) {
                speeds.add(&encoder::raster(output, contents));
            }
        }
    }
}

impl Open for Baker {
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let path = self.sink.file.pattern.at(frame.number);
        let map = |index: usize| encoder::raster(&self.outputs[index], &frame.contents[index]);
        let mesh = self.given.as_ref().map_or_else(|| Cow::Owned(relief(&self.outputs[0], &map(0))), Cow::Borrowed);

        let (mut channels, mut legend) = (Vec::new(), Vec::new());
        for index in usize::from(self.given.is_none())..self.outputs.len() {
            let (output, coding, sampled) = (&self.outputs[index], self.coding(index), mesh.sample(&map(index)));
            legend.push(describe(output, coding, channels.len()));
            for channel in 0..encoder::channels(output) {
                channels.push(self.channel(&sampled, coding, channel, channels.len()));
            }
            if self.sink.uses_colours() && self.warnings[index].is_none() {
                self.warnings[index] = self.clipping(index, &sampled, &path);
            }
        }

        let gather =
            |vertex: usize, channel: usize, otherwise| channels.get(channel).map_or(otherwise, |all| all[vertex]);
        let vertices = || 0..mesh.vertices.len();
        let mut baked = Baked::default();
        if self.sink.uses_colours() {
            let colour = |vertex| std::array::from_fn(|channel| gather(vertex, channel, f32::from(channel == 3)));
            baked.colours = vertices().filter(|_| !channels.is_empty()).map(colour).collect();
        } else {
            let set = |first| {
                vertices().map(|vertex| [first, first + 1].map(|channel| gather(vertex, channel, 0.0))).collect()
            };
            baked.uv_sets = (0..channels.len()).step_by(2).map(set).collect();
        }
        baked.legend = json!({"bake": if self.sink.uses_colours() { "colour" } else { "uv" }, "outputs": legend});
        if self.sink.undoes_srgb() {
            baked.legend["read_as"] = "srgb".into();
        }
        Ok(eddyline_io::write_gltf(&path, &mesh, &baked)?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        let Meshes { file, order } = &self.sink;
        let note = |(index, output): (usize, &Output)| {
            encoder::scale_note(&output.name, file, self.coding(index), &order.options)
        };
        report.notes.extend(self.outputs.iter().enumerate().filter_map(note));
        report.warnings.extend(self.warnings.into_iter().flatten());
        Ok(())
    }
}

fn relief(output: &Output, heights: &Raster) -> Mesh {
    let space = output.space.expect("a picture has a grid");
    let [origin, extent] = [space.origin, space.extent].map(|[x, y, _]| [x as f32, y as f32].into());
    Mesh::of_heights(&output.name, heights, origin, extent)
}

/// A vertex's numbers: a vector over its scale and with its green, or a colour without its alpha.
fn coded(all: &[f32], coding: Coding) -> [f32; 4] {
    let spare = |channel| if all.len() == 1 && channel < 3 { all[0] } else { 1.0 };
    let [x, y, z, w] = std::array::from_fn(|channel| all.get(channel).copied().unwrap_or(spare(channel)));
    let green = |is_green_down| if is_green_down { -y } else { y };
    match coding {
        Coding::Flow { scale, is_green_down } | Coding::Motion { scale, is_green_down } => {
            [x / scale, green(is_green_down) / scale, 0.0, 0.0]
        }
        Coding::Normal { is_green_down } if all.len() == 2 => {
            [x, green(is_green_down), (1.0 - x * x - y * y).max(0.0).sqrt(), 0.0]
        }
        Coding::Normal { is_green_down } => [x, green(is_green_down), z, 0.0],
        Coding::Colour(..) if w > 0.0 => [x / w, y / w, z / w, w],
        Coding::Colour(..) | Coding::Linear | Coding::Z => [x, y, z, w],
    }
}

/// The numbers from 0 to 1, which is all that glTF allows a colour.
fn as_colour(coded: [f32; 4], coding: Coding) -> [f32; 4] {
    match coding {
        Coding::Colour(..) | Coding::Linear | Coding::Z => coded.map(|value| value.clamp(0.0, 1.0)),
        _ => shortened(coded).map(|part| 0.5 + 0.5 * part),
    }
}

fn describe(output: &Output, coding: Coding, first: usize) -> serde_json::Value {
    let channels: Vec<_> = (first..first + encoder::channels(output)).collect();
    let mut entry = json!({"output": output.name, "channels": channels});
    if let Coding::Flow { scale, is_green_down } | Coding::Motion { scale, is_green_down } = coding {
        entry["flow_scale"] = scale.into();
        entry["green"] = if is_green_down { "down" } else { "up" }.into();
    }
    entry
}
