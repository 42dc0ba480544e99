//! The runtime: a plan's clock, state and resources on one device.

mod alarms;
mod state;
mod substeps;
mod uploads;

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_compile::{Binding, Clock, Count, Format, FrameIndex, Live, Pass, Plan, Pointer, Step, TextureId};
use wgpu::BindingResource;

use crate::pipelines::Pipelines;
use crate::readback::{Capture, Readback};
use crate::recorder::{MOST_PASSES, Recorder};
use crate::stopwatch::{Spent, Stopwatch};
use crate::texture::Texture;
use crate::{Error, Gpu};
pub use state::{Checkpoint, Snapshot};
use substeps::Pace;
use uploads::Feed;
pub use uploads::{Frame, Frames};

/// Makes the frames of one plan. Frame N depends on the plan, its uploads and N alone.
pub struct Runtime {
    gpu: Gpu,
    plan: Arc<Plan>,
    pipelines: Pipelines,
    textures: Vec<Texture>,
    /// Which texture stands for each of the plan's now. They differ only inside a repeat.
    current: Vec<TextureId>,
    /// For each pass, a bind group for each set of textures that it has run on.
    bind_groups: Vec<HashMap<Vec<wgpu::TextureView>, wgpu::BindGroup>>,
    alarms: Vec<(usize, Texture)>,
    /// The copies of outputs that another program reads.
    lent: HashMap<usize, Texture>,
    feeds: Vec<Feed>,
    recorder: Recorder,
    readback: Readback,
    /// Whether every pass's result is read back and searched for NaNs.
    finds_nans: bool,
    pointer: [Pointer; 2],
    live: [Live; 2],
    /// Each `pace` as it was read at the end of the last frame, so that the next needn't wait for it.
    paces: HashMap<TextureId, Pace>,
    /// The steps that the state has taken, once it has been started.
    steps: Option<u64>,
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
    /// Allocates the plan's textures and compiles its kernels.
    pub fn new(gpu: &Gpu, plan: Arc<Plan>) -> Result<Self, Error> {
        let mut runtime = Self {
            gpu: gpu.clone(),
            pipelines: gpu.pipelines(&plan),
            textures: gpu.allocate(plan.memory_bytes(), || {
                plan.textures.iter().map(|&texture| Texture::new(gpu, texture)).collect()
            })?,
            current: (0..plan.textures.len()).collect(),
            bind_groups: vec![HashMap::new(); plan.passes.len()],
            alarms: alarms::alarms(gpu, &plan),
            lent: HashMap::new(),
            feeds: Vec::new(),
            recorder: Recorder::new(gpu),
            readback: Readback::default(),
            finds_nans: false,
            pointer: Default::default(),
            live: Default::default(),
            paces: HashMap::new(),
            steps: None,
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
        self.gpu.target.memory_budget.saturating_sub(self.plan.memory_bytes())
    }

    /// Takes the state one step nearer to a frame, and says whether it is now there. An earlier frame
    /// is reached by starting again.
    pub fn approach(&mut self, frame: FrameIndex) -> Result<bool, Error> {
        let plan = self.plan.clone();
        let goal = plan.timing.steps_to(frame);
        // A step that fails leaves no state to go on from.
        let steps = match self.steps.take() {
            Some(steps) if steps == goal => {
                self.steps = Some(goal);
                return Ok(true);
            }
            Some(_) if !plan.has_state() => goal,
            Some(steps) if steps < goal => {
                self.run(&plan.programs.advance, self.clock(steps).stepping(steps == 0))?;
                self.recorder.submit()?;
                steps + 1
            }
            // The constants that only `start` reads have given up their textures, so they are made again.
            _ => {
                self.paces.clear();
                self.run(&plan.programs.constant, self.clock(0))?;
                self.run(&plan.programs.start, self.clock(0))?;
                if plan.has_state() { 0 } else { goal }
            }
        };
        self.check(&plan, self.clock(steps))?;
        self.steps = Some(steps);
        Ok(steps == goal)
    }

    fn check(&mut self, plan: &Plan, clock: Clock) -> Result<(), Error> {
        self.run(&plan.programs.check, clock)?;
        self.heed_alarms(clock.frame)?;
        for (index, assertion) in plan.assertions.iter().enumerate() {
            let excess = self.read(assertion.texture, 1)?[0];
            if excess > 0.0 || excess.is_nan() {
                return Err(Error::Assertion { index, excess, frame: clock.frame });
            }
        }
        Ok(())
    }

    /// Makes a frame's outputs.
    pub fn render(&mut self, frame: FrameIndex) -> Result<(), Error> {
        while !self.approach(frame)? {}
        let plan = self.plan.clone();
        let clock = self.clock(plan.timing.steps_to(frame));
        self.run(&plan.programs.present, clock)?;
        self.heed_alarms(clock.frame)?;
        plan.outputs.iter().try_for_each(|output| self.play(&[output.texture], &clock))
    }

    /// Starts to read back an output of the frame that was last rendered.
    pub fn capture(&mut self, output: usize) -> Result<Capture, Error> {
        let output = &self.plan.outputs[output];
        self.readback.capture(&self.gpu, &mut self.recorder, &self.textures[output.texture], output.channels)
    }

    /// Copies an output of the frame that was last rendered to a texture that stays its own, and submits the work.
    pub fn lend(&mut self, output: usize) -> Result<wgpu::Texture, Error> {
        let from = self.textures[self.plan.outputs[output].texture].clone();
        let to = match self.lent.get(&output) {
            Some(to) => to.clone(),
            None => self.gpu.allocate(from.planned.bytes(), || Texture::for_others(&self.gpu, from.planned))?,
        };
        self.lent.insert(output, to.clone());
        self.transfer(&from, &to)?;
        self.recorder.submit().map(|_| to.texture)
    }

    /// Waits for a capture, and gives its numbers.
    pub fn floats(&mut self, capture: Capture) -> Result<Vec<f32>, Error> {
        self.readback.floats(&self.gpu, capture)
    }

    /// Waits for a capture, and gives its texels as they are stored.
    pub fn bytes(&mut self, capture: Capture) -> Result<Vec<u8>, Error> {
        self.readback.bytes(&self.gpu, capture)
    }

    /// Waits until all that has been asked for is done.
    pub fn finish(&mut self) -> Result<(), Error> {
        let submission = self.recorder.submit()?;
        self.gpu.wait(submission)
    }

    /// From now on, times each pass. That makes frames slower.
    pub fn start_timing(&mut self) -> Result<(), Error> {
        self.recorder.submit()?;
        self.recorder.stopwatch = Some(Stopwatch::new(&self.gpu, self.plan.passes.len() + 1, MOST_PASSES)?);
        Ok(())
    }

    /// What each pass has taken since [`Runtime::start_timing`], and then all the copies.
    pub fn stop_timing(&mut self) -> Result<(Vec<Spent>, Spent), Error> {
        self.recorder.submit()?;
        let mut passes = self.recorder.stopwatch.take().map_or(Ok(Vec::new()), Stopwatch::finish)?;
        let copies = passes.pop().unwrap_or_default();
        Ok((passes, copies))
    }

    /// What it has made since [`Runtime::new`].
    pub fn created(&self) -> Created {
        Created { bind_groups: self.bind_groups.iter().map(HashMap::len).sum(), buffers: self.readback.buffers_made }
    }

    fn run(&mut self, steps: &[Step], clock: Clock) -> Result<(), Error> {
        steps.iter().try_for_each(|step| match step {
            Step::Pass(index) if self.finds_nans => {
                self.pass(*index, &clock).and_then(|()| self.search(*index, &clock))
            }
            Step::Pass(index) => self.pass(*index, &clock),
            Step::Copy { from, to } => self.play(&[*from], &clock).and_then(|()| self.copy(*from, *to)),
            Step::Move { from, to } => {
                self.textures.swap(self.current[*from], self.current[*to]);
                Ok(())
            }
            Step::Repeat { count, depth, swaps, body, .. } => self.repeat(*count, *depth, swaps, body, clock),
            Step::Simulate { name, count, body } => self.simulate(name, *count, body, clock),
        })
    }

    fn repeat(
        &mut self,
        count: Count,
        depth: usize,
        swaps: &[(TextureId, TextureId)],
        body: &[Step],
        mut clock: Clock,
    ) -> Result<(), Error> {
        let mut runs = 0;
        while runs < count.most {
            clock.iterations[depth] = runs;
            let swapped = if runs % 2 == 1 { swaps } else { &[] };
            swapped.iter().for_each(|&(a, b)| self.current.swap(a, b));
            let until = self.run(body, clock).and_then(|()| self.control(count));
            swapped.iter().for_each(|&(a, b)| self.current.swap(a, b));
            runs += 1;
            if until?.is_some_and(|until| until > 0.0) {
                break;
            }
        }
        if count.control.is_some() && runs % 2 == 1 {
            swaps.iter().try_for_each(|&(first, second)| self.copy(second, first))?;
        }
        Ok(())
    }

    /// Waits for the value that steers a repeat, if it has one.
    fn control(&mut self, count: Count) -> Result<Option<f32>, Error> {
        count.control.map(|texture| Ok(self.read(texture, 1)?[0])).transpose()
    }

    fn read(&mut self, texture: TextureId, channels: usize) -> Result<Vec<f32>, Error> {
        let texture = &self.textures[self.current[texture]];
        let capture = self.readback.capture(&self.gpu, &mut self.recorder, texture, channels)?;
        self.floats(capture)
    }

    /// Fails if what a pass has just written is not all finite.
    fn search(&mut self, index: usize, clock: &Clock) -> Result<(), Error> {
        let plan = self.plan.clone();
        let (pass, texture) = (&plan.passes[index], plan.textures[plan.passes[index].writes]);
        let (Format::F32(channels) | Format::F16(channels)) = texture.format else { return Ok(()) };
        let values = self.read(pass.writes, channels)?;
        let Some(at) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let (texel, [width, height, _]) = (at / channels, texture.size.map(|side| side as usize));
        let cell = [texel % width, texel / width % height, texel / (width * height)];
        Err(Error::Nan {
            node: pass.name.clone(),
            fused: pass.fused.clone(),
            value: values[at],
            cell: cell[..2 + usize::from(texture.is_3d)].into(),
            frame: clock.frame,
        })
    }

    fn copy(&mut self, from: TextureId, to: TextureId) -> Result<(), Error> {
        let [from, to] = [from, to].map(|texture| self.textures[self.current[texture]].clone());
        self.transfer(&from, &to)
    }

    /// No device copies between strips and plain texels. But only a CPU has strips, and it reads back cheaply.
    fn transfer(&mut self, from: &Texture, to: &Texture) -> Result<(), Error> {
        if from.planned == to.planned {
            return self.recorder.copy(self.plan.passes.len(), from, to);
        }
        let capture = self.readback.capture(&self.gpu, &mut self.recorder, from, 1)?;
        to.fill(&self.gpu, &self.readback.floats(&self.gpu, capture)?, 1);
        Ok(())
    }

    fn pass(&mut self, index: usize, clock: &Clock) -> Result<(), Error> {
        let plan = self.plan.clone();
        let pass = &plan.passes[index];
        self.play(&pass.reads, clock)?;
        let view = |&texture: &TextureId| self.textures[self.current[texture]].view.clone();
        let textures: Vec<_> = pass.reads.iter().chain([&pass.writes]).map(view).collect();
        if !self.bind_groups[index].contains_key(&textures) {
            let bind_group = self.bind(index, &textures);
            self.bind_groups[index].insert(textures.clone(), bind_group);
        }
        let (bind_group, target) = (&self.bind_groups[index][&textures], &self.textures[self.current[pass.writes]]);
        self.recorder.pass(index, &self.pipelines[index].program, bind_group, &uniforms(pass, clock)?, target)
    }

    /// `textures` are those that the pass reads, then the one that it writes.
    fn bind(&self, index: usize, textures: &[wgpu::TextureView]) -> wgpu::BindGroup {
        let pass = &self.plan.passes[index];
        let mut views = textures.iter();
        let resources = self.plan.kernels[pass.kernel].bindings.iter().map(|binding| match *binding {
            Binding::Uniforms => BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.recorder.uniform_buffer,
                offset: 0,
                size: wgpu::BufferSize::new((pass.uniforms.len() * size_of::<[f32; 4]>()) as u64),
            }),
            Binding::Sampler(sampler) => BindingResource::Sampler(&self.gpu.samplers[sampler as usize]),
            Binding::Alarm => {
                let (_, alarm) = self.alarms.iter().find(|(pass, _)| *pass == index).expect("each has been made");
                BindingResource::TextureView(&alarm.view)
            }
            Binding::Read { .. } | Binding::Write { .. } => {
                BindingResource::TextureView(views.next().expect("a pass has a texture for each binding"))
            }
        });
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &self.pipelines[index].layout;
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(&pass.name),
            layout,
            entries: &entries,
        })
    }
}

fn uniforms(pass: &Pass, clock: &Clock) -> Result<Vec<[f32; 4]>, Error> {
    let values = pass.uniforms.iter().map(|uniform| match uniform.evaluate(clock) {
        floats if floats.iter().all(|float| float.is_finite()) => Ok(floats),
        _ => Err(Error::NotFinite { node: uniform.node.clone(), input: uniform.name.clone(), frame: clock.frame }),
    });
    values.collect()
}
