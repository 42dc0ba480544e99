//! Signals that are laid over a value: noise, waves and bursts.

use std::f64::consts::TAU;

use crate::Numbers;

/// A signal, and what it does to a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulator {
    /// Its course through time.
    pub signal: Signal,
    /// What the signal is multiplied by: one number, or one for each component.
    pub amount: Numbers,
    /// Whether it multiplies the value, and isn't added. Noise and waves then swing about 1.
    pub scales: bool,
}

/// A function of time. Noise and waves stay within ±1, and a burst goes from 0 to 1 and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// A smooth wandering, which differs in each component.
    Noise {
        /// How many random values it passes in a second.
        frequency: f64,
        /// How many layers there are, each twice as quick and half as strong as the last.
        octaves: u32,
        /// Picks the pattern, along with the graph's seed.
        seed: u32,
    },
    /// An oscillator.
    Wave {
        /// The shape of a cycle.
        shape: Waveform,
        /// Cycles in a second.
        frequency: f64,
        /// How many cycles have gone by at time 0.
        phase: f64,
    },
    /// An envelope, in seconds.
    Burst {
        /// When it begins.
        start: f64,
        /// How long it takes to rise, which it does steadily.
        attack: f64,
        /// How long it stays at 1.
        hold: f64,
        /// How long it takes to fall, quickly at first and then gently.
        decay: f64,
    },
}

/// The shape of a wave. Each is positive in the first half of its cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Waveform {
    /// Round.
    #[default]
    Sine,
    /// Straight up and down.
    Triangle,
    /// One extreme or the other.
    Square,
    /// Straight up, with a drop.
    Saw,
}

impl Waveform {
    /// Each, by the name that files give it.
    pub const NAMES: [(&str, Self); 4] =
        [("sine", Self::Sine), ("triangle", Self::Triangle), ("square", Self::Square), ("saw", Self::Saw)];

    fn at(self, cycles: f64) -> f64 {
        let fract = |x: f64| x - x.floor();
        match self {
            Self::Sine => (TAU * fract(cycles)).sin(),
            Self::Triangle => 1.0 - (4.0 * fract(cycles + 0.25) - 2.0).abs(),
            Self::Square => 1.0_f64.copysign(-(fract(cycles) - 0.5)),
            Self::Saw => 2.0 * fract(cycles + 0.5) - 1.0,
        }
    }
}

impl Modulator {
    /// The most octaves that noise can have.
    pub const MOST_OCTAVES: u32 = 8;

    pub(super) fn check(&self, width: usize) -> Result<(), &'static str> {
        let (lengths, moment) = match self.signal {
            Signal::Noise { octaves, .. } if !(1..=Self::MOST_OCTAVES).contains(&octaves) => {
                return Err("noise has from 1 to 8 octaves");
            }
            Signal::Noise { frequency, .. } => ([frequency; 3], 0.0),
            Signal::Wave { frequency, phase, .. } => ([frequency; 3], phase),
            Signal::Burst { start, attack, hold, decay } => ([attack, hold, decay], start),
        };
        if !self.amount.iter().chain(&lengths).chain([&moment]).all(|number| number.is_finite()) {
            Err("a modulator's numbers must be finite")
        } else if lengths.iter().any(|length| *length < 0.0) {
            Err("a modulator's `frequency`, `attack`, `hold` and `decay` can't be negative")
        } else if ![1, width].contains(&self.amount.len()) {
            Err("a modulator's `amount` is one number, or one for each of the value's components")
        } else {
            Ok(())
        }
    }

    /// What becomes of one component of a value. `on_piece` hears which smooth piece the signal is on.
    pub(super) fn apply(
        &self,
        value: f64,
        component: usize,
        time: f64,
        graph_seed: f64,
        on_piece: &mut dyn FnMut(f64),
    ) -> f64 {
        let (signal, middle) = match self.signal {
            Signal::Noise { frequency, octaves, seed } => {
                let pattern = [graph_seed.to_bits(), seed.into(), component as u64].into_iter().fold(0, hash);
                (fractal_noise(frequency * time, octaves, pattern), 1.0)
            }
            Signal::Wave { shape, frequency, phase } => {
                let cycles = frequency * time + phase;
                on_piece((4.0 * cycles).floor());
                (shape.at(cycles), 1.0)
            }
            Signal::Burst { start, attack, hold, decay } => {
                let since = time - start;
                let stage = [0.0, attack, attack + hold, attack + hold + decay].partition_point(|&edge| edge <= since);
                on_piece(stage as f64);
                let level = match stage {
                    1 => since / attack,
                    2 => 1.0,
                    3 => (1.0 - (since - attack - hold) / decay).powi(2),
                    _ => 0.0,
                };
                (level, 0.0)
            }
        };
        let signal = self.amount.component(component) * signal;
        if self.scales { value * (middle + signal) } else { value + signal }
    }
}

fn fractal_noise(at: f64, octaves: u32, pattern: u64) -> f64 {
    let layers = (0..octaves).map(|octave| (f64::from(1 << octave), hash(pattern, octave.into())));
    let sum: f64 = layers.map(|(rate, pattern)| noise(rate * at + random(pattern), pattern) / rate).sum();
    sum / (2.0 - 2.0 / f64::from(1 << octaves))
}

/// A cubic B-spline of random values, so that its speed and its acceleration are continuous too.
fn noise(at: f64, pattern: u64) -> f64 {
    let (cell, share) = (at.floor(), at - at.floor());
    let (near, far) = (|x: f64| 4.0 - x * x * (6.0 - 3.0 * x), |x: f64| x * x * x);
    let weights = [far(1.0 - share), near(share), near(1.0 - share), far(share)];
    let value = |offset: u64| random(hash(pattern, (cell as i64 as u64).wrapping_add(offset)));
    (0..).zip(weights).map(|(offset, weight)| weight * value(offset)).sum::<f64>() / 6.0
}

/// From −1 to 1.
fn random(bits: u64) -> f64 {
    bits as i64 as f64 / i64::MAX as f64
}

/// The output function of SplitMix64.
fn hash(state: u64, word: u64) -> u64 {
    let stir = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = state.wrapping_add(word.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    stir(stir(stir(bits, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}
