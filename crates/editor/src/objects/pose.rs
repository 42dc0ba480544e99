//! Where each object is at one moment.

use eddyline_compile::{Clock, Placement};
use eddyline_graph::{Handle, Numbers, Object};
use glam::{DAffine3, DQuat, DVec3, EulerRot, dvec3};

use super::{Objects, SceneObject};
use crate::live::{Live, Values};
use crate::session::Session;

/// What the objects stand in.
#[derive(Clone, Copy)]
pub struct Setting {
    pub clock: Clock,
    /// The middle of the first simulation's box, and its sides.
    pub centre: DVec3,
    pub extent: DVec3,
    /// Whether it has only x and y.
    pub is_flat: bool,
}

impl Setting {
    pub fn of(session: &Session, live: &Live) -> Self {
        let (settings, frame) = (session.effect.settings(), live.frame() as f64);
        let dt = settings.time_scale / settings.fps;
        let space = live.report.domain.or_else(|| live.report.scene.as_deref()?.stage()?.space);
        let is_flat = space.is_some_and(|space| space.axes == 2);
        let (origin, extent) =
            space.map_or((DVec3::ZERO, DVec3::ONE), |space| (space.origin.into(), space.extent.into()));
        let clock = Clock { time: frame * dt, dt, frame, ..Clock::default() };
        Self { clock, centre: origin + 0.5 * extent, extent, is_flat }
    }

    /// The length of an arrow, or of a cone's side.
    pub fn reach(&self) -> f64 {
        0.22 * self.extent.max_element()
    }
}

#[derive(Clone)]
pub struct Pose {
    /// From the space that its places are given in, which is its carrier's, to the world.
    pub outer: DAffine3,
    /// From its own space to the world.
    pub frame: DAffine3,
    /// Within the outer space.
    pub rotation: DQuat,
    /// One for each of its controls.
    pub values: Vec<(Handle, Option<Numbers>)>,
    /// How far into their animation its meshes are.
    pub time: f64,
}

impl Objects {
    /// One for each object, but for those whose places only the device knows.
    pub fn poses(&self, setting: &Setting, dragged: Option<&Values>) -> Vec<Option<Pose>> {
        self.all.iter().fold(Vec::new(), |mut poses: Vec<Option<Pose>>, object| {
            let outer = object.carrier.map_or(Some(DAffine3::IDENTITY), |carrier| Some(poses[carrier].as_ref()?.frame));
            poses.push(outer.and_then(|outer| Pose::of(object, outer, setting, dragged)));
            poses
        })
    }
}

impl Pose {
    fn of(object: &SceneObject, outer: DAffine3, setting: &Setting, dragged: Option<&Values>) -> Option<Self> {
        let values = object.controls.iter().map(|control| {
            let held = dragged.zip(control.constant.as_ref()).and_then(|(values, path)| values.get(path).copied());
            (control.handle, held.or_else(|| Some(control.value.as_ref()?.evaluate(&setting.clock))))
        });
        let placement = object.meshes.as_ref().map(|meshes| meshes.staging.at(&setting.clock).now);
        let time = placement.map_or(0.0, |placement| placement.time);
        let mut pose = Self { outer, frame: outer, rotation: DQuat::IDENTITY, values: values.collect(), time };
        let placement = placement.filter(|_| !object.has(Handle::Place));
        let origin = pose.origin_in_outer(object, placement, setting)?;
        pose.rotation = placement.map_or_else(|| pose.turn(origin), |it| DQuat::from_rotation_y(it.angle.to_radians()));
        let scale = pose
            .get(Handle::Scale)
            .map(|scale| if scale.len() == 2 { vector(scale).with_z(1.0) } else { vector(scale) });
        let scale = placement.map(|it| DVec3::splat(it.scale)).or(scale).unwrap_or(DVec3::ONE);
        pose.frame = outer * DAffine3::from_scale_rotation_translation(scale, pose.rotation, origin);
        pose.frame.is_finite().then_some(pose)
    }

