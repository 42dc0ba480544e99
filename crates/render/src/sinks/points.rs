//! Points with their attributes: a PLY, a CSV or a structured array for each frame, or one CSV for them all.

use std::borrow::Cow;

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_graph::{Diagnostic, Element, Engine};
use eddyline_io::{Attribute, Format, PointTable};

use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::{Error, Report};

/// The columns that tell the frames of one table apart.
const LABELS: [&str; 2] = ["frame", "time"];

/// Outputs that are attributes of the same points. One value among them is the same for every point.
pub(super) struct Cloud {
    pub attributes: Vec<Attribute>,
    outputs: Vec<Output>,
}

impl Cloud {
    /// Whether there are points among some outputs, and no grid.
    pub fn suits(outputs: &[Output]) -> bool {
        outputs.iter().any(|output| output.points.is_some()) && outputs.iter().all(|output| output.space.is_none())
    }

    /// Each attribute has the last part of its output's name.
    pub fn new(outputs: &[Output], file: &File) -> Result<Self, Diagnostic> {
        let refuse = |reason: String| Diagnostic::new(format!("cannot write {}: {reason}", file.pattern));
        let on_points = || outputs.iter().filter(|output| output.points.is_some());
        let Some(first) = on_points().next().filter(|_| Self::suits(outputs)) else {
            let odd = outputs.iter().find(|output| output.space.is_some()).unwrap_or(&outputs[0]);
            let found = if odd.space.is_some() { "a grid" } else { "one value" };
            let error = refuse(format!("it takes the attributes of points, and `{}` is {found}", odd.name));
            return Err(error.help("name a record of points, as in -o points=sparks.####.ply"));
        };
        if let Some(other) = on_points().find(|output| output.points != first.points) {
            let error = refuse(format!("`{}` lies on other points than `{}`", other.name, first.name));
            return Err(error.help("give each a -o of its own"));
        }
        let attribute = |output: &Output| Attribute {
            name: output.name.rsplit(['.', '/']).next().unwrap_or_default().into(),
            channels: output.channels,
            is_colour: output.element == Element::Colour,
        };
        Ok(Self { attributes: outputs.iter().map(attribute).collect(), outputs: outputs.into() })
    }

    /// Each attribute's numbers in a frame.
    pub fn values<'a>(&self, frame: &Frame<'a>) -> Vec<Cow<'a, [f32]>> {
        let arrays = || self.outputs.iter().zip(frame.contents).map(|(output, one)| (output.points, one.array()));
        let count = arrays().find_map(|(points, array)| points.map(|_| array.shape[0])).unwrap_or_default();
        let values = arrays().map(|(points, array)| match points {
            Some(_) => Cow::from(&array.values),
            None => Cow::from(array.values.repeat(count)),
        });
        values.collect()
    }
}

/// PLY files, one for each frame.
#[derive(Clone, Debug)]
pub(super) struct Plys {
    file: File,
    target: Option<Engine>,
}

impl Plys {
    pub fn new(file: File, order: &Order) -> Result<Self, Diagnostic> {
        file.check_numbered(order.frames).map(|()| Self { file, target: order.options.target })
    }
}

impl Sink for Plys {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.file.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], _: &Plan) -> Result<Box<dyn Open>, Error> {
        open(&self.file, outputs, self.target)
    }
}

/// Starts to write points in a file's format, with their vectors turned as a target wants them.
pub(super) fn open(file: &File, outputs: &[Output], target: Option<Engine>) -> Result<Box<dyn Open>, Error> {
    let cloud = Cloud::new(outputs, file)?;
    eddyline_io::check_attributes(file.pattern.path(), &cloud.attributes)?;
    Ok(Box::new(Points { file: file.clone(), cloud, target, table: None }))
}

struct Points {
    file: File,
    cloud: Cloud,
    target: Option<Engine>,
    /// The one that takes all the frames, if there is one.
    table: Option<PointTable>,
}

impl Open for Points {
    fn rehearse(&mut self) -> Result<(), Error> {
        let File { pattern, format, .. } = &self.file;
        if *format == Format::Csv && !pattern.is_numbered() {
            self.table = Some(PointTable::create(&pattern.at(0), &LABELS, &self.cloud.attributes)?);
        }
        Ok(())
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let mut values = self.cloud.values(frame);
        for (output, values) in self.cloud.outputs.iter().zip(&mut values) {
            let depth = match (self.target, output.element, output.channels) {
                (Some(Engine::Blender), Element::Vector | Element::Axial, 3) => -1.0,
                (Some(Engine::Unreal), Element::Vector | Element::Axial, 3) => 1.0,
                _ => continue,
            };
            *values = values.as_chunks().0.iter().flat_map(|&[x, y, z]| [x, depth * z, y]).collect();
        }
        let values: Vec<_> = values.iter().map(AsRef::as_ref).collect();
        Ok(match &mut self.table {
            Some(table) => table.push(&[frame.number.to_string(), frame.time.to_string()], &values),
            None => eddyline_io::write_points(&self.file.pattern.at(frame.number), &self.cloud.attributes, &values),
        }?)
    }

    fn finish(self: Box<Self>, _: &mut Report) -> Result<(), Error> {
        Ok(self.table.map_or(Ok(()), PointTable::finish)?)
    }
}
