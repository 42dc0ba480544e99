//! How a count of steps becomes a time.

use eddyline_graph::{Clock, FrameIndex, Settings};

/// A graph's clock. Steps are counted from the start of the pre-roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    fps: f64,
    time_scale: f64,
    pre_roll_frames: u64,
}

impl Timing {
    pub(crate) fn new(Settings { fps, time_scale, pre_roll, .. }: Settings) -> Self {
        Self { fps, time_scale, pre_roll_frames: (pre_roll * fps / time_scale).round() as u64 }
    }

    /// Frames a second.
    pub fn fps(self) -> f64 {
        self.fps
    }

    /// How many steps lead to a frame.
    pub fn steps_to(self, frame: FrameIndex) -> u64 {
        self.pre_roll_frames + frame
    }

    /// The clock once `steps` steps have been taken.
    pub fn after(self, steps: u64) -> Clock {
        let frame = steps as f64 - self.pre_roll_frames as f64;
        Clock { time: frame / self.fps * self.time_scale, dt: self.time_scale / self.fps, frame, ..Clock::default() }
    }
}
