//! Values that change with time by keys and modulators.

mod bezier;
mod keyframes;
mod keying;
mod modulator;

use crate::{Input, Numbers, Value};
pub use bezier::Tangent;
pub use keyframes::{Ease, End, Key, Keyframes, Tangents};
pub use modulator::{Modulator, Signal, Waveform};

/// One component of an animated value.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    /// It has no keys.
    Constant(f64),
    /// It has its own.
    Keyed(Keyframes),
}

impl Channel {
    /// Its keys, if it has any.
    pub fn keyframes(&self) -> Option<&Keyframes> {
        if let Self::Keyed(keyframes) = self { Some(keyframes) } else { None }
    }

    /// The same, as a list that may be empty.
    pub fn keys(&self) -> &[Key] {
        self.keyframes().map_or(&[], Keyframes::keys)
    }

    /// Its value at `time`.
    pub fn at(&self, time: f64) -> f64 {
        self.walk(time, &mut |_| {})
    }

    fn walk(&self, time: f64, on_piece: &mut dyn FnMut(f64)) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Keyed(keyframes) => keyframes.walk(time, on_piece),
        }
    }

    /// Whether both are constant, or their keys differ only in value.
    pub(crate) fn is_in_step_with(&self, other: &Self) -> bool {
        match (self.keyframes(), other.keyframes()) {
            (Some(ours), Some(theirs)) => ours.is_in_step_with(theirs),
            (ours, theirs) => ours == theirs,
        }
    }
}

/// One to four channels, and the modulators that are laid over them in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    channels: Vec<Channel>,
    modulators: Vec<Modulator>,
}

impl Animation {
    /// Checks that the parts fit.
    pub fn new(channels: Vec<Channel>, modulators: Vec<Modulator>) -> Result<Self, &'static str> {
        if !(1..=Numbers::WIDEST).contains(&channels.len()) {
            return Err("an animated value has one to four components");
        }
        if channels.iter().any(|channel| matches!(channel, Channel::Constant(value) if !value.is_finite())) {
            return Err("its numbers must be finite");
        }
        modulators.iter().try_for_each(|modulator| modulator.check(channels.len()))?;
        Ok(Self { channels, modulators })
    }

    /// What an input holds, if that is animated or could be.
    pub fn of(input: &Input) -> Option<Self> {
        match input {
            Input::Keys(animation) => Some(animation.clone()),
            Input::Value(Value::Numbers(numbers)) => Some((*numbers).into()),
            Input::Value(value) => value.colour().map(Self::from),
            _ => None,
        }
    }

    /// One for each component.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// In the order that they act.
    pub fn modulators(&self) -> &[Modulator] {
        &self.modulators
    }

    /// Whether any component has keys.
    pub fn has_keys(&self) -> bool {
        self.channels.iter().any(|channel| channel.keyframes().is_some())
    }

    /// The value that the keys alone give.
    pub fn keyed_at(&self, time: f64) -> Numbers {
        Numbers::from_fn(self.channels.len(), |component| self.channels[component].at(time))
    }

    /// The value at `time`, in a graph with this seed, at an input with this limit.
    pub fn at(&self, time: f64, graph_seed: f64, limit: Option<(f64, f64)>) -> Numbers {
        self.walk(time, graph_seed, limit.filter(|_| !self.is_plain()), &mut |_| {})
    }

    /// `on_piece` hears which smooth piece each of its parts is on.
    pub(crate) fn walk(
        &self,
        time: f64,
        graph_seed: f64,
        limit: Option<(f64, f64)>,
        on_piece: &mut dyn FnMut(f64),
    ) -> Numbers {
        Numbers::from_fn(self.channels.len(), |component| {
            let keyed = self.channels[component].walk(time, on_piece);
            let modulate = |value, modulator: &Modulator| modulator.apply(value, component, time, graph_seed, on_piece);
            let value = self.modulators.iter().fold(keyed, modulate);
            let Some((least, most)) = limit else { return value };
            on_piece(f64::from(value > most) - f64::from(value < least));
            value.max(least).min(most)
        })
    }

    /// Whether it is one list of linear, smooth and held keys and no more, which is all that format 1 has.
    pub(crate) fn is_plain(&self) -> bool {
        let first = &self.channels[0];
        self.modulators.is_empty()
            && first.keyframes().is_some_and(Keyframes::is_plain)
            && self.channels.iter().all(|channel| channel.is_in_step_with(first))
    }
}

impl From<Numbers> for Animation {
    fn from(numbers: Numbers) -> Self {
        Self { channels: numbers.iter().copied().map(Channel::Constant).collect(), modulators: Vec::new() }
    }
}

/// With no key and no modulator, it is a plain value.
impl From<Animation> for Input {
    fn from(animation: Animation) -> Self {
        if animation.has_keys() || !animation.modulators.is_empty() {
            Self::Keys(animation)
        } else {
            Self::Value(Value::Numbers(animation.keyed_at(0.0)))
        }
    }
}
