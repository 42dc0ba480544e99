//! Where frames come from: the runtime, stepped to each in turn and read back; or the record of an earlier run.

use eddyline_compile::{Encoding, Output};
use eddyline_gpu::{Capture, Runtime, Tiles};
use eddyline_graph::FrameIndex;
use eddyline_io::{Array, Picture};

use crate::Error;
use crate::looping::{Loop, Looper};
use crate::resume::Journal;
use crate::stepper::Stepper;

/// One output of one frame.
pub(crate) enum Contents {
    Array(Array),
    Picture(Picture),
    Tiles(Tiles),
    /// Its file was written by an earlier run.
    Omitted,
}

impl Contents {
    fn of(output: &Output, values: Vec<f32>) -> Self {
        Self::Array(Array { shape: output.shape_of(values.len()), values })
    }

    /// The numbers of an output that was wanted as floats or as pixels.
    pub fn array(&self) -> &Array {
        let Self::Array(array) = self else { unreachable!("a sink is given what it wanted") };
        array
    }

    pub fn has_nan(&self) -> bool {
        match self {
            Self::Array(array) => !array.is_finite(),
            Self::Tiles(Tiles(tiles)) => tiles.iter().flat_map(|tile| &tile.values).any(|value| !value.is_finite()),
            Self::Picture(_) | Self::Omitted => false,
        }
    }
}

/// A frame, with the contents of each of the plan's outputs.
pub(crate) struct Made {
    pub contents: Vec<Contents>,
    /// Whether it comes from the journal.
    pub is_recalled: bool,
}

/// A frame on its way back, while the next is being made.
pub(crate) enum Pending {
    Captured(Vec<Capture>),
    Ready(Made),
}

pub(crate) struct Frames {
    runtime: Runtime,
    looper: Option<Looper>,
    journal: Option<Journal>,
}

impl Frames {
    pub fn new(runtime: Runtime, looped: Option<Loop>, journal: Option<Journal>) -> Self {
        Self { runtime, looper: looped.map(Looper::new), journal }
    }

    /// Renders a frame, later than the last, and starts to read it back.
    pub fn make(&mut self, frame: FrameIndex, stepper: &mut Stepper<'_>) -> Result<Pending, Error> {
        let pending = match self.journal.as_ref().and_then(|journal| journal.recall(frame)) {
            Some(contents) => Ok(Pending::Ready(Made { contents, is_recalled: true })),
            None => self.render(frame, stepper),
        };
        stepper.warn(self.runtime.take_warnings());
        pending.and_then(|pending| stepper.tick().map(|()| pending))
    }

    fn render(&mut self, frame: FrameIndex, stepper: &mut Stepper<'_>) -> Result<Pending, Error> {
        let runtime = &mut self.runtime;
        if let Some(looper) = &mut self.looper
            && let Some(outputs) = looper.blend(frame, runtime, stepper)?
        {
            let contents =
                runtime.plan().outputs.iter().zip(outputs).map(|(output, values)| Contents::of(output, values));
            return Ok(Pending::Ready(Made { contents: contents.collect(), is_recalled: false }));
        }
        stepper.reach(runtime, frame)?;
        runtime.render(frame)?;
        let captures = (0..runtime.plan().outputs.len()).map(|output| runtime.capture(output));
        Ok(Pending::Captured(captures.collect::<Result<_, _>>()?))
    }

    /// What the graph's own warnings have to say of the frames so far.
    pub fn take_alerts(&mut self) -> Vec<String> {
        self.runtime.take_alerts()
    }

    /// Waits for a frame.
    pub fn fetch(&mut self, pending: Pending) -> Result<Made, Error> {
        let runtime = &mut self.runtime;
        let captures = match pending {
            Pending::Captured(captures) => captures,
            Pending::Ready(made) => return Ok(made),
        };
        let fetched = captures.into_iter().enumerate().map(|(index, capture)| {
            let output = &runtime.plan().outputs[index];
            let [width, height, _] = runtime.plan().resources[output.resource].size;
            Ok(match output.encoding {
                _ if output.tiles.is_some() => Contents::Tiles(runtime.tiles(capture)?),
                Encoding::Floats | Encoding::Pixels => {
                    let values = runtime.floats(capture)?;
                    Contents::of(&runtime.plan().outputs[index], values)
                }
                Encoding::Picture | Encoding::OpaquePicture => {
                    Contents::Picture(Picture { width, height, rgba: runtime.bytes(capture)? })
                }
            })
        });
        Ok(Made { contents: fetched.collect::<Result<_, Error>>()?, is_recalled: false })
    }
}
