//! Cuts a stretch of a video's sound, to go with a video that is being written.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Footage, reading};
use crate::ffmpeg::{self, Process};
use crate::{Draft, Error, Format, Reel};

/// Samples a second, which every container takes.
const RATE: f64 = 48_000.0;
/// The layouts that both lossy codecs take.
const USUAL_LAYOUTS: &str = ",aformat=channel_layouts=mono|stereo|5.1|7.1";

/// Which of a clip's sound is heard. There is silence beyond the ends of its pictures, unless it loops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// Where it starts, in seconds from the clip's first picture.
    pub from: f64,
    /// The clip's seconds in each of its own. Pitch follows, as on a tape, which keeps every sample in step.
    pub speed: f64,
    /// How long it lasts.
    pub seconds: f64,
    /// Whether the clip starts again at its end.
    pub loops: bool,
}

impl Stretch {
    /// The speeds at which there is anything to hear.
    pub const SPEEDS: RangeInclusive<f64> = 0.0625..=16.0;

    /// The filters that make it, of a clip whose pictures start at one timestamp and last so long.
    fn filters(self, start: f64, length: f64) -> String {
        let samples = |seconds: f64| (seconds * RATE).round() as u64;
        let from = if self.loops { self.from.rem_euclid(length) } else { self.from };
        let level = format!("asetpts=PTS-({start:.6})/TB,aresample={RATE}:async=1:first_pts=0,apad");
        // A loop is kept in memory, so there is one only where the end is passed.
        let ends = match self.loops && from + self.speed * self.seconds > length {
            true => format!("aloop=loop=-1:size={}", samples(length)),
            false => format!("atrim=end_sample={},apad", samples(length)),
        };
        let begin = match from < 0.0 {
            true => format!("adelay={}S:all=1", samples(-from)),
            false => format!("atrim=start_sample={}", samples(from)),
        };
        let pace = format!("asetrate={},aresample={RATE}", samples(self.speed));
        format!("{level},{ends},{begin},{pace},atrim=end_sample={},asetpts=N/SR/TB", samples(self.seconds).max(1))
    }
}

/// Sound that is encoded for a video, in a hidden file beside it. That goes when this is dropped.
#[derive(Debug)]
pub struct Soundtrack(Draft);

impl Soundtrack {
    pub(crate) fn path(&self) -> &Path {
        self.0.hidden_path()
    }
}

impl Footage {
    /// How many tracks of sound it has.
    pub fn sound_tracks(&self) -> Result<usize, Error> {
        let question = ["-select_streams", "a", "-show_entries", "stream=index", "-of", "json"];
        let (report, _) = Process::output(&mut reading("ffprobe", &self.path, &question), &self.path)?;
        let report: serde_json::Value =
            serde_json::from_str(&report).map_err(|error| Error::damaged(&self.path, error))?;
        Ok(report["streams"].as_array().map_or(0, Vec::len))
    }

    /// A stretch of its first track of sound.
    pub fn soundtrack(&self, stretch: Stretch, reel: &Reel) -> Result<Soundtrack, Error> {
        let (layouts, codec) = match reel.format {
            Format::Mov => ("", "-c:a pcm_s24le -f mov"),
            Format::Webm => (USUAL_LAYOUTS, "-c:a libopus -b:a 192k -f webm"),
            _ => (USUAL_LAYOUTS, "-c:a aac -b:a 256k -f mp4"),
        };
        let filters = stretch.filters(self.start, self.timing.seconds()) + layouts;
        let draft = Draft::create(&reel.path)?;
        let mut command = reading("ffmpeg", &self.path, &["-copyts"]);
        command.args(["-map", "0:a:0", "-map_metadata", "-1", "-map_chapters", "-1", "-af", &filters]);
        command.args(codec.split(' ')).args(["-nostdin", "-y"]).arg(ffmpeg::file(draft.hidden_path()));
        Process::output(&mut command, &self.path).map(|_| Soundtrack(draft))
    }
}
