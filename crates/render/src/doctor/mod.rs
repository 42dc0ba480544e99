//! Small graphs whose answers are known exactly, which between them use all that eddyline asks of an adapter.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eddyline_compile::{Encoding, Wanted};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::{FrameIndex, Library, Source};

use crate::{Effect, Error, assets};

/// An output of `trials.ron`, and what it must be.
pub struct Trial {
    /// The output's name.
    pub name: &'static str,
    /// How far any of its numbers may be out.
    pub tolerance: f64,
    frame: FrameIndex,
    encoding: Encoding,
    /// The value of each channel, which is the same in every cell.
    exact: fn() -> Vec<f64>,
}

/// Every trial. The graph's file says where each answer comes from.
pub const TRIALS: &[Trial] = &[
    Trial::of_floats("sum", 1e-5, 0, || vec![0.5]),
    Trial::of_floats("filtering", 2e-3, 0, || vec![0.0]),
    Trial::of_floats("pressure", 2e-3, 0, || vec![0.0]),
    Trial::of_floats("vortex", 1e-2, 30, || vec![0.25 * (-4.0 * PI * PI * 0.002 * 0.5).exp()]),
    Trial::of_floats("water", 1e-4, 30, || vec![1.5]),
    Trial::of_floats("smoke", 5e-3, 0, || vec![1.0 - (-2.0_f64).exp()]),
    Trial::of_floats("mesh", 1e-3, 0, || vec![1.0]),
    Trial { encoding: Encoding::Picture, ..Trial::of_floats("picture", 4e-3, 0, || vec![0.0, 0.735_357, 1.0, 1.0]) },
];

impl Trial {
    const fn of_floats(name: &'static str, tolerance: f64, frame: FrameIndex, exact: fn() -> Vec<f64>) -> Self {
        Self { name, tolerance, frame, encoding: Encoding::Floats, exact }
    }

    /// Its worst error, which is infinite for a NaN, and its time with the compiling of its shaders.
    pub fn run(&self, gpu: &Gpu, library: &Library) -> Result<(f64, Duration), Error> {
        let began = Instant::now();
        let effect = Effect::new(Source::embedded("trials.ron", include_str!("trials.ron")), library)?;
        let mut runtime = start(&effect, Wanted { name: self.name.into(), encoding: self.encoding }, gpu)?;
        runtime.render(self.frame)?;
        let capture = runtime.capture(0)?;
        let (found, exact) = (runtime.floats(capture)?, (self.exact)());
        let errors = found.iter().zip(exact.iter().cycle()).map(|(&found, exact)| (f64::from(found) - exact).abs());
        Ok((
            errors.fold(0.0, |worst, error| if error.is_nan() { f64::INFINITY } else { error.max(worst) }),
            began.elapsed(),
        ))
    }
}

/// The time of a step of `reference/plume` at 64³, with multigrid.
pub fn time_plume(gpu: &Gpu, library: &Library) -> Result<Duration, Error> {
    const STEPS: u32 = 4;
    let mut effect = Effect::open(Path::new("reference/plume"), library)?;
    effect.set("size", "64,64,64")?;
    effect.set("solver", "multigrid")?;
    let mut runtime = start(&effect, effect.all_outputs().swap_remove(0), gpu)?;
    let mut reach = |frame| runtime.render(frame).and_then(|()| runtime.finish()).map(|()| Instant::now());
    let began = reach(1)?;
    Ok((reach(1 + u64::from(STEPS))? - began) / STEPS)
}

fn start(effect: &Effect, wanted: Wanted, gpu: &Gpu) -> Result<Runtime, Error> {
    Ok(assets::start(gpu, Arc::new(effect.compile(&[wanted], &gpu.target())?))?.0)
}
