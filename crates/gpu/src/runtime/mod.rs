//! The runtime: a plan's clock, state and resources on one device.

mod alerts;
mod journal;
mod populations;
mod refinement;
mod repeats;
mod state;
mod substeps;
mod uploads;

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_compile::{Clock, Format, FrameIndex, Live, Numbers, Output, Pass, Plan, Pointer, ResourceId, Step};

use crate::dispatcher::{Dispatcher, Run};
use crate::gates::Gates;
use crate::pipelines::Pipelines;
use crate::readback::{Readback, Transfer};
use crate::recorder::{Counts, MOST_PASSES};
use crate::stopwatch::{Spent, Stopwatch};
use crate::store::Store;
use crate::{Error, Gpu, Tiles};
use alerts::Alerts;
pub use journal::Capture;
use journal::{Captured, Deed, Forecast, Journal};
use refinement::Refinement;
use repeats::Repeat;
pub use state::{Checkpoint, Snapshot};
use substeps::Simulation;
use uploads::{Feed, Posed};
pub use uploads::{Frame, Frames, Poses};

/// Makes the frames of one plan. Frame N depends on the plan, its uploads and N alone.
///
/// Stepping and rendering only record and submit. A failure that the device finds is returned up to two steps later,
/// and always before anything is fetched that was made since.
pub struct Runtime {
    gpu: Gpu,
    plan: Arc<Plan>,
    pipelines: Pipelines,
    stores: Vec<Store>,
    /// Which store stands for each of the plan's resources now. They differ only inside a repeat.
    current: Vec<ResourceId>,
    /// The copies of outputs that another program reads.
    lent: HashMap<usize, Store>,
    feeds: Vec<Feed>,
    scenes: Vec<Posed>,
    dispatcher: Dispatcher,
    gates: Option<Gates>,
    readback: Readback,
    /// Whether every pass's result is read back and searched for NaNs.
    finds_nans: bool,
    pointer: [Pointer; 2],
    live: [Live; 2],
    /// The steps that the state has taken, once it has been started.
    steps: Option<u64>,
    /// Whether `prepare` has run since `constant` last did.
    is_prepared: bool,
    journal: Journal,
    alerts: Alerts,
    forecast: Forecast,
    refinement: Option<Refinement>,
}

/// How many of the objects that are made on first use exist. A steady frame adds none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Created {
    /// Bind groups.
    pub bind_groups: usize,
    /// Buffers for reading back.
    pub buffers: usize,
}

impl Runtime {
    /// Allocates the plan's resources and compiles its kernels.
    pub fn new(gpu: &Gpu, plan: Arc<Plan>) -> Result<Self, Error> {
        let pipelines = gpu.pipelines(&plan);
        let (stores, arena) = gpu.allocate(plan.memory_bytes(), || Store::all(gpu, &plan.resources))?;
        let mut runtime = Self {
            gpu: gpu.clone(),
            pipelines,
            stores,
            current: (0..plan.resources.len()).collect(),
            lent: HashMap::new(),
            feeds: Vec::new(),
            scenes: Vec::new(),
            dispatcher: Dispatcher::new(gpu, arena),
            gates: Gates::new(gpu, &plan, &plan.resources),
            readback: Readback::default(),
            finds_nans: false,
            pointer: Default::default(),
            live: Default::default(),
            steps: None,
            is_prepared: false,
            journal: Journal::default(),
            alerts: Alerts::default(),
            forecast: Forecast::default(),
            refinement: None,
            plan,
        };
        runtime.fill_lists()?;
        gpu.check().map(|()| runtime)
    }

    /// The plan that it runs.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// From now on, fails at the first pass to write a NaN or an infinity. This is slow.
    pub fn find_nans(&mut self) {
        self.finds_nans = true;
    }

    /// Says where the pointer is now. Call it once a step.
    pub fn point(&mut self, pointer: Pointer) {
        self.pointer = [pointer, self.pointer[0]];
    }

    /// The live values: as they are now, and as they were one step before.
    pub fn live(&self) -> [Live; 2] {
        self.live
    }

