//! Pictures, one for each frame.

use eddyline_compile::{Output, Plan, Wanted};
use eddyline_io::Draft;

use super::measured::{self, Measure};
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::encoder::{self, Encoded, Encoder};
use crate::{Error, Report};

#[derive(Debug)]
pub(super) struct Stills {
    file: File,
    order: Order,
}

impl Stills {
    pub fn new(file: File, order: &Order) -> Result<Self, Error> {
        file.check_numbered(order.frames)?;
        Ok(Self { file, order: order.clone() })
    }
}

impl Sink for Stills {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        encoder::wanted(&self.file, &self.order.options)
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let Self { file, order } = self;
        Ok(measured::first(Sequence(Encoder::new(file, outputs, order, plan)?), file, outputs, order))
    }
}

struct Sequence(Encoder);

impl Measure for Sequence {
    fn measure(&mut self, frame: &Frame<'_>) {
        self.0.measure(frame);
    }
}

impl Open for Sequence {
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let (path, format) = (self.0.file().pattern.at(frame.number), self.0.file().format);
        let draft = match self.0.encode(frame) {
            Encoded::Picture(picture) => Draft::of_picture(&path, format, picture),
            Encoded::Layers(layers) => Draft::of_layers(&path, format, &layers),
        };
        Ok(draft?.publish()?)
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        self.0.report(report);
        Ok(())
    }
}
