//! Draws a spline afresh, by one stroke or by a click for each point.

use eddyline_graph::{Curve, Spline};
use egui::{CursorIcon, PointerButton, Pos2, Stroke, pos2};
use glam::DVec3;

use super::{place, point};
use crate::theme;
use crate::viewer::distance_to_segment;
use crate::viewport::Overlay;

/// In points on the screen: how far a spline may stray from its stroke, and how near its start a stroke ends to close it.
const TOLERANCE: f32 = 4.0;
const REACH: f32 = 14.0;
/// The most points that a stroke becomes.
const MOST_POINTS: usize = 200;
const HINT: &str = "Drag to draw the path, or click each of its points · end at its start to close it · Enter puts the pencil down · Alt+drag orbits";

#[derive(Default)]
pub struct Pencil {
    stroke: Vec<Pos2>,
    clicks: Clicks,
    pub is_done: bool,
}

#[derive(Default)]
enum Clicks {
    #[default]
    None,
    /// One point is no spline, so the old one stays in the document until the next.
    First([f64; 4]),
    /// Each goes on from the spline's end.
    More,
}

impl Pencil {
    pub fn hides_the_old(&self) -> bool {
        !self.stroke.is_empty() || matches!(self.clicks, Clicks::First(_))
    }

    /// It draws across the view, at the depth of `middle` or of the last click. Gives the spline whenever that changes.
    pub fn show(&mut self, overlay: &mut Overlay<'_>, old: &Spline, middle: DVec3) -> Option<Spline> {
        let (response, view) = (overlay.response, overlay.projection);
        let last = match &self.clicks {
            Clicks::None => None,
            Clicks::First(first) => Some(place(first)),
            Clicks::More => old.points.last().map(place),
        };
        if let Some(from) = last.and_then(|last| view.project(last)) {
            overlay.painter.circle_filled(from, 4.0, theme::ACCENT);
            overlay
                .painter
                .extend(response.hover_pos().map(|to| egui::Shape::line_segment([from, to], (1.0, theme::DIM))));
        }
        if std::mem::replace(&mut overlay.has_pointer, true) {
            return None;
        }
        overlay.hint = HINT;
        response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let depth = last.or(Some(middle)).filter(|it| view.project(*it).is_some()).unwrap_or(view.eye + view.forward());
        let in_space = |at: Pos2| Some(point(view.ray(at).meet_plane(depth, view.forward())?, 1.0, &view));

        if response.dragged_by(PointerButton::Primary) {
            let start = overlay.ui.input(|input| input.pointer.press_origin()).filter(|_| self.stroke.is_empty());
            self.stroke.extend(start.into_iter().chain(response.interact_pointer_pos()));
            self.stroke.dedup();
            overlay.painter.line(self.stroke.clone(), Stroke::new(2.0, theme::ACCENT));
        } else if !self.stroke.is_empty() {
            let (kept, is_closed) = fitted(&std::mem::take(&mut self.stroke))?;
            self.is_done = true;
            return Some(Spline { points: kept.into_iter().map(in_space).collect::<Option<_>>()?, is_closed });
        }
        let at = response.interact_pointer_pos().filter(|_| response.clicked())?;
        let is_at = |point: &[f64; 4]| view.project(place(point)).is_some_and(|seen| seen.distance(at) < 0.5 * REACH);
        match self.clicks {
            Clicks::None => self.clicks = Clicks::First(in_space(at)?),
            Clicks::First(first) if !is_at(&first) => {
                self.clicks = Clicks::More;
                return Some(Spline { points: vec![first, in_space(at)?], is_closed: false });
            }
            Clicks::First(_) => {}
            Clicks::More if old.points.last().is_some_and(is_at) => self.is_done = true,
            Clicks::More => {
                self.is_done = old.points.len() > 2 && is_at(&old.points[0]);
                let points = old.points.iter().copied().chain(in_space(at).filter(|_| !self.is_done)).collect();
                return Some(Spline { points, is_closed: self.is_done });
            }
        }
        None
    }
}

/// A few of a stroke's points whose spline keeps near to it, and whether that is closed. A slip of the hand has none.
///
/// The farthest point is taken until none is too far, as by Douglas and Peucker, but measured from the curve itself.
fn fitted(stroke: &[Pos2]) -> Option<(Vec<Pos2>, bool)> {
    let (start, end) = (stroke[0], stroke[stroke.len() - 1]);
    let (farthest, reach) =
        stroke.iter().map(|at| at.distance(start)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    if reach < 2.0 * REACH {
        return None;
    }
    let is_closed = end.distance(start) < REACH;
    let mut kept = if is_closed { vec![0, farthest, stroke.len() - 1] } else { vec![0, stroke.len() - 1] };
    while kept.len() < MOST_POINTS {
        let points = kept.iter().map(|&index| [stroke[index].x.into(), stroke[index].y.into(), 1.0]).collect();
        let line = Vec::from_iter(Curve { points }.polyline().into_iter().map(|[x, y, _]| pos2(x as f32, y as f32)));
        let spans = line.windows(Spline::STEPS_PER_SPAN + 1).step_by(Spline::STEPS_PER_SPAN);
        let errors = kept.windows(2).zip(spans).flat_map(|(ends, span)| {
            let error = move |index: usize| {
                span.windows(2).map(move |pair| distance_to_segment(stroke[index], [pair[0], pair[1]]))
            };
            (ends[0] + 1..ends[1]).map(move |index| (index, error(index).fold(f32::INFINITY, f32::min)))
        });
        let Some((worst, _)) = errors.filter(|(_, error)| *error > TOLERANCE).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        kept.insert(kept.partition_point(|&index| index < worst), worst);
    }
    kept.truncate(kept.len() - usize::from(is_closed));
    Some((kept.into_iter().map(|index| stroke[index]).collect(), is_closed))
}

#[cfg(test)]
mod tests {
    use egui::Vec2;

    use super::*;

    #[test]
    fn a_shaky_circle_becomes_a_few_points_on_a_closed_one() {
        let shaky = |step: u16| (200.0 + f32::from(step % 3) - 1.0) * Vec2::angled(f32::from(step).to_radians());
        let (kept, is_closed) = fitted(&Vec::from_iter((0..359).map(|step| shaky(step).to_pos2()))).unwrap();
        assert!(is_closed && kept.len() < 16, "{kept:?}");
        let points = kept.iter().map(|at| [at.x.into(), at.y.into(), 0.0, 1.0]).collect();
        assert!(Spline { points, is_closed }.polyline().iter().all(|[x, y, ..]| (x.hypot(*y) - 200.0).abs() < 6.0));
        assert_eq!(fitted(&[pos2(0.0, 0.0), pos2(9.0, 9.0)]), None);
    }
}
