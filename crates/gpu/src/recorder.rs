//! Records passes into submissions, and gives each its own slice of one uniform buffer.

use std::collections::{HashMap, VecDeque};

use crate::canvas::Canvas;
use crate::pipeline::Program;
use crate::stopwatch::{Stamps, Stopwatch};
use crate::tally::{Due, Tally};
use crate::texture::Texture;
use crate::{Error, Gpu};

const UNIFORM_BYTES: usize = 1 << 19;
/// Windows resets a GPU that spends two seconds on one submission, so long work is cut up.
const MOST_TEXELS: u64 = 1 << 27;
/// Metal takes 4096 command buffers that are not yet submitted, and a timed pass may need six.
pub(crate) const MOST_PASSES: usize = 512;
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
    tally: Option<Tally>,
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
            tally: gpu.counts_passes.then(|| Tally::new(&gpu.device)),
        }
    }

    /// The encoder, with no pass open on it.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        if let Some((mut pass, tally)) = self.compute.take().zip(self.tally.as_mut()) {
            tally.end_compute(&mut pass);
        }
        &mut self.encoder
    }

    /// Puts the count of finished passes at the end of a readback's buffer, if one is kept.
    pub fn report_tally(&mut self, buffer: &wgpu::Buffer) -> Option<Due> {
        self.encoder();
        Some(self.tally.as_mut()?.report(&mut self.encoder, buffer))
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
        self.make_room(target, uniforms.len())?;
        let stamps = self.time(account, self.gpu.target.is_cpu);
        let offset = [self.uniforms.len() as u32];
        self.uniforms.extend_from_slice(uniforms);
        self.uniforms.resize(self.uniforms.len().next_multiple_of(self.alignment), 0);

        match program {
            Program::Compute(pipeline, workgroup) => {
                let timestamp_writes = stamps.as_ref().map(Stamps::for_compute);
                let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                let begin = || self.encoder.begin_compute_pass(&descriptor).forget_lifetime();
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
                self.encoder();
                let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(attachment)],
                    timestamp_writes: stamps.as_ref().map(Stamps::for_render),
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &offset);
                pass.draw(0..3, 0..1);
                self.tally.iter_mut().for_each(|tally| tally.end_render(&mut pass, &target.texture, false));
            }
            Program::Draw(pipeline, triangles) => {
                self.encoder();
                let size = target.texture.size();
                let canvas = self.canvases.entry(size).or_insert_with(|| Canvas::new(&self.gpu.device, size));
                canvas.draw(&mut self.encoder, &target.texture, stamps.as_ref().map(Stamps::for_render), |mut pass| {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, bindings, &offset);
                    pass.draw(0..3 * triangles, 0..1);
                    self.tally.iter_mut().for_each(|tally| tally.end_render(&mut pass, &target.texture, true));
                });
            }
        }
        self.end();
        Ok(())
    }

    pub fn copy(&mut self, account: usize, from: &Texture, to: &Texture) -> Result<(), Error> {
        self.make_room(to, 0)?;
        self.time(account, true);
        self.encoder().copy_texture_to_texture(
            from.texture.as_image_copy(),
            to.texture.as_image_copy(),
            from.texture.size(),
        );
        self.end();
        Ok(())
    }

    /// Makes room in this submission for work on `target`.
    fn make_room(&mut self, target: &Texture, uniform_bytes: usize) -> Result<(), Error> {
        if self.passes >= MOST_PASSES
            || self.texels >= self.most_texels()
            || self.uniforms.len() + uniform_bytes > UNIFORM_BYTES
        {
            self.submit()?;
        }
        self.passes += 1;
        self.texels += target.planned.size.into_iter().map(u64::from).product::<u64>();
        Ok(())
    }

    /// Starts a lap, if times are taken. Work that can't write its own stamps is bracketed.
    fn time(&mut self, account: usize, is_bracketed: bool) -> Option<Stamps> {
        let stopwatch = self.stopwatch.as_mut()?;
        if is_bracketed {
            stopwatch.bracket(&mut self.encoder, account);
        }
        (!is_bracketed).then(|| stopwatch.lap(account))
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
        if self.stopwatch.is_some() {
            self.encoder();
        }
        self.stopwatch.iter_mut().for_each(|stopwatch| stopwatch.stop(&mut self.encoder));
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

#[cfg(test)]
mod tests {
    use eddyline_compile::Format;

    use super::*;
    use crate::readback::Readback;

    #[test]
    fn work_that_the_device_drops_in_silence_fails_the_next_readback() {
        let gpu = Gpu::for_tests().with_passes_counted();
        let texel = eddyline_compile::Texture { size: [1; 3], is_3d: false, format: Format::F32(1), is_packed: false };
        let (texture, mut recorder, mut readback) =
            (Texture::new(&gpu, texel), Recorder::new(&gpu), Readback::default());
        let mut read = |recorder: &mut Recorder| {
            let capture = readback.capture(&gpu, recorder, &texture, 1)?;
            readback.floats(&gpu, capture)
        };
        assert_eq!(read(&mut recorder).unwrap(), [0.0]);
        recorder.compute = Some(recorder.encoder.begin_compute_pass(&Default::default()).forget_lifetime());
        *recorder.encoder() = gpu.device.create_command_encoder(&Default::default());
        assert!(read(&mut recorder).unwrap_err().to_string().contains("gave up on 1 of its passes"));
    }
}
