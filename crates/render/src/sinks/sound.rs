//! Gives a video the sound of the footage that it shows.

use eddyline_compile::Clip;
use eddyline_graph::FrameRange;
use eddyline_io::{Error, Footage, Reel, Soundtrack, Stretch};

use crate::assets;

/// The clips that a video may take its sound from, the leading one first.
pub(super) struct Sound {
    pub clips: Vec<Clip>,
    pub frames: FrameRange,
    /// The graph's rate.
    pub fps: f64,
}

impl Sound {
    /// The first sound that any of them has. Pictures are never lost for it, so what can't be kept is only warned of.
    pub fn cut(&self, reel: &Reel, warnings: &mut Vec<String>) -> Option<Soundtrack> {
        let name = reel.path.display();
        let mut warn = |lack: String| warnings.push(format!("{name} has {lack}"));
        self.try_cut(reel, &mut warn).unwrap_or_else(|error| {
            warn(format!("no sound: {error}"));
            None
        })
    }

    fn try_cut(&self, reel: &Reel, warn: &mut impl FnMut(String)) -> Result<Option<Soundtrack>, Error> {
        let mut sounding = Vec::new();
        for clip in &self.clips {
            let Some(video) = assets::video(&clip.asset)? else { continue };
            let tracks = video.sound_tracks()?;
            sounding.extend((tracks > 0).then_some((clip, video, tracks)));
        }
        let Some((clip @ Clip { asset, playback, .. }, video, tracks)) = sounding.first() else { return Ok(None) };
        let stretch = self.stretch(clip, video);
        if playback.is_even() && video.timing.starts.is_some() {
            warn(format!("no sound, since `rate` plays the uneven frames of {asset} evenly"));
            return Ok(None);
        }
        if !Stretch::SPEEDS.contains(&stretch.speed) {
            warn(format!("no sound, since {asset} plays at {:.3} times its own speed", stretch.speed));
            return Ok(None);
        }
        let soundtrack = video.soundtrack(stretch, reel)?;
        if *tracks > 1 {
            warn(format!("only the first of the {tracks} tracks of sound in {asset}"));
        }
        for (other, ..) in sounding.iter().filter(|(other, ..)| other.asset != *asset) {
            warn(format!("the sound of {asset}, and not that of {}", other.asset));
        }
        Ok(Some(soundtrack))
    }

    fn stretch(&self, Clip { playback, .. }: &Clip, video: &Footage) -> Stretch {
        let (first, count) = (self.frames.first() as f64, (self.frames.count() * self.frames.step()) as f64);
        let [from, to] = [first, first + count].map(|frame| playback.place(frame) / video.timing.rate);
        let seconds = count / self.fps;
        Stretch { from, speed: (to - from) / seconds, seconds, loops: playback.loops() }
    }
}
