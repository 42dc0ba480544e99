//! A value animated by keys.

use crate::Numbers;

/// How a value moves from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    /// At a steady rate.
    #[default]
    Linear,
    /// Starting and ending at rest.
    Smooth,
    /// Not at all, until the next key.
    Hold,
}

impl Ease {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("linear", Self::Linear), ("smooth", Self::Smooth), ("hold", Self::Hold)];
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Seconds.
    pub time: f64,
    /// The value then.
    pub value: Numbers,
    /// The way on to the next key.
    pub ease: Ease,
}

/// At least one key, in order of time, all of one width.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes(Vec<Key>);

impl Keyframes {
    /// Checks the keys.
    pub fn new(keys: Vec<Key>) -> Result<Self, &'static str> {
        if keys.is_empty() {
            Err("there must be at least one key")
        } else if !keys.iter().all(|key| key.time.is_finite() && key.value.iter().all(|v| v.is_finite())) {
            Err("keys must be finite")
        } else if !keys.is_sorted_by(|a, b| a.time < b.time) {
            Err("each key must be later than the one before")
        } else if keys.iter().any(|key| key.value.len() != keys[0].value.len()) {
            Err("all keys must have the same number of components")
        } else {
            Ok(Self(keys))
        }
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[Key] {
        &self.0
    }

    /// How many keys have been reached by `time`.
    pub(crate) fn passed(&self, time: f64) -> usize {
        self.0.partition_point(|key| key.time <= time)
    }

    /// The value at `time`. The first and last keys hold for ever.
    pub fn at(&self, time: f64) -> Numbers {
        let passed = self.passed(time);
        let from = &self.0[passed.saturating_sub(1)];
        let Some(to) = self.0.get(passed).filter(|_| passed > 0) else { return from.value };
        let share = (time - from.time) / (to.time - from.time);
        let weight = match from.ease {
            Ease::Linear => share,
            Ease::Smooth => share * share * (3.0 - 2.0 * share),
            Ease::Hold => 0.0,
        };
        Numbers::from_fn(from.value.len(), |i| from.value[i] + weight * (to.value[i] - from.value[i]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(time: f64, value: f64, ease: Ease) -> Key {
        Key { time, value: value.into(), ease }
    }

    #[test]
    fn each_stretch_eases_its_own_way_and_the_ends_hold() {
        let keys = vec![
            key(0.0, 0.0, Ease::Linear),
            key(2.0, 4.0, Ease::Smooth),
            key(6.0, 36.0, Ease::Hold),
            key(7.0, -1.0, Ease::Linear),
        ];
        let keys = Keyframes::new(keys).unwrap();
        // Smoothstep at a quarter is 5/32.
        for (time, expected) in [(-5.0, 0.0), (0.5, 1.0), (3.0, 9.0), (6.9, 36.0), (7.0, -1.0), (99.0, -1.0)] {
            assert_eq!(keys.at(time)[0], expected, "at {time}");
        }
    }

    #[test]
    fn keys_out_of_order_are_refused() {
        assert!(Keyframes::new(vec![key(1.0, 0.0, Ease::Linear), key(1.0, 1.0, Ease::Linear)]).is_err());
    }
}
