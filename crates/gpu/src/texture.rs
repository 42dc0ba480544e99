//! A plan's textures on a device.

use std::borrow::Cow;

use eddyline_compile::{self as plan, Format};
use half::f16;
use half::vec::HalfFloatVecExt;
use wgpu::{TextureDimension, TextureFormat, TextureUsages};

use crate::Gpu;

#[derive(Clone)]
pub(crate) struct Texture {
    pub planned: plan::Texture,
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Texture {
    pub fn new(gpu: &Gpu, planned: plan::Texture) -> Self {
        Self::in_format(gpu, planned, format(planned.texels().format))
    }

    /// As another program expects it: with one entry to a texel, and a picture marked as sRGB.
    pub fn for_others(gpu: &Gpu, planned: plan::Texture) -> Self {
        let format =
            if planned.format == Format::Rgba8 { TextureFormat::Rgba8UnormSrgb } else { format(planned.format) };
        Self::in_format(gpu, plan::Texture { is_packed: false, ..planned }, format)
    }

    fn in_format(gpu: &Gpu, planned: plan::Texture, format: TextureFormat) -> Self {
        let texels = planned.texels();
        let [width, height, depth_or_array_layers] = texels.size;
        let written = match planned.format {
            Format::Rgba8 => TextureUsages::RENDER_ATTACHMENT,
            _ if gpu.target.renders_grids && !texels.is_3d => {
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING
            }
            _ => TextureUsages::STORAGE_BINDING,
        };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&planned.to_string()),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: if texels.is_3d { TextureDimension::D3 } else { TextureDimension::D2 },
            format,
            usage: written | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self { planned, view: texture.create_view(&Default::default()), texture }
    }

    /// Fills a texture of floats from `channels` numbers a texel, dropping or zeroing the rest.
    pub fn fill(&self, gpu: &Gpu, values: &[f32], channels: usize) {
        let kept = self.planned.format.channels();
        let fit = |given: &[f32]| std::array::from_fn::<_, 4, _>(|index| given.get(index).copied().unwrap_or(0.0));
        let texels: Cow<'_, [f32]> = if channels == kept {
            values.into()
        } else {
            values.chunks_exact(channels).flat_map(|given| fit(given).into_iter().take(kept)).collect()
        };
        let texels = if self.planned.is_packed { self.in_strips(&texels).into() } else { texels };
        let layout = self.layout(self.row_bytes());
        let write =
            |bytes: &[u8]| gpu.queue.write_texture(self.texture.as_image_copy(), bytes, layout, self.texture.size());
        if let Format::F16(_) = self.planned.format {
            write(bytemuck::cast_slice(&Vec::<f16>::from_f32_slice(&texels)));
        } else {
            write(bytemuck::cast_slice(&texels));
        }
    }

    /// The last strip of each row is filled out with the row's last value.
    fn in_strips(&self, values: &[f32]) -> Vec<f32> {
        let width = self.planned.size[0] as usize;
        let padded =
            values.chunks_exact(width).flat_map(|row| (0..width.next_multiple_of(4)).map(|x| row[x.min(width - 1)]));
        padded.collect()
    }

    pub fn row_bytes(&self) -> u32 {
        let texels = self.planned.texels();
        texels.size[0] * texels.format.texel_bytes() as u32
    }

    /// Its texels in a buffer whose rows are `pitch` bytes apart.
    pub fn layout(&self, pitch: u32) -> wgpu::TexelCopyBufferLayout {
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(self.texture.height()),
        }
    }
}

pub(crate) fn format(format: Format) -> TextureFormat {
    match format {
        Format::F32(1) => TextureFormat::R32Float,
        Format::F32(2) => TextureFormat::Rg32Float,
        Format::F32(_) => TextureFormat::Rgba32Float,
        Format::F16(1) => TextureFormat::R16Float,
        Format::F16(2) => TextureFormat::Rg16Float,
        Format::F16(_) => TextureFormat::Rgba16Float,
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
    }
}
