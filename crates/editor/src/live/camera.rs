//! A camera's numbers: those that a plan is steered by, and those that are read back from one.

use eddyline_compile::{Numbers, VIEWPOINT};
use eddyline_gpu::Runtime;
use eddyline_graph::Node;
use glam::{DMat3, DQuat, DVec2, DVec3, DVec4, EulerRot};

use super::lens::{VIEWED, node};

/// How far apart the places are at which a graph's camera is measured.
const SPACING: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// From looking along −z with y up.
    pub rotation: DQuat,
    pub is_orthographic: bool,
    /// The widths of the picture that a unit spans. In perspective, that unit is one away.
    pub scale: f64,
    /// How far the frame is slid right and up, in widths of the picture.
    pub shift: DVec2,
}

impl Camera {
    /// The node of a camera whose numbers are live.
    pub(super) fn live(is_orthographic: bool) -> String {
        let projection = if is_orthographic { "orthographic" } else { "perspective" };
        format!(
            r#"free_camera(position: Param("eye"), pointing: "rotation", rotation: Param("turn"), projection: "{projection}",
                lens: Expr("optics.x"), sensor: 1, width: Expr("optics.y"), shift: Expr("optics.zw"))"#
        )
    }

    /// Gives a plan's live camera these numbers.
    pub(super) fn steer(&self, runtime: &mut Runtime) {
        let [lens, width] = if self.is_orthographic { [1.0, self.scale.recip()] } else { [self.scale, 1.0] };
        let values = [&self.eye.to_array()[..], &self.angles().to_array(), &[lens, width, self.shift.x, self.shift.y]];
        for ((_, slot, _), value) in VIEWPOINT.into_iter().zip(values) {
            runtime.hold(slot, Numbers::new(value).expect("each has three or four numbers"));
        }
    }

    /// Its tilt, pan and roll in degrees, as a `free_camera`'s `rotation` has them.
    pub fn angles(&self) -> DVec3 {
        let (pan, tilt, roll) = self.rotation.to_euler(EulerRot::YXZ);
        DVec3::new(tilt, pan, roll).map(f64::to_degrees)
    }

    /// The lens that measures a graph's camera: its x, y, depth and w at the corners of a cube.
    pub(super) fn gauge([width, height]: [u32; 2]) -> Node {
        let view = format!("camera_view(camera, aspect: {width} / {height})");
        node(&format!(
            r#"grid(field: Formula("pack({view}.x, {view}.y, {view}.depth, {view}.w)", (camera: {VIEWED})),
                size: (2, 2, 2), width: {side}, origin: ({low}, {low}, {low}))"#,
            side = 2.0 * SPACING,
            low = -0.5 * SPACING,
        ))
    }

    /// From what [`Camera::gauge`] gives. All four are linear in position.
    pub(super) fn measured(corners: &[f32]) -> Option<Self> {
        let corner = |index: usize| Some(DVec4::from(corners.as_chunks::<4>().0.get(index)?.map(f64::from)));
        let origin = corner(0)?;
        let steps = [corner(1)?, corner(2)?, corner(4)?].map(|corner| (corner - origin) / SPACING);
        let [x, y, depth, w] = [0, 1, 2, 3].map(|part| DVec3::from(steps.map(|step| step[part])));
        let is_orthographic = w == DVec3::ZERO;
        // A ready-made orthographic view has no depth.
        let (third, at_origin) = match is_orthographic {
            false => (w, origin.w),
            true if depth.is_finite() => (depth, origin.z),
            true => (y.cross(x), 0.0),
        };
        let (forward, widening) = (third.try_normalize()?, if is_orthographic { 1.0 } else { w.length() });
        let across = x.reject_from_normalized(forward);
        let right = across.try_normalize()?;
        let camera = Self {
            eye: DMat3::from_cols(x, y, third).transpose().try_inverse()? * -origin.truncate().with_z(at_origin),
            rotation: DQuat::from_mat3(&DMat3::from_cols(right, right.cross(forward), -forward)).normalize(),
            is_orthographic,
            scale: across.length() / widening,
            shift: -DVec2::new(x.dot(forward), y.dot(forward)) / widening,
        };
        camera.eye.is_finite().then_some(camera)
    }
}
