//! Draws the interface with no window, for pictures of it.

use std::sync::Arc;

use eddyline_gpu::Gpu;
use egui::epaint::ClippedShape;
use egui::mutex::RwLock;
use egui::{ColorImage, Context, TexturesDelta};
use egui_wgpu::{Renderer, ScreenDescriptor};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A renderer on the device that the graphs run on.
#[derive(Clone)]
pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Arc<RwLock<Renderer>>,
}

impl Offscreen {
    /// It draws nothing of the graphs until it is [attached](Self::attach).
    pub fn new(gpu: &Gpu) -> Self {
        let (_, _, device, queue) = gpu.handles();
        Self { renderer: Arc::new(RwLock::new(Renderer::new(&device, FORMAT, Default::default()))), device, queue }
    }

    /// Makes it what draws this context's shapes.
    pub fn attach(&self, context: &Context) {
        crate::draw_with(context, self.renderer.clone());
    }

    /// Takes the changes to egui's own textures, which each frame of the interface gives.
    pub fn update(&self, changes: &mut TexturesDelta) {
        for (id, deltas) in &changes.set {
            deltas.iter().for_each(|delta| self.renderer.write().update_texture(&self.device, &self.queue, *id, delta));
        }
        changes.clear();
    }

    /// Waits for the picture of one frame. `None` if the device fails.
    pub fn draw(&self, context: &Context, shapes: Vec<ClippedShape>) -> Option<ColorImage> {
        let pixels_per_point = context.pixels_per_point();
        let [width, height] =
            <[f32; 2]>::from(context.viewport_rect().size() * pixels_per_point).map(|side| side.round() as u32);
        let (meshes, mut renderer) = (context.tessellate(shapes, pixels_per_point), self.renderer.write());
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let target = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let screen = ScreenDescriptor { size_in_pixels: [width, height], pixels_per_point };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let prepared = renderer.update_buffers(&self.device, &self.queue, &mut encoder, &meshes, &screen);
        let (view, clear) = (&target.create_view(&Default::default()), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        let ops = wgpu::Operations { load: clear, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.queue.submit(prepared.into_iter().chain([encoder.finish()]));
        self.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        mapped.recv().ok()?.ok()?;
        let rows = buffer.get_mapped_range(..).ok()?;
        let bytes = Vec::from_iter(rows.chunks(row as usize).flat_map(|row| &row[..4 * width as usize]).copied());
        Some(ColorImage::from_rgba_premultiplied([width as usize, height as usize], &bytes))
    }
}
