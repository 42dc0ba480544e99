//! The widget that shows which way the axes point, and looks along one at a click.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::Projection;
use crate::command::Side;
use crate::theme;

/// Those of x, y and z.
pub const COLOURS: [Color32; 3] =
    [Color32::from_rgb(232, 84, 96), Color32::from_rgb(134, 200, 62), Color32::from_rgb(74, 144, 240)];

/// The length of an axis and the radius of a ball, in points.
const ARM: f32 = 28.0;
const BALL: f32 = 8.0;

/// Gives the side that was clicked.
pub fn show(ui: &Ui, painter: &Painter, projection: &Projection) -> Option<Side> {
    let middle = projection.rect.right_top() + (ARM + BALL + 12.0) * vec2(-1.0, 1.0);
    let mut sides = Side::ALL.map(|side| (side, (projection.rotation.inverse() * side.direction()).as_vec3()));
    sides.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    painter.circle_filled(middle, ARM + BALL + 3.0, theme::DEEPEST.gamma_multiply(0.4));
    let mut clicked = None;
    for (side, seen) in sides {
        let (at, axis) = (middle + ARM * vec2(seen.x, -seen.y), side.direction().abs().max_position());
        let label = format!("View from the {}", format!("{side:?}").to_lowercase());
        let response =
            ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * BALL)), ui.id().with(&label), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        let colour = theme::PANEL.lerp_to_gamma(COLOURS[axis], 0.8 + 0.2 * seen.z);
        let ink = if response.hovered() { theme::BRIGHT } else { theme::DEEPEST };
        if side.direction()[axis] > 0.0 {
            painter.line_segment([middle, at], Stroke::new(2.0, colour));
            painter.circle_filled(at, BALL, colour);
            painter.text(at, Align2::CENTER_CENTER, ["X", "Y", "Z"][axis], FontId::proportional(11.0), ink);
        } else {
            let rim = if response.hovered() { theme::BRIGHT } else { colour };
            painter.circle(at, BALL - 1.5, theme::DEEPEST.lerp_to_gamma(colour, 0.3), Stroke::new(1.2, rim));
        }
        // Of the two that lie along the line of sight, a click is for the one that isn't in use.
        let wanted = if seen.z > 0.9999 { side.opposite() } else { side };
        clicked = clicked.or(response.on_hover_cursor(CursorIcon::PointingHand).clicked().then_some(wanted));
    }
    clicked
}
