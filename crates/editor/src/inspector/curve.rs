//! Editors for a curve: the graph of a function, or the numbers of a course or a spline that the viewer drags.

use eddyline_graph::{Curve, Spline};
use egui::emath::RectTransform;
use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as icons;

use super::widgets::{self, MENU_WIDTH, Number, Typed};
use crate::points::{self, Gesture};
use crate::theme;
use crate::viewer::rounded;

/// A function's graph, with `range` along both axes. Its points stay in order, so each x has one y.
pub fn function(ui: &mut Ui, name: &str, old: &Curve, (low, high): (f64, f64)) -> Option<Curve> {
    let width = ui.available_width() - MENU_WIDTH + 3.0;
    let (rect, _) = ui.allocate_exact_size(vec2(width, width.min(150.0)), Sense::hover());
    let (painter, inner) = (ui.painter_at(rect), rect.shrink(10.0));
    let bounds = Rect::from_x_y_ranges(low as f32..=high as f32, low as f32..=high as f32);
    let to_screen = RectTransform::from_to(bounds, Rect::from_min_max(inner.left_bottom(), inner.right_top()));
    painter.rect_filled(rect, 4.0, theme::DEEPEST);
    let rule = Stroke::new(1.0, theme::CARD);
    for at in (0..=4).map(|quarter| inner.min + inner.size() * quarter as f32 / 4.0) {
        painter.vline(at.x, inner.y_range(), rule);
        painter.hline(inner.x_range(), at.y, rule);
    }
    painter.line_segment([inner.left_bottom(), inner.right_top()], rule);
    for corner in [Align2::LEFT_TOP, Align2::RIGHT_BOTTOM] {
        let at = corner.pos_in_rect(&inner.shrink(3.0));
        painter.text(at, corner, theme::figure(high), FontId::proportional(10.0), theme::DIM);
    }

    let on_screen = |[x, y, _]: [f64; 3]| to_screen * pos2(x as f32, y as f32);
    let mut points = old.points.clone();
    let (index, at) = match points::show(ui, &painter, name, old, on_screen)? {
        Gesture::Remove(index) => {
            points.remove(index);
            return Some(Curve { points });
        }
        Gesture::Move(index, to) => (index, to),
        Gesture::Insert(index, at) => {
            points.insert(index, [0.0, 0.0, 1.0]);
            (index, at)
        }
    };
    let Pos2 { x, y } = to_screen.inverse() * at;
    let grain = bounds.width() / 200.0;
    let least = index.checked_sub(1).map_or(low as f32, |before| points[before][0] as f32 + grain);
    let most = points.get(index + 1).map_or(high as f32, |after| after[0] as f32 - grain);
    points[index][0] = rounded(x.max(least).min(most), grain);
    points[index][1] = rounded(y, grain).max(low).min(high);
    (least <= most).then_some(Curve { points })
}

pub fn course(ui: &mut Ui, name: &str, old: &Curve) -> Option<Curve> {
    rows(ui, name, "Points: x, y and weight", ["x", "y", "weight"], &old.points).map(|points| Curve { points })
}

pub fn spline(ui: &mut Ui, name: &str, old: &Spline) -> Option<Spline> {
    let mut is_closed = old.is_closed;
    ui.checkbox(&mut is_closed, "Closed");
    let points = rows(ui, name, "Points: x, y, z and weight", ["x", "y", "z", "weight"], &old.points);
    (points.is_some() || is_closed != old.is_closed)
        .then(|| Spline { points: points.unwrap_or_else(|| old.points.clone()), is_closed })
}

/// A row for each point, under a heading that opens.
fn rows<const N: usize>(
    ui: &mut Ui,
    name: &str,
    heading: &str,
    parts: [&str; N],
    old: &[[f64; N]],
) -> Option<Vec<[f64; N]>> {
    let mut points = old.to_vec();
    egui::CollapsingHeader::new(egui::RichText::new(heading).size(12.0).weak()).show_unindented(ui, |ui| {
        let rows = points.iter_mut().enumerate();
        let removed = rows.filter_map(|(index, point)| row(ui, name, index, &parts, point).then_some(index)).last();
        removed.filter(|_| points.len() > 2).map(|index| points.remove(index))
    });
    (points != old).then_some(points)
}

/// Says whether the point is to be removed.
fn row(ui: &mut Ui, curve: &str, index: usize, parts: &[&str], point: &mut [f64]) -> bool {
    let numbers = |ui: &mut Ui| {
        let width = (ui.available_width() - MENU_WIDTH + 3.0) / parts.len() as f32 - 3.0;
        for (number, part) in point.iter_mut().zip(parts) {
            let name = &format!("{curve} {} {part}", index + 1);
            let field = Number { name, range: None, limit: None, is_whole: false, unit: "" };
            if let Some(Typed::Number(new)) = field.show(ui, *number, width) {
                *number = new;
            }
        }
        theme::icon_button(ui, icons::X, "Remove the point", false).clicked()
    };
    widgets::row(ui, &format!("   {}", index + 1), "", false, numbers).0
}