    /// Sets those.
    pub fn set_live(&mut self, live: [Live; 2]) {
        self.live = live;
    }

    /// Sets the pointer and the live values: each as it is now, and as it was one step before.
    pub fn steer(&mut self, pointer: [Pointer; 2], live: [Live; 2]) {
        (self.pointer, self.live) = (pointer, live);
    }

    /// The clock once `steps` steps have been taken, with all that steers the plan.
    fn clock(&self, steps: u64) -> Clock {
        Clock { pointer: self.pointer, live: self.live, ..self.plan.timing.after(steps) }
    }

    /// The bytes that its device's budget has left beside it.
    pub fn spare_memory(&self) -> u64 {
        self.gpu.target.memory_budget.saturating_sub(self.memory_bytes())
    }

    /// Takes the state one step nearer to a frame, and says whether it is now there. An earlier frame
    /// is reached by starting again.
    pub fn approach(&mut self, frame: FrameIndex) -> Result<bool, Error> {
        let goal = self.plan.timing.steps_to(frame);
        if self.steps == Some(goal) {
            return Ok(true);
        }
        self.settle_for_step()?;
        // A step that fails leaves no state to go on from.
        let steps = match self.steps.take() {
            Some(_) if !self.plan.has_state() => self.carry_out(Deed::Check(self.clock(goal).into())).map(|()| goal)?,
            Some(steps) if steps < goal => {
                self.carry_out(Deed::Step(steps, self.clock(steps).into())).map(|()| steps + 1)?
            }
            _ => {
                let steps = if self.plan.has_state() { 0 } else { goal };
                self.start()?;
                self.carry_out(Deed::Check(self.clock(steps).into()))?;
                self.settle().map(|()| steps)?
            }
        };
        self.steps = Some(steps);
        Ok(steps == goal)
    }

    /// The constants that only `start` reads have given up their resources, so they are made again.
    fn start(&mut self) -> Result<(), Error> {
        self.settle()?;
        self.forecast.forget_state();
        self.make_constants()?;
        self.run(&self.plan.clone().programs.start, &self.clock(0))?;
        // These may have counted a step's tiles, which are not those of the state, nor of any that takes its place.
        self.forecast.tiles.clear();
        Ok(())
    }

    fn make_constants(&mut self) -> Result<(), Error> {
        self.is_prepared = false;
        self.run(&self.plan.clone().programs.constant, &self.clock(0))
    }

    /// Runs `check` again, as is needed once another runtime's state has been adopted.
    pub fn recheck(&mut self, frame: FrameIndex) -> Result<(), Error> {
        while !self.approach(frame)? {}
        self.carry_out(Deed::Check(self.clock(self.plan.timing.steps_to(frame)).into()))
    }

    /// Sets one live value, as if it had long been so.
    pub fn hold(&mut self, slot: usize, value: Numbers) {
        self.live.iter_mut().for_each(|live| live.set(slot, value));
    }

    /// Makes a frame's outputs.
    pub fn render(&mut self, frame: FrameIndex) -> Result<(), Error> {
        while !self.approach(frame)? {}
        self.carry_out(Deed::Present(self.clock(self.plan.timing.steps_to(frame)).into()))
    }

    /// Starts to read back an output of the frame that was last rendered.
    pub fn capture(&mut self, output: usize) -> Result<Capture, Error> {
        let capture = Capture { output, transfer: Arc::default() };
        self.carry_out(Deed::Capture(capture.clone())).map(|()| capture)
    }

    /// Copies an output of the frame that was last rendered to a texture that stays its own, and submits the work.
    pub fn lend(&mut self, output: usize) -> Result<wgpu::Texture, Error> {
        self.carry_out(Deed::Lend(output)).map(|()| self.lent[&output].view().texture().clone())
    }

    fn copy_to_lent(&mut self, output: usize) -> Result<(), Error> {
        let store = &self.stores[self.plan.outputs[output].resource];
        if self.lent.get(&output).is_none_or(|lent| lent.planned.size != store.planned.size) {
            let lent = self.gpu.allocate(store.planned.bytes(), || Store::for_others(&self.gpu, store.planned))?;
            self.lent.insert(output, lent);
        }
        self.dispatcher.copy(store, &self.lent[&output])
    }

