//! Where the viewport looks from: a turntable round a pivot.

use egui::{Pos2, Rect, Vec2};
use glam::{DQuat, DVec3, EulerRot};

use super::Projection;

/// Degrees for each point of a drag.
const TURN: f64 = 0.4;
/// The nearest and the furthest that the eye gets from its pivot.
const DISTANCES: [f64; 2] = [1e-4, 1e6];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub pivot: DVec3,
    /// In degrees, as an `orbit` has them.
    pub azimuth: f64,
    pub elevation: f64,
    pub distance: f64,
    /// In lengths of the panel's shorter side.
    pub focal_length: f64,
    /// It then shows what lies level with the pivot at the size that perspective would.
    pub is_orthographic: bool,
}

impl Default for View {
    fn default() -> Self {
        let pivot = DVec3::splat(0.5);
        Self { pivot, azimuth: 20.0, elevation: 12.0, distance: 3.0, focal_length: 1.4, is_orthographic: false }
    }
}

impl View {
    pub fn rotation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.azimuth.to_radians(), -self.elevation.to_radians(), 0.0)
    }

    pub fn eye(&self) -> DVec3 {
        self.pivot + self.rotation() * DVec3::Z * self.distance
    }

    pub fn projection(&self, rect: Rect) -> Projection {
        let scale = self.focal_length * f64::from(rect.size().min_elem().max(1.0));
        Projection {
            rect,
            eye: self.eye(),
            rotation: self.rotation(),
            is_orthographic: self.is_orthographic,
            centre: rect.center(),
            scale: if self.is_orthographic { scale / self.distance } else { scale },
        }
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.azimuth = (self.azimuth - TURN * f64::from(drag.x) + 180.0).rem_euclid(360.0) - 180.0;
        self.elevation = (self.elevation + TURN * f64::from(drag.y)).clamp(-90.0, 90.0);
    }

    /// Turns the head, and leaves the eye where it is.
    pub fn look(&mut self, drag: Vec2) {
        let eye = self.eye();
        self.orbit(0.5 * drag);
        self.pivot += eye - self.eye();
    }

    /// What is level with the pivot follows the drag.
    pub fn pan(&mut self, drag: Vec2, rect: Rect) {
        let projection = self.projection(rect);
        let slide = projection.up() * f64::from(drag.y) - projection.right() * f64::from(drag.x);
        self.pivot += slide * projection.grain(self.pivot);
    }

    /// What is seen at `towards` stays there.
    pub fn zoom(&mut self, factor: f64, towards: Pos2, rect: Rect) {
        let projection = self.projection(rect);
        let held = projection.ray(towards).meet_plane(self.pivot, projection.forward()).unwrap_or(self.pivot);
        let distance = (self.distance / factor).clamp(DISTANCES[0], DISTANCES[1]);
        (self.pivot, self.distance) = (held.lerp(self.pivot, distance / self.distance), distance);
    }

    /// Fills the panel with the ball round a box. It only turns to one that has no size.
    pub fn frame(&mut self, [low, high]: [DVec3; 2]) {
        let radius = 0.5 * low.distance(high);
        self.pivot = low.midpoint(high);
        if radius > 0.0 {
            self.distance = (radius * (2.0 * self.focal_length).hypot(1.0)).clamp(DISTANCES[0], DISTANCES[1]);
        }
    }
}
