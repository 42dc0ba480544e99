//! Moves, adds and removes a spline's points. A drag is written only as it ends, so nothing is planned meanwhile.

use eddyline_graph::Spline;
use egui::{Key, Pos2};
use glam::DVec4;

use super::{place, point};
use crate::points::{self, Gesture, REACH};
use crate::viewport::Overlay;
use crate::viewport::gizmos::mover::Mover;

/// Where what lies behind the eye counts as being.
const OUT_OF_SIGHT: Pos2 = Pos2::new(-1e6, -1e6);
const HINT: &str =
    "Drag a point, or click it for handles · click the line to add one · right click to remove · Ctrl+click to extend";

#[derive(Default)]
pub struct Shaping {
    /// The spline as a drag has it.
    pub draft: Option<Spline>,
    /// The point that has the handles which move it.
    picked: Option<usize>,
    mover: Mover,
    /// Whether the drag is of a point itself, and whether it has been cancelled.
    is_held: bool,
    is_cancelled: bool,
}

impl Shaping {
    /// Gives the new spline as each gesture ends.
    pub fn show(&mut self, overlay: &mut Overlay<'_>, name: &str, kept: &Spline) -> Option<Spline> {
        let (view, mut spline) = (overlay.projection, self.draft.clone().unwrap_or_else(|| kept.clone()));
        let is_taken = overlay.has_pointer;
        let picked = self.picked.filter(|&index| index < spline.points.len() && !self.is_held);
        let moved = picked.and_then(|index| Some((index, self.mover.show(overlay, place(&spline.points[index]))?)));

        let seen = |point: &[f64; 4]| view.project(place(point)).unwrap_or(OUT_OF_SIGHT);
        let (dots, fine) = (Vec::from_iter(spline.points.iter().map(seen)), spline.polyline());
        let line = Vec::from_iter(fine.iter().map(seen));
        let gesture =
            points::handles(overlay.ui, overlay.painter, name, &dots, if overlay.has_pointer { &[] } else { &line });
        let across = |at: Pos2, depth: &[f64; 4]| view.ray(at).meet_plane(place(depth), view.forward());
        let (pointer, modifiers, is_escape) =
            overlay.ui.input(|input| (input.pointer.clone(), input.modifiers, input.key_pressed(Key::Escape)));
        if !overlay.has_pointer {
            overlay.hint = HINT;
        }

        let dragged = match gesture {
            Some(Gesture::Move(index, to)) if moved.is_none() && !is_taken => {
                self.is_held = true;
                across(to, &kept.points[index]).map(|to| (index, to))
            }
            _ => moved.filter(|&(index, to)| self.draft.is_some() || to != place(&kept.points[index])),
        };
        if let Some((index, to)) = dragged {
            spline.points[index] = point(to, spline.points[index][3], &view);
            (self.draft, self.picked) = (Some(spline.clone()), Some(index));
        }
        self.is_cancelled |= is_escape && self.draft.is_some();
        self.draft.take_if(|_| self.is_cancelled);
        if pointer.primary_down() {
            return None;
        }
        (self.is_held, self.is_cancelled) = (false, false);
        if self.draft.is_some() {
            return self.draft.take().filter(|draft| draft != kept);
        }

        let at = pointer.interact_pos()?;
        let (index, beside) = match gesture {
            Some(Gesture::Remove(index)) => {
                spline.points.remove(index);
                self.picked = None;
                return Some(spline);
            }
            Some(Gesture::Insert(..)) => {
                let (piece, _) = points::nearest_piece(&line, at)?;
                let index = (piece / Spline::STEPS_PER_SPAN + 1).min(dots.len());
                (index, DVec4::from(fine[piece]).midpoint(fine[piece + 1].into()).to_array())
            }
            _ if overlay.response.clicked() && modifiers.command && !overlay.has_pointer => {
                overlay.has_pointer = true;
                let is_before = dots.first()?.distance(at) < dots.last()?.distance(at);
                if is_before { (0, spline.points[0]) } else { (dots.len(), spline.points[dots.len() - 1]) }
            }
            _ => {
                let clicked = dots.iter().position(|dot| dot.distance(at) <= REACH && pointer.primary_clicked());
                self.picked = clicked.or(self.picked);
                return None;
            }
        };
        spline.points.insert(index, point(across(at, &beside)?, (100.0 * beside[3]).round() / 100.0, &view));
        self.picked = Some(index);
        Some(spline)
    }
}
