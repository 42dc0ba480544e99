//! Keyed changes to a scene, and how they are read between the keys.

use glam::{Quat, Vec4};

use super::Scene;

/// Some channels that play together.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub(super) name: String,
    pub(super) channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds, and never falling. There is at least one.
    pub times: Vec<f32>,
    /// One for each time; or for a cubic, the slope that comes in, the value and the slope that goes out.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weight(usize),
    /// Of its camera, as [`Camera::half_height`](super::Camera::half_height).
    HalfHeight,
    /// The same, given as its reciprocal, as a focal length is.
    Magnification,
    /// The same, given as the whole angle.
    VerticalAngle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Channel {
    /// The first and the last value hold beyond the keys.
    pub fn at(&self, time: f64) -> Vec4 {
        // A key on a frame's time has been rounded, and must not come a frame late.
        let passed = self.times.partition_point(|&key| key <= time as f32);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let length = self.times[after] - self.times[before];
        let share = if length > 0.0 { (time - f64::from(self.times[before])) as f32 / length } else { 0.0 };
        match (self.interpolation, &self.values) {
            (Interpolation::Step, values) => values[before],
            (Interpolation::Linear, values) if self.property == Property::Rotation => {
                let [from, to] = [before, after].map(|key| Quat::from_vec4(values[key].normalize_or(Vec4::W)));
                from.slerp(to, share).into()
            }
            (Interpolation::Linear, values) => values[before].lerp(values[after], share),
            (Interpolation::Cubic, values) => {
                let (leaving, arriving) = (values[3 * before + 2] * length, values[3 * after] * length);
                let eased = values[3 * before + 1].lerp(values[3 * after + 1], share * share * (3.0 - 2.0 * share));
                eased + share * (1.0 - share) * ((1.0 - share) * leaving - share * arriving)
            }
        }
    }
}

impl Animation {
    /// The times of its first key and its last. `None` if nothing in it changes.
    pub fn span(&self) -> Option<[f64; 2]> {
        let changes = |channel: &Channel| channel.values.iter().any(|value| *value != channel.values[0]);
        let times = || self.channels.iter().flat_map(|channel| &channel.times).map(|&time| f64::from(time));
        self.channels.iter().any(changes).then(|| [times().fold(f64::MAX, f64::min), times().fold(f64::MIN, f64::max)])
    }

    /// Whether it changes any of the nodes that pass this test.
    pub fn moves(&self, counts: impl Fn(usize) -> bool) -> bool {
        let channels = self.channels.iter().filter(|channel| counts(channel.node));
        { channels }.any(|channel| channel.values.iter().any(|value| *value != channel.values[0]))
    }
}

impl Scene {
    /// The names of its animations.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.animations.iter().map(|animation| animation.name.as_str())
    }

    /// The animation of this name, which in `rig|action` may be the action's alone.
    ///
    /// With no name, it is the first, and with it each that moves none of the same nodes: a shot's objects and its
    /// camera are often exported as an animation each.
    pub fn animation(&self, name: &str) -> Option<Animation> {
        let (folded, action) = (name.to_lowercase(), |own: &str| own.rsplit('|').next().map(str::to_lowercase));
        let tests: [&dyn Fn(&str) -> bool; 3] =
            [&|own| name.is_empty() || own == name, &|own| own.to_lowercase() == folded, &|own| {
                action(own).as_ref() == Some(&folded)
            }];
        let test = tests.into_iter().find(|test| self.animation_names().any(test));
        let (mut joined, mut is_taken) = (Animation::default(), vec![[false; 2]; self.nodes.len()]);
        let slot = |channel: &Channel| {
            usize::from(!matches!(channel.property, Property::Translation | Property::Rotation | Property::Scale))
        };
        for animation in self.animations.iter().filter(|animation| test.is_some_and(|test| test(&animation.name))) {
            if !animation.channels.iter().any(|channel| is_taken[channel.node][slot(channel)]) {
                animation.channels.iter().for_each(|channel| is_taken[channel.node][slot(channel)] = true);
                joined.channels.extend_from_slice(&animation.channels);
            }
        }
        (test.is_some() || name.is_empty()).then_some(joined)
    }
}
