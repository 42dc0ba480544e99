//! The passes of `picture.wgsl`, on the window's device.

use std::fmt;
use std::sync::OnceLock;

use eddyline_gpu::Gpu;
use wgpu::{BindingResource, CommandEncoder, ComputePipeline, RenderPass, RenderPipeline};

use super::scenery::Passes;

/// Each with its binding's number.
type Resources<'a> = [(u32, BindingResource<'a>)];

pub struct Pipelines {
    pub(super) gpu: Gpu,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) measure: ComputePipeline,
    pub(super) gather: ComputePipeline,
    pub(super) light: RenderPipeline,
    pub(super) map: RenderPipeline,
    pub(super) dots: RenderPipeline,
    pub(super) water: RenderPipeline,
    /// Made when the viewport is first drawn.
    pub(super) scenery: OnceLock<Passes>,
}

impl Pipelines {
    pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu) -> Self {
        let (_, _, device, queue) = gpu.handles();
        let module = &device.create_shader_module(wgpu::include_wgsl!("picture.wgsl"));
        let [measure, gather] = ["measure", "gather"].map(Some).map(|entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: entry_point,
                layout: None,
                module,
                entry_point,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let [light, map, dots, water] = ["light", "map", "dots", "water"].map(Some).map(|entry_point| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: entry_point,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    targets: &[Some(Self::FORMAT.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        Self { gpu: gpu.clone(), device, queue, measure, gather, light, map, dots, water, scenery: OnceLock::new() }
    }

    pub(super) fn dispatch(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &ComputePipeline,
        resources: &Resources<'_>,
        [across, up]: [u32; 2],
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(across, up, 1);
    }

    /// Shades every texel of `target`.
    pub(super) fn draw(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &RenderPipeline,
        resources: &Resources<'_>,
        target: &wgpu::TextureView,
    ) {
        let mut pass = Self::begin(encoder, target);
        self.take_up(&mut pass, pipeline, resources);
        pass.draw(0..3, 0..1);
    }

    /// A pass that starts by clearing `target`.
    pub(super) fn begin<'a>(encoder: &'a mut CommandEncoder, target: &wgpu::TextureView) -> RenderPass<'a> {
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }

    pub(super) fn take_up(&self, pass: &mut RenderPass<'_>, pipeline: &RenderPipeline, resources: &Resources<'_>) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
    }

    fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &Resources<'_>) -> wgpu::BindGroup {
        let entries = resources.iter().cloned().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }
}

impl fmt::Debug for Pipelines {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pipelines").finish_non_exhaustive()
    }
}
