//! What moving, turning or scaling an object does to its inputs.

use eddyline_graph::Handle;
use glam::{DQuat, DVec3, EulerRot};

use crate::objects::{Pose, SceneObject, orbit_angles, vector};

/// Controls by their indices, each with a new value. A scalar's is in x.
pub type Edits = Vec<(usize, DVec3)>;

/// In the world.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Move(DVec3),
    /// By so many degrees, about an axis through the pivot.
    Turn(DVec3, f64),
    /// From the pivot, along each object's own axes.
    Scale(DVec3),
}

impl Change {
    /// For one sort of change, the same controls are given however large it is.
    pub fn edits(self, object: &SceneObject, pose: &Pose, pivot: DVec3) -> Edits {
        let inward = pose.outer.inverse();
        let (pivot, origin) = (inward.transform_point3(pivot), inward.transform_point3(pose.origin()));
        let local = match self {
            Self::Move(by) => Self::Move(inward.transform_vector3(by)),
            Self::Turn(axis, degrees) => Self::Turn(inward.transform_vector3(axis).normalize_or(DVec3::Z), degrees),
            Self::Scale(factors) => Self::Scale(factors),
        };
        // One that turns or grows where it stands leaves its place alone.
        let is_displaced = matches!(self, Self::Move(_)) || pivot.distance(origin) > 1e-9 || pose.places().len() > 1;
        let edit = |(index, &(handle, value)): (usize, _)| {
            let value: DVec3 = Option::map(value, vector)?;
            let new = match (handle, local) {
                (Handle::Place | Handle::Base, _) if is_displaced => local.carry(value, pivot, pose.rotation),
                (_, Self::Turn(axis, degrees)) => turned(handle, value, axis, degrees, object, pose, pivot)?,
                (_, Self::Scale(factors)) => scaled(handle, value, factors, object, index)?,
                _ => return None,
            };
            Some((index, new))
        };
        let mut edits: Edits = pose.values.iter().enumerate().filter_map(edit).collect();
        if let (Some(aim), true) = (pose.vector(Handle::Aim), object.has(Handle::Azimuth)) {
            edits.extend(local.orbit(object, pose, origin - aim));
        }
        edits.retain(|(index, _)| object.controls[*index].constant.is_some());
        edits
    }

    fn carry(self, place: DVec3, pivot: DVec3, axes: DQuat) -> DVec3 {
        match self {
            Self::Move(by) => place + by,
            Self::Turn(axis, degrees) => pivot + about(axis, degrees) * (place - pivot),
            Self::Scale(factors) => pivot + axes * (factors * (axes.inverse() * (place - pivot))),
        }
    }

    /// A camera in orbit keeps its aim, and goes round that.
    fn orbit(self, object: &SceneObject, pose: &Pose, offset: DVec3) -> Edits {
        let offset = self.carry(offset, DVec3::ZERO, pose.rotation);
        let [azimuth, elevation] = orbit_angles(offset);
        let azimuth = nearest_turn(azimuth, pose.number(Handle::Azimuth).unwrap_or_default());
        let values = [(Handle::Azimuth, azimuth), (Handle::Elevation, elevation), (Handle::Distance, offset.length())];
        values.into_iter().filter_map(|(handle, value)| Some((object.free(handle)?, DVec3::splat(value)))).collect()
    }
}

fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis, degrees.to_radians())
}

/// The same angle, give or take whole turns, as near as it can be to another. Keys then go the short way round.
fn nearest_turn(degrees: f64, near: f64) -> f64 {
    degrees + 360.0 * ((near - degrees) / 360.0).round()
}

fn turned(
    handle: Handle,
    value: DVec3,
    axis: DVec3,
    degrees: f64,
    object: &SceneObject,
    pose: &Pose,
    pivot: DVec3,
) -> Option<DVec3> {
    let turn = about(axis, degrees);
    let can_tilt = object.free(Handle::Axis).is_some() && object.free(Handle::Angle).is_some();
    // About its own axis it only counts up, and so can go round more than once.
    let axis_and_angle = || match (pose.axis(), pose.number(Handle::Angle).unwrap_or_default()) {
        (own, angle) if !can_tilt || degrees == 0.0 || own.cross(axis).length() < 1e-6 => {
            (None, angle + degrees * own.dot(axis))
        }
        (_, 0.0) => (Some(axis), degrees),
        (own, angle) => {
            let (new, radians) = (turn * pose.rotation).to_axis_angle();
            let sign = new.dot(own).signum();
            (Some(sign * new), nearest_turn(sign * radians.to_degrees(), angle))
        }
    };
    Some(match handle {
        Handle::Angle => DVec3::splat(axis_and_angle().1),
        Handle::Axis if can_tilt => axis_and_angle().0.unwrap_or(value),
        Handle::Yaw => value + degrees * axis.y,
        Handle::Rotation => {
            let (y, x, z) = (turn * pose.rotation).to_euler(EulerRot::YXZ);
            DVec3::from_array(
                [(x, value.x), (y, value.y), (z, value.z)].map(|(new, old)| nearest_turn(new.to_degrees(), old)),
            )
        }
        Handle::Direction => turn * value,
        Handle::Facing if object.free(Handle::Angle).is_none() => {
            pose.rotation.inverse() * (turn * (pose.rotation * value))
        }
        Handle::Aim if object.has(Handle::Place) => pivot + turn * (value - pivot),
        _ => return None,
    })
}

/// With a scale of its own, its other sizes stay.
fn scaled(handle: Handle, value: DVec3, factors: DVec3, object: &SceneObject, index: usize) -> Option<DVec3> {
    let most = |factors: &[f64]| factors.iter().copied().find(|factor| *factor != 1.0).unwrap_or(1.0);
    let any = most(&factors.to_array());
    let factor = match handle {
        Handle::Scale if object.controls[index].is_scalar => DVec3::splat(any),
        Handle::Scale => factors,
        _ if object.has(Handle::Scale) => return None,
        Handle::Extent => factors,
        Handle::Height => DVec3::splat(factors.y),
        Handle::Radius if object.has(Handle::Height) => DVec3::splat(most(&[factors.x, factors.z])),
        Handle::Radius | Handle::Width => DVec3::splat(any),
        _ => return None,
    };
    Some(value * factor)
}
