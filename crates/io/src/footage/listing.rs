//! What ffprobe lists of each of a video's frames: when it shows, and whether decoding can start there.

use serde::{Deserialize, Serialize};

/// The part of a probe that takes reading the whole file, and so is worth keeping.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    /// A line for each packet or frame.
    pub(super) text: String,
    /// Anything that ffprobe found wrong on the way.
    pub(super) damage: Option<String>,
}

/// A line of a listing.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(&'a str);

/// A key frame.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub frame: u64,
    /// Its timestamp, in the stream's own ticks.
    pub ticks: i64,
    pub seconds: f64,
}

impl Listing {
    /// A clip that was trimmed without encoding keeps the packets back to a key frame, flagged D for discard.
    pub(super) fn frames(&self) -> Vec<Entry<'_>> {
        let lines = self.text.lines().filter(|line| line.starts_with("packet|") || line.starts_with("frame|"));
        lines.map(Entry).filter(|entry| !entry.has_flag('D')).collect()
    }

    /// The key frames in order, if the file is whole and a timestamp tells each frame from the others.
    pub(super) fn cues(&self, seconds_per_tick: f64) -> Option<Vec<Cue>> {
        let stamp = |entry: Entry<'_>| Some((entry.field("pts")?.parse::<i64>().ok()?, entry.has_flag('K')));
        let mut stamps: Vec<_> = self.frames().into_iter().map(stamp).collect::<Option<_>>()?;
        stamps.sort_unstable();
        let cue = |(frame, &(ticks, is_key)): (u64, &(i64, bool))| {
            is_key.then_some(Cue { frame, ticks, seconds: ticks as f64 * seconds_per_tick })
        };
        let is_sure = self.damage.is_none() && stamps.is_sorted_by(|a, b| a.0 < b.0);
        is_sure.then(|| (0..).zip(&stamps).filter_map(cue).collect())
    }
}

impl<'a> Entry<'a> {
    pub fn field(self, key: &str) -> Option<&'a str> {
        self.0.split('|').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }

    fn has_flag(self, flag: char) -> bool {
        self.field("flags").is_some_and(|flags| flags.contains(flag))
    }
}
