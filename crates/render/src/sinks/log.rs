//! A table with a row for each frame. A grid gives its least, mean and most, and an attribute its count too.

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_io::{Array, Pattern, Table};

use super::points::{self, Cloud};
use super::{Frame, Open, Sink};
use crate::destination::File;
use crate::{Error, Report};

const COMPONENTS: [&str; 4] = [".x", ".y", ".z", ".w"];
const STATISTICS: [&str; 3] = [".min", ".mean", ".max"];

#[derive(Debug)]
pub(super) struct Log(File);

impl Log {
    pub fn new(file: File) -> Self {
        Self(file)
    }
}

impl Sink for Log {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.0)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.0.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], _: &Plan) -> Result<Box<dyn Open>, Error> {
        if outputs[0].points.is_some() && Cloud::suits(outputs) {
            return points::open(&self.0, outputs, None);
        }
        Ok(Box::new(Rows { pattern: self.0.pattern.clone(), outputs: outputs.into(), table: None }))
    }
}

struct Rows {
    pattern: Pattern,
    outputs: Vec<Output>,
    table: Option<Table>,
}

impl Open for Rows {
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let mut table = self.table.take().map(Ok).unwrap_or_else(|| {
            let names = ["frame".into(), "time".into()].into_iter().chain(self.outputs.iter().flat_map(columns));
            Table::create(&self.pattern.at(frame.number), &names.collect::<Vec<_>>())
        })?;
        let numbers = self.outputs.iter().zip(frame.contents).flat_map(|(output, one)| entries(output, one.array()));
        table
            .push(&[frame.number.to_string(), frame.time.to_string()].into_iter().chain(numbers).collect::<Vec<_>>())?;
        if self.pattern.is_numbered() {
            return Ok(table.finish()?);
        }
        self.table = Some(table);
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut Report) -> Result<(), Error> {
        Ok(self.table.map_or(Ok(()), Table::finish)?)
    }

    /// The rows before a failure are how the failure is understood.
    fn abandon(self: Box<Self>) {
        drop(self.table.map(Table::finish));
    }
}

fn columns(output: &Output) -> Vec<String> {
    let components = if output.channels == 1 { &[""] } else { &COMPONENTS[..output.channels] };
    let statistics: &[&str] = if has_many(output) { &STATISTICS } else { &[""] };
    let named = |component| statistics.iter().map(move |statistic| format!("{}{component}{statistic}", output.name));
    let count = output.points.map(|_| format!("{}.count", output.name));
    count.into_iter().chain(components.iter().flat_map(named)).collect()
}

fn entries(output: &Output, array: &Array) -> Vec<String> {
    let statistics = |channel| {
        let texels = || array.values.iter().copied().skip(channel).step_by(output.channels).enumerate();
        let values = || texels().filter(|&(texel, _)| !is_padding(output, texel, channel)).map(|(_, value)| value);
        if array.values.is_empty() || values().any(f32::is_nan) {
            return [f32::NAN; 3];
        }
        let mean = values().map(f64::from).sum::<f64>() / values().count() as f64;
        [values().fold(f32::INFINITY, f32::min), mean as f32, values().fold(f32::NEG_INFINITY, f32::max)]
    };
    let numbers =
        if has_many(output) { (0..output.channels).flat_map(statistics).collect() } else { array.values.clone() };
    let count = output.points.map(|_| array.shape[0].to_string());
    count.into_iter().chain(numbers.iter().map(|number| format!("{number:?}"))).collect()
}

/// On faces, the last texels along each axis have a face across that axis only.
fn is_padding(output: &Output, texel: usize, channel: usize) -> bool {
    let sides = output.shape.iter().rev().skip(1);
    let is_last = sides.scan(texel, |rest, side| Some(std::mem::replace(rest, *rest / side) % side == side - 1));
    output.is_on_faces && is_last.enumerate().any(|(axis, is_last)| is_last && axis != channel)
}

fn has_many(output: &Output) -> bool {
    output.space.is_some() || output.points.is_some()
}
