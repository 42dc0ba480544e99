//! When each of a clip's frames shows, from their timestamps.

use std::sync::Arc;

/// A clip's rate, and where its frames fall.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// How many frames it has.
    pub frames: u64,
    /// Frames a second. If that varies, it is the rate of its brisker stretches.
    pub rate: f64,
    /// Unless they are even: when each frame starts and the last one ends, in periods of that rate.
    pub starts: Option<Arc<[f64]>>,
}

impl Timing {
    /// How long it plays.
    pub(super) fn seconds(&self) -> f64 {
        self.starts.as_ref().map_or(self.frames as f64, |starts| starts[starts.len() - 1]) / self.rate
    }

    /// From the seconds that each frame lasts.
    pub(super) fn of_durations(durations: &[f64]) -> Option<Self> {
        let (mut times, mut now) = (Vec::new(), 0.0);
        for duration in durations {
            times.push(now);
            now += duration;
        }
        Self::of_times(&times, durations.last().copied(), &[])
    }

    /// From the seconds at which each frame starts, in order; how long the last one lasts; and the rates that the
    /// file gives, best first.
    pub(super) fn of_times(times: &[f64], last: Option<f64>, stated: &[f64]) -> Option<Self> {
        let (first, frames) = (*times.first()?, times.len());
        let mean = frames as f64 / (times[frames - 1] - first + last.unwrap_or_default());
        let starts_at = |rate: f64| -> Vec<f64> {
            let end = times[frames - 1] + last.unwrap_or(rate.recip());
            times.iter().chain([&end]).map(|time| snapped((time - first) * rate, rate)).collect()
        };
        let is_even = |&rate: &f64| {
            let starts = starts_at(rate);
            starts[..frames].iter().zip(0_u32..).all(|(&start, index)| start == f64::from(index))
                && starts[frames] < frames as f64 + 0.5
        };
        let stated = || stated.iter().copied().filter(|rate| rate.is_normal());
        if let Some(rate) = stated().chain([mean.round(), mean]).filter(|rate| rate.is_normal()).find(is_even) {
            return Some(Self::even(frames, rate));
        }
        let mut steps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).chain(last).collect();
        steps.retain(|&step| step > 0.0);
        steps.sort_by(f64::total_cmp);
        // A few frames that come too soon don't set the rate.
        let brisk = steps.get(steps.len() / 10)?.recip();
        let rounded = if brisk > 2.0 { brisk.round().min(240.0) } else { brisk };
        let rate = stated().rev().find(|rate| (rate / brisk - 1.0).abs() < 0.12).unwrap_or(rounded);
        Some(Self { frames: frames as u64, rate, starts: Some(starts_at(rate).into()) })
    }

    pub(super) fn even(frames: usize, rate: f64) -> Self {
        Self { frames: frames as u64, rate, starts: None }
    }
}

/// Timestamps are rounded, to a millisecond in Matroska and a hundredth in a GIF, and a phone's jitter. One that is
/// that near a whole period is put on it, so that frames aren't repeated and dropped by turns.
fn snapped(periods: f64, rate: f64) -> f64 {
    const SECONDS: f64 = 0.007;
    if (periods - periods.round()).abs() <= (SECONDS * rate).min(0.25) { periods.round() } else { periods }
}
