//! Brings resources back to the CPU, in pieces that a buffer can hold, through buffers that are used again and again.

use std::sync::mpsc::{self, Receiver};

use eddyline_compile::{Format, Resource, Storage};
use half::f16;

use crate::recorder::{Recorder, Ticket};
use crate::store::{Memory, Store};
use crate::tally::{Due, Tally};
use crate::{Error, Gpu};

/// A resource on its way back. Later work can be recorded while it is.
pub(crate) struct Transfer {
    pub planned: Resource,
    pieces: Vec<Piece>,
    /// The distance between two rows, unless nothing lies between them.
    pitch: Option<usize>,
    ticket: Ticket,
}

struct Piece {
    buffer: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    due: Option<Due>,
}

#[derive(Default)]
pub(crate) struct Readback {
    idle: Vec<wgpu::Buffer>,
    pub buffers_made: usize,
}

impl Readback {
    /// Records the copies, which go with the next submission.
    pub fn start(&mut self, gpu: &Gpu, recorder: &mut Recorder, store: &Store) -> Result<Transfer, Error> {
        let (planned, most) = (store.planned, gpu.largest_transfer() - Tally::BYTES);
        let mut piece = |bytes, copy: &dyn Fn(&mut wgpu::CommandEncoder, &wgpu::Buffer)| {
            let buffer = self.buffer(gpu, bytes + Tally::BYTES)?;
            recorder.copy(bytes, |encoder| copy(encoder, &buffer))?;
            let (due, (sender, mapped)) = (recorder.report_tally(&buffer), mpsc::sync_channel(1));
            let on_mapped = move |result| drop(sender.send(result));
            recorder.encoder().map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., on_mapped);
            Ok(Piece { buffer, mapped, due })
        };
        let (pieces, pitch): (Result<_, Error>, _) = match &store.memory {
            Memory::Texture(_) => {
                let pitch = store.row_bytes().next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
                let pieces = store.regions(pitch, most).map(|region| {
                    piece(region.bytes, &|encoder, buffer| {
                        let destination = wgpu::TexelCopyBufferInfo { buffer, layout: region.layout };
                        encoder.copy_texture_to_buffer(region.texels, destination, region.size);
                    })
                });
                (pieces.collect(), Some(pitch as usize))
            }
            Memory::Buffer(source, offset) => {
                let most = most - most % planned.format.texel_bytes() as u64;
                let pieces = (0..planned.bytes()).step_by(most as usize).map(|first| {
                    let bytes = most.min(planned.bytes() - first);
                    piece(bytes, &|encoder, buffer| {
                        encoder.copy_buffer_to_buffer(source, offset + first, buffer, 0, bytes);
                    })
                });
                (pieces.collect(), None)
            }
        };
        Ok(Transfer { planned, pieces: pieces?, pitch, ticket: recorder.ticket() })
    }

    pub fn forget_buffers(&mut self) {
        self.idle.clear();
    }

    fn buffer(&mut self, gpu: &Gpu, size: u64) -> Result<wgpu::Buffer, Error> {
        if let Some(index) = self.idle.iter().position(|buffer| buffer.size() == size) {
            return Ok(self.idle.swap_remove(index));
        }
        self.buffers_made += 1;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some("readback"), size, usage, mapped_at_creation: false };
        gpu.allocate(size, || gpu.device.create_buffer(&descriptor))
    }

    /// Waits for a transfer that has been submitted, and gives its entries as they are stored.
    pub fn bytes(&mut self, gpu: &Gpu, transfer: Transfer) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(transfer.planned.bytes() as usize);
        self.rows(gpu, transfer, |row| bytes.extend_from_slice(row))?;
        Ok(bytes)
    }

    /// The same, as the first `channels` numbers of each entry.
    pub fn floats(&mut self, gpu: &Gpu, transfer: Transfer, channels: usize) -> Result<Vec<f32>, Error> {
        fn wanted<T: bytemuck::Pod>(row: &[u8], stored: usize, channels: usize) -> impl Iterator<Item = T> {
            bytemuck::cast_slice(row).chunks_exact(stored).flat_map(move |entry| &entry[..channels]).copied()
        }
        let format = transfer.planned.format;
        let mut floats = Vec::with_capacity(transfer.planned.entries() as usize * channels);
        self.rows(gpu, transfer, |row| match format {
            Format::F32(stored) if stored == channels => floats.extend_from_slice(bytemuck::cast_slice(row)),
            Format::F32(stored) => floats.extend(wanted::<f32>(row, stored, channels)),
            Format::F16(stored) => floats.extend(wanted(row, stored, channels).map(f16::to_f32)),
            Format::U32(stored) => floats.extend(wanted::<u32>(row, stored, channels).map(|count| count as f32)),
            Format::Rgba8 => floats.extend(row.iter().map(|&code| f32::from(code) / 255.0)),
        })?;
        Ok(floats)
    }

    fn rows(&mut self, gpu: &Gpu, transfer: Transfer, mut visit: impl FnMut(&[u8])) -> Result<(), Error> {
        let Transfer { planned, pieces, pitch, ticket } = transfer;
        debug_assert_eq!(pitch.is_some(), matches!(planned.storage, Storage::Texture | Storage::Strips));
        let row_bytes = planned.size[0] as usize * planned.format.texel_bytes();
        gpu.wait(ticket.get().expect("it has been submitted").clone())?;
        for Piece { buffer, mapped, due } in pieces {
            mapped.recv().map_err(Error::device)?.map_err(Error::device)?;
            let mapping = buffer.get_mapped_range(..).map_err(Error::device)?;
            due.map_or(Ok(()), |due| due.check(&mapping))?;
            let bytes = &mapping[..mapping.len() - Tally::BYTES as usize];
            match pitch {
                Some(pitch) => bytes.chunks_exact(pitch).for_each(|row| visit(&row[..row_bytes])),
                None => visit(bytes),
            }
            drop(mapping);
            buffer.unmap();
            self.idle.push(buffer);
        }
        Ok(())
    }
}
