//! Paints the viewport's image, by the passes of `scenery.wgsl`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use eddyline_graph::Element;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, RenderPipeline};

use super::{Form, Picture, Pipelines, texture};

/// The shader's `Scenery`, which says what each is.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Setup {
    pub to_screen: [f32; 16],
    pub to_shot: [f32; 16],
    pub starts: [[f32; 4]; 3],
    pub directions: [[f32; 4]; 3],
    pub axes: [[f32; 4]; 2],
    pub axis_colours: [[f32; 4]; 2],
    pub ball: [f32; 4],
    pub size: [f32; 2],
    pub pixels_per_point: f32,
    pub is_orthographic: f32,
    pub picture_depth: f32,
    pub picture_opacity: f32,
    pub grid_opacity: f32,
    pub shot_scale: f32,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    pub start: [f32; 3],
    /// In points.
    pub width: f32,
    pub end: [f32; 3],
    /// The share of it that shows when it is hidden.
    pub ghost: f32,
    pub colour: [u8; 4],
}

/// All that one image of the viewport is made from.
pub struct Scenery {
    pub setup: Setup,
    pub segments: Vec<Segment>,
    pub picture: Option<Arc<Picture>>,
    pub veil: Option<wgpu::Texture>,
}

pub(super) struct Passes {
    backdrop: RenderPipeline,
    lines: RenderPipeline,
    sampler: wgpu::Sampler,
    /// It stands in for a picture or a veil that there isn't.
    blank: wgpu::TextureView,
}

impl Passes {
    fn new(device: &wgpu::Device) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("scenery.wgsl"));
        let pipeline = |[vertex, fragment]: [&str; 2], buffers: &[_], blend| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..Pipelines::FORMAT.into() })],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let segments = wgpu::VertexBufferLayout {
            array_stride: size_of::<Segment>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4],
        };
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            backdrop: pipeline(["cover", "backdrop"], &[], None),
            lines: pipeline(
                ["segment", "stroke"],
                &[Some(segments)],
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() }),
            blank: blank(device).create_view(&Default::default()),
        }
    }
}

fn blank(device: &wgpu::Device) -> wgpu::Texture {
    texture(device, [1, 3], Pipelines::FORMAT, wgpu::TextureUsages::empty())
}

impl Scenery {
    /// A picture for it to be painted in, which is the `last` if that has the size.
    pub fn canvas(&self, pipelines: &Arc<Pipelines>, last: Option<Arc<Picture>>) -> Arc<Picture> {
        let size = self.setup.size.map(|side| side as u32);
        last.filter(|last| last.size() == size).unwrap_or_else(|| {
            let (element, size) = (Element::Colour, Some(size));
            let form = Form { size, channels: 4, element, space: None, is_flowing: false, is_dotted: false };
            Arc::new(Picture::new(pipelines, &blank(&pipelines.device), form))
        })
    }

    /// Only the window's thread may, since that is the one which pauses the others.
    pub fn paint(&self, canvas: &Picture) {
        let pipelines @ Pipelines { device, queue, scenery, .. } = &*canvas.pipelines;
        let Passes { backdrop, lines, sampler, blank } = scenery.get_or_init(|| Passes::new(device));
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("scenery"), contents, usage })
        };
        let setup = buffer(bytemuck::bytes_of(&self.setup), BufferUsages::UNIFORM);
        let veil = self.veil.as_ref().map(|veil| veil.create_view(&Default::default()));
        let resources = [
            (0, setup.as_entire_binding()),
            (1, BindingResource::TextureView(veil.as_ref().unwrap_or(blank))),
            (2, BindingResource::TextureView(self.picture.as_ref().map_or(blank, |picture| &picture.image))),
            (3, BindingResource::Sampler(sampler)),
        ];
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = Pipelines::begin(&mut encoder, &canvas.image);
        if self.picture.is_some() || self.setup.grid_opacity > 0.0 {
            pipelines.take_up(&mut pass, backdrop, &resources);
            pass.draw(0..3, 0..1);
        }
        if !self.segments.is_empty() {
            pipelines.take_up(&mut pass, lines, &resources[..2]);
            pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(&self.segments), BufferUsages::VERTEX).slice(..));
            [0..4, 4..8].into_iter().for_each(|corners| pass.draw(corners, 0..self.segments.len() as u32));
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}
