//! The pictures of frames that have been shown, which can be shown again without simulating.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use eddyline_compile::FrameIndex;

use crate::picture::Picture;

/// Pictures of one thing, by frame. Each has its numbers too, so the pointer reads it as it would a new one.
#[derive(Clone, Debug, Default)]
pub struct Film(BTreeMap<FrameIndex, Still>);

#[derive(Clone, Debug)]
pub struct Still {
    pub picture: Arc<Picture>,
    /// How many points it shows, if it is of points.
    pub count: Option<u32>,
}

impl Film {
    pub fn get(&self, frame: FrameIndex) -> Option<&Still> {
        self.0.get(&frame)
    }

    pub fn insert(&mut self, frame: FrameIndex, still: Still) {
        self.0.insert(frame, still);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        self.0.values().map(|still| still.picture.bytes()).sum()
    }

    /// Drops the frames that are farthest from one, until the rest fit.
    pub fn trim(&mut self, budget: u64, around: FrameIndex) {
        let mut bytes = self.bytes();
        while let Some((first, last)) = self.0.keys().next().zip(self.0.keys().next_back()).filter(|_| bytes > budget) {
            let dropped =
                if first.abs_diff(around) >= last.abs_diff(around) { self.0.pop_first() } else { self.0.pop_last() };
            bytes -= dropped.map_or(0, |(_, still)| still.picture.bytes());
        }
    }

    /// Its unbroken runs of frames.
    pub fn spans(&self) -> Vec<RangeInclusive<FrameIndex>> {
        let frames = Vec::from_iter(self.0.keys().copied());
        frames.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
    }

    /// Such as "frames 0–12, 40".
    pub fn describe(&self) -> String {
        const MOST_LISTED: usize = 4;
        let text = |span: &RangeInclusive<_>| match (span.start(), span.end()) {
            (first, last) if first == last => format!("{first}"),
            (first, last) => format!("{first}–{last}"),
        };
        match (self.0.len(), self.spans()) {
            (0, _) => "no frames".into(),
            (1, spans) => format!("frame {}", text(&spans[0])),
            (count, spans) if spans.len() > MOST_LISTED => format!("{count} frames"),
            (_, spans) => format!("frames {}", Vec::from_iter(spans.iter().map(text)).join(", ")),
        }
    }
}
