//! What a changed number becomes: a plain value, a key at the playhead, or part of a recording.

use eddyline_graph::{Animation, Channel, FrameIndex, Input, Modulator, Numbers, PortType, Settings, Value};

use super::{Constant, Session};

/// How far a recording's keys may miss it, as a share of how far it moved.
const TOLERANCE: f64 = 0.01;

/// Turns frames into the effect's seconds, and back.
#[derive(Clone, Copy)]
pub struct Tempo(Settings);

impl Tempo {
    /// To the nanosecond, which keeps files short. It is rounded down, so that a held key has begun by its frame.
    pub fn time(self, frame: f64) -> f64 {
        (1e9 * frame / self.0.fps * self.0.time_scale + 1e-3).floor() / 1e9
    }

    pub fn frame(self, time: f64) -> f64 {
        (1e4 * time * self.0.fps / self.0.time_scale).round() / 1e4
    }
}

#[derive(Default)]
pub struct Keying {
    /// Whether a change to a number that has no keys gives it its first.
    pub is_automatic: bool,
    playhead: FrameIndex,
    /// Whether the pointer is down during play.
    is_performing: bool,
    recordings: Vec<Recording>,
}

/// A drag that is under way. The document holds its latest value, and gets the keys when it ends.
struct Recording {
    before: Constant,
    samples: Vec<(FrameIndex, Numbers)>,
}

impl Session {
    pub fn tempo(&self) -> Tempo {
        Tempo(self.effect.settings())
    }

    /// The playhead, in seconds.
    pub fn time(&self) -> f64 {
        self.tempo().time(self.keying.playhead as f64)
    }

    /// Takes note of the playhead, before each frame of the interface.
    pub fn follow_play(&mut self, frame: FrameIndex, is_performing: bool) {
        (self.keying.playhead, self.keying.is_performing) = (frame, is_performing);
        for Recording { samples, .. } in &mut self.keying.recordings {
            samples.extend(samples.last().filter(|last| last.0 != frame).map(|&(_, value)| (frame, value)));
        }
        if !is_performing {
            for Recording { before, samples } in std::mem::take(&mut self.keying.recordings) {
                self.record_constant(&before, &samples);
            }
        }
    }

    /// Changes a value. If it has keys, or keying is automatic, that sets a key, or during play records the drag.
    pub fn set_constant(&mut self, constant: &Constant, value: Value) {
        let is_recording = self.keying.recordings.iter().any(|recording| recording.before.is_same(constant));
        let input = match (&value, constant.animation()) {
            (Value::Numbers(new), Some(old)) if is_recording || self.takes_keys(constant) || constant.is_animated() => {
                let (old, new) = (constant.widened(&old, new.len()), constant.padded(*new, old.channels().len()));
                if self.keying.is_performing && (is_recording || self.takes_keys(constant)) {
                    self.perform(constant, old.keyed_at(self.time()), new).into()
                } else {
                    old.with_value(self.time(), new, self.takes_keys(constant)).into()
                }
            }
            _ => Input::Value(value),
        };
        self.keep(constant, input);
    }

    /// Takes the values of a drag that was made during play, in the order that they came. They become keys if a
    /// change would set one, and otherwise the last is kept.
    pub fn record_constant(&mut self, constant: &Constant, samples: &[(FrameIndex, Numbers)]) {
        let Some(&(_, last)) = samples.last() else { return };
        let Some(old) = constant.animation().filter(|_| self.takes_keys(constant)) else {
            return self.set_constant(constant, Value::Numbers(last));
        };
        let (old, tempo) = (constant.widened(&old, last.len()), self.tempo());
        let travel = travel(samples);
        let tolerance = TOLERANCE * travel.into_iter().fold(0.0, f64::max);
        // Each time round the loop is recorded over the one before.
        let recorded = samples.chunk_by(|a, b| a.0 <= b.0).fold(old, |old, lap| {
            let frames = lap.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
            let lap = Vec::from_iter(frames.map(|&(frame, value)| (tempo.time(frame as f64), value)));
            old.with_recording(&lap, tolerance, |component| travel[component] > 0.0)
        });
        let is_still = tolerance == 0.0;
        self.keep(constant, if is_still { recorded.with_value(self.time(), last, true) } else { recorded }.into());
    }

    fn takes_keys(&self, constant: &Constant) -> bool {
        let has_keys = constant.animation().is_some_and(|animation| animation.has_keys());
        has_keys || self.keying.is_automatic && constant.ty.takes_wires()
    }

    /// Adds to a recording, and gives what the input is to be meanwhile: what has been moved stays where it is put.
    fn perform(&mut self, constant: &Constant, shown: Numbers, new: Numbers) -> Animation {
        let Keying { recordings, playhead, .. } = &mut self.keying;
        let index = recordings.iter().position(|recording| recording.before.is_same(constant)).unwrap_or_else(|| {
            recordings.push(Recording { before: constant.clone(), samples: vec![(*playhead, shown)] });
            recordings.len() - 1
        });
        let Recording { before, samples } = &mut recordings[index];
        let (_, last) = samples[samples.len() - 1];
        let value = numbers(new.len(), |part| if new[part] == shown[part] { last.component(part) } else { new[part] });
        samples.push((*playhead, value));
        let (old, travel) = (before.animation().unwrap_or(value.into()), travel(samples));
        let hold = |part: usize, channel: &Channel| {
            if travel[part] > 0.0 { Channel::Constant(value.component(part)) } else { channel.clone() }
        };
        before.widened(&old, value.len()).map(hold)
    }
}

impl Constant {
    /// A vector's further components are 0, and a colour is opaque.
    fn padded(&self, value: Numbers, width: usize) -> Numbers {
        let is_alpha = |part: usize| self.ty == PortType::Colour && part == 3 && part >= value.len();
        numbers(width.max(value.len()), |part| if is_alpha(part) { 1.0 } else { value.component(part) })
    }

    fn widened(&self, animation: &Animation, width: usize) -> Animation {
        let (old, rest) = (animation.channels(), self.padded(animation.keyed_at(0.0), width));
        let channel = |part: usize| match old {
            [only] if part < 3 => only.clone(),
            _ => old.get(part).cloned().unwrap_or(Channel::Constant(rest[part])),
        };
        let modulators = animation.modulators().iter().map(|modulator| match modulator.amount.len() {
            1 => *modulator,
            _ => Modulator { amount: numbers(rest.len(), |part| modulator.amount.component(part)), ..*modulator },
        });
        Animation::new((0..rest.len()).map(channel).collect(), modulators.collect()).unwrap_or(animation.clone())
    }
}

/// The distance between each component's extremes.
fn travel(samples: &[(FrameIndex, Numbers)]) -> [f64; Numbers::WIDEST] {
    std::array::from_fn(|part| {
        let values = || samples.iter().map(|(_, value)| value.component(part));
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    })
}

fn numbers(width: usize, component: impl Fn(usize) -> f64) -> Numbers {
    Numbers::new(&Vec::from_iter((0..width).map(component))).expect("it is as wide as other numbers")
}
