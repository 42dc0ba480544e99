mod controls;
mod planning;
#[cfg(test)]
mod tests;

use std::fmt;

use eddyline_compile::{Encoding, Pointer, Wanted};
use eddyline_gpu::{Gpu, Runtime};
use eddyline_graph::{Cause, Diagnostic, FrameRange};
use eddyline_render::start;

use crate::{Array, Device, Error, ErrorKind, Graph, Picture};
use controls::Controls;
use planning::Planner;

/// One of a graph's outputs, or any node by its path, and the form that a [`Player`] makes it in.
#[derive(Clone, Debug)]
pub struct Output(Wanted);

impl Output {
    /// A 2D colour, for [`Player::picture`]. Its texture is `Rgba8UnormSrgb`, with straight alpha and the top row first.
    pub fn picture(name: &str) -> Self {
        Self(Wanted { name: name.into(), encoding: Encoding::Picture })
    }

    /// Any output, for [`Player::array`]. Its texture is 2D or 3D, with one, two or four floats to a texel, and the
    /// bottom row first.
    pub fn numbers(name: &str) -> Self {
        Self(Wanted { name: name.into(), encoding: Encoding::Floats })
    }
}

/// A graph that is running. It does only the work that its outputs need.
///
/// Until a value is [set](Self::set) on it or its [pointer](Self::point) moved, each frame is the very one that a render would give.
pub struct Player {
    gpu: Gpu,
    graph: Graph,
    outputs: Vec<Wanted>,
    runtime: Runtime,
    controls: Controls,
    planner: Planner,
    frame: u64,
    is_rendered: bool,
    warnings: Vec<String>,
}

impl Player {
    /// Compiles the graph and reads its files. It starts at frame 0, after any pre-roll.
    ///
    /// # Errors
    /// Every fault in the graph and its values; an output that is missing, named twice or no picture; too much memory.
    pub fn new(device: &Device, graph: &Graph, outputs: &[Output]) -> Result<Self, Error> {
        let (gpu, outputs): (_, Vec<_>) = (device.0.clone(), outputs.iter().map(|output| output.0.clone()).collect());
        let (runtime, warnings) =
            start(&gpu, planning::compile(graph, &outputs, &[], &gpu)?.plan).map_err(Error::new)?;
        let (controls, planner) = Default::default();
        Ok(Self {
            gpu,
            graph: graph.clone(),
            outputs,
            runtime,
            controls,
            planner,
            frame: 0,
            is_rendered: false,
            warnings,
        })
    }

    /// The frame that it is at.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How many frames the graph has in a second.
    pub fn fps(&self) -> f64 {
        self.runtime.plan().timing.fps()
    }

    /// Goes on to the next frame.
    ///
    /// # Errors
    /// As for [`seek`](Self::seek).
    pub fn step(&mut self) -> Result<(), Error> {
        self.seek(self.frame + 1)
    }

    /// Goes to any frame. A simulation runs through all those between, and starts again to reach an earlier one.
    ///
    /// # Errors
    /// If footage can't be read, or the device fails. If one of the graph's assertions fails, since nothing waits for
    /// that, it may be the error of one of the next two steps; but no picture or array is given from its frame on.
    pub fn seek(&mut self, frame: u64) -> Result<(), Error> {
        if frame > FrameRange::LAST_FRAME {
            let limit = format!("the limit is {}", FrameRange::LAST_FRAME);
            return Err(Error::saying(format!("there is no frame {frame}"), &limit));
        }
        self.is_rendered = false;
        if frame < self.frame {
            self.controls.come_to_rest();
        } else {
            self.begin()?;
        }
        let mut at = self.frame;
        while at != frame {
            self.controls.step();
            self.fold_rested_values();
            let is_changing = self.controls.is_moving() || self.planner.is_waiting_to_fold();
            at = if is_changing && at < frame { at + 1 } else { frame };
            self.controls.steer(&mut self.runtime);
            self.reach(at)?;
        }
        self.frame = frame;
        Ok(())
    }

    /// Brings a runtime that has no state to the present frame, with nothing moving on the way.
    fn begin(&mut self) -> Result<(), Error> {
        if self.runtime.steps().is_some() {
            return Ok(());
        }
        self.controls.hold_still(&mut self.runtime);
        self.reach(self.frame)
    }

    fn reach(&mut self, frame: u64) -> Result<(), Error> {
        while !self.runtime.approach(frame).map_err(Error::new)? {}
        Ok(())
    }