    /// Waits for a capture, and gives its numbers. Of points, those are the live ones'; of a sparse grid, its whole box's.
    pub fn floats(&mut self, capture: Capture) -> Result<Vec<f32>, Error> {
        let plan = self.plan.clone();
        if let output @ Output { tiles: Some(_), .. } = &plan.outputs[capture.output] {
            let tiles = self.tiles(capture)?;
            return match output.dense_bytes() {
                bytes if bytes <= self.spare_memory() => Ok(tiles.dense(output)),
                bytes => Err(Error::TooVast { output: output.name.clone(), bytes }),
            };
        }
        let (channels, Captured { entries, count, .. }) =
            (self.plan.outputs[capture.output].channels, self.fetch(&capture)?);
        let mut floats = self.readback.floats(&self.gpu, entries, channels)?;
        if let Some(count) = count {
            floats.truncate(self.readback.floats(&self.gpu, count, 1)?[0] as usize * channels);
        }
        Ok(floats)
    }

    /// Waits for the capture of a sparse output.
    pub fn tiles(&mut self, capture: Capture) -> Result<Tiles, Error> {
        let Captured { entries, count: Some(count), list: Some(list) } = self.fetch(&capture)? else {
            unreachable!("the output is sparse")
        };
        let (output, atlas) = (&self.plan.outputs[capture.output], entries.planned);
        let mut list = self.readback.floats(&self.gpu, list, 3)?;
        list.truncate(3 * self.readback.floats(&self.gpu, count, 1)?[0] as usize);
        Ok(Tiles::gather(output, &list, atlas, &self.readback.floats(&self.gpu, entries, output.channels)?))
    }

    /// Waits for a capture, and gives its texels as they are stored.
    pub fn bytes(&mut self, capture: Capture) -> Result<Vec<u8>, Error> {
        let entries = self.fetch(&capture)?.entries;
        self.readback.bytes(&self.gpu, entries)
    }

    fn fetch(&mut self, capture: &Capture) -> Result<Captured, Error> {
        self.settle_for(capture)?;
        capture.put(None).expect("a capture is fetched once")
    }

