//! A take: the frames that were cached at one moment, kept to compare with whatever the graph becomes.

use std::sync::Arc;

use eddyline_graph::{Document, Element};
use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use wgpu::FilterMode;

use crate::live::{Film, Live, Report};
use crate::picture::{Picture, Registry};
use crate::session::Session;
use crate::theme;
use crate::viewer::overlays;

pub struct Take {
    pub film: Arc<Film>,
    /// The graph that made it.
    document: Document,
    /// The share of the picture, from the left, that shows the take.
    wipe: f32,
    is_shown: bool,
    registry: Registry,
}

/// The buttons that keep a take, show it and drop it, from right to left.
pub fn bar(ui: &mut Ui, take: &mut Option<Take>, session: &mut Session, live: &Live) {
    let Some(kept) = take else {
        if theme::icon_button(ui, icons::FILM_SLATE, "Keep a take, to compare with", false).clicked() {
            *take = Take::of(session, &live.report);
        }
        return;
    };
    let button = theme::icon_button(ui, icons::FILM_SLATE, "The take", kept.is_shown);
    let mut is_dropped = false;
    egui::Popup::menu(&button).show(|ui| {
        ui.weak(format!("It has {}", kept.film.describe()));
        ui.checkbox(&mut kept.is_shown, "Wipe");
        if ui.button("Keep this one instead").clicked()
            && let Some(new) = Take::of(session, &live.report)
        {
            *kept = new;
        }
        if ui.button("Go back to its graph").clicked() {
            session.edit_document(|document| Ok(std::mem::replace(document, kept.document.clone())));
        }
        is_dropped = ui.button("Drop it").clicked();
    });
    take.take_if(|_| is_dropped);
}

impl Take {
    fn of(session: &mut Session, report: &Report) -> Option<Self> {
        if report.film.is_empty() || report.surveyed != session.revision || report.sight.is_some() {
            session.complain("A take is the cached frames, and there are none. Play from the start first, and in 3D through the camera");
            return None;
        }
        session.say(format!("The take has {}", report.film.describe()));
        let (film, document) = (report.film.clone(), session.document().clone());
        Some(Self { film, document, wipe: 0.5, is_shown: true, registry: Registry::default() })
    }

    /// Its picture of the frame that the viewer shows.
    pub fn picture(&self, report: &Report) -> Option<&Arc<Picture>> {
        self.film.get(report.pictured).filter(|_| self.is_shown).map(|still| &still.picture)
    }

    /// Lays it over the left of the picture that fills `rect`, with a divider to drag.
    pub fn show(&mut self, ui: &Ui, area: Rect, rect: Rect, has_checkers: bool, report: &Report) {
        let (painter, seen) = (ui.painter_at(area), rect.intersect(area));
        if !self.is_shown || !seen.is_positive() {
            return;
        }
        let Some(picture) = self.picture(report).cloned() else {
            let text = format!("The take has no frame {}", report.pictured);
            overlays::announce(ui, "take", seen, &text);
            return overlays::chip(&painter, seen.center_top() + vec2(0.0, 10.0), Align2::CENTER_TOP, text, theme::DIM);
        };
        let x = egui::lerp(seen.x_range(), self.wipe);
        let (left, [width, height]) =
            (painter.with_clip_rect(seen.with_max_x(x)), picture.size().map(|side| side as f32));
        let fitted =
            Rect::from_center_size(rect.center(), vec2(width, height) * (rect.size() / vec2(width, height)).min_elem());
        overlays::backdrop(&left, rect, has_checkers && picture.form.element == Element::Colour);
        if let Some(texture) = self.registry.set(ui.ctx(), "take", &picture, FilterMode::Linear) {
            left.image(texture, fitted, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }

        let grip = Rect::from_x_y_ranges(x - 6.0..=x + 6.0, seen.y_range());
        let divider =
            ui.interact(grip, ui.id().with("wipe"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
        divider.widget_info(|| egui::WidgetInfo::slider(true, self.wipe.into(), "The wipe"));
        if let Some(at) = divider.interact_pointer_pos() {
            self.wipe = egui::remap_clamp(at.x, seen.x_range(), 0.0..=1.0);
        }
        let colour = if divider.hovered() || divider.dragged() { theme::ACCENT } else { theme::BRIGHT };
        painter.vline(x, seen.y_range(), Stroke::new(1.5, colour));
        for (name, corner, side) in [("Take", Align2::RIGHT_BOTTOM, -1.0), ("Now", Align2::LEFT_BOTTOM, 1.0)] {
            overlays::chip(&painter, pos2(x + 8.0 * side, seen.bottom() - 10.0), corner, name.into(), theme::TEXT);
        }
    }
}
