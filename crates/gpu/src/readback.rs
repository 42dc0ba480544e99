//! Brings textures back to the CPU, through buffers that are used again and again.

use std::sync::mpsc::{self, Receiver};

use eddyline_compile::Format;
use half::f16;

use crate::recorder::Recorder;
use crate::tally::{Due, Tally};
use crate::texture::Texture;
use crate::{Error, Gpu};

/// A texture on its way back. Later frames can be made while it is.
pub struct Capture {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    texture: eddyline_compile::Texture,
    /// How many of each texel's numbers are wanted.
    channels: usize,
    /// The length of a line of texels, and the distance between two in the buffer.
    line_bytes: usize,
    pitch: usize,
    due: Option<Due>,
}

#[derive(Default)]
pub(crate) struct Readback {
    idle: Vec<wgpu::Buffer>,
    pub buffers_made: usize,
}

impl Readback {
    pub fn capture(
        &mut self,
        gpu: &Gpu,
        recorder: &mut Recorder,
        texture: &Texture,
        channels: usize,
    ) -> Result<Capture, Error> {
        let pitch = texture.row_bytes().next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let [_, rows, layers] = texture.planned.texels().size.map(u64::from);
        let buffer = self.buffer(gpu, u64::from(pitch) * rows * layers + Tally::BYTES);
        let due = recorder.report_tally(&buffer);
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: texture.layout(pitch) };
        recorder.encoder().copy_texture_to_buffer(texture.texture.as_image_copy(), destination, texture.texture.size());
        let submission = recorder.submit()?;
        let (sender, mapped) = mpsc::sync_channel(1);
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        let (line_bytes, pitch) = (texture.row_bytes() as usize, pitch as usize);
        Ok(Capture { buffer, submission, mapped, texture: texture.planned, channels, line_bytes, pitch, due })
    }

    fn buffer(&mut self, gpu: &Gpu, size: u64) -> wgpu::Buffer {
        if let Some(index) = self.idle.iter().position(|buffer| buffer.size() == size) {
            return self.idle.swap_remove(index);
        }
        self.buffers_made += 1;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn bytes(&mut self, gpu: &Gpu, capture: Capture) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(capture.buffer.size() as usize);
        self.rows(gpu, capture, |row| bytes.extend_from_slice(row))?;
        Ok(bytes)
    }

    pub fn floats(&mut self, gpu: &Gpu, capture: Capture) -> Result<Vec<f32>, Error> {
        fn wanted<T: bytemuck::Pod>(row: &[u8], stored: usize, channels: usize) -> impl Iterator<Item = T> {
            bytemuck::cast_slice(row).chunks_exact(stored).flat_map(move |texel| &texel[..channels]).copied()
        }
        let (format, channels) = (capture.texture.format, capture.channels);
        let mut floats = Vec::with_capacity(capture.buffer.size() as usize / format.texel_bytes() * channels);
        self.rows(gpu, capture, |row| match format {
            Format::F32(stored) if stored == channels => floats.extend_from_slice(bytemuck::cast_slice(row)),
            Format::F32(stored) => floats.extend(wanted::<f32>(row, stored, channels)),
            Format::F16(stored) => floats.extend(wanted(row, stored, channels).map(f16::to_f32)),
            Format::Rgba8 => floats.extend(row.iter().map(|&code| f32::from(code) / 255.0)),
        })?;
        Ok(floats)
    }

    fn rows(&mut self, gpu: &Gpu, capture: Capture, mut visit: impl FnMut(&[u8])) -> Result<(), Error> {
        let Capture { buffer, submission, mapped, texture, line_bytes, pitch, due, .. } = capture;
        let row_bytes = texture.size[0] as usize * texture.format.texel_bytes();
        let stride = if texture.is_packed { row_bytes.next_multiple_of(size_of::<[f32; 4]>()) } else { row_bytes };
        gpu.wait(submission)?;
        mapped.recv().map_err(Error::device)?.map_err(Error::device)?;
        let bytes = buffer.get_mapped_range(..).map_err(Error::device)?;
        due.map_or(Ok(()), |due| due.check(&bytes))?;
        bytes
            .chunks_exact(pitch)
            .flat_map(|line| line[..line_bytes].chunks_exact(stride))
            .for_each(|row| visit(&row[..row_bytes]));
        drop(bytes);
        buffer.unmap();
        self.idle.push(buffer);
        Ok(())
    }
}
