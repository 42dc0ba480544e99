//! Compiles a kernel for a device.

use std::sync::Arc;

use eddyline_compile::{Binding, Format, Kernel, Sampler, Stage};
use wgpu::{BindingType, ShaderStages, TextureViewDimension};

use crate::canvas::Canvas;
use crate::store;

#[derive(Clone)]
pub(crate) struct Pipeline {
    pub layout: wgpu::BindGroupLayout,
    pub bindings: Arc<[Binding]>,
    pub program: Program,
}

#[derive(Clone)]
pub(crate) enum Program {
    Compute(wgpu::ComputePipeline),
    Picture(wgpu::RenderPipeline),
    /// With the number of its triangles.
    Draw(wgpu::RenderPipeline, u32),
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, kernel: &Kernel, label: &str, cache: Option<&wgpu::PipelineCache>) -> Self {
        let label = Some(label);
        let visibility = match kernel.stage {
            Stage::Compute => ShaderStages::COMPUTE,
            Stage::Picture => ShaderStages::FRAGMENT,
            Stage::Draw(_) => ShaderStages::VERTEX,
        };
        let entries: Vec<_> = (0..)
            .zip(&kernel.bindings)
            .map(|(binding, &kind)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: binding_type(kind),
                count: None,
            })
            .collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let module = &module(device, kernel, label);

        let render = |format: wgpu::TextureFormat, depth| {
            render_pipeline(device, label, &pipeline_layout, module, format.into(), depth, cache)
        };
        let program = match kernel.stage {
            Stage::Compute => {
                let descriptor = wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&pipeline_layout),
                    module,
                    entry_point: None,
                    compilation_options: wgpu::PipelineCompilationOptions {
                        zero_initialize_workgroup_memory: kernel.needs_zeroed_memory,
                        ..Default::default()
                    },
                    cache,
                };
                Program::Compute(device.create_compute_pipeline(&descriptor))
            }
            Stage::Picture => Program::Picture(render(store::format(Format::Rgba8), None)),
            Stage::Draw(triangles) => {
                let depth = Canvas::depth_state(true, wgpu::CompareFunction::Less);
                Program::Draw(render(Canvas::COLOUR, Some(depth)), triangles)
            }
        };
        Self { layout, bindings: kernel.bindings.as_slice().into(), program }
    }
}

/// A pipeline of a module's one vertex and one fragment stage.
pub(crate) fn render_pipeline(
    device: &wgpu::Device,
    label: Option<&str>,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    colour: wgpu::ColorTargetState,
    depth_stencil: Option<wgpu::DepthStencilState>,
    cache: Option<&wgpu::PipelineCache>,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(colour)],
        }),
        primitive: Default::default(),
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache,
    })
}

/// wgpu adds a counter to each loop so that it surely ends, and a driver can't then unroll or drop it.
/// Few kernels need that.
#[allow(unsafe_code)]
fn module(device: &wgpu::Device, kernel: &Kernel, label: Option<&str>) -> wgpu::ShaderModule {
    let descriptor =
        wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(kernel.source.as_str().into()) };
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: kernel.has_unbounded_loops,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: the built-in nodes' loops all end, users' are counted, and every other check stays on.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

fn binding_type(binding: Binding) -> BindingType {
    let dimension = |is_3d| if is_3d { TextureViewDimension::D3 } else { TextureViewDimension::D2 };
    match binding {
        Binding::Uniforms => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        },
        Binding::Sampler(Sampler::Nearest) => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        Binding::Sampler(_) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        Binding::Read { is_3d, is_filtered } => BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: is_filtered },
            view_dimension: dimension(is_3d),
            multisampled: false,
        },
        Binding::Arena { is_written } | Binding::Buffer { is_written } => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: !is_written },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        Binding::Write { is_3d, format } => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: store::format(format),
            view_dimension: dimension(is_3d),
        },
    }
}
