//! The part that each output plays in a set of sheets: a picture, or the velocity behind the vectors.

use eddyline_compile::{Output, Timing};
use eddyline_flipbook::{Image, Layer, Scene, Vec2, Vec4, Velocity, Window};
use eddyline_graph::{Diagnostic, Role};
use eddyline_io::Format;

use crate::destination::File;
use crate::encoder;
use crate::frames::Contents;

pub(super) struct Cast {
    outputs: Vec<Output>,
    /// Those that are the recorder's layers. The first guides the vectors, and is the one that is replayed.
    layers: Vec<usize>,
    velocity: Option<usize>,
    /// What each file holds, in order.
    pub parts: Vec<Vec<Part>>,
}

/// What a name in a file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Layer(usize),
    Vectors,
}

impl Cast {
    /// A name that is none of the `outputs` stands for vectors from the pictures alone.
    pub fn new(files: &[File], outputs: &[Output]) -> Result<Self, Diagnostic> {
        let (velocities, mut layers): (Vec<_>, Vec<_>) =
            (0..outputs.len()).partition(|&index| outputs[index].role == Role::Motion);
        layers.sort_by_key(|&index| !matches!(outputs[index].role, Role::Colour | Role::SixWayA));
        if let [first, second, ..] = velocities[..] {
            let [first, second] = [first, second].map(|index| &outputs[index].name);
            let error = format!("a set of sheets has one motion, but both `{first}` and `{second}` have that role");
            return Err(Diagnostic::new(error).help("render them one at a time"));
        }
        if layers.is_empty() {
            let error = Diagnostic::new("a sheet of motion vectors needs a picture to go with it");
            return Err(error.help("write the picture's sheet as well"));
        }
        let part = |name: &String| {
            layers.iter().position(|&index| outputs[index].name == *name).map_or(Part::Vectors, Part::Layer)
        };
        let parts = files.iter().map(|file| file.outputs.iter().map(part).collect()).collect();
        let cast = Self { outputs: outputs.into(), layers, velocity: velocities.first().copied(), parts };
        files.iter().zip(&cast.parts).try_for_each(|(file, parts)| cast.check(file, parts))?;
        Ok(cast)
    }

    fn check(&self, file: &File, parts: &[Part]) -> Result<(), Diagnostic> {
        if file.format == Format::Jpeg && parts.contains(&Part::Vectors) {
            let error = Diagnostic::new(format!("{} is a JPEG, whose losses would spoil motion vectors", file.pattern));
            return Err(error.help("write them to a PNG, TGA or EXR"));
        }
        // Whatever their grids, the sheets all come out at one size.
        let as_sheet = |(name, part): (&String, &Part)| match *part {
            Part::Layer(layer) => Output { space: self.guide().space, ..self.layer(layer).clone() },
            Part::Vectors => Output { name: name.clone(), role: Role::Motion, ..self.guide().clone() },
        };
        encoder::check_packing(file, &file.outputs.iter().zip(parts).map(as_sheet).collect::<Vec<_>>())
    }

    pub fn layer(&self, layer: usize) -> &Output {
        &self.outputs[self.layers[layer]]
    }

    pub fn guide(&self) -> &Output {
        self.layer(0)
    }

    /// An engine reads a depth as it does any data.
    pub fn role(&self, part: Part) -> Role {
        match part {
            Part::Layer(layer) if self.layer(layer).role == Role::Depth => Role::Data,
            Part::Layer(layer) => self.layer(layer).role,
            Part::Vectors => Role::Motion,
        }
    }

    /// How many of its file's channels a part takes.
    pub fn channels(&self, part: Part) -> usize {
        if let Part::Layer(layer) = part { encoder::channels(self.layer(layer)) } else { 2 }
    }

    /// The texels of each picture in a frame.
    pub fn texels(&self) -> impl Iterator<Item = u64> {
        self.outputs.iter().map(|output| encoder::size(output).map(u64::from).iter().product())
    }

    pub fn has_motion(&self) -> bool {
        self.parts.iter().flatten().any(|part| *part == Part::Vectors)
    }

    pub fn scene(&self, timing: Timing) -> Scene {
        let layer = |output: &Output| Layer {
            window: window(output),
            is_colour: matches!(output.role, Role::Colour | Role::SixWayA),
            empty: match output.role {
                Role::Data | Role::Depth | Role::Distance | Role::Assertion | Role::Warning => None,
                Role::Normal => Some(Vec4::Z),
                Role::Colour | Role::SixWayA | Role::SixWayB | Role::Flow | Role::Motion => Some(Vec4::ZERO),
            },
        };
        let velocity = |output: &Output| Velocity {
            window: window(output),
            has_coverage: output.channels > 2,
            dt: timing.after(0).dt as f32,
        };
        Scene {
            layers: self.layers.iter().map(|&index| layer(&self.outputs[index])).collect(),
            width: encoder::size(self.guide())[0] as usize,
            velocity: self.velocity.map(|index| velocity(&self.outputs[index])),
            fps: timing.fps(),
        }
    }

    /// A frame's layers, and its velocity.
    pub fn images(&self, contents: &[Contents]) -> (Vec<Image>, Option<Image>) {
        let image = |index: usize| {
            let (output, values) = (&self.outputs[index], &contents[index].array().values);
            let [width, height] = encoder::size(output);
            Image::from_channels(width as usize, height as usize, output.channels, values)
        };
        (self.layers.iter().copied().map(image).collect(), self.velocity.map(image))
    }
}

fn window(output: &Output) -> Window {
    let space = output.space.expect("a picture has a grid");
    let [corner, size] = [space.origin, space.extent].map(|[x, y, _]| Vec2::new(x as f32, y as f32));
    Window { corner, size }
}
