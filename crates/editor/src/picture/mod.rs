//! A value as the window shows it. Its numbers and its colours stay on the device, and only an [`Excerpt`] comes back.

mod excerpt;
mod pipelines;
mod registry;
mod scenery;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use eddyline_compile::{Output, Space};
use eddyline_graph::Element;
use egui::Color32;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

pub use excerpt::{Cells, Excerpt, Reader};
pub use pipelines::Pipelines;
pub use registry::{Registry, draw_with};
pub use scenery::{Scenery, Segment, Setup};

/// Evenly spaced: cool below zero, dark at it, and warm above.
const COLOUR_MAP: [Color32; 9] = [
    Color32::from_rgb(214, 250, 244),
    Color32::from_rgb(70, 184, 204),
    Color32::from_rgb(28, 110, 176),
    Color32::from_rgb(24, 48, 110),
    Color32::from_rgb(12, 12, 18),
    Color32::from_rgb(78, 24, 96),
    Color32::from_rgb(186, 54, 84),
    Color32::from_rgb(246, 142, 40),
    Color32::from_rgb(252, 246, 190),
];

/// The same for dots, which must stand out from the dark even at zero.
const DOT_MAP: [Color32; 9] = [
    Color32::from_rgb(214, 250, 244),
    Color32::from_rgb(100, 214, 214),
    Color32::from_rgb(50, 164, 214),
    Color32::from_rgb(66, 120, 200),
    Color32::from_rgb(104, 100, 140),
    Color32::from_rgb(168, 78, 170),
    Color32::from_rgb(230, 84, 104),
    Color32::from_rgb(250, 160, 54),
    Color32::from_rgb(252, 246, 190),
];

/// The side of the square of cells that a workgroup of `measure` covers.
const MEASURED_SIDE: u32 = 64;

/// What a texture's numbers are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    /// Its width and height. One value has neither.
    pub size: Option<[u32; 2]>,
    pub channels: usize,
    pub element: Element,
    /// The box that it covers, if it is a straight view of one.
    pub space: Option<Space>,
    /// Whether it is a flat vector with one more channel, for a texture that runs along it.
    pub is_flowing: bool,
    /// Whether it is of points. A scalar then has the share of them that aren't finite in y, and their cover in w.
    pub is_dotted: bool,
}

impl Form {
    pub fn of(output: &Output, element: Element) -> Self {
        let size = if let [height, width, ..] = output.shape[..] { Some([width as u32, height as u32]) } else { None };
        Self { size, channels: output.channels, element, space: None, is_flowing: false, is_dotted: false }
    }

    pub fn colour_map(&self) -> [Color32; 9] {
        if self.is_dotted { DOT_MAP } else { COLOUR_MAP }
    }

    /// Whether it is shown through the colour map.
    pub fn is_mapped(&self) -> bool {
        !self.is_flowing && !self.is_light()
    }

    fn is_light(&self) -> bool {
        matches!(self.element, Element::Colour | Element::Data(2..))
    }
}

/// A runtime's output, and the image that shows it. One picture serves for every frame.
#[derive(Debug)]
pub struct Picture {
    pub form: Form,
    pipelines: Arc<Pipelines>,
    /// Bottom row first.
    values: wgpu::TextureView,
    /// As egui wants it: top row first, in sRGB codes multiplied by alpha.
    image: wgpu::TextureView,
    uniforms: wgpu::Buffer,
    extremes: wgpu::Buffer,
    paintings: AtomicU64,
}

impl Picture {
    /// Shows the frame that `values` now holds, in the `last` picture if that is of the same thing.
    pub fn paint(
        pipelines: &Arc<Pipelines>,
        last: Option<&Arc<Self>>,
        values: &wgpu::Texture,
        form: Form,
    ) -> Arc<Self> {
        let last = last.filter(|last| last.values.texture() == values && last.form == form);
        let picture = last.cloned().unwrap_or_else(|| Arc::new(Self::new(pipelines, values, form)));
        picture.repaint();
        picture
    }

    /// The same frame, in textures that nothing paints over.
    pub fn copy(&self) -> Arc<Self> {
        let (Pipelines { gpu, device, queue, .. }, from) = (&*self.pipelines, self.values.texture());
        let values = texture(device, [from.width(), from.height()], from.format(), TextureUsages::COPY_DST);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(from.as_image_copy(), values.as_image_copy(), from.size());
        let turn = gpu.pause();
        queue.submit([encoder.finish()]);
        drop(turn);
        Self::paint(&self.pipelines, None, &values, self.form)
    }

    /// What its numbers and its image take on the device.
    pub fn bytes(&self) -> u64 {
        let bytes = |texture: &wgpu::Texture| texture.format().theoretical_memory_footprint(texture.size());
        bytes(self.values.texture()) + bytes(self.image.texture())
    }

    fn new(pipelines: &Arc<Pipelines>, values: &wgpu::Texture, form: Form) -> Self {
        let (device, label) = (&pipelines.device, Some("picture"));
        let image = texture(device, form.size.unwrap_or([1; 2]), Pipelines::FORMAT, TextureUsages::RENDER_ATTACHMENT);
        let buffer =
            |contents, usage| device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage });
        Self {
            form,
            pipelines: pipelines.clone(),
            values: values.create_view(&Default::default()),
            image: image.create_view(&Default::default()),
            uniforms: buffer(&uniforms(form), BufferUsages::UNIFORM),
            extremes: buffer(&[0; 16], BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            paintings: AtomicU64::new(0),
        }
    }

    /// The window draws on the same queue. All this is one submission, so it finds the image whole, old or new.
    fn repaint(&self) {
        let Pipelines { gpu, device, queue, measure, light, map, dots, water, .. } = &*self.pipelines;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut resources =
            vec![(0, BindingResource::TextureView(&self.values)), (1, self.uniforms.as_entire_binding())];
        if !self.form.is_light() {
            let tally = [&resources[..], &[(3, self.extremes.as_entire_binding())]].concat();
            encoder.clear_buffer(&self.extremes, 0, None);
            self.pipelines.dispatch(
                &mut encoder,
                measure,
                &tally,
                self.size().map(|side| side.div_ceil(MEASURED_SIDE)),
            );
            resources.push((2, self.extremes.as_entire_binding()));
        }
        let shade = match self.form {
            form if form.is_light() => light,
            form if form.is_dotted => dots,
            form if form.is_mapped() => map,
            _ => water,
        };
        self.pipelines.draw(&mut encoder, shade, &resources, &self.image);
        let _turn = gpu.pause();
        queue.submit([encoder.finish()]);
        self.paintings.fetch_add(1, Ordering::Release);
    }

    /// Its width and height, which are 1 for one value.
    pub fn size(&self) -> [u32; 2] {
        self.form.size.unwrap_or([1, 1])
    }
}

/// One that can be read.
fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// The shader's `Form`.
fn uniforms(form: Form) -> Vec<u8> {
    let colour_map = form.colour_map().map(Color32::to_normalized_gamma_f32);
    let [is_vector, has_alpha] = [Element::Vector, Element::Colour].map(|element| form.element == element);
    let words = [form.channels as u32, is_vector.into(), has_alpha.into(), form.is_flowing.into()];
    [bytemuck::cast_slice(&colour_map), bytemuck::cast_slice::<_, u8>(&words)].concat()
}
