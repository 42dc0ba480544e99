//! Keyed changes to a scene, and how they are read between the keys.

use std::collections::HashSet;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Property {
    /// Whether it is part of a node's matrix.
    pub fn is_transform(self) -> bool {
        matches!(self, Self::Translation | Self::Rotation | Self::Scale)
    }
}

impl Channel {
    pub fn is_finite(&self) -> bool {
        self.times.iter().all(|time| time.is_finite()) && self.values.iter().all(|value| value.is_finite())
    }

    fn changes(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }

    /// The first and the last value hold beyond the keys.
    pub fn at(&self, time: f64) -> Vec4 {
        // A key on a frame's time has been rounded, and must not come a frame late.
        let reached = time + 4.0 * f64::from(f32::EPSILON) * time.abs().max(1.0);
        let passed = self.times.partition_point(|&key| f64::from(key) <= reached);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let length = self.times[after] - self.times[before];
        let share = if length > 0.0 { (time - f64::from(self.times[before])).max(0.0) as f32 / length } else { 0.0 };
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
        let times = || self.channels.iter().flat_map(|channel| &channel.times).map(|&time| f64::from(time));
        self.moves(|_| true).then(|| [times().fold(f64::MAX, f64::min), times().fold(f64::MIN, f64::max)])
    }

    /// Whether it changes any of the nodes that pass this test.
    pub fn moves(&self, counts: impl Fn(usize) -> bool) -> bool {
        self.channels.iter().any(|channel| channel.changes() && counts(channel.node))
    }
}

impl Scene {
    /// The names of its animations.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.animations.iter().map(|animation| animation.name.as_str())
    }

    /// The animations of this name, by their indices. Of `rig|action`, the action's name will do.
    pub fn animations_named(&self, name: &str) -> Vec<usize> {
        let folded = name.to_lowercase();
        let is_action = |own: &&str| own.to_lowercase().strip_suffix(&folded).is_some_and(|rig| rig.ends_with('|'));
        let found = (self.animation_names().find(|own| *own == name))
            .or_else(|| self.animation_names().find(|own| own.to_lowercase() == folded))
            .or_else(|| self.animation_names().find(is_action));
        (0..self.animations.len()).filter(|&index| found == Some(&self.animations[index].name)).collect()
    }

    /// Some of its animations played together, since a shot's objects and its camera are often exported as one each.
    ///
    /// One that would move the same node as an earlier one is left out. Of the rest, the first to key a morph target
    /// or a lens has it.
    pub fn joined(&self, animations: impl IntoIterator<Item = usize>) -> Animation {
        let (mut joined, mut taken) = (Animation::default(), HashSet::new());
        let claim = |channel: &Channel| (channel.node, Some(channel.property).filter(|it| !it.is_transform()));
        for Animation { channels, .. } in animations.into_iter().map(|index| &self.animations[index]) {
            let is_taken = |channel: &&Channel| taken.contains(&claim(channel));
            if !channels.iter().filter(is_taken).any(|channel| channel.property.is_transform()) {
                joined.channels.extend(channels.iter().filter(|channel| !is_taken(channel)).cloned());
                taken.extend(channels.iter().map(claim));
            }
        }
        joined
    }
}
