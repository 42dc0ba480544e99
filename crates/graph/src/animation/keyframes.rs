//! One number animated by keys: what Blender calls an F-curve.

use super::bezier::{Bezier, Tangent};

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
    /// Along the tangents of the two keys.
    Bezier,
}

/// The directions in which Bézier stretches reach a key and leave it. Each pair is before the key, then after it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tangents {
    /// On through the key, as its neighbours suggest, but never so steeply as to overshoot them.
    #[default]
    Auto,
    /// At rest.
    Flat,
    /// One slope, and the weight of each [`Tangent`].
    Aligned(f64, [f64; 2]),
    /// A corner.
    Broken([Tangent; 2]),
}

/// What a value does before its first key or after its last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// It stays.
    #[default]
    Hold,
    /// It runs on in a straight line.
    Continue,
    /// The keys repeat.
    Cycle,
    /// The keys repeat, each time from where they left off.
    Offset,
    /// The keys repeat, backwards and forwards by turns.
    PingPong,
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// Seconds.
    pub time: f64,
    /// The value then.
    pub value: f64,
    /// The way on to the next key.
    pub ease: Ease,
    /// The way through this one.
    pub tangents: Tangents,
}

impl Key {
    /// Keys that are nearer than this, in seconds, are at the same time as far as edits go.
    pub const INSTANT: f64 = 1e-6;

    /// A Bézier key with automatic tangents.
    pub fn new(time: f64, value: f64) -> Self {
        Self { time, value, ease: Ease::Bezier, tangents: Tangents::Auto }
    }

    /// Whether it is at this time.
    pub fn is_at(&self, time: f64) -> bool {
        (self.time - time).abs() < Self::INSTANT
    }

    fn chord(&self, to: &Self) -> f64 {
        (to.value - self.value) / (to.time - self.time)
    }

    fn own_handles(&self) -> Option<[Tangent; 2]> {
        match self.tangents {
            Tangents::Auto => None,
            Tangents::Flat => Some([Tangent::even(0.0); 2]),
            Tangents::Aligned(slope, weights) => Some(weights.map(|weight| Tangent { slope, weight })),
            Tangents::Broken(handles) => Some(handles),
        }
    }
}

/// At least one key, in order of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes {
    keys: Vec<Key>,
    /// What comes before them, and after.
    pub ends: [End; 2],
}

impl Keyframes {
    /// Checks the keys.
    pub fn new(keys: Vec<Key>, ends: [End; 2]) -> Result<Self, &'static str> {
        let handles = || keys.iter().filter_map(Key::own_handles).flatten();
        let slopes = handles().map(|handle| handle.slope);
        if keys.is_empty() {
            Err("there must be at least one key")
        } else if !keys.iter().flat_map(|key| [key.time, key.value]).chain(slopes).all(f64::is_finite) {
            Err("keys must be finite")
        } else if !keys.is_sorted_by(|a, b| a.time < b.time) {
            Err("each key must be later than the one before")
        } else if !handles().all(|handle| (0.0..=1.0).contains(&handle.weight)) {
            Err("a tangent's weight must be from 0 to 1")
        } else {
            Ok(Self { keys, ends })
        }
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The value at `time`.
    pub fn at(&self, time: f64) -> f64 {
        self.walk(time, &mut |_| {})
    }

    /// The same. `on_piece` hears numbers that change wherever the value jumps, has a corner or turns back.
    pub(super) fn walk(&self, time: f64, on_piece: &mut dyn FnMut(f64)) -> f64 {
        let (first, last) = (&self.keys[0], &self.keys[self.keys.len() - 1]);
        let (side, span) = (usize::from(time > last.time), last.time - first.time);
        // A cycle's seam belongs to the round that is nearer the keys.
        let rounds = match self.ends[side] {
            End::Hold | End::Continue => 0.0,
            _ if span == 0.0 => 0.0,
            _ if time > last.time => ((time - last.time) / span).ceil(),
            _ => ((time - first.time) / span).floor().min(0.0),
        };
        on_piece(rounds);
        let within = || (time - rounds * span).clamp(first.time, last.time);
        match self.ends[side] {
            End::Continue if !(first.time..=last.time).contains(&time) => {
                self.between_keys(time, on_piece) + self.end_slope(side) * (time - [first, last][side].time)
            }
            _ if rounds == 0.0 => self.between_keys(time, on_piece),
            End::PingPong if rounds % 2.0 != 0.0 => self.between_keys(last.time - (within() - first.time), on_piece),
            End::Offset => self.between_keys(within(), on_piece) + rounds * (last.value - first.value),
            _ => self.between_keys(within(), on_piece),
        }
    }

