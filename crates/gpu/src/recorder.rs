//! Records passes into submissions, and gives each its own slice of one uniform buffer.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};

use eddyline_compile::Pass;

use crate::canvas::Canvas;
use crate::pipeline::Program;
use crate::stopwatch::{Stamps, Stopwatch};
use crate::tally::{Due, Tally};
use crate::{Error, Gpu};

const UNIFORM_BYTES: usize = 1 << 19;
/// Metal takes 4096 command buffers that are not yet submitted, and a timed pass may need six.
pub(crate) const MOST_PASSES: usize = 512;

/// What has been recorded, and how often recording has had to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Dispatches, draws and copies, with those that the device may have skipped.
    pub passes: u64,
    /// The times that the CPU has waited for the device, to learn what to record.
    pub waits: u64,
    /// What copies and clears have read and written.
    pub copied_bytes: u64,
}

/// The submission that some work goes in, once that has been made.
pub(crate) type Ticket = Arc<OnceLock<wgpu::SubmissionIndex>>;

/// A kernel, with all that it is given.
pub(crate) struct Work<'a> {
    /// The pass that its time goes to, if that is taken. With none, it goes to the copies.
    pub account: Option<usize>,
    pub program: &'a Program,
    pub bindings: &'a wgpu::BindGroup,
    pub uniforms: &'a [[f32; 4]],
    /// As [`Pass::work`] counts it.
    pub amount: u64,
}

