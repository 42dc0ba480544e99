//! Reads back a few of a picture's numbers: the cell under the pointer, a lattice for arrows, and the legend's range.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use egui::{Color32, ColorImage};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use super::{Form, Picture, Pipelines};

/// How soon the window looks again for an excerpt, if nothing else wakes it.
const PATIENCE: Duration = Duration::from_millis(40);
const WORKGROUP_SIDE: u32 = 8;

/// Every `stride`th cell from `first`, which is counted from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells {
    pub first: [u32; 2],
    count: [u32; 2],
    stride: u32,
}

impl Cells {
    /// The cell at a place that runs from 0 to 1 across a grid and up it.
    pub fn at(place: [f32; 2], size: [u32; 2]) -> Self {
        Self::between([place; 2], size, 1)
    }

    /// A lattice over the box with these corners. It stays in place as the box moves.
    pub fn between([low, high]: [[f32; 2]; 2], size: [u32; 2], stride: u32) -> Self {
        let cell = |place: [f32; 2], axis: usize| ((place[axis] * size[axis] as f32) as u32).min(size[axis] - 1);
        let first = [0, 1].map(|axis| cell(low, axis) / stride * stride);
        Self { first, count: [0, 1].map(|axis| cell(high, axis).saturating_sub(first[axis]) / stride + 1), stride }
    }
}

/// Some cells of one frame.
pub struct Excerpt {
    pub cells: Cells,
    /// What the ends of the colour map stand for. For a vector, its length.
    pub range: (f32, f32),
    /// The whole picture's.
    size: [u32; 2],
    channels: usize,
    values: Vec<f32>,
}

impl Excerpt {
    /// The numbers of its first cell.
    pub fn first(&self) -> &[f32] {
        &self.values[..self.channels]
    }

    /// Those of the nearest cell to a place, if it reaches there.
    pub fn near(&self, place: [f32; 2]) -> Option<&[f32]> {
        let (Cells { first, count, stride }, cell) = (self.cells, Cells::at(place, self.size).first);
        let [x, y] = [0, 1].map(|axis| {
            let along = cell[axis].checked_sub(first[axis]).filter(|along| along / stride < count[axis])?;
            Some(((along + stride / 2) / stride).min(count[axis] - 1))
        });
        Some(&self.values[(y? * count[0] + x?) as usize * self.channels..][..self.channels])
    }
}

/// Keeps an excerpt up to date, and never waits for the device.
#[derive(Default)]
pub struct Reader {
    picture: Option<Arc<Picture>>,
    /// The painting and the cells that were last asked for.
    asked: Option<(u64, Cells)>,
    coming: Option<Coming>,
    latest: Option<Excerpt>,
}

impl Reader {
    /// Asks for these cells, and gives the last that came. They may be of an earlier frame, or other cells.
    pub fn read(&mut self, context: &egui::Context, picture: &Arc<Picture>, cells: Cells) -> Option<&Excerpt> {
        if !self.picture.as_ref().is_some_and(|read| Arc::ptr_eq(read, picture)) {
            // An edit may bring another picture of the same thing, and the overlays mustn't blink then.
            let is_alike = self
                .picture
                .as_ref()
                .is_some_and(|read| Form { space: picture.form.space, ..read.form } == picture.form);
            let latest = self.latest.take().filter(|_| is_alike);
            *self = Self { picture: Some(picture.clone()), latest, ..Self::default() };
        }
        if let Some(coming) = self.coming.take_if(|coming| coming.has_come(wgpu::PollType::Poll)) {
            self.latest = coming.open();
        }
        let wanted = Some((picture.paintings.load(Ordering::Acquire), cells));
        if self.coming.is_none() && self.asked != wanted {
            (self.asked, self.coming) = (wanted, Some(picture.ask_values(cells)));
        }
        if self.coming.is_some() {
            context.request_repaint_after(PATIENCE);
        }
        self.latest.as_ref()
    }
}

