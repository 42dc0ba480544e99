//! NumPy arrays, one for each frame. Several attributes of points make a structured one.

use eddyline_compile::{Encoding, Output, Plan, Wanted};
use eddyline_graph::Diagnostic;
use eddyline_io::Array;

use super::points::{self, Cloud};
use super::{Frame, Open, Order, Sink};
use crate::Error;
use crate::destination::File;
use crate::frames::Contents;

#[derive(Clone, Debug)]
pub(super) struct Arrays(File);

impl Arrays {
    pub fn new(file: File, order: &Order) -> Result<Self, Diagnostic> {
        file.check_numbered(order.frames).map(|()| Self(file))
    }
}

impl Sink for Arrays {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.0)
    }

    fn wanted(&self) -> Vec<Wanted> {
        self.0.wanted(Encoding::Floats)
    }

    fn open(&self, outputs: &[Output], _: &Plan) -> Result<Box<dyn Open>, Error> {
        match outputs {
            [output] if output.tiles.is_some() => {
                Ok(Box::new(WholeBoxes { file: self.0.clone(), output: output.clone() }))
            }
            [_] => Ok(Box::new(self.clone())),
            _ if Cloud::suits(outputs) => points::open(&self.0, outputs, None),
            _ => {
                let error = Diagnostic::new(format!("{} can hold only one output", self.0.pattern));
                Err(error.help("give each output a -o of its own").into())
            }
        }
    }
}

impl Open for Arrays {
    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        Ok(eddyline_io::write_npy(&self.0.pattern.at(frame.number), frame.contents[0].array())?)
    }
}

/// An array has no way to leave tiles out, so it holds a sparse grid's zeros too.
struct WholeBoxes {
    file: File,
    output: Output,
}

impl Open for WholeBoxes {
    fn memory_bytes(&self) -> u64 {
        self.output.dense_bytes()
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let Contents::Tiles(tiles) = &frame.contents[0] else { unreachable!("the output is sparse") };
        let array = Array { shape: self.output.shape.clone(), values: tiles.dense(&self.output) };
        Ok(eddyline_io::write_npy(&self.file.pattern.at(frame.number), &array)?)
    }
}
