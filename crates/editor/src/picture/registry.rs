//! Lets egui draw pictures straight from their textures.

use std::collections::HashMap;
use std::sync::Arc;

use egui::mutex::RwLock;
use egui::{Context, Id, TextureId};
use wgpu::FilterMode;

use super::Picture;

type Renderer = Arc<RwLock<egui_wgpu::Renderer>>;

/// Says what draws this context's shapes. It must be on the device that the graphs run on.
pub fn draw_with(context: &Context, renderer: Renderer) {
    context.data_mut(|data| data.insert_temp(Id::NULL, renderer));
}

/// The pictures that a panel draws, by name. Each is held until the panel is next shown, which is after it has been drawn.
#[derive(Default)]
pub struct Registry(HashMap<String, Entry>);

struct Entry {
    picture: Arc<Picture>,
    filter: FilterMode,
    renderer: Renderer,
    id: TextureId,
}

impl Registry {
    pub fn get(&self, name: &str) -> Option<TextureId> {
        self.0.get(name).map(|entry| entry.id)
    }

    /// Magnified, the picture is `filter`ed. It has no id in an interface that nothing draws.
    pub fn set(
        &mut self,
        context: &Context,
        name: &str,
        picture: &Arc<Picture>,
        filter: FilterMode,
    ) -> Option<TextureId> {
        if !self.0.get(name).is_some_and(|entry| Arc::ptr_eq(&entry.picture, picture) && entry.filter == filter) {
            let renderer: Renderer = context.data(|data| data.get_temp(Id::NULL))?;
            let sampler =
                wgpu::SamplerDescriptor { mag_filter: filter, min_filter: FilterMode::Linear, ..Default::default() };
            let device = &picture.pipelines.device;
            let id = renderer.write().register_native_texture_with_sampler_options(device, &picture.image, sampler);
            self.0.insert(name.into(), Entry { picture: picture.clone(), filter, renderer, id });
        }
        self.get(name)
    }

    /// Holds just these pictures.
    pub fn mirror(&mut self, context: &Context, pictures: &HashMap<String, Arc<Picture>>) {
        self.0.retain(|name, _| pictures.contains_key(name));
        pictures.iter().for_each(|(name, picture)| _ = self.set(context, name, picture, FilterMode::Linear));
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.renderer.write().free_texture(&self.id);
    }
}