/// An excerpt on its way back.
struct Coming {
    pipelines: Arc<Pipelines>,
    buffer: wgpu::Buffer,
    mapped: Receiver<()>,
    /// All but its numbers.
    excerpt: Excerpt,
}

impl Coming {
    /// Or else failed, as it does on a device that is lost.
    fn has_come(&self, poll: wgpu::PollType) -> bool {
        let Pipelines { gpu, device, .. } = &*self.pipelines;
        gpu.check().is_err() || device.poll(poll).is_err() || self.mapped.try_recv().is_ok()
    }

    fn open(self) -> Option<Excerpt> {
        self.pipelines.gpu.check().ok()?;
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        let ([low, high], values) = bytemuck::cast_slice(&bytes).split_first_chunk()?;
        Some(Excerpt { range: (*low, *high), values: values.into(), ..self.excerpt })
    }

    fn wait(self) -> Option<Excerpt> {
        // Another thread's poll may be the one that tells of it.
        while !self.has_come(wgpu::PollType::wait_indefinitely()) {}
        self.open()
    }
}

impl Picture {
    /// Waits for the numbers at a place that runs from 0 to 1 across it and up it.
    pub fn wait_for_value(&self, place: [f32; 2]) -> Option<Vec<f32>> {
        Some(self.ask_values(Cells::at(place, self.size())).wait()?.first().into())
    }

    /// Waits for a copy of its image.
    pub fn wait_for_image(&self) -> Option<ColorImage> {
        let excerpt = self.ask(&self.image, Cells { first: [0; 2], count: self.size(), stride: 1 }, 4).wait()?;
        let pixels = excerpt.values.as_chunks().0.iter().map(|shares: &[f32; 4]| {
            let [r, g, b, a] = shares.map(|share| (255.0 * share).round() as u8);
            Color32::from_rgba_premultiplied(r, g, b, a)
        });
        Some(ColorImage::new(self.size().map(|side| side as usize), pixels.collect()))
    }

    fn ask_values(&self, cells: Cells) -> Coming {
        self.ask(&self.values, cells, self.form.channels - usize::from(self.form.is_flowing))
    }

    fn ask(&self, texture: &wgpu::TextureView, cells: Cells, channels: usize) -> Coming {
        let Pipelines { device, queue, gather, .. } = &*self.pipelines;
        let (Cells { first: [x, y], count: [across, up], stride }, label) = (cells, Some("excerpt"));
        let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label,
            contents: bytemuck::cast_slice(&[x, y, across, up, stride, channels as u32]),
            usage: BufferUsages::UNIFORM,
        });
        // The range comes first, and the shader's struct is aligned to it.
        let size = (2 + u64::from(across * up) * channels as u64).next_multiple_of(2) * size_of::<f32>() as u64;
        let [gathered, buffer] =
            [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::MAP_READ | BufferUsages::COPY_DST].map(
                |usage| device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false }),
            );
        let resources = [
            (0, BindingResource::TextureView(texture)),
            (1, self.uniforms.as_entire_binding()),
            (2, self.extremes.as_entire_binding()),
            (4, uniforms.as_entire_binding()),
            (5, gathered.as_entire_binding()),
        ];
        let mut encoder = device.create_command_encoder(&Default::default());
        self.pipelines.dispatch(
            &mut encoder,
            gather,
            &resources,
            cells.count.map(|side| side.div_ceil(WORKGROUP_SIDE)),
        );
        encoder.copy_buffer_to_buffer(&gathered, 0, &buffer, 0, size);
        let (sender, mapped) = mpsc::sync_channel(1);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = sender.send(()));
        // Only the window's thread asks, and that is the one which pauses the others.
        queue.submit([encoder.finish()]);
        let excerpt = Excerpt { cells, range: (0.0, 1.0), size: self.size(), channels, values: Vec::new() };
        Coming { pipelines: self.pipelines.clone(), buffer, mapped, excerpt }
    }
}
