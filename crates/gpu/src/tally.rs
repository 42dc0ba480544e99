//! Counts, on the device, the passes that ran to their end.
//!
//! wgpu takes a Metal command buffer that failed, as after a timeout, for one that finished. Each pass is a command
//! buffer of its own, so each adds one to a counter as its last act, and a readback brings the counter with it.

use std::collections::HashMap;

use wgpu::{BufferUsages, TextureFormat};

use crate::Error;
use crate::canvas::Canvas;

pub(crate) struct Tally {
    device: wgpu::Device,
    counter: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    compute: wgpu::ComputePipeline,
    /// For each format of target, with and without depth.
    render: HashMap<(TextureFormat, bool), wgpu::RenderPipeline>,
    recorded: u32,
}

/// What the counter must have reached by the time of a readback.
#[derive(Clone, Copy)]
pub(crate) struct Due(u32);

impl Tally {
    pub const BYTES: u64 = size_of::<u32>() as u64;

    pub fn new(device: &wgpu::Device) -> Self {
        let label = Some("tally");
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let counter = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: Self::BYTES,
            usage,
            mapped_at_creation: false,
        });
        let ty = wgpu::BufferBindingType::Storage { read_only: false };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::FRAGMENT,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        }];
        let group = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: counter.as_entire_binding() }];
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: group, entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(group)],
            immediate_size: 0,
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("tally.wgsl"));
        let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { device: device.clone(), counter, bindings, layout, module, compute, render: HashMap::new(), recorded: 0 }
    }

    pub fn end_compute(&mut self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.compute);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.recorded = self.recorded.wrapping_add(1);
    }

    /// The fragment that counts lies in the last tile that a tiling GPU comes to, and writes nothing.
    pub fn end_render(&mut self, pass: &mut wgpu::RenderPass<'_>, target: &wgpu::Texture, has_depth: bool) {
        let (module, format) = (&self.module, target.format());
        let pipeline = self.render.entry((format, has_depth)).or_insert_with(|| {
            let colour = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..format.into() };
            let depth = has_depth.then(|| Canvas::depth_state(false, wgpu::CompareFunction::Always));
            crate::pipeline::render_pipeline(&self.device, Some("tally"), &self.layout, module, colour, depth, None)
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_scissor_rect(target.width() - 1, target.height() - 1, 1, 1);
        pass.draw(0..3, 0..1);
        self.recorded = self.recorded.wrapping_add(1);
    }

    /// Copies the counter to the end of a readback's buffer. It is raised first, so that an old copy can't pass.
    pub fn report(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Due {
        self.end_compute(&mut encoder.begin_compute_pass(&Default::default()));
        encoder.copy_buffer_to_buffer(&self.counter, 0, buffer, buffer.size() - Self::BYTES, Self::BYTES);
        Due(self.recorded)
    }
}

impl Due {
    /// A fragment may run more than once, so only a shortfall is a fault.
    pub fn check(self, buffer: &[u8]) -> Result<(), Error> {
        let counted = u32::from_le_bytes(*buffer.last_chunk().expect("it has room for the counter"));
        match self.0.wrapping_sub(counted).cast_signed() {
            ..=0 => Ok(()),
            lost => Err(Error::device(format!("the GPU gave up on {lost} of its passes, for lack of time or memory"))),
        }
    }
}
