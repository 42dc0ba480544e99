//! What a mesh is drawn on, before the result is copied to a plan's texture.

use wgpu::{TextureFormat, TextureUsages};

/// A plan's textures are shared between passes, and would be slower on some GPUs if all could be drawn on.
pub(crate) struct Canvas {
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    pub const COLOUR: TextureFormat = TextureFormat::Rgba32Float;
    const DEPTH: TextureFormat = TextureFormat::Depth32Float;

    pub fn depth_state(is_written: bool, test: wgpu::CompareFunction) -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format: Self::DEPTH,
            depth_write_enabled: Some(is_written),
            depth_compare: Some(test),
            stencil: Default::default(),
            bias: Default::default(),
        }
    }

    pub fn new(device: &wgpu::Device, size: wgpu::Extent3d) -> Self {
        let view = |format, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("canvas"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        Self { colour: view(Self::COLOUR, TextureUsages::COPY_SRC), depth: view(Self::DEPTH, TextureUsages::empty()) }
    }

    /// Clears it, lets `draw` record into it, and copies the result to `target`.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
        draw: impl FnOnce(wgpu::RenderPass<'_>),
    ) {
        let colour = wgpu::RenderPassColorAttachment {
            view: &self.colour,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        };
        draw(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth),
            timestamp_writes,
            ..Default::default()
        }));
        encoder.copy_texture_to_texture(self.colour.texture().as_image_copy(), target.as_image_copy(), target.size());
    }
}
