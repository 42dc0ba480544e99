//! Records passes into submissions, and gives each its own slice of one uniform buffer.

use std::collections::{HashMap, VecDeque};

use crate::canvas::Canvas;
use crate::pipeline::Program;
use crate::stopwatch::Stopwatch;
use crate::texture::Texture;
use crate::{Error, Gpu};

const UNIFORM_BYTES: usize = 1 << 19;
/// Windows resets a GPU that spends two seconds on one submission, so long work is cut up.
const MOST_TEXELS: u64 = 1 << 27;
pub(crate) const MOST_PASSES: usize = 1024;
const MOST_IN_FLIGHT: usize = 3;

pub(crate) struct Recorder {
    gpu: Gpu,
    pub uniform_buffer: wgpu::Buffer,
    /// The next submission's uniforms.
    uniforms: Vec<u8>,
    alignment: usize,
    /// Dispatches in a row share a compute pass, which is dropped before its encoder.
    compute: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    canvases: HashMap<wgpu::Extent3d, Canvas>,
    passes: usize,
    texels: u64,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    pub stopwatch: Option<Stopwatch>,
}

impl Recorder {
    pub fn new(gpu: &Gpu) -> Self {
        let uniform_buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("uniforms"),
            size: UNIFORM_BYTES as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            gpu: gpu.clone(),
            uniform_buffer,
            uniforms: Vec::with_capacity(UNIFORM_BYTES),
            alignment: gpu.device.limits().min_uniform_buffer_offset_alignment as usize,
            compute: None,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            canvases: HashMap::new(),
            passes: 0,
            texels: 0,
            in_flight: VecDeque::new(),
            stopwatch: None,
        }
    }

    /// The encoder, with no pass open on it.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.compute = None;
        &mut self.encoder
    }

    /// Runs a program over every texel of `target`. Its time, if that is taken, goes to `account`.
    pub fn pass(
        &mut self,
        account: usize,
        program: &Program,
        bindings: &wgpu::BindGroup,
        uniforms: &[[f32; 4]],
        target: &Texture,
    ) -> Result<(), Error> {
        let uniforms = bytemuck::cast_slice(uniforms);
        self.begin(account, target, uniforms.len())?;
        let offset = [self.uniforms.len() as u32];
        self.uniforms.extend_from_slice(uniforms);
        self.uniforms.resize(self.uniforms.len().next_multiple_of(self.alignment), 0);

        match program {
            Program::Compute(pipeline, workgroup) => {
                let begin = || self.encoder.begin_compute_pass(&Default::default()).forget_lifetime();
                let pass = self.compute.get_or_insert_with(begin);
                let [x, y, z] = workgroup.counts(target.planned.texels().size);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &offset);
                pass.dispatch_workgroups(x, y, z);
            }
            Program::Render(pipeline) => {
                // Every texel is written. A tiling GPU would pay to load the old ones, and a CPU to clear them.
                let load = if self.gpu.target.is_cpu { wgpu::LoadOp::Load } else { wgpu::LoadOp::default() };
                let attachment = wgpu::RenderPassColorAttachment {
                    view: &target.view,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
                };
                let descriptor =
                    wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
                let mut pass = self.encoder().begin_render_pass(&descriptor);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &offset);
                pass.draw(0..3, 0..1);
            }
            Program::Draw(pipeline, triangles) => {
                self.compute = None;
                let size = target.texture.size();
                let canvas = self.canvases.entry(size).or_insert_with(|| Canvas::new(&self.gpu.device, size));
                canvas.draw(&mut self.encoder, &target.texture, |mut pass| {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, bindings, &offset);
                    pass.draw(0..3 * triangles, 0..1);
                });
            }
        }
        self.end();
        Ok(())
    }

    pub fn copy(&mut self, account: usize, from: &Texture, to: &Texture) -> Result<(), Error> {
        self.begin(account, to, 0)?;
        self.encoder().copy_texture_to_texture(
            from.texture.as_image_copy(),
            to.texture.as_image_copy(),
            from.texture.size(),
        );
        self.end();
        Ok(())
    }

    /// Makes room in this submission for work on `target`.
    fn begin(&mut self, account: usize, target: &Texture, uniform_bytes: usize) -> Result<(), Error> {
        if self.passes >= MOST_PASSES
            || self.texels >= self.most_texels()
            || self.uniforms.len() + uniform_bytes > UNIFORM_BYTES
        {
            self.submit()?;
        }
        self.passes += 1;
        self.texels += target.planned.size.into_iter().map(u64::from).product::<u64>();
        if let Some(stopwatch) = &mut self.stopwatch {
            self.compute = None;
            stopwatch.start(&mut self.encoder, account);
        }
        Ok(())
    }

    /// A shared device gets pieces of a few milliseconds.
    fn most_texels(&self) -> u64 {
        match (self.gpu.is_shared, self.gpu.adapter().is_cpu()) {
            (false, _) => MOST_TEXELS,
            (true, false) => 1 << 24,
            (true, true) => 1 << 17,
        }
    }

    fn end(&mut self) {
        if let Some(stopwatch) = &self.stopwatch {
            self.compute = None;
            stopwatch.stop(&mut self.encoder);
        }
    }

    /// Sends what has been recorded, then waits if the device has fallen too far behind.
    pub fn submit(&mut self) -> Result<wgpu::SubmissionIndex, Error> {
        let fresh = self.gpu.device.create_command_encoder(&Default::default());
        let mut encoder = std::mem::replace(self.encoder(), fresh);
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.resolve(&mut encoder));
        let commands = encoder.finish();
        self.gpu.queue.write_buffer(&self.uniform_buffer, 0, &self.uniforms);
        let submission = {
            let _turn = self.gpu.pause();
            self.gpu.queue.submit([commands])
        };
        self.uniforms.clear();
        (self.passes, self.texels) = (0, 0);
        self.stopwatch.iter_mut().try_for_each(|stopwatch| stopwatch.collect(&self.gpu, submission.clone()))?;

        self.in_flight.push_back(submission.clone());
        while self.in_flight.len() > if self.gpu.is_shared { 0 } else { MOST_IN_FLIGHT } {
            self.in_flight.pop_front().map_or(Ok(()), |oldest| self.gpu.wait(oldest))?;
        }
        self.gpu.check().map(|()| submission)
    }
}
