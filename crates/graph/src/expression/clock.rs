//! The clock that expressions read, and how a frame is cut into a simulation's steps.

use super::Expr;
use crate::Numbers;

/// The share of a step at each of its ends in which nothing counts, so that a key on a frame's time falls on the
/// same side of it however the two were rounded.
pub(super) const SLIVER: f64 = 1e-4;
/// The most steps that events add to a frame.
const MOST_CUTS: usize = 8;
/// How deeply searches through a step may nest, since each multiplies the work.
const DEEPEST_SEARCH: u8 = 3;

/// The moment that an expression is evaluated for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// Seconds since frame 0. In a simulation, the start of the step.
    pub time: f64,
    /// The length of a step, in seconds.
    pub dt: f64,
    /// The frame being made. It is negative during the pre-roll.
    pub frame: f64,
    /// How many times each enclosing repeat has already run its body, by its depth.
    pub iterations: [u32; Self::DEEPEST],
    /// The pointer now, and one step before.
    pub pointer: [Pointer; 2],
    /// The live values now, and one step before.
    pub live: [Live; 2],
    /// The step that the simulations are taking from here, if they are taking one.
    pub stride: Option<Stride>,
}

/// A step that is being taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stride {
    /// Whether it leads from the initial state.
    pub is_first: bool,
    /// The share of a frame that it covers.
    pub share: f64,
}

/// The user's pointer in a window. In a render it rests at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// From 0 to 1 across the picture, and up it.
    pub position: [f64; 2],
    /// Whether its button is down.
    pub is_pressed: bool,
}

/// The values that a program sets while a plan runs, each in its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Live([[f64; Numbers::WIDEST]; Self::SLOTS]);

impl Live {
    /// How many values can be live at once.
    pub const SLOTS: usize = 32;

    /// Puts a value in a slot.
    pub fn set(&mut self, slot: usize, value: Numbers) {
        self.0[slot] = std::array::from_fn(|index| value.component(index));
    }

    /// What lies this share of the way to `other`.
    fn towards(mut self, other: &Self, share: f64) -> Self {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(own, &other)| *own = along(*own, other, share));
        self
    }
}

fn along(from: f64, to: f64, share: f64) -> f64 {
    if share < 1.0 { from + share.max(0.0) * (to - from) } else { to }
}

impl Clock {
    /// How deeply simulations and repeats may nest.
    pub const DEEPEST: usize = 8;

    /// The same clock, as the simulations step from it to the next frame.
    pub fn stepping(self, is_first: bool) -> Self {
        Self { stride: Some(Stride { is_first, share: 1.0 }), ..self }
    }

    /// Its step in `count` equal parts, which are cut again where one of `watched` jumps, starts or stops.
    pub fn substeps(self, count: u32, watched: &[&Expr]) -> Vec<Self> {
        let count = f64::from(count);
        let mut events: Vec<_> = watched.iter().flat_map(|expression| expression.events(&self)).collect();
        events.retain(|event| (event * count - (event * count).round()).abs() > SLIVER);
        events.sort_by(f64::total_cmp);
        events.dedup_by(|later, earlier| (*later - *earlier) * count < SLIVER);
        events.truncate(MOST_CUTS);

        let dt = self.dt / count;
        let mut steps = Vec::new();
        for whole in (0..count as u32).map(f64::from) {
            let cuts = events.iter().map(|event| event * count - whole).filter(|cut| (0.0..1.0).contains(cut));
            let mut start = 0.0;
            for end in cuts.chain([1.0]) {
                let [from, to] = [start, end].map(|part| (whole + part) / count);
                let (time, dt) = (self.time + (whole + start) * dt, (end - start) * dt);
                steps.push(Self { time, dt, ..self.part(from, to - from) });
                start = end;
            }
        }
        steps
    }

    /// A part of its step, whose start and length are given as shares of the whole.
    pub fn part(self, start: f64, length: f64) -> Self {
        Self {
            time: self.time + start * self.dt,
            dt: length * self.dt,
            pointer: [start + length, start].map(|share| self.pointer_before(1.0 - share)),
            live: [start + length, start].map(|share| self.live[0].towards(&self.live[1], 1.0 - share)),
            stride: self
                .stride
                .map(|stride| Stride { is_first: stride.is_first && start == 0.0, share: stride.share * length }),
            ..self
        }
    }

    /// The clock `early` seconds before this step ends.
    pub(super) fn at_end(&self, early: f64) -> Self {
        Self { time: self.time + self.dt - early, frame: self.frame + 1.0, ..*self }
    }

    /// The pointer this share of a step ago. When it is pressed or let go, it may have been put down anywhere.
    fn pointer_before(&self, share: f64) -> Pointer {
        let [now, before] = self.pointer;
        if now.is_pressed != before.is_pressed {
            return if share < 1.0 { now } else { before };
        }
        Pointer { position: [0, 1].map(|axis| along(now.position[axis], before.position[axis], share)), ..now }
    }
}

/// A clock, or a time near it.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub clock: &'a Clock,
    /// How many steps before the clock it is.
    pub back: f64,
    /// Whether `peak` sees this moment alone.
    pub is_instant: bool,
    searches_left: u8,
}

impl<'a> Moment<'a> {
    pub fn of(clock: &'a Clock) -> Self {
        Self { clock, back: 0.0, is_instant: false, searches_left: DEEPEST_SEARCH }
    }

    pub fn before(self, steps: f64) -> Self {
        Self { back: self.back + steps, ..self }
    }

    pub fn a_step_back(self) -> Self {
        self.before(1.0)
    }

    /// The moment for a search through the last step, if one may be made.
    pub fn searching(self) -> Option<Self> {
        Some(Self { searches_left: self.searches_left.checked_sub(1)?, ..self })
    }

    pub fn without_searches(self) -> Self {
        Self { searches_left: 0, ..self }
    }

    pub fn time(self) -> f64 {
        self.clock.time - self.back * self.clock.dt
    }

    pub fn frame(self) -> f64 {
        self.clock.frame - self.back * self.clock.stride.map_or(1.0, |stride| stride.share)
    }

    pub fn pointer(self) -> Pointer {
        self.clock.pointer_before(self.back)
    }

    pub fn live(self, slot: usize, width: usize) -> Numbers {
        let [now, before] = self.clock.live.each_ref().map(|live| live.0[slot]);
        Numbers::from_fn(width, |index| along(now[index], before[index], self.back))
    }
}
