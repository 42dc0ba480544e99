//! Seamless loops. The run goes on past the loop's end, and what it does there takes the place of the first frames,
//! turning into them as it goes. So the seam is one true step, and the frames after the overlap are left as they are.

mod splice;

use std::ops::Range;

use eddyline_compile::Plan;
use eddyline_flipbook::dissolve;
use eddyline_gpu::Runtime;
use eddyline_graph::{Diagnostic, FrameIndex, FrameRange};

use crate::Error;
use crate::stepper::Stepper;
use splice::Splice;

/// Pictures are the same if no number differs by more than this share of the largest.
const ROUNDING: f32 = 1e-3;

/// The numbers of each of a plan's outputs.
type Outputs = Vec<Vec<f32>>;

/// Which frames a loop has, counting those that a range's step passes over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    first: FrameIndex,
    period: u64,
    overlap: u64,
}

impl Loop {
    /// `overlap` is a share of the period.
    pub fn new(frames: FrameRange, overlap: f64) -> Result<Self, Error> {
        let period = frames.count() * frames.step();
        let length = (overlap * period as f64).round() as u64;
        if !(2..=period).contains(&length) {
            let error = Diagnostic::new(format!(
                "`loop: {overlap}` overlaps {length} of the {period} frames, but from two to all of them must overlap"
            ));
            return Err(Error::option("loop", error.help("give it a larger share, up to 1, or more frames")));
        }
        Ok(Self { first: frames.first(), period, overlap: length })
    }

    /// Refuses outputs whose two runs can't be blended.
    pub fn check_outputs(plan: &Plan) -> Result<(), Error> {
        if let Some(output) = plan.outputs.iter().find(|output| output.tiles.is_some()) {
            let error = Diagnostic::new(format!(
                "a loop blends two runs, but `{}` lies in live tiles, which differ in each",
                output.name
            ));
            return Err(Error::option(
                "loop",
                error.help("set the air's `sparse` to \"never\", or write it with --loop none"),
            ));
        }
        let Some(output) = plan.outputs.iter().find(|output| output.points.is_some()) else { return Ok(()) };
        let error = Diagnostic::new(format!(
            "a loop blends two runs, but `{}` lies on points, which differ in each",
            output.name
        ));
        Err(Error::option("loop", error.help("loop a picture of the points, or write them with --loop none")))
    }

    /// The frames that differ from those of a plain render.
    pub fn overlap(self) -> Range<FrameIndex> {
        self.first..self.first + self.overlap
    }

    /// Its length, which is how many more steps a simulation takes than in a plain render.
    pub fn period(self) -> u64 {
        self.period
    }

    /// How far through the overlap a frame is, from 0 to 1.
    fn progress(self, frame: FrameIndex) -> f32 {
        (frame - self.first) as f32 / self.overlap as f32
    }
}

/// Makes the frames of a loop's overlap.
pub(crate) struct Looper {
    shape: Loop,
    splice: Option<Splice>,
    has_cross_faded: bool,
}

impl Looper {
    pub fn new(shape: Loop) -> Self {
        Self { shape, splice: None, has_cross_faded: false }
    }

    /// The outputs of a frame that is later than the last. Past the overlap there are none, and the runtime is left
    /// to go on as in a plain render.
    pub fn blend(
        &mut self,
        frame: FrameIndex,
        runtime: &mut Runtime,
        stepper: &mut Stepper<'_>,
    ) -> Result<Option<Outputs>, Error> {
        if !self.shape.overlap().contains(&frame) {
            self.splice.take().map_or(Ok(()), |splice| splice.hand_back(runtime))?;
            return Ok(None);
        }
        if !runtime.plan().has_state() {
            return self.cross_fade(frame, runtime, stepper).map(Some);
        }
        let splice = match &mut self.splice {
            Some(splice) => splice,
            unmade => {
                let splice = Splice::new(self.shape, runtime, stepper)?;
                stepper.warn(splice.unsteadiness(runtime.plan()));
                unmade.insert(splice)
            }
        };
        while splice.frame() < frame {
            splice.step(runtime)?;
            stepper.tick()?;
        }
        splice.show(runtime).map(Some)
    }

    /// With no state to steer, there are only pictures to blend.
    fn cross_fade(
        &mut self,
        frame: FrameIndex,
        runtime: &mut Runtime,
        stepper: &mut Stepper<'_>,
    ) -> Result<Outputs, Error> {
        let (ending, beginning) = (render(runtime, frame + self.shape.period)?, render(runtime, frame)?);
        let Some(unlike) = ending.iter().zip(&beginning).position(|(a, b)| !are_alike(a, b)) else {
            return Ok(beginning);
        };
        if !std::mem::replace(&mut self.has_cross_faded, true) {
            let (plan, Loop { first, period, overlap }) = (runtime.plan(), self.shape);
            let seconds = period as f64 * plan.timing.after(0).dt;
            stepper.warn([format!(
                "`{}` has no simulation and doesn't repeat after {period} frames, so frames {first}-{} are \
                 cross-faded; for a loop with no ghosts, give all that moves a period of {} s",
                plan.outputs[unlike].name,
                first + overlap - 1,
                seconds as f32,
            )]);
        }
        Ok(fade(runtime.plan(), &ending, &beginning, self.shape.progress(frame)))
    }
}

fn render(runtime: &mut Runtime, frame: FrameIndex) -> Result<Outputs, Error> {
    runtime.render(frame)?;
    let outputs = 0..runtime.plan().outputs.len();
    outputs.map(|output| Ok(runtime.capture(output).and_then(|capture| runtime.floats(capture))?)).collect()
}

fn fade(plan: &Plan, from: &Outputs, to: &Outputs, share: f32) -> Outputs {
    let outputs = plan.outputs.iter().zip(from.iter().zip(to));
    outputs.map(|(output, (from, to))| dissolve(from, to, output.channels, share)).collect()
}

fn are_alike(a: &[f32], b: &[f32]) -> bool {
    let tolerance = ROUNDING * a.iter().fold(0.0, |largest, value| value.abs().max(largest));
    !a.iter().zip(b).any(|(a, b)| (a - b).abs() > tolerance)
}