    /// Changes a value as [`Graph::set`] does, while the simulation runs on. State whose size changes starts afresh.
    ///
    /// A number moves to its new value over the next step, as if it had been animated: `previous(x)` sees the change,
    /// so a collider that you move pushes the fluid. It can be set at every step for nothing, once the first few
    /// calls have planned for that. Setting it now and then compiles no shader, unless the graph takes its speed.
    ///
    /// A choice, a count, a size, a setting or a number that throws a switch plans the graph again, and may compile some.
    ///
    /// # Errors
    /// As for [`Graph::set`] and [`new`](Self::new). The player is then as it was.
    pub fn set(&mut self, name: &str, value: impl fmt::Display) -> Result<(), Error> {
        self.change(name, &value.to_string())
            .map_err(|error| error.or_kind(ErrorKind::InvalidValue { name: name.into() }))?;
        self.is_rendered = false;
        Ok(())
    }

    /// Moves the pointer that expressions read as `pointer` and `pressed`, and that `stir` follows.
    ///
    /// Its position is from 0 to 1 across the picture, and up it. It moves there over the next step, and stays.
    ///
    /// # Errors
    /// If the position isn't finite.
    pub fn point(&mut self, position: [f64; 2], is_pressed: bool) -> Result<(), Error> {
        if !position.iter().all(|&along| (along as f32).is_finite()) {
            return Err(Error::saying(format!("the pointer can't be at {position:?}"), "the picture runs from 0 to 1"));
        }
        self.controls.pointer.set(Pointer { position, is_pressed });
        self.is_rendered = false;
        Ok(())
    }

    /// Waits for this frame of an [`Output::picture`].
    ///
    /// # Errors
    /// If it has no such picture, and as for [`seek`](Self::seek).
    pub fn picture(&mut self, name: &str) -> Result<Picture, Error> {
        let output = self.rendered(name, Some(Encoding::Picture))?;
        let plan = self.runtime.plan();
        let [width, height, _] = plan.resources[plan.outputs[output].resource].size;
        let rgba = self.runtime.capture(output).and_then(|capture| self.runtime.bytes(capture));
        Ok(Picture { width, height, rgba: rgba.map_err(Error::new)? })
    }

    /// Waits for this frame of an [`Output::numbers`]. An attribute has a row for each point that is alive.
    ///
    /// # Errors
    /// If it has no such numbers, and as for [`seek`](Self::seek).
    pub fn array(&mut self, name: &str) -> Result<Array, Error> {
        let output = self.rendered(name, Some(Encoding::Floats))?;
        let values = self.runtime.capture(output).and_then(|capture| self.runtime.floats(capture));
        let values = values.map_err(Error::new)?;
        Ok(Array { shape: self.runtime.plan().outputs[output].shape_of(values.len()), values })
    }

    /// This frame of an output, left on the device for your own passes to sample or copy.
    ///
    /// Its work is submitted by the time that this returns, and isn't waited for. Each call fills and gives the same
    /// texture, unless a value that was [set](Self::set) has changed its size or format, so a bind group can be kept.
    ///
    /// # Errors
    /// If it has no such output or that lies on points or is sparse, and as for [`seek`](Self::seek).
    pub fn texture(&mut self, name: &str) -> Result<wgpu::Texture, Error> {
        let output = self.rendered(name, None)?;
        if self.runtime.plan().outputs[output].points.is_some() {
            let help = "read it with `Player::array`, or play a picture of the points";
            return Err(Error::saying(format!("`{name}` lies on points, whose count a texture can't give"), help));
        }
        if self.runtime.plan().outputs[output].tiles.is_some() {
            let help = "`resample` it to a dense grid round the part that you want, or play a picture of it";
            return Err(Error::saying(format!("`{name}` is sparse, so no texture holds its box"), help));
        }
        self.runtime.lend(output).map_err(Error::new)
    }

    /// The size of its textures and buffers. It grows as points or a sparse grid's tiles need room.
    pub fn memory_bytes(&self) -> u64 {
        self.runtime.memory_bytes()
    }

    /// What has had to be mended since this was last asked, such as values in a file that weren't finite; and, once
    /// each, the graph's own warnings.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.drain(..).chain(self.runtime.take_warnings()).chain(self.runtime.take_alerts()).collect()
    }

    /// The index of an output, once this frame has been made.
    fn rendered(&mut self, name: &str, form: Option<Encoding>) -> Result<usize, Error> {
        let names = self.outputs.iter().map(|output| output.name.as_str());
        let output = names.clone().position(|known| known == name);
        let unknown = || Diagnostic::unknown("output being played called", name, names);
        let output = output.ok_or_else(|| Error::new(unknown().because(Cause::UnknownOutput(name.into()))))?;
        if form.is_some_and(|form| form != self.outputs[output].encoding) {
            let help = "`Output::picture` goes with `Player::picture`, and `Output::numbers` with `Player::array`";
            return Err(Error::saying(format!("`{name}` is being played in the other form"), help));
        }
        if !self.is_rendered {
            self.begin()?;
            self.controls.steer(&mut self.runtime);
            self.runtime.render(self.frame).map_err(Error::new)?;
            self.is_rendered = true;
        }
        Ok(output)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("graph", &self.graph).field("frame", &self.frame).finish_non_exhaustive()
    }
}
