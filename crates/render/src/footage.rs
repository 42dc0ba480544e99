//! What a graph takes from the footage that it plays: its rate and its frames.

use eddyline_compile::{Clip, Plan, Wanted};
use eddyline_graph::{Diagnostic, FrameIndex, FrameRange, Settings};

use crate::Effect;

/// A graph's clock, once its footage has had its say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pacing {
    fps: f64,
    /// The frames that its footage lasts for.
    frames: Option<FrameRange>,
}

impl Effect {
    /// Its clock and seed, with its footage's rate unless it has fixed its own.
    pub fn settings(&self) -> Settings {
        if self.settings.is_fps_fixed { self.settings } else { Settings { fps: self.pacing().fps, ..self.settings } }
    }

    /// The frames of a render that names none: the graph's own, or else its footage's.
    pub fn frames(&self) -> Option<FrameRange> {
        self.document.export.fixed_frames().or_else(|| self.pacing().frames).or(self.document.export.frames)
    }

    fn pacing(&self) -> Pacing {
        *self.pacing.get_or_init(|| {
            let (mut settings, outputs) = (self.settings, self.all_outputs());
            let mut clips = leading_first(self.clips(&outputs, settings));
            if let Some(rate) = clips.iter().find_map(|clip| clip.rate).filter(|_| !settings.is_fps_fixed) {
                let (_, slowest, fastest) = Settings::LIMITS[0];
                settings.fps = rate.clamp(slowest, fastest);
                clips = leading_first(self.clips(&outputs, settings));
            }
            let frames = clips.first().and_then(span);
            let from_zero = |frames: FrameRange| FrameRange::between(0, frames.last());
            Pacing { fps: settings.fps, frames: if settings.file_numbers { frames } else { frames.map(from_zero) } }
        })
    }

    /// The clips that some outputs play in some frames, the leading one first.
    pub(crate) fn clips_in(&self, outputs: &[Wanted], frames: FrameRange) -> Vec<Clip> {
        let overlaps = |span: FrameRange| span.first() <= frames.last() && frames.first() <= span.last();
        let mut clips = leading_first(self.clips(outputs, self.settings()));
        clips.retain(|clip| clip.playback.loops() || span(clip).is_some_and(overlaps));
        clips
    }

    /// Refuses frames in which all the footage would stand still, unless the graph says that they are meant.
    pub(crate) fn check_footage(&self, outputs: &[Wanted], plan: &Plan, frames: FrameRange) -> Result<(), Diagnostic> {
        if plan.uploads.iter().all(|upload| upload.contents.playback().is_none()) {
            return Ok(());
        }
        let settings = self.settings();
        let mut clips = leading_first(self.clips(outputs, settings));
        clips.retain(|clip| !clip.has_ends);
        let plays_in = |range: FrameRange| {
            let has_begun = |span: FrameRange| span.first() <= range.last() || !settings.file_numbers;
            clips.iter().filter_map(span).any(|span| range.first() <= span.last() && has_begun(span))
        };
        let own =
            self.document.export.fixed_frames().filter(|own| (own.first()..=own.last()).contains(&frames.first()));
        let Some(clip) = clips.first().filter(|_| !plays_in(frames) && !own.is_some_and(plays_in)) else {
            return Ok(());
        };

        let plays = span(clip).map_or("is over before frame 0".into(), |span| format!("plays in frames {span}"));
        let error = Diagnostic::new(format!("{} {plays}, so it would stand still in {frames}", clip.asset));
        let mut advice = "to hold it there, give its node `ends: \"hold\"`".to_owned();
        if clip.first_number != 0 && !settings.file_numbers {
            let setting = "to go by the files' own numbers, add --set file_numbers=true";
            advice = format!("frame 0 shows the lowest file, number {}; {setting}\n{advice}", clip.first_number);
        }
        Err(error.help(advice))
    }
}

/// The longest leads, but one that loops is more likely a texture than a plate.
fn leading_first(mut clips: Vec<Clip>) -> Vec<Clip> {
    clips.sort_by_key(|clip| (clip.playback.loops(), std::cmp::Reverse(span(clip).map(FrameRange::last))));
    clips
}

/// The graph's frames in which a clip plays for the first time.
fn span(clip: &Clip) -> Option<FrameRange> {
    let [first, end] = clip.playback.span().map(|frame| (frame as FrameIndex).min(FrameRange::LAST_FRAME));
    Some(FrameRange::between(first.min(end.checked_sub(1)?), end - 1))
}
