//! The handles that move a place which is no input, such as a point of a path.

use egui::Key;
use glam::{DQuat, DVec3};

use super::course::Course;
use super::grips::{self, Action, Grip, Lock, Mode};
use crate::viewport::Overlay;

#[derive(Default)]
pub struct Mover {
    /// With the place that it began at.
    drag: Option<(DVec3, Lock, Course)>,
}

impl Mover {
    /// Gives the new place in each frame of a drag, and the old one if that is cancelled.
    pub fn show(&mut self, overlay: &mut Overlay<'_>, place: DVec3) -> Option<DVec3> {
        let view = overlay.projection;
        let (at, modifiers, is_cancelled, is_down) = overlay.ui.input(|input| {
            (input.pointer.latest_pos(), input.modifiers, input.key_pressed(Key::Escape), input.pointer.primary_down())
        });
        let Some((start, lock, course)) = &mut self.drag else {
            let taken = grips::show(&Grip::of_mode(Mode::Move, place, DQuat::IDENTITY, false, &view), overlay);
            if let (Some(Action::Whole(_, lock)), Some(at)) = (taken, at) {
                self.drag = Some((place, lock, Course::from(at)));
            }
            return None;
        };
        at.into_iter().for_each(|at| course.follow(at, modifiers, *start, &view));
        let moved =
            *start + if is_cancelled { DVec3::ZERO } else { course.moved(*start, DQuat::IDENTITY, *lock, &view) };
        grips::paint_lock(*start, DQuat::IDENTITY, *lock, overlay);
        self.drag.take_if(|_| is_cancelled || !is_down);
        overlay.has_pointer = true;
        Some(moved)
    }
}
