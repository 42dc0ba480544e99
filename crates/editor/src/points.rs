//! The handles on a curve's points, which the viewer, the viewport and the inspector share.

use eddyline_graph::Curve;
use egui::{Color32, CursorIcon, Id, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2};

use crate::theme;
use crate::viewer::distance_to_segment;

/// How near the pointer must come to a point or to the line.
pub const REACH: f32 = 9.0;

/// What the pointer asks of a curve. Places are on the screen.
pub enum Gesture {
    Move(usize, Pos2),
    /// A new point, which is to have this index.
    Insert(usize, Pos2),
    Remove(usize),
}

/// Draws a curve, with its [`handles`].
pub fn show(
    ui: &Ui,
    painter: &Painter,
    name: &str,
    curve: &Curve,
    on_screen: impl Fn([f64; 3]) -> Pos2,
) -> Option<Gesture> {
    let points: Vec<_> = curve.points.iter().copied().map(&on_screen).collect();
    let line: Vec<_> = curve.polyline().into_iter().map(&on_screen).collect();
    painter.line(line.clone(), Stroke::new(4.0, Color32::from_black_alpha(110)));
    painter.line(line.clone(), Stroke::new(1.8, theme::ACCENT));
    handles(ui, painter, name, &points, &line)
}

/// A point is dragged, a click on the line adds one, and a right click removes one.
pub fn handles(ui: &Ui, painter: &Painter, name: &str, points: &[Pos2], line: &[Pos2]) -> Option<Gesture> {
    let id = ui.id().with(("points", name));
    let mut gesture = on_line(ui, painter, id, line, points);
    for (index, &at) in points.iter().enumerate() {
        let reach = Rect::from_center_size(at, Vec2::splat(2.0 * REACH)).intersect(painter.clip_rect());
        let handle = ui.interact(reach, id.with(index), Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Move);
        let label = || format!("Point {} of {name}", index + 1);
        handle.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label()));
        let (radius, colour) =
            if handle.hovered() || handle.dragged() { (6.0, theme::BRIGHT) } else { (4.5, theme::ACCENT) };
        painter.circle(at, radius, colour, Stroke::new(1.5, theme::DEEPEST));
        if handle.dragged_by(egui::PointerButton::Primary) && handle.drag_delta() != Vec2::ZERO {
            gesture = handle.interact_pointer_pos().map(|to| Gesture::Move(index, to));
        } else if handle.secondary_clicked() && points.len() > 2 {
            gesture = Some(Gesture::Remove(index));
        }
    }
    gesture
}

/// Offers a new point where the pointer is on the line.
fn on_line(ui: &Ui, painter: &Painter, id: Id, line: &[Pos2], points: &[Pos2]) -> Option<Gesture> {
    let at = ui.ctx().pointer_latest_pos().filter(|at| painter.clip_rect().contains(*at))?;
    let (piece, distance) = nearest_piece(line, at)?;
    if distance > REACH || points.iter().any(|point| point.distance(at) < 1.5 * REACH) {
        return None;
    }
    let spot = ui.interact(Rect::from_center_size(at, Vec2::splat(4.0 * REACH)), id, Sense::CLICK);
    if spot.hovered() {
        painter.circle(at, 4.5, theme::DEEPEST.gamma_multiply(0.6), Stroke::new(1.5, theme::BRIGHT));
    }
    let is_passed = |point: &&Pos2| nearest_piece(line, **point).is_some_and(|(theirs, _)| theirs <= piece);
    spot.clicked().then(|| Gesture::Insert(points.iter().take_while(is_passed).count().clamp(1, points.len() - 1), at))
}

/// The index of the nearest straight piece of a line, and how far away it is. Of equals, it is the last.
pub fn nearest_piece(line: &[Pos2], at: Pos2) -> Option<(usize, f32)> {
    let distances = line.windows(2).map(|pair| distance_to_segment(at, [pair[0], pair[1]]));
    distances.enumerate().rev().min_by(|a, b| a.1.total_cmp(&b.1))
}
