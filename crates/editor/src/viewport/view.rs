//! Where the viewport looks from: a turntable round a pivot.

use egui::{Pos2, Rect, Vec2};
use glam::{DQuat, DVec3, EulerRot};

use super::Projection;
use crate::command::Side;
use crate::live::Camera;

/// Degrees for each point of a drag.
const TURN: f64 = 0.4;
/// The nearest and the furthest that the eye gets from its pivot.
const DISTANCES: [f64; 2] = [1e-4, 1e6];
/// How many times further back an orthographic eye stands, so that it is outside all that it sees.
const STANDOFF: f64 = 20.0;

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
    /// Whether that is only for as long as it looks along an axis.
    is_so_for_now: bool,
}

impl Default for View {
    fn default() -> Self {
        let pivot = DVec3::splat(0.5);
        Self {
            pivot,
            azimuth: 20.0,
            elevation: 12.0,
            distance: 3.0,
            focal_length: 1.4,
            is_orthographic: false,
            is_so_for_now: false,
        }
    }
}

impl View {
    /// As a camera sees, but for its roll and shift, with the pivot as deep as the middle of a box.
    /// Its frame is `width` lengths of the panel's shorter side.
    pub fn of(camera: Camera, [low, high]: [DVec3; 2], width: f64) -> Self {
        let (back, is_orthographic) = (camera.rotation * DVec3::Z, camera.is_orthographic);
        let (depth, scale) = (back.dot(camera.eye - low.midpoint(high)), camera.scale * width);
        let focal_length = if is_orthographic { Self::default().focal_length } else { scale };
        let depth = if is_orthographic { depth } else { depth.max(0.1 * low.distance(high)) };
        let distance = (if is_orthographic { focal_length / scale } else { depth }).clamp(DISTANCES[0], DISTANCES[1]);
        let (azimuth, elevation) = (camera.angles().y, -camera.angles().x);
        let pivot = camera.eye - depth * back;
        Self { pivot, azimuth, elevation, distance, focal_length, is_orthographic, is_so_for_now: false }
    }

    pub fn name(&self) -> String {
        let projection = if self.is_orthographic { "Orthographic" } else { "Perspective" };
        self.side().map_or(projection.into(), |side| format!("{side:?}, {}", projection.to_lowercase()))
    }

    /// The side that it looks straight from, if any.
    fn side(&self) -> Option<Side> {
        Side::ALL.into_iter().find(|side| side.direction().abs_diff_eq(self.rotation() * DVec3::Z, 1e-5))
    }

    /// The axes of the plane that the grid lies in: the ground, unless that is seen edge on.
    pub fn ruled_axes(&self) -> [usize; 2] {
        match self.side().filter(|_| self.is_orthographic) {
            Some(Side::Front | Side::Back) => [0, 1],
            Some(Side::Left | Side::Right) => [2, 1],
            _ => [0, 2],
        }
    }

    pub fn face(&mut self, side: Side) {
        let back = side.direction();
        (self.azimuth, self.elevation) = (back.x.atan2(back.z).to_degrees(), back.y.asin().to_degrees());
        self.is_so_for_now |= !std::mem::replace(&mut self.is_orthographic, true);
    }

    pub fn turn_round(&mut self) {
        match self.side() {
            Some(side @ (Side::Top | Side::Bottom)) => self.elevation = -90.0 * side.direction().y,
            _ => self.azimuth = self.azimuth.rem_euclid(360.0) - 180.0,
        }
    }

    pub fn change_projection(&mut self) {
        (self.is_orthographic, self.is_so_for_now) = (!self.is_orthographic, false);
    }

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
            eye: self.pivot.lerp(self.eye(), if self.is_orthographic { STANDOFF } else { 1.0 }),
            rotation: self.rotation(),
            is_orthographic: self.is_orthographic,
            centre: rect.center(),
            scale: if self.is_orthographic { scale / self.distance } else { scale },
        }
    }

    pub fn orbit(&mut self, drag: Vec2) {
        if drag == Vec2::ZERO {
            return;
        }
        self.is_orthographic &= !std::mem::take(&mut self.is_so_for_now);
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
