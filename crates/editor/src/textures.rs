//! The images from files that egui has been given, by name.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};

#[derive(Default)]
pub struct Textures(HashMap<String, (Arc<ColorImage>, TextureHandle)>);

impl Textures {
    /// Uploads the image unless it is there already.
    pub fn set(&mut self, context: &egui::Context, name: &str, image: &Arc<ColorImage>) -> TextureId {
        let fresh = || (image.clone(), context.load_texture(name, image.clone(), TextureOptions::LINEAR));
        let (shown, handle) = self.0.entry(name.into()).or_insert_with(fresh);
        if !Arc::ptr_eq(shown, image) {
            *shown = image.clone();
            handle.set(image.clone(), TextureOptions::LINEAR);
        }
        handle.id()
    }
}