    /// Waits until all that has been asked for is done.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.settle()?;
        let submission = self.dispatcher.recorder.submit()?;
        self.gpu.wait(submission)
    }

    /// From now on, times each pass. That makes frames slower.
    pub fn start_timing(&mut self) -> Result<(), Error> {
        self.dispatcher.recorder.submit()?;
        self.dispatcher.recorder.stopwatch = Some(Stopwatch::new(&self.gpu, self.plan.passes.len() + 1, MOST_PASSES)?);
        Ok(())
    }

    /// What each pass has taken since [`Runtime::start_timing`], and then all the copies.
    pub fn stop_timing(&mut self) -> Result<(Vec<Spent>, Spent), Error> {
        self.dispatcher.recorder.submit()?;
        let mut passes = self.dispatcher.recorder.stopwatch.take().map_or(Ok(Vec::new()), Stopwatch::finish)?;
        let copies = passes.pop().unwrap_or_default();
        Ok((passes, copies))
    }

    /// What it has recorded and waited for since this was last asked.
    pub fn take_counts(&mut self) -> Counts {
        std::mem::take(&mut self.dispatcher.recorder.counts)
    }

    /// What it has made since [`Runtime::new`].
    pub fn created(&self) -> Created {
        Created { bind_groups: self.dispatcher.bind_groups.len(), buffers: self.readback.buffers_made }
    }

    /// Whether each pass is looked at as it runs, so that none may be recorded that the device might skip.
    fn is_watched(&self) -> bool {
        self.finds_nans || self.dispatcher.recorder.stopwatch.is_some()
    }

    fn run(&mut self, steps: &[Step], clock: &Clock) -> Result<(), Error> {
        steps.iter().try_for_each(|step| match *step {
            Step::Pass(index) if self.finds_nans => self.pass(index, clock).and_then(|()| self.search(index, clock)),
            Step::Pass(index) => self.pass(index, clock),
            Step::Copy { from, to } => self.play(&[from], clock).and_then(|()| self.copy(from, to)),
            Step::Move { from, to } => {
                self.stores.swap(self.current[from], self.current[to]);
                Ok(())
            }
            Step::Repeat { count, depth, ref swaps, ref kept, gate, ref body, .. } => {
                self.repeat(Repeat { count, depth, swaps, kept, gate, body }, *clock)
            }
            Step::Simulate { ref name, count, earlier_pace, ref body } => {
                self.simulate(Simulation { node: name, count, earlier_pace, body }, *clock)
            }
        })
    }

    fn pass(&mut self, index: usize, clock: &Clock) -> Result<(), Error> {
        let plan = self.plan.clone();
        let pass = &plan.passes[index];
        self.play(&pass.bound, clock)?;
        self.journal.may_have_overrun.extend(pass.overrun_flag.map(|_| index));
        let tiles = self.tiles_under(pass);
        let store = |id: ResourceId| &self.stores[self.current[id]];
        pass.writes().filter(|_| pass.clears).try_for_each(|id| self.dispatcher.clear(store(id)))?;
        let (pipeline, uniforms) = (&self.pipelines[index], uniforms(pass, clock)?);
        self.dispatcher.run(Run { account: Some(index), pass, pipeline, tiles, uniforms, store: &store })?;
        self.reserve(index, clock.frame)
    }

    fn copy(&mut self, from: ResourceId, to: ResourceId) -> Result<(), Error> {
        self.dispatcher.copy(&self.stores[self.current[from]], &self.stores[self.current[to]])
    }

    fn start_reading(&mut self, resource: ResourceId) -> Result<Transfer, Error> {
        self.readback.start(&self.gpu, &mut self.dispatcher.recorder, &self.stores[self.current[resource]])
    }

    fn read(&mut self, resource: ResourceId, channels: usize) -> Result<Vec<f32>, Error> {
        let transfer = self.start_reading(resource)?;
        self.dispatcher.recorder.submit()?;
        self.readback.floats(&self.gpu, transfer, channels)
    }

    /// Reads a value to learn what to record next.
    fn wait_for(&mut self, resource: ResourceId, channels: usize) -> Result<Vec<f32>, Error> {
        self.dispatcher.recorder.counts.waits += 1;
        self.read(resource, channels)
    }

    /// Fails if what a pass has just written is not all finite.
    fn search(&mut self, index: usize, clock: &Clock) -> Result<(), Error> {
        let plan = self.plan.clone();
        for (part, written) in plan.passes[index].parts.iter().filter_map(|part| Some((part, part.writes?))) {
            let resource = self.stores[written].planned;
            let (Format::F32(channels) | Format::F16(channels)) = resource.format else { continue };
            let values = self.read(written, channels)?;
            let Some(at) = values.iter().position(|value| !value.is_finite()) else { continue };
            let (entry, [width, height, _]) = (at / channels, resource.size.map(|side| side as usize));
            let cell = [entry % width, entry / width % height, entry / (width * height)];
            return Err(Error::Nan {
                node: part.name.clone(),
                fused: part.fused.clone(),
                value: values[at],
                cell: match resource.population {
                    Some(_) if resource.is_3d => Vec::new(),
                    Some(_) => vec![entry],
                    None => cell[..2 + usize::from(resource.is_3d)].into(),
                },
                frame: clock.frame,
            });
        }
        Ok(())
    }
}

fn uniforms(pass: &Pass, clock: &Clock) -> Result<Vec<[f32; 4]>, Error> {
    let values = pass.uniforms.iter().map(|uniform| match uniform.evaluate(clock) {
        floats if floats.iter().all(|float| float.is_finite()) => Ok(floats),
        _ => Err(Error::NotFinite { node: uniform.node.clone(), input: uniform.name.clone(), frame: clock.frame }),
    });
    values.collect()
}
