//! The 3D view: the effect from anywhere, with the things that make it drawn in place.

#![allow(dead_code, reason = "the tools that use the rest are yet to come")]

mod drawing;
mod navigation;
mod projection;
mod view;

use egui::{Color32, Key, Painter, PointerButton, Response, Sense, Stroke, Ui};

use crate::live::Live;
use crate::session::Session;
use crate::theme;
pub use drawing::Line;
use navigation::Motion;
pub use projection::Projection;
#[allow(unused_imports, reason = "the tools that use it are yet to come")]
pub use projection::Ray;
use view::View;

/// The plain keys that are the tools' while the pointer is over the viewport, and no command's.
pub const KEYS: &[Key] = &[];

const HINT: &str =
    "Drag orbits · Shift+drag pans · the wheel zooms · right drag and WASD fly · F frames · 0 looks through the camera";

/// What a tool has of the viewport for one frame, before the view gets the pointer.
pub struct Overlay<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    /// For handles, which nothing hides.
    pub painter: &'a Painter,
    pub projection: Projection,
    /// What is to be drawn in depth.
    pub lines: &'a mut Vec<Line>,
    /// Whether the left button is spoken for. A tool leaves it and the keys alone if so, and sets this while it wants them.
    pub has_pointer: bool,
    /// What the pointer can do, for the status bar.
    pub hint: &'static str,
}

#[derive(Default)]
pub struct Viewport {
    view: View,
    /// Those of the last frame.
    lines: Vec<Line>,
    /// Whether the left button's drag is the view's, since no tool wanted it as it began.
    is_dragged: bool,
    pub is_hovered: bool,
}

impl Viewport {
    /// Its part of the viewer's toolbar, from right to left.
    pub fn bar(&mut self, _ui: &mut Ui, _session: &mut Session, _live: &mut Live) {}

    /// Each tool in turn draws, and may take the pointer.
    fn tools(&mut self, _overlay: &mut Overlay<'_>, _session: &mut Session, _live: &mut Live) {}

    /// Gives a hint for the status bar.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, live: &mut Live) -> &'static str {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The viewer's picture"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, theme::DEEPEST);
        self.is_hovered = response.contains_pointer();
        self.is_dragged &= response.dragged_by(PointerButton::Primary);
        let is_flying = response.dragged_by(PointerButton::Secondary);
        Motion::read(ui, &response, self.is_dragged, is_flying).apply(&mut self.view, &response);

        let (projection, beneath) = (self.view.projection(rect), painter.add(egui::Shape::Noop));
        let boxes = live.report.domain.iter().map(drawing::corners);
        let mut lines = boxes.flat_map(|corners| Line::edges(corners, Color32::from_white_alpha(40))).collect();
        let is_navigating =
            self.is_dragged || is_flying || ui.input(|input| input.modifiers.alt && !input.pointer.primary_down());
        let mut overlay = Overlay {
            ui,
            response: &response,
            painter: &painter,
            projection,
            lines: &mut lines,
            has_pointer: is_navigating,
            hint: HINT,
        };
        self.tools(&mut overlay, session, live);
        let Overlay { has_pointer, hint, .. } = overlay;
        self.is_dragged |= response.drag_started_by(PointerButton::Primary) && (is_navigating || !has_pointer);
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked() && !has_pointer) {
            session.selection = drawing::owners_at(&lines, &projection, at).into_iter().take(1).cloned().collect();
        }
        let shapes = lines.iter().flat_map(|line| {
            let is_selected = line.owner.as_ref().is_some_and(|owner| session.selection.contains(owner));
            let stroke = Stroke::new(line.width, if is_selected { theme::ACCENT } else { line.colour });
            let seen = line.segments().filter_map(|ends| projection.project_segment(ends));
            seen.map(move |ends| egui::Shape::line_segment(ends, stroke))
        });
        painter.set(beneath, Vec::from_iter(shapes));
        self.lines = lines;
        hint
    }
}
