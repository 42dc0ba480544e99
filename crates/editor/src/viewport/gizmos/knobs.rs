//! The handles of single inputs: radii, sides, ends, aims, arrows, cones and the faces of a fluid's box.

use eddyline_graph::Handle;
use glam::DVec3;

use super::change::Edits;
use super::course::snapped;
use crate::objects::{Pose, SceneObject, Setting, vector};
use crate::viewport::Projection;

/// The fewest cells that a box can be dragged down to along an axis, and the most that it can be dragged up to.
const CELLS: [f64; 2] = [4.0, 1024.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knob {
    /// The indices of its object, and of the control there.
    pub object: usize,
    pub control: usize,
    pub at: DVec3,
    /// The way out through it in the object's own space, if it slides. If not, it moves across the view.
    pub outward: Option<DVec3>,
}

impl Knob {
    pub fn all_of(index: usize, object: &SceneObject, pose: &Pose, setting: &Setting, view: &Projection) -> Vec<Self> {
        let axes = &DVec3::AXES[..if setting.is_flat { 2 } else { 3 }];
        let faces = || axes.iter().flat_map(|&axis| [axis, -axis]);
        let sliding = |at: DVec3, outward: DVec3| (pose.frame.transform_point3(at), Some(outward));
        let right = pose.frame.inverse().transform_vector3(view.right());
        let places = |handle: Handle, value: DVec3| match (handle, &pose.places()[..], pose.heading(), pose.sides()) {
            (Handle::Radius, &[start, end], ..) => {
                let side =
                    (end - start).cross(pose.frame.inverse().transform_vector3(view.forward())).normalize_or(DVec3::Y);
                vec![sliding(value.x * side, side)]
            }
            (Handle::Radius, ..) => {
                let side = -if object.has(Handle::Height) { right.with_y(0.0) } else { right }.normalize_or(DVec3::X);
                vec![sliding(value.x * side, side)]
            }
            (Handle::Height, ..) => vec![sliding(-0.5 * value.x * DVec3::Y, DVec3::NEG_Y)],
            (Handle::Extent, ..) => faces().map(|face| sliding(0.5 * value * face, face)).collect(),
            (Handle::Place, [_, _, ..], ..) | (Handle::Aim, ..) => vec![(pose.outer.transform_point3(value), None)],
            (Handle::Direction | Handle::Facing, _, Some(heading), _) => {
                vec![(pose.origin() + setting.reach() * heading, None)]
            }
            (Handle::Cone | Handle::Spread, _, Some(heading), _) => {
                let (sin, cos) = pose.half_angle().unwrap_or_default().sin_cos();
                let side = heading.cross(view.forward()).normalize_or(view.right());
                vec![(pose.origin() + setting.reach() * (cos * heading + sin * side), None)]
            }
            (Handle::Cells | Handle::Width, _, _, Some(sides)) => {
                // The sides along x set the width, and with it the cells if those are free. The floor is moved by the base.
                let is_its = |face: &DVec3| (face.x != 0.0) == (handle == Handle::Width) && face.y >= 0.0;
                faces().filter(is_its).map(|face| sliding(0.5 * sides * (face + DVec3::Y), face)).collect()
            }
            _ => Vec::new(),
        };
        let free = pose.values.iter().enumerate().filter(|(control, _)| object.controls[*control].constant.is_some());
        let knobs = free.flat_map(|(control, &(handle, value))| {
            let places = value.map(|value| places(handle, vector(value))).unwrap_or_default();
            places.into_iter().map(move |(at, outward)| Self { object: index, control, at, outward })
        });
        knobs.filter(|knob| knob.at.is_finite()).collect()
    }

    /// What it comes to once it is at `to`. Lengths are multiples of the `step`, if there is one, and cones of 5°.
    pub fn edits(&self, object: &SceneObject, pose: &Pose, to: DVec3, step: Option<f64>) -> Edits {
        let (handle, value) =
            (pose.values[self.control].0, pose.values[self.control].1.map(vector).unwrap_or_default());
        let outward = self.outward.unwrap_or_default();
        let slid = pose.frame.inverse().transform_vector3(to - self.at).dot(outward);
        let length = |old: f64, more: f64| snapped(old + more, step).max(1e-3 * old);
        let pointing =
            pose.outer.inverse().transform_vector3(to - pose.origin()).normalize_or(DVec3::Y) * value.length();
        let spread = || (to - pose.origin()).angle_between(pose.heading().unwrap_or(DVec3::Y)).to_degrees();
        let new = match handle {
            Handle::Radius => DVec3::splat(length(value.x, slid)),
            Handle::Height => DVec3::splat(length(value.x, 2.0 * slid)),
            Handle::Extent => DVec3::select(
                outward.cmpne(DVec3::ZERO),
                DVec3::splat(length(value.dot(outward.abs()), 2.0 * slid)),
                value,
            ),
            Handle::Direction => pointing,
            Handle::Facing => pose.rotation.inverse() * pointing,
            Handle::Cone => DVec3::splat(snapped(2.0 * spread(), step.map(|_| 5.0))),
            Handle::Spread => DVec3::splat(snapped(spread(), step.map(|_| 5.0))),
            Handle::Cells | Handle::Width => return resized(object, pose, outward, snapped(slid, step)),
            _ => {
                let moved = pose.outer.inverse().transform_vector3(to - self.at);
                value + moved.map(|along| snapped(along, step))
            }
        };
        vec![(self.control, new)]
    }
}

/// A face of a fluid's box goes out by whole cells, which keep their size, and the opposite face stays.
/// Where the cells are worked out, the box can only be scaled.
fn resized(object: &SceneObject, pose: &Pose, outward: DVec3, slid: f64) -> Edits {
    let Some(((cells, width), base)) =
        pose.vector(Handle::Cells).zip(pose.number(Handle::Width)).zip(pose.vector(Handle::Base))
    else {
        return Vec::new();
    };
    let (cell, axis) = (width / cells.x, outward.abs());
    let (count, is_centred) = (cells.dot(axis), object.free(Handle::Base).is_none() && outward.y == 0.0);
    let slid = if is_centred { 2.0 * slid } else { slid };
    let added = match object.free(Handle::Cells) {
        Some(_) => (count + slid / cell).round().clamp(CELLS[0].min(count), CELLS[1].max(count)) - count,
        None => (slid / cell).max(-0.99 * count),
    };
    let values = [
        (Handle::Cells, cells + added * axis),
        (Handle::Width, DVec3::splat(width + added * cell * axis.x)),
        (Handle::Base, base + 0.5 * added * cell * outward.with_y(0.0)),
    ];
    values.into_iter().filter_map(|(handle, value)| Some((object.free(handle)?, value))).collect()
}
