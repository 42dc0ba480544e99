//! How the mouse, the trackpad and the keys of flight move the view.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Response, Ui, Vec2};
use glam::DVec3;

use super::view::View;

/// The points of a drag or a scroll that magnify by e, and those that a notch of the wheel counts for.
const ZOOM: f32 = 200.0;
const NOTCH: f32 = 36.0;
/// Each key's way to fly, as the eye sees it.
const FLIGHT: [(Key, DVec3); 6] = [
    (Key::W, DVec3::NEG_Z),
    (Key::S, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];

/// What the user has asked of the view in one frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Motion {
    orbit: Vec2,
    pan: Vec2,
    /// The logarithms of how much to magnify, towards the pointer and towards the middle.
    zoom: f32,
    dolly: f32,
    look: Vec2,
    /// In distances to the pivot.
    flight: DVec3,
}

impl Motion {
    /// `dragged` is the left button's, which does as the middle one. While the view `is_flying`, an orbit looks round.
    pub fn read(ui: &Ui, response: &Response, dragged: Vec2, is_flying: bool) -> Self {
        let (mut motion, drag) = (Self::default(), response.drag_delta());
        let dragged = if response.dragged_by(PointerButton::Middle) { drag } else { dragged };
        let is_looking = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        let is_hovered = response.contains_pointer();
        ui.input(|input| {
            motion.drag(dragged, input.modifiers);
            for event in input.events.iter().filter(|_| is_hovered) {
                match *event {
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } if modifiers.command => {
                        motion.zoom += delta.y / ZOOM;
                    }
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } => {
                        motion.drag(delta, modifiers);
                    }
                    Event::MouseWheel { delta, .. } => motion.zoom += delta.y * NOTCH / ZOOM,
                    Event::Zoom(factor) => motion.zoom += factor.ln(),
                    _ => {}
                }
            }
            if is_flying || is_looking {
                motion.look = std::mem::take(&mut motion.orbit) + if is_looking { drag } else { Vec2::ZERO };
                let way: DVec3 = FLIGHT.iter().filter(|(key, _)| input.key_down(*key)).map(|(_, way)| *way).sum();
                let speed = if input.modifiers.shift { 2.0 } else { 0.5 };
                motion.flight = way * speed * f64::from(input.stable_dt.min(0.1));
            }
        });
        motion
    }

    fn drag(&mut self, by: Vec2, modifiers: Modifiers) {
        if modifiers.shift {
            self.pan += by;
        } else if modifiers.command {
            self.dolly -= by.y / ZOOM;
        } else {
            self.orbit += by;
        }
    }

    pub fn is_still(&self) -> bool {
        *self == Self::default()
    }

    pub fn only_orbits(&self) -> bool {
        Self { orbit: Vec2::ZERO, ..*self }.is_still()
    }

    /// How much it magnifies and slides a flat picture, if that is all that it does.
    pub fn slide(&self) -> Option<(f32, Vec2)> {
        let is_flat = (self.orbit, self.look, self.flight) == Default::default();
        is_flat.then_some(((self.zoom + self.dolly).exp(), self.pan))
    }

    pub fn apply(&self, view: &mut View, response: &Response) {
        let rect = response.rect;
        view.orbit(self.orbit);
        view.look(self.look);
        view.pan(self.pan, rect);
        view.zoom(self.zoom.exp().into(), response.hover_pos().unwrap_or(rect.center()), rect);
        view.zoom(self.dolly.exp().into(), rect.center(), rect);
        let level = view.rotation() * self.flight.with_y(0.0);
        view.pivot += (level + self.flight.y * DVec3::Y) * view.distance;
    }
}
