//! A plan's resources on a device.

use std::borrow::Cow;

use eddyline_compile::{Format, Resource, Storage};
use half::f16;
use half::vec::HalfFloatVecExt;
use wgpu::{BufferUsages, TextureDimension, TextureFormat, TextureUsages};

use crate::Gpu;

/// Places in the arena are counted in units of this many bytes.
pub(crate) const ARENA_UNIT: u64 = 16;

#[derive(Clone)]
pub(crate) struct Store {
    pub planned: Resource,
    pub memory: Memory,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    Texture(wgpu::TextureView),
    /// With the offset of its first byte.
    Buffer(wgpu::Buffer, u64),
}

/// Some whole rows or slices of a texture, as they lie in a buffer.
pub(crate) struct Region<'a> {
    pub texels: wgpu::TexelCopyTextureInfo<'a>,
    pub size: wgpu::Extent3d,
    pub layout: wgpu::TexelCopyBufferLayout,
    pub bytes: u64,
}

impl Store {
    /// The stores of a plan's resources, and the arena that the small ones lie in.
    pub fn all(gpu: &Gpu, resources: &[Resource]) -> (Vec<Self>, wgpu::Buffer) {
        let room = |planned: &Resource| planned.bytes().next_multiple_of(ARENA_UNIT);
        let bytes: u64 = resources.iter().filter(|planned| planned.is_in_arena()).map(room).sum();
        let (arena, mut end) = (buffer(gpu, "arena", bytes.max(ARENA_UNIT)), 0);
        let store = |&planned: &Resource| {
            if !planned.is_in_arena() {
                return Self::new(gpu, planned);
            }
            end += room(&planned);
            Self { planned, memory: Memory::Buffer(arena.clone(), end - room(&planned)) }
        };
        (resources.iter().map(store).collect(), arena.clone())
    }

    /// One that has its memory to itself.
    pub fn new(gpu: &Gpu, planned: Resource) -> Self {
        match planned.storage {
            Storage::Texture | Storage::Strips => Self::texture_in(gpu, planned, format(planned.texels().format)),
            Storage::Buffer | Storage::Arena => {
                let memory = Memory::Buffer(buffer(gpu, &planned.to_string(), planned.bytes()), 0);
                Self { planned: planned.stored_as(Storage::Buffer), memory }
            }
        }
    }

    /// As another program expects it: with one entry to a texel, and a picture marked as sRGB.
    pub fn for_others(gpu: &Gpu, planned: Resource) -> Self {
        let format =
            if planned.format == Format::Rgba8 { TextureFormat::Rgba8UnormSrgb } else { format(planned.format) };
        Self::texture_in(gpu, planned.stored_as(Storage::Texture), format)
    }

    fn texture_in(gpu: &Gpu, planned: Resource, format: TextureFormat) -> Self {
        let [width, height, depth_or_array_layers] = planned.texels().size;
        let is_picture = planned.format == Format::Rgba8;
        let written = if is_picture { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::STORAGE_BINDING };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&planned.to_string()),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: if planned.is_3d { TextureDimension::D3 } else { TextureDimension::D2 },
            format,
            usage: written | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self { planned, memory: Memory::Texture(texture.create_view(&Default::default())) }
    }

    /// Its view, if it must be a texture.
    pub fn view(&self) -> &wgpu::TextureView {
        let Memory::Texture(view) = &self.memory else { unreachable!("the plan has made it a texture") };
        view
    }

    /// Its buffer and where it starts in that, if it must lie in one.
    pub fn buffer(&self) -> (&wgpu::Buffer, u64) {
        let Memory::Buffer(buffer, offset) = &self.memory else { unreachable!("the plan has put it in a buffer") };
        (buffer, *offset)
    }

    /// The length of a row of its texels.
    pub fn row_bytes(&self) -> u32 {
        let texels = self.planned.texels();
        texels.size[0] * texels.format.texel_bytes() as u32
    }

    /// Its texture in order, cut into regions of at most `most` bytes if their rows are `pitch` bytes apart.
    pub fn regions(&self, pitch: u32, most: u64) -> impl Iterator<Item = Region<'_>> {
        let (texture, [width, height, depth]) = (self.view().texture(), self.planned.texels().size);
        let fitting = (most / u64::from(pitch)).clamp(1, u32::MAX.into()) as u32;
        let (rows, slices) = (fitting.min(height), (fitting / height).max(1));
        let corners = (0..depth).step_by(slices as usize);
        corners.flat_map(move |z| (0..height).step_by(rows as usize).map(move |y| (y, z))).map(move |(y, z)| {
            let (rows, slices) = (rows.min(height - y), slices.min(depth - z));
            Region {
                texels: wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z }, ..texture.as_image_copy() },
                size: wgpu::Extent3d { width, height: rows, depth_or_array_layers: slices },
                layout: wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(pitch),
                    rows_per_image: Some(rows),
                },
                bytes: u64::from(pitch) * u64::from(rows) * u64::from(slices),
            }
        })
    }

    /// Fills it with floats from `channels` numbers an entry, dropping or zeroing the rest. Entries past their end are zero.
    pub fn fill(&self, gpu: &Gpu, values: &[f32], channels: usize) {
        let kept = self.planned.format.channels();
        let fit = |given: &[f32]| std::array::from_fn::<_, 4, _>(|index| given.get(index).copied().unwrap_or(0.0));
        let mut entries: Cow<'_, [f32]> = if channels == kept {
            values.into()
        } else {
            values.chunks_exact(channels).flat_map(|given| fit(given).into_iter().take(kept)).collect()
        };
        let length = self.planned.entries() as usize * kept;
        if entries.len() < length {
            entries.to_mut().resize(length, 0.0);
        }
        match (self.planned.storage, self.planned.format) {
            (Storage::Strips, _) => self.write(gpu, bytemuck::cast_slice(&self.in_strips(&entries))),
            (_, Format::F16(_)) => self.write(gpu, bytemuck::cast_slice(&Vec::<f16>::from_f32_slice(&entries))),
            _ => self.write(gpu, bytemuck::cast_slice(&entries)),
        }
    }

    /// Sets its first bytes, or a texture's whole, ahead of the next submission.
    pub fn write(&self, gpu: &Gpu, mut bytes: &[u8]) {
        if let Memory::Buffer(buffer, offset) = &self.memory {
            return gpu.queue.write_buffer(buffer, *offset, bytes);
        }
        for region in self.regions(self.row_bytes(), gpu.largest_transfer() / 2) {
            gpu.queue.write_texture(region.texels, &bytes[..region.bytes as usize], region.layout, region.size);
            bytes = &bytes[region.bytes as usize..];
        }
    }

    /// The last strip of each row is filled out with the row's last value.
    fn in_strips(&self, values: &[f32]) -> Vec<f32> {
        let width = self.planned.size[0] as usize;
        let padded =
            values.chunks_exact(width).flat_map(|row| (0..width.next_multiple_of(4)).map(|x| row[x.min(width - 1)]));
        padded.collect()
    }
}

pub(crate) fn buffer(gpu: &Gpu, label: &str, size: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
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
        Format::U32(_) => unreachable!("integers lie in buffers"),
    }
}
