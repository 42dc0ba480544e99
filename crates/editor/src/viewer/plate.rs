//! Chooses the picture or the footage that shows behind the effect.

use egui::Ui;
use egui_phosphor::regular as icons;

use crate::inspector::{FileFor, widgets};
use crate::live::Live;
use crate::session::Session;
use crate::theme;

/// Its path, and any reason that it can't be shown. Asks for a file if that is wanted.
pub fn bar(ui: &mut Ui, session: &mut Session, live: &Live) -> Option<FileFor> {
    let mut wants_file = None;
    super::bar(ui, |ui| {
        ui.add_space(4.0);
        ui.label("Plate");
        let width = ui.available_width() - 40.0;
        if let Some(path) = widgets::text_in(ui, &session.plate, "A picture, a video or shot.####.exr", width, false) {
            session.plate = path;
        }
        wants_file =
            theme::icon_button(ui, icons::FOLDER_OPEN, "Choose a plate", false).clicked().then_some(FileFor::Plate);
        ui.allocate_space(ui.available_size_before_wrap() * egui::Vec2::X);
    });
    if let Some(fault) = &live.report.plate_fault {
        super::bar(ui, |ui| {
            ui.add_space(4.0);
            ui.add(egui::Label::new(egui::RichText::new(theme::quoted(fault)).color(theme::ERROR)).wrap());
            ui.allocate_space(ui.available_size_before_wrap() * egui::Vec2::X);
        });
    }
    wants_file
}