/// A dispatch's counts of workgroups.
pub(crate) enum Dispatch<'a> {
    Of([u32; 3]),
    From((&'a wgpu::Buffer, u64)),
}

pub(crate) struct Recorder {
    gpu: Gpu,
    pub uniform_buffer: wgpu::Buffer,
    /// The next submission's uniforms.
    uniforms: Vec<u8>,
    alignment: usize,
    is_software: bool,
    /// Dispatches in a row share a compute pass, which is dropped before its encoder.
    compute: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    canvases: HashMap<wgpu::Extent3d, Canvas>,
    passes: usize,
    work: u64,
    ticket: Ticket,
    pub counts: Counts,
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
            is_software: gpu.adapter().is_cpu(),
            compute: None,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            canvases: HashMap::new(),
            passes: 0,
            work: 0,
            ticket: Ticket::default(),
            counts: Counts::default(),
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

    /// That of the next submission.
    pub fn ticket(&self) -> Ticket {
        self.ticket.clone()
    }

    pub fn dispatch(&mut self, work: Work<'_>, counts: Dispatch<'_>) -> Result<(), Error> {
        let Program::Compute(pipeline) = work.program else { unreachable!("only a compute kernel is dispatched") };
        let (offset, stamps) = self.begin(&work)?;
        let timestamp_writes = stamps.as_ref().map(Stamps::for_compute);
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let pass = self.compute.get_or_insert_with(|| self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, work.bindings, &[offset]);
        match counts {
            Dispatch::Of([x, y, z]) => pass.dispatch_workgroups(x, y, z),
            Dispatch::From((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
        }
        self.end();
        Ok(())
    }

    pub fn render(&mut self, work: Work<'_>, target: &wgpu::TextureView) -> Result<(), Error> {
        let (offset, stamps) = self.begin(&work)?;
        let (timestamp_writes, texture) = (stamps.as_ref().map(Stamps::for_render), target.texture());
        self.encoder();
        let mut draw = |mut pass: wgpu::RenderPass<'_>, pipeline, triangles: u32, has_depth| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, work.bindings, &[offset]);
            pass.draw(0..3 * triangles, 0..1);
            self.tally.iter_mut().for_each(|tally| tally.end_render(&mut pass, texture, has_depth));
        };
        match work.program {
            Program::Compute(_) => unreachable!("a compute kernel is dispatched"),
            Program::Picture(pipeline) => {
                let ops = wgpu::Operations::default();
                let attachment =
                    wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
                let color_attachments = &[Some(attachment)];
                let descriptor =
                    wgpu::RenderPassDescriptor { color_attachments, timestamp_writes, ..Default::default() };
                draw(self.encoder.begin_render_pass(&descriptor), pipeline, 1, false);
            }
            Program::Draw(pipeline, triangles) => {
                let size = texture.size();
                let canvas = self.canvases.entry(size).or_insert_with(|| Canvas::new(&self.gpu.device, size));
                canvas
                    .draw(&mut self.encoder, texture, timestamp_writes, |pass| draw(pass, pipeline, *triangles, true));
            }
        }
        self.end();
        Ok(())
    }

    /// Lets `record` copy this many bytes.
    pub fn copy(&mut self, bytes: u64, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<(), Error> {
        self.make_room(bytes / 4, 0)?;
        self.counts.copied_bytes += 2 * bytes;
        self.time(None, true);
        record(self.encoder());
        self.end();
        Ok(())
    }

    /// Gives where the work's uniforms lie, and the stamps that it is to write.
    fn begin(&mut self, work: &Work<'_>) -> Result<(u32, Option<Stamps>), Error> {
        let uniforms = bytemuck::cast_slice(work.uniforms);
        self.make_room(work.amount, uniforms.len())?;
        let offset = self.uniforms.len() as u32;
        self.uniforms.extend_from_slice(uniforms);
        self.uniforms.resize(self.uniforms.len().next_multiple_of(self.alignment), 0);
        Ok((offset, self.time(work.account, self.is_software)))
    }

    /// Makes room in this submission for more work.
    fn make_room(&mut self, work: u64, uniform_bytes: usize) -> Result<(), Error> {
        let is_long = self.passes > 0 && self.work.saturating_add(work) > self.most_work();
        if is_long || self.passes >= MOST_PASSES || self.uniforms.len() + uniform_bytes > UNIFORM_BYTES {
            self.submit()?;
        }
        (self.passes, self.work) = (self.passes + 1, self.work.saturating_add(work));
        self.counts.passes += 1;
        Ok(())
    }

    /// Starts a lap, if times are taken. Work that can't write its own stamps is bracketed.
    fn time(&mut self, account: Option<usize>, is_bracketed: bool) -> Option<Stamps> {
        let stopwatch = self.stopwatch.as_mut()?;
        if is_bracketed {
            stopwatch.bracket(&mut self.encoder, account);
        }
        (!is_bracketed).then(|| stopwatch.lap(account))
    }

    /// A shared device gets pieces of a few milliseconds.
    fn most_work(&self) -> u64 {
        match (self.gpu.is_shared, self.is_software) {
            (false, _) => Pass::MOST_WORK,
            (true, false) => Pass::MOST_WORK >> 2,
            (true, true) => Pass::MOST_WORK >> 10,
        }
    }

    /// Enough submissions for a few frames; but few where each takes so long that cancelling would lag.
    fn most_in_flight(&self) -> usize {
        match (self.gpu.is_shared, self.is_software) {
            (true, _) => 0,
            (false, true) => 3,
            (false, false) => 12,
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
        (self.passes, self.work) = (0, 0);
        std::mem::take(&mut self.ticket).get_or_init(|| submission.clone());
        self.stopwatch.iter_mut().try_for_each(|stopwatch| stopwatch.collect(&self.gpu, submission.clone()))?;

        self.in_flight.push_back(submission.clone());
        while self.in_flight.len() > self.most_in_flight() {
            self.in_flight.pop_front().map_or(Ok(()), |oldest| self.gpu.wait(oldest))?;
        }
        self.gpu.check().map(|()| submission)
    }
}

#[cfg(test)]
mod tests {
    use eddyline_compile::{Format, Resource, Storage};

    use super::*;
    use crate::readback::Readback;
    use crate::store::Store;

    #[test]
    fn work_that_the_device_drops_in_silence_fails_the_next_readback() {
        let gpu = Gpu::for_tests().with_passes_counted();
        let texel = Resource::list(1, Format::F32(1), Storage::Texture);
        let (store, mut recorder, mut readback) = (Store::new(&gpu, texel), Recorder::new(&gpu), Readback::default());
        let mut read = |recorder: &mut Recorder| {
            let transfer = readback.start(&gpu, recorder, &store)?;
            recorder.submit()?;
            readback.floats(&gpu, transfer, 1)
        };
        assert_eq!(read(&mut recorder).unwrap(), [0.0]);
        recorder.compute = Some(recorder.encoder.begin_compute_pass(&Default::default()).forget_lifetime());
        *recorder.encoder() = gpu.device.create_command_encoder(&Default::default());
        assert!(read(&mut recorder).unwrap_err().to_string().contains("gave up on 1 of its passes"));
    }
}