    /// What has no place, as the sun hasn't, is shown by the box.
    fn origin_in_outer(&self, object: &SceneObject, placement: Option<Placement>, setting: &Setting) -> Option<DVec3> {
        if object.has(Handle::Place) {
            let places = self.values.iter().filter(|(handle, _)| *handle == Handle::Place);
            let places: Vec<_> = places.map(|(_, place)| place.map(vector)).collect::<Option<_>>()?;
            return Some(places.iter().sum::<DVec3>() / places.len() as f64);
        }
        Some(match (placement, object.sort) {
            (Some(placement), _) => placement.position.into(),
            _ if object.has(Handle::Base) => self.vector(Handle::Base)?,
            _ if object.has(Handle::Azimuth) => {
                self.vector(Handle::Aim)? + self.orbit()? * DVec3::Z * self.number(Handle::Distance)?
            }
            (_, Some(Object::Shape)) => DVec3::ZERO,
            (_, Some(Object::Light)) => setting.centre + dvec3(-0.35, 0.4, 0.0) * setting.extent,
            _ => setting.centre,
        })
    }

    fn orbit(&self) -> Option<DQuat> {
        let (azimuth, elevation) = (self.number(Handle::Azimuth)?, self.number(Handle::Elevation).unwrap_or(0.0));
        Some(DQuat::from_euler(EulerRot::YXZ, azimuth.to_radians(), -elevation.to_radians(), 0.0))
    }

    fn turn(&self, origin: DVec3) -> DQuat {
        let about = |axis: DVec3, degrees: f64| DQuat::from_axis_angle(axis, degrees.to_radians());
        let euler =
            |degrees: DVec3| about(DVec3::Y, degrees.y) * about(DVec3::X, degrees.x) * about(DVec3::Z, degrees.z);
        let aimed = |aim: DVec3| {
            let [azimuth, elevation] = orbit_angles(origin - aim);
            euler(dvec3(-elevation, azimuth, 0.0))
        };
        (self.number(Handle::Angle).map(|angle| about(self.axis(), angle)))
            .or(self.number(Handle::Yaw).map(|yaw| about(DVec3::Y, yaw)))
            .or(self.vector(Handle::Rotation).map(euler))
            .or(self.vector(Handle::Aim).map(aimed))
            .unwrap_or_default()
    }

    /// What its angle is about.
    pub fn axis(&self) -> DVec3 {
        self.get(Handle::Axis)
            .filter(|axis| axis.len() > 1)
            .map_or(DVec3::Z, |axis| vector(axis).normalize_or(DVec3::Z))
    }

    pub fn origin(&self) -> DVec3 {
        self.frame.translation
    }

    /// The way that its arrow points in the world, unless it has none or that has no length.
    pub fn heading(&self) -> Option<DVec3> {
        let facing = self.vector(Handle::Facing).map(|facing| self.rotation * facing);
        self.outer.transform_vector3(facing.or(self.vector(Handle::Direction))?).try_normalize()
    }

    /// From its arrow to its cone's side, in radians.
    pub fn half_angle(&self) -> Option<f64> {
        self.number(Handle::Cone).map(|whole| 0.5 * whole).or(self.number(Handle::Spread)).map(f64::to_radians)
    }

    /// The sides of its box of cells. A flat one has no depth.
    pub fn sides(&self) -> Option<DVec3> {
        let cells = self.vector(Handle::Cells)?;
        Some(cells * self.number(Handle::Width)? / cells.x)
    }

    pub fn get(&self, handle: Handle) -> Option<Numbers> {
        self.values.iter().find(|(own, _)| *own == handle)?.1
    }

    pub fn number(&self, handle: Handle) -> Option<f64> {
        self.get(handle).map(|numbers| numbers[0])
    }

    pub fn vector(&self, handle: Handle) -> Option<DVec3> {
        self.get(handle).map(vector)
    }

    /// In the outer space.
    pub fn places(&self) -> Vec<DVec3> {
        self.values
            .iter()
            .filter(|(handle, _)| *handle == Handle::Place)
            .filter_map(|(_, place)| place.map(vector))
            .collect()
    }
}

pub fn vector(numbers: Numbers) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| numbers.component(axis)))
}

/// The azimuth and the elevation, in degrees, of an eye that is this far from its aim.
pub fn orbit_angles(offset: DVec3) -> [f64; 2] {
    [offset.x.atan2(offset.z), offset.y.atan2(offset.x.hypot(offset.z))].map(f64::to_degrees)
}
