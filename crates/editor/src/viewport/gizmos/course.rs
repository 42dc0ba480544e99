//! The pointer's course in a drag, and what that is in the world.

use egui::{Modifiers, Pos2};
use glam::{DQuat, DVec3};

use super::grips::Lock;
use crate::viewport::Projection;

/// How much of the pointer's motion counts while Shift is down. Steps are that much finer too.
const FINE: f64 = 0.1;
/// Lengths snap to the power of ten that is nearest to this many points on the screen.
const SNAP: f64 = 24.0;

pub struct Course {
    start: Pos2,
    /// Where the pointer is, and where it counts as being.
    last: Pos2,
    now: Pos2,
    /// How far it has gone round the pivot, anticlockwise in degrees.
    swept: f64,
    modifiers: Modifiers,
}

impl Course {
    pub fn from(start: Pos2) -> Self {
        Self { start, last: start, now: start, swept: 0.0, modifiers: Modifiers::NONE }
    }

    pub fn follow(&mut self, at: Pos2, modifiers: Modifiers, pivot: DVec3, view: &Projection) {
        let (hub, before) = (view.project(pivot).unwrap_or(view.centre), self.now);
        self.now += (at - self.last) * if modifiers.shift { FINE as f32 } else { 1.0 };
        let swept = f64::from((before - hub).angle() - (self.now - hub).angle()).to_degrees();
        self.swept += (swept + 180.0).rem_euclid(360.0) - 180.0;
        (self.last, self.modifiers) = (at, modifiers);
    }

    /// The step that snapping goes by, while Ctrl is down.
    fn step(&self, coarse: f64, fine: f64) -> Option<f64> {
        self.modifiers.command.then_some(if self.modifiers.shift { fine } else { coarse })
    }

    pub fn step_at(&self, place: DVec3, view: &Projection) -> Option<f64> {
        let step = 10_f64.powf((SNAP * view.grain(place)).log10().round());
        self.step(step, FINE * step)
    }

    /// How far it carries a point, along those of some axes that are free.
    pub fn moved(&self, point: DVec3, axes: DQuat, lock: Lock, view: &Projection) -> DVec3 {
        let moved = match lock {
            Lock::Free => self.across(point, view.forward(), view),
            Lock::Axis(axis) => self.along(point, axes * DVec3::AXES[axis], view),
            Lock::Plane(axis) => self.across(point, axes * DVec3::AXES[axis], view),
        };
        let step = self.step_at(point, view);
        axes * ((axes.inverse() * moved.unwrap_or_default()).map(|along| snapped(along, step)) * lock.mask())
    }

    /// In degrees.
    pub fn turned(&self, pivot: DVec3, axis: DVec3, view: &Projection) -> f64 {
        let is_from_behind = axis.dot(view.ray(view.project(pivot).unwrap_or(view.centre)).direction) > 1e-9;
        snapped(if is_from_behind { -self.swept } else { self.swept }, self.step(5.0, 1.0))
    }

    /// From the pivot itself there is no ratio, so the pointer counts as having begun a little way off.
    pub fn scaled(&self, pivot: DVec3, view: &Projection) -> f64 {
        let hub = view.project(pivot).unwrap_or(view.centre);
        let [from, to] = [self.start, self.now].map(|at| f64::from(at.distance(hub)));
        snapped(1.0 + (to - from) / from.max(30.0), self.step(0.1, 0.01))
    }

    pub fn across(&self, point: DVec3, normal: DVec3, view: &Projection) -> Option<DVec3> {
        let meet = |at| view.ray(at).meet_plane(point, normal).filter(|met| view.project(*met).is_some());
        Some(meet(self.now)? - meet(self.start)?)
    }

    /// Only its motion along the line as that is seen counts, so it needn't keep to the line.
    pub fn along(&self, point: DVec3, way: DVec3, view: &Projection) -> Option<DVec3> {
        let [from, to] = view.project_segment([point, point + way.normalize() * view.grain(point) * 50.0])?;
        let seen = Some(to - from).filter(|seen| seen.length() > 2.5 && self.now != self.start)?.normalized();
        let met = way * view.ray(from + seen * seen.dot(self.now - self.start)).nearest_on_line(point, way)?;
        view.project(point + met).map(|_| met)
    }
}

pub fn snapped(value: f64, step: Option<f64>) -> f64 {
    step.map_or(value, |step| step * (value / step).round())
}
