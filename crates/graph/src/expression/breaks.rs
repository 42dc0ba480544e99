//! What an expression does between the two ends of a step: where it jumps, how high it gets, and its mean.
//!
//! An expression is smooth for as long as each of its terms stays on one piece: the same pair of keys, the same
//! side of a comparison, the same whole part. So its breaks are found by bisecting wherever the pieces differ.

use super::clock::SLIVER;
use super::{Clock, Expr, Moment, Stride, Term};
use crate::Numbers;

/// A step is looked at in this many parts, so that a term which leaves a piece and returns to it is seen.
const PARTS: u32 = 16;
/// How closely a break is found, in steps.
const PRECISION: f64 = 1e-11;
/// The most breaks that are looked for in a step.
const MOST_BREAKS: usize = 32;
/// The shortest span that a speed is measured over, in steps.
const SHORTEST_SPAN: f64 = 1e-3;

/// The moments on each side of a break.
#[derive(Clone, Copy)]
struct Break<'a> {
    before: Moment<'a>,
    after: Moment<'a>,
}

impl Expr {
    /// Its value a step before. If it has jumped since, this is where it would have been at its new speed.
    pub(super) fn previous(&self, now: Moment<'_>) -> Numbers {
        let last_jump = |end, span| self.breaks(end, span).find(|&found| self.jumps(found));
        let Some(Break { after, .. }) = last_jump(now, 1.0) else { return self.at(now.a_step_back()) };
        let (value, soon) = (self.at(now), now.before(-SHORTEST_SPAN));
        let other = match after.back - now.back > SHORTEST_SPAN {
            true => after,
            false if last_jump(soon, SHORTEST_SPAN).is_none() => soon,
            false => return value,
        };
        let there = self.at(other);
        Numbers::from_fn(self.width, |index| value[index] + (there[index] - value[index]) / (other.back - now.back))
    }

    /// The largest that each component has been in the last step.
    pub(super) fn largest(&self, now: Moment<'_>) -> Numbers {
        let span = 1.0 - 2.0 * SLIVER;
        let evenly = (1..=PARTS).map(|part| now.before(span * f64::from(part) / f64::from(PARTS)));
        let moments = self.breaks(now, span).flat_map(|found| [found.before, found.after]).chain(evenly);
        moments.fold(self.at(now), |most, moment| {
            let value = self.at(moment);
            Numbers::from_fn(self.width, |index| most[index].max(value[index]))
        })
    }

    /// Its value as the clock's step ends. A burst that neither end of the step would see is held for all of it.
    pub(super) fn at_end_of_step(&self, clock: &Clock) -> Numbers {
        let Some(stride) = clock.stride else { return self.evaluate(clock) };
        let end = clock.at_end(SLIVER * clock.dt);
        let (now, off) = (Moment::of(&end), Numbers::from(0.0));
        match self.at(now) {
            value if value != off => value,
            _ if stride.is_first => self.largest(now)[0].max(self.evaluate(clock)[0]).into(),
            _ if self.at(now.a_step_back()) == off => self.largest(now),
            _ => off,
        }
    }

    /// Its mean over the clock's step, by Gauss's two-point rule on each smooth stretch.
    pub(super) fn over_step(&self, clock: &Clock) -> Numbers {
        let Some(stride) = clock.stride else { return self.evaluate(clock) };
        // `frame` keeps its value all through the step.
        let end = Clock { time: clock.time + clock.dt, stride: Some(Stride { share: 0.0, ..stride }), ..*clock };
        let now = Moment::of(&end);
        let evenly = (0..=PARTS).map(|part| f64::from(part) / f64::from(PARTS));
        let mut cuts: Vec<_> = self.breaks(now, 1.0).map(|found| found.after.back).chain(evenly).collect();
        cuts.sort_by(f64::total_cmp);
        let stretches = cuts.windows(2).map(|ends| (ends[0].midpoint(ends[1]), 0.5 * (ends[1] - ends[0])));
        stretches.filter(|(_, half)| *half > PRECISION).fold(
            Numbers::from_fn(self.width, |_| 0.0),
            |sum, (middle, half)| {
                let [a, b] = [-half, half].map(|reach| self.at(now.before(middle + reach / 3_f64.sqrt())));
                Numbers::from_fn(self.width, |index| sum[index] + half * (a[index] + b[index]))
            },
        )
    }

