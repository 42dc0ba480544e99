//! What the timeline shows of the cached frames, and the choice of how much memory they may have.

use eddyline_compile::readable_bytes;
use egui::{Color32, Painter, Rect, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::live::{Film, Live};
use crate::session::Session;
use crate::theme;

pub const USUAL_BUDGET: u64 = 1 << 30;
const BUDGETS: [u64; 6] = [0, 1 << 28, USUAL_BUDGET, 2 << 30, 4 << 30, 8 << 30];

/// Marks a film's frames along the bottom of a ruler.
pub fn mark(painter: &Painter, ruler: Rect, film: &Film, colour: Color32, x_of: impl Fn(f32) -> f32) {
    for span in film.spans() {
        let (left, right) = (x_of(*span.start() as f32 - 0.5), x_of(*span.end() as f32 + 0.5));
        painter.rect_filled(
            Rect::from_x_y_ranges(left..=right.max(left + 1.0), ruler.bottom() - 3.0..=ruler.bottom()),
            0.0,
            colour,
        );
    }
}

pub fn menu(ui: &mut Ui, session: &mut Session, live: &mut Live) {
    let report = live.report.clone();
    let button = theme::icon_button(ui, icons::DATABASE, "The cache", false);
    egui::Popup::menu(&button).show(|ui| {
        ui.label(format!("It has {}", report.film.describe()));
        let (used, room) = (readable_bytes(report.film.bytes()), readable_bytes(report.cache_budget));
        let is_cramped = report.cache_budget < live.orders.cache_budget;
        let why = if is_cramped { ", which is all that this device can spare" } else { "" };
        ui.label(RichText::new(format!("{used} of {room}{why}")).size(11.0).weak());
        ui.separator();
        for budget in BUDGETS {
            let name =
                if budget == 0 { "Keep no pictures".into() } else { format!("Up to {}", readable_bytes(budget)) };
            ui.selectable_value(&mut live.orders.cache_budget, budget, name);
        }
        ui.separator();
        let empty = ui.button("Empty it");
        session.revision += u64::from(empty.clicked());
    });
}
