//! Setting keys: one at a time, or as few as will follow a recorded movement.

use super::{Animation, Channel, Key, Keyframes};
use crate::Numbers;

impl Channel {
    /// The same with other keys, which may be in any order. Of those at one time the last is kept, and with none it
    /// keeps the value that it has `now`.
    pub fn with_keys(&self, keys: impl IntoIterator<Item = Key>, now: f64) -> Self {
        let mut kept: Vec<Key> = Vec::new();
        for key in keys {
            let index = kept.partition_point(|other| other.time < key.time && !other.is_at(key.time));
            let replaced = kept.get(index).is_some_and(|other| other.is_at(key.time));
            kept.splice(index..index + usize::from(replaced), [key]);
        }
        if kept.is_empty() {
            return Self::Constant(self.at(now));
        }
        let ends = self.keyframes().map(|keyframes| keyframes.ends).unwrap_or_default();
        Keyframes::new(kept, ends).map_or_else(|_| self.clone(), Self::Keyed)
    }

    /// The same with this value at this time. A key that is there already keeps its tangents.
    pub fn with_key(&self, time: f64, value: f64) -> Self {
        let old = self.keys().iter().find(|key| key.is_at(time));
        let new = old.map_or(Key::new(time, value), |old| Key { value, ..*old });
        self.with_keys(self.keys().iter().copied().chain([new]), time)
    }
}

impl Animation {
    /// Whether any component has a key at `time`.
    pub fn has_key_at(&self, time: f64) -> bool {
        self.channels.iter().flat_map(Channel::keys).any(|key| key.is_at(time))
    }

    /// The same with a key in every component.
    pub fn with_key(&self, time: f64, value: Numbers) -> Self {
        self.map(|component, channel| channel.with_key(time, value.component(component)))
    }

    /// The same with no key at `time`.
    pub fn without_key(&self, time: f64) -> Self {
        self.map(|_, channel| channel.with_keys(channel.keys().iter().copied().filter(|key| !key.is_at(time)), time))
    }

    /// The same, changed to have this value at this time. A component with no keys gets its first only if
    /// `starts_keys`. Components whose keys share their times go on doing so; otherwise only those that change get one.
    pub fn with_value(&self, time: f64, value: Numbers, starts_keys: bool) -> Self {
        let times = |channel: &Channel| Vec::from_iter(channel.keys().iter().map(|key| key.time));
        let are_together = self.channels.iter().all(|channel| times(channel) == times(&self.channels[0]));
        self.map(|component, channel| match (channel, value.component(component)) {
            (Channel::Constant(_), new) if !starts_keys => Channel::Constant(new),
            (_, new) if are_together || new != channel.at(time) => channel.with_key(time, new),
            _ => channel.clone(),
        })
    }

    /// The same with keys that follow some samples to within `tolerance`, in place of those that it had meanwhile.
    /// The samples are in order of time. Only the components that `is_recorded` picks are changed.
    pub fn with_recording(
        &self,
        samples: &[(f64, Numbers)],
        tolerance: f64,
        is_recorded: impl Fn(usize) -> bool,
    ) -> Self {
        let (Some((start, _)), Some((end, _))) = (samples.first(), samples.last()) else { return self.clone() };
        let through = |chosen: &[usize]| {
            self.map(|component, channel| {
                let old = channel.keys().iter().copied().filter(|key| !(*start..=*end).contains(&key.time));
                let new = chosen.iter().map(|&index| Key::new(samples[index].0, samples[index].1.component(component)));
                if is_recorded(component) { channel.with_keys(old.chain(new), *start) } else { channel.clone() }
            })
        };
        let worst = |chosen: &[usize]| {
            let fitted = through(chosen);
            let miss = |(time, value): &(f64, Numbers)| {
                let recorded = fitted.channels.iter().enumerate().filter(|(component, _)| is_recorded(*component));
                recorded
                    .map(|(component, channel)| (channel.at(*time) - value.component(component)).abs())
                    .fold(0.0, f64::max)
            };
            let misses = samples.iter().map(miss).enumerate().filter(|(_, miss)| *miss > tolerance);
            misses
                .filter(|(index, _)| !chosen.contains(index))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        };
        let mut chosen = vec![0, samples.len() - 1];
        while let Some(index) = worst(&chosen) {
            chosen.push(index);
        }
        // Later keys bend the curve, which can leave earlier ones with nothing to do.
        for place in (2..chosen.len()).rev() {
            let fewer = [&chosen[..place], &chosen[place + 1..]].concat();
            if worst(&fewer).is_none() {
                chosen = fewer;
            }
        }
        through(&chosen)
    }

    /// The same with each channel changed.
    pub fn map(&self, mut change: impl FnMut(usize, &Channel) -> Channel) -> Self {
        let channels = self.channels.iter().enumerate().map(|(component, channel)| change(component, channel));
        Self::new(channels.collect(), self.modulators.clone()).unwrap_or_else(|_| self.clone())
    }
}