    /// The shares of the clock's step at which it jumps, starts or stops, if it is ahead.
    pub(super) fn events(&self, clock: &Clock) -> Vec<f64> {
        let Term::Ahead(inner) = &*self.term else { return Vec::new() };
        let end = clock.at_end(0.0);
        let mut now = Moment::of(&end);
        now.is_instant = true;
        let is_off = |moment: Moment<'_>| *inner.at(moment) == [0.0];
        let switches = |found: Break<'_>| is_off(found.before.before(SLIVER)) != is_off(found.after.before(-SLIVER));
        let events = inner.breaks(now, 1.0).filter(|&found| inner.jumps(found) || switches(found));
        events.map(|found| 1.0 - found.after.back).collect()
    }

    fn jumps(&self, Break { before, after }: Break<'_>) -> bool {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-7 * (1.0 + a.abs());
        !self.at(before).iter().zip(self.at(after).iter()).all(is_close)
    }

    /// Its breaks in the `span` steps up to `end`, from the latest to the earliest.
    fn breaks<'a>(&'a self, end: Moment<'a>, span: f64) -> impl Iterator<Item = Break<'a>> {
        let mut later = (end, self.pieces(end));
        let (mut part, parts) = (1, if later.1.is_empty() { 0 } else { PARTS });
        let next = move || {
            while part <= parts {
                let limit = end.before(span * f64::from(part) / f64::from(PARTS));
                if self.pieces(limit) == later.1 {
                    (later.0, part) = (limit, part + 1);
                    continue;
                }
                let mut found = Break { before: limit, after: later.0 };
                while found.before.back - found.after.back > PRECISION {
                    let middle = found.after.before(0.5 * (found.before.back - found.after.back));
                    *(if self.pieces(middle) == later.1 { &mut found.after } else { &mut found.before }) = middle;
                }
                later = (found.before, self.pieces(found.before));
                return Some(found);
            }
            None
        };
        std::iter::from_fn(next).take(MOST_BREAKS)
    }

    fn pieces(&self, moment: Moment<'_>) -> Vec<u64> {
        let mut pieces = Vec::new();
        // Adding zero makes one number of 0 and −0.
        self.walk(moment.without_searches(), &mut |piece| pieces.push((piece + 0.0).to_bits()));
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Animation, Channel, Diagnostic, Ease, Key, Keyframes, Names, Pointer};

    /// `keyed` moves at 2, rests from 0.5 s, and at 1 s jumps away and moves on at 3.
    struct Keyed;

    impl Names for Keyed {
        fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
            let keys =
                [(0.0, 0.0, Ease::Linear), (0.5, 1.0, Ease::Hold), (1.0, 50.0, Ease::Linear), (2.0, 53.0, Ease::Hold)];
            let keys = keys.map(|(time, value, ease)| Key { ease, ..Key::new(time, value) });
            let channel = Channel::Keyed(Keyframes::new(keys.into(), Default::default()).unwrap());
            (name == "keyed").then(|| Ok(Expr::animated(Animation::new(vec![channel], Vec::new()).unwrap(), 0.0)))
        }

