//! Between places in the world and points on the screen.

use egui::{Pos2, Rect, vec2};
use glam::{DMat4, DQuat, DVec2, DVec3, dvec2, dvec3, dvec4};

use crate::live::Camera;

/// What is nearer than this to an eye in perspective is cut off.
const NEAR: f64 = 1e-4;

/// A camera and the part of the screen that it is seen in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub rect: Rect,
    pub eye: DVec3,
    /// From looking along −z with y up.
    pub rotation: DQuat,
    pub is_orthographic: bool,
    /// Where the line of sight meets the screen.
    pub centre: Pos2,
    /// The points on the screen that a unit spans. In perspective, that unit is one away.
    pub scale: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    /// Of length 1.
    pub direction: DVec3,
}

impl Projection {
    /// Of a camera whose picture fills `frame`.
    pub fn of(Camera { eye, rotation, is_orthographic, scale, shift }: Camera, frame: Rect, rect: Rect) -> Self {
        let centre = frame.center() + frame.width() * vec2(-shift.x as f32, shift.y as f32);
        Self { rect, eye, rotation, is_orthographic, centre, scale: scale * f64::from(frame.width()) }
    }

    /// The camera whose picture would fill its rectangle.
    pub fn camera(&self) -> Camera {
        let Self { rect, eye, rotation, is_orthographic, centre, scale } = *self;
        let (width, slid) = (f64::from(rect.width().max(1.0)), rect.center() - centre);
        let shift = dvec2(slid.x.into(), (-slid.y).into()) / width;
        Camera { eye, rotation, is_orthographic, scale: scale / width, shift }
    }

    /// From a place to its point times w, its depth, and w.
    pub fn matrix(&self) -> DMat4 {
        let (scale, divided) = (self.scale, dvec4(self.centre.x.into(), self.centre.y.into(), 0.0, 1.0));
        let [by_depth, constant] = if self.is_orthographic { [0.0, 1.0] } else { [1.0, 0.0] }.map(|it| it * divided);
        let lens = DMat4::from_cols(
            dvec4(scale, 0.0, 0.0, 0.0),
            dvec4(0.0, -scale, 0.0, 0.0),
            -by_depth.with_z(1.0),
            constant,
        );
        lens * DMat4::from_rotation_translation(self.rotation, self.eye).inverse()
    }

    /// The columns that take a point's x, y and 1 to the start of its ray, and to a step along that.
    pub fn rays(&self) -> [[DVec3; 3]; 2] {
        let [across, down] = [self.right(), -self.up()].map(|way| way / self.scale);
        let corner = -across * f64::from(self.centre.x) - down * f64::from(self.centre.y);
        if self.is_orthographic {
            [[across, down, self.eye + corner], [DVec3::ZERO, DVec3::ZERO, self.forward()]]
        } else {
            [[DVec3::ZERO, DVec3::ZERO, self.eye], [across, down, self.forward() + corner]]
        }
    }

    pub fn right(&self) -> DVec3 {
        self.rotation * DVec3::X
    }

    pub fn up(&self) -> DVec3 {
        self.rotation * DVec3::Y
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// How far in front of the eye a place is.
    pub fn depth(&self, place: DVec3) -> f64 {
        self.forward().dot(place - self.eye)
    }

    /// The length in the world of one point on the screen, at a place.
    pub fn grain(&self, place: DVec3) -> f64 {
        if self.is_orthographic { self.scale.recip() } else { self.depth(place).max(NEAR) / self.scale }
    }

    /// `None` behind an eye in perspective.
    pub fn project(&self, place: DVec3) -> Option<Pos2> {
        (self.is_orthographic || self.depth(place) > 0.0).then(|| self.on_screen(place))
    }

    /// The part of a straight piece that is in front of the eye.
    pub fn project_segment(&self, ends: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let depths = ends.map(|end| if self.is_orthographic { NEAR } else { self.depth(end) });
        let cut = || ends[0].lerp(ends[1], (NEAR - depths[0]) / (depths[1] - depths[0]));
        let shown = |end: usize| self.on_screen(if depths[end] < NEAR { cut() } else { ends[end] });
        (depths[0].max(depths[1]) >= NEAR).then(|| [0, 1].map(shown))
    }

    /// All that is seen at a point. An orthographic ray starts level with the eye, and sees behind that too.
    pub fn ray(&self, at: Pos2) -> Ray {
        let offset = DVec2::new((at.x - self.centre.x).into(), (self.centre.y - at.y).into()) / self.scale;
        if self.is_orthographic {
            Ray { origin: self.eye + self.rotation * offset.extend(0.0), direction: self.forward() }
        } else {
            Ray { origin: self.eye, direction: self.rotation * dvec3(offset.x, offset.y, -1.0).normalize() }
        }
    }

    fn on_screen(&self, place: DVec3) -> Pos2 {
        let offset = (self.rotation.inverse() * (place - self.eye)).truncate() / self.grain(place);
        self.centre + vec2(offset.x as f32, -offset.y as f32)
    }
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + distance * self.direction
    }

    /// Where its line meets a plane, unless it runs along that.
    pub fn meet_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let approach = self.direction.dot(normal);
        (approach.abs() > 1e-6 * normal.length()).then(|| self.at((point - self.origin).dot(normal) / approach))
    }

    /// How many times `direction` from `point` a line passes nearest to it, unless the two are parallel.
    pub fn nearest_on_line(&self, point: DVec3, direction: DVec3) -> Option<f64> {
        let across = direction.reject_from_normalized(self.direction);
        (across.length_squared() > 1e-8 * direction.length_squared())
            .then(|| (self.origin - point).dot(across) / across.length_squared())
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    /// From (5, 0, 0), looking along −x, with a right angle across 200 points.
    fn from_the_side(is_orthographic: bool) -> Projection {
        Projection {
            rect: Rect::from_min_max(Pos2::ZERO, pos2(200.0, 100.0)),
            eye: dvec3(5.0, 0.0, 0.0),
            rotation: DQuat::from_rotation_y(90_f64.to_radians()),
            is_orthographic,
            centre: pos2(100.0, 50.0),
            scale: 100.0,
        }
    }

    #[test]
    fn a_place_is_on_the_ray_through_its_point() {
        let place = dvec3(1.0, 0.4, -0.8);
        for (is_orthographic, point, grain) in [(false, pos2(120.0, 40.0), 0.04), (true, pos2(180.0, 10.0), 0.01)] {
            let view = from_the_side(is_orthographic);
            assert!(view.project(place).unwrap().distance(point) < 1e-4);
            assert!((view.grain(place) - grain).abs() < 1e-12);
            assert!(view.ray(point).meet_plane(place, DVec3::X).unwrap().distance(place) < 1e-6);
            assert!(
                (view.ray(point).nearest_on_line(dvec3(1.0, 0.0, -0.8), 2.0 * DVec3::Y).unwrap() - 0.2).abs() < 1e-6
            );
        }
    }

    #[test]
    fn only_perspective_cuts_off_what_is_behind() {
        let (behind, ahead) = (dvec3(6.0, 1.0, 0.0), dvec3(3.0, 1.0, 0.0));
        assert_eq!(from_the_side(false).project(behind), None);
        assert!(from_the_side(true).project(behind).is_some());
        let [cut, whole] = from_the_side(false).project_segment([behind, ahead]).unwrap();
        assert!(cut.y < -1e5 && whole.distance(pos2(100.0, 0.0)) < 1e-4);
    }
}
