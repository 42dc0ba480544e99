//! Gives a file's vectors one scale in all its frames, by measuring the last before the first is written.
//!
//! The frames wait in a temporary file, so nothing is simulated twice. A long render's journal keeps them as it does a
//! video's, so a farm and a resumed render come to the same scale.

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eddyline_compile::Output;
use eddyline_graph::FrameIndex;
use eddyline_io::Array;

use super::{Frame, Open, Order};
use crate::destination::File;
use crate::frames::Contents;
use crate::{Error, Report, encoder};

/// A sink that may hold vectors.
pub(super) trait Measure: Open {
    /// Is shown every frame before it is given the first to write.
    fn measure(&mut self, frame: &Frame<'_>);
}

/// Has a sink measure its frames first, if any of its outputs takes a scale from them.
pub(super) fn first(sink: impl Measure + 'static, file: &File, outputs: &[Output], order: &Order) -> Box<dyn Open> {
    if !outputs.iter().any(|output| encoder::is_measured(file.format, output.role, &order.options)) {
        return Box::new(sink);
    }
    Box::new(Measured {
        sink: Box::new(sink),
        path: file.pattern.at(order.frames.first()),
        is_numbered: file.pattern.is_numbered(),
        has_one_frame: order.frames.count() == 1,
        shapes: outputs.iter().map(|output| output.shape.clone()).collect(),
        waiting: Vec::new(),
        spool: None,
        is_cancelled: Arc::default(),
    })
}

struct Measured {
    sink: Box<dyn Measure>,
    path: PathBuf,
    is_numbered: bool,
    has_one_frame: bool,
    shapes: Vec<Vec<usize>>,
    /// The number and the time of each frame in the spool.
    waiting: Vec<(FrameIndex, f64)>,
    spool: Option<fs::File>,
    is_cancelled: Arc<AtomicBool>,
}

impl Measured {
    /// Writes the frames that have waited.
    fn release(&mut self) -> Result<(), Error> {
        let Some(mut spool) = self.spool.take() else { return Ok(()) };
        spool.rewind().map_err(|cause| self.fault(cause))?;
        for &(number, time) in &self.waiting {
            if self.is_cancelled.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            let read = |shape: &Vec<usize>| {
                let mut values = vec![0.0; shape.iter().product()];
                spool.read_exact(bytemuck::cast_slice_mut(&mut values))?;
                Ok(Contents::Array(Array { shape: shape.clone(), values }))
            };
            let contents = self.shapes.iter().map(read).collect::<io::Result<Vec<_>>>();
            let contents = contents.map_err(|cause| self.fault(cause))?;
            self.sink.write(&Frame { number, time, contents: &contents })?;
        }
        Ok(())
    }

    fn fault(&self, cause: io::Error) -> eddyline_io::Error {
        eddyline_io::Error::Write { path: self.path.clone(), cause }
    }
}

impl Open for Measured {
    fn holds_frames_back(&self) -> bool {
        !self.has_one_frame
    }

    fn cancel_on(&mut self, flag: &Arc<AtomicBool>) {
        self.is_cancelled = flag.clone();
    }

    fn rehearse(&mut self) -> Result<(), Error> {
        self.spool = self.holds_frames_back().then(|| eddyline_io::scratch(&self.path)).transpose()?;
        self.sink.rehearse()
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        self.sink.measure(frame);
        let Some(spool) = &mut self.spool else { return self.sink.write(frame) };
        let kept = frame.contents.iter().try_for_each(|one| spool.write_all(bytemuck::cast_slice(&one.array().values)));
        kept.map_err(|cause| self.fault(cause))?;
        self.waiting.push((frame.number, frame.time));
        Ok(())
    }

    fn finish(mut self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        self.release()?;
        self.sink.finish(report)
    }

    /// A sequence keeps the frames before a failure.
    fn abandon(mut self: Box<Self>) {
        if self.is_numbered {
            drop(self.release());
        }
        self.sink.abandon();
    }
}