        fn all(&self) -> Vec<&str> {
            vec!["keyed"]
        }
    }

    fn parse(text: &str) -> Expr {
        Expr::parse(text, &Keyed).unwrap()
    }

    fn frame(frame: u32, fps: u32) -> Clock {
        let (frame, fps) = (f64::from(frame), f64::from(fps));
        Clock { time: frame / fps, dt: 1.0 / fps, frame, ..Clock::default() }
    }

    fn speed(text: &str, clock: &Clock) -> f64 {
        parse(&format!("(({text}) - previous({text})) / dt")).evaluate(clock)[0]
    }

    #[test]
    fn with_no_jump_previous_is_the_value_a_step_before() {
        assert_eq!(speed("time^2", &frame(3, 1)), 5.0);
        assert_eq!(speed("abs(time - 2.75)", &frame(3, 1)), -0.5);
        assert_eq!(speed("frame", &frame(7, 4)), 4.0);
    }

    #[test]
    fn no_jump_is_read_as_speed() {
        for (text, expected) in [
            ("floor(3 * time)", 0.0),
            ("ceil(1e6 * time)", 0.0),
            ("round(time) + time", 1.0),
            ("fract(2 * time)", 2.0),
            ("(90 * time) % 70", 90.0),
            ("if(time < 0.75, time, 9 + time)", 1.0),
            ("5 * (time >= 1)", 0.0),
            ("time > 0.51 && time < 0.52", 0.0),
            ("time == 1", 0.0),
            ("sin(40 * time) > 0.5", 0.0),
            ("smoothstep(1, 1, time)", 0.0),
            ("atan2(sin(4 * time), cos(4 * time))", 4.0),
            ("floor(frame / 5)", 0.0),
        ] {
            for (fps, number) in [7, 24, 60].into_iter().flat_map(|fps| (0..2 * fps).map(move |number| (fps, number))) {
                let found = speed(text, &frame(number, fps));
                assert!((found - expected).abs() < 1e-5, "{text} moves at {found} in frame {number} of {fps}");
            }
        }
    }

    #[test]
    fn keys_move_at_their_new_speed_as_soon_as_they_have_jumped() {
        for (number, fps, expected) in [(6, 24, 2.0), (23, 24, 0.0), (24, 24, 3.0), (25, 24, 3.0), (49, 24, 0.0)] {
            assert!((speed("keyed", &frame(number, fps)) - expected).abs() < 1e-6, "in frame {number}");
        }
    }

    #[test]
    fn earlier_sees_a_jump() {
        let changed = parse("floor(time) != earlier(floor(time))");
        assert_eq!([3, 4, 5].map(|number| changed.evaluate(&frame(number, 4))[0]), [0.0, 1.0, 0.0]);
    }

    #[test]
    fn a_drag_has_one_speed_in_every_substep_and_a_press_has_none() {
        let at = |x, is_pressed| Pointer { position: [x, 0.0], is_pressed };
        for (before, expected) in [(at(0.25, true), 2.0), (at(0.25, false), 0.0)] {
            let clock = Clock { pointer: [at(0.75, true), before], ..frame(1, 4) };
            for step in [1, 4].into_iter().flat_map(|count| clock.stepping(false).substeps(count, &[])) {
                assert!((speed("pointer.x + pressed", &step) - expected).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn peak_finds_a_burst_in_its_own_step_alone() {
        for text in [
            "3 * (time > 0.3 && time < 0.3001)",
            "max(0, 3 - 3000 * abs(time - 0.3))",
            "3 * (time >= 0.25 && time < 0.5)",
        ] {
            let peak = parse(&format!("peak({text})")).ahead();
            let found = [0, 1, 2].map(|number| peak.evaluate(&frame(number, 4).stepping(number == 0))[0]);
            assert!(found[0] == 0.0 && (found[1] - 3.0).abs() < 1e-6 && found[2] == 0.0, "{text} gives {found:?}");
        }
    }

    #[test]
    fn what_is_ahead_is_so_only_in_a_step_and_misses_no_burst() {
        assert_eq!(parse("time").ahead().evaluate(&frame(2, 4))[0], 0.5);
        assert!((parse("time").ahead().evaluate(&frame(2, 4).stepping(false))[0] - 0.75).abs() < 1e-4);
        for text in ["time == 0", "frame == 0", "time < 0.01", "abs(time - 0.6) < 0.01", "frame == 2"] {
            let seen = |number| parse(text).ahead().evaluate(&frame(number, 4).stepping(number == 0))[0];
            assert_eq!((0..5).map(seen).sum::<f64>(), 1.0, "{text}");
        }
    }

    #[test]
    fn means_add_up_to_the_integral_at_any_frame_rate() {
        for (text, integral) in [
            ("500 * (time > 0.301 && time < 0.303)", 1.0),
            ("max(0, 3 - 3000 * abs(time - 0.3))", 0.003),
            ("time^3", 4.0),
            ("keyed", 0.25 + 0.5 + 51.5),
            ("(frame == 1) / dt", 1.0),
        ] {
            let mean = parse(text).mean();
            for fps in [1, 7, 60] {
                let sum: f64 = (0..2 * fps).map(|number| mean.evaluate(&frame(number, fps).stepping(false))[0]).sum();
                assert!((sum / f64::from(fps) - integral).abs() < 1e-7, "{text} comes to {sum} at {fps} fps");
            }
        }
    }

    #[test]
    fn a_step_is_cut_where_something_ahead_of_it_jumps() {
        let burst = parse("peak(time > 0.3 && time < 0.35)").ahead();
        let (plain, on_time) = (parse("time > 0.4"), parse("time > 0.375").ahead());
        let steps = frame(1, 4).stepping(false).substeps(2, &[&burst, &plain, &on_time]);
        let expected = [(0.25, 0.05, 0.0), (0.3, 0.05, 1.0), (0.35, 0.025, 0.0), (0.375, 0.125, 0.0)];
        assert_eq!(steps.len(), expected.len());
        for (step, (time, dt, value)) in steps.iter().zip(expected) {
            assert!((step.time - time).abs() + (step.dt - dt).abs() < 1e-9, "{step:?}");
            assert_eq!(burst.evaluate(step)[0], value, "at {time}");
        }
    }

    #[test]
    fn searches_within_searches_end() {
        let text = format!("{}floor(99 * time){}", "previous(peak(".repeat(30), "))".repeat(30));
        assert!(parse(&text).evaluate(&frame(3, 24))[0].is_finite());
    }
}