    fn between_keys(&self, time: f64, on_piece: &mut dyn FnMut(f64)) -> f64 {
        let passed = self.keys.partition_point(|key| key.time <= time);
        on_piece(passed as f64);
        let from = &self.keys[passed.saturating_sub(1)];
        let Some(to) = self.keys.get(passed).filter(|_| passed > 0) else { return from.value };
        let (duration, rise) = (to.time - from.time, to.value - from.value);
        let share = (time - from.time) / duration;
        from.value
            + match from.ease {
                Ease::Linear => share * rise,
                Ease::Smooth => share * share * (3.0 - 2.0 * share) * rise,
                Ease::Hold => 0.0 * rise,
                Ease::Bezier => {
                    let handles = [self.handles(passed - 1)[1], self.handles(passed)[0]];
                    Bezier::new(duration, rise, handles).walk(share, on_piece)
                }
            }
    }

    /// The handles before and after one key.
    pub fn handles(&self, index: usize) -> [Tangent; 2] {
        self.keys[index].own_handles().unwrap_or_else(|| [Tangent::even(self.automatic_slope(index)); 2])
    }

    /// That of the parabola through the key and its neighbours, limited as by Fritsch and Carlson (1980) so that
    /// each stretch only rises or only falls. A cycle's first and last keys are neighbours across its seam.
    fn automatic_slope(&self, index: usize) -> f64 {
        let Some(last) = self.keys.len().checked_sub(2) else { return 0.0 };
        let stretch = |from: usize| {
            let (from, to) = (&self.keys[from], &self.keys[from + 1]);
            let rests = matches!(from.ease, Ease::Smooth | Ease::Hold);
            (if rests { 0.0 } else { from.chord(to) }, to.time - from.time)
        };
        let cycles = self.ends.iter().any(|end| matches!(end, End::Cycle | End::Offset));
        let side = usize::from(index > 0);
        let ((before, early), (after, late)) = match self.ends[side] {
            _ if (1..=last).contains(&index) => (stretch(index - 1), stretch(index)),
            End::Continue => return stretch(side * last).0,
            End::Hold | End::Cycle | End::Offset if cycles => (stretch(last), stretch(0)),
            _ => return 0.0,
        };
        if before * after <= 0.0 {
            return 0.0;
        }
        let steepest = 3.0 * before.abs().min(after.abs());
        ((late * before + early * after) / (early + late)).max(-steepest).min(steepest)
    }

    fn end_slope(&self, side: usize) -> f64 {
        let from = side * self.keys.len().saturating_sub(2);
        match (self.keys[from].ease, self.keys.get(from + 1)) {
            (Ease::Bezier, _) => self.handles(side * (self.keys.len() - 1))[side].slope,
            (Ease::Linear, Some(to)) => self.keys[from].chord(to),
            _ => 0.0,
        }
    }

    /// Whether it has no Bézier key and holds at both ends, and so stays among the values that are written.
    pub(super) fn is_plain(&self) -> bool {
        let is_plain = |key: &Key| key.ease != Ease::Bezier && key.tangents == Tangents::Auto;
        self.ends == [End::Hold; 2] && self.keys.iter().all(is_plain)
    }

    /// Whether the two differ only in their keys' values.
    pub(crate) fn is_in_step_with(&self, other: &Self) -> bool {
        let timing = |key: &Key| Key { value: 0.0, ..*key };
        self.ends == other.ends && self.keys.iter().map(timing).eq(other.keys.iter().map(timing))
    }
}
