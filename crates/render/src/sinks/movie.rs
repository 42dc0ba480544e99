//! GIFs and video: one file that plays all the frames.

use eddyline_compile::{Clip, Output, Plan, Wanted};
use eddyline_graph::Diagnostic;
use eddyline_io::{Animation, Format, Layer, Reel, Video};

use super::measured::{self, Measure};
use super::sound::Sound;
use super::{Frame, Open, Order, Sink};
use crate::destination::File;
use crate::encoder::{self, Encoded, Encoder};
use crate::{Effect, Error, Report};

#[derive(Debug)]
pub(super) struct Movie {
    file: File,
    order: Order,
    /// The footage whose sound it may have.
    clips: Vec<Clip>,
}

impl Movie {
    pub fn new(file: File, order: &Order, effect: &Effect) -> Result<Self, Diagnostic> {
        if file.pattern.is_numbered() && file.format != Format::Gif {
            let error = Diagnostic::new(format!("{} is a video, so it takes no frame number", file.pattern));
            return Err(error.help("take the pattern out of its name"));
        }
        let is_heard = file.format.has_sound() && order.options.mute != Some(true);
        let clips = is_heard.then(|| effect.clips_in(&encoder::wanted(&file, &order.options), order.frames));
        Ok(Self { file, order: order.clone(), clips: clips.unwrap_or_default() })
    }
}

impl Sink for Movie {
    fn files(&self) -> &[File] {
        std::slice::from_ref(&self.file)
    }

    fn wanted(&self) -> Vec<Wanted> {
        encoder::wanted(&self.file, &self.order.options)
    }

    fn open(&self, outputs: &[Output], plan: &Plan) -> Result<Box<dyn Open>, Error> {
        let (Self { file, order, clips }, encoder) = (self, Encoder::new(&self.file, outputs, &self.order, plan)?);
        let frames_per_second = plan.timing.fps() / order.frames.step() as f64;
        let path = file.pattern.at(order.frames.first());
        Ok(match file.format {
            Format::Gif => measured::first(Gif { encoder, frames_per_second, animation: None }, file, outputs, order),
            format => {
                let (size, gamut) = (encoder::size(&outputs[0]), encoder.gamut().unwrap_or_default());
                let reel = Reel { path, format, size, frames_per_second, gamut };
                let sound = Sound { clips: clips.clone(), frames: order.frames, fps: plan.timing.fps() };
                measured::first(Film { encoder, reel, sound, warnings: Vec::new(), video: None }, file, outputs, order)
            }
        })
    }
}

struct Gif {
    encoder: Encoder,
    frames_per_second: f64,
    animation: Option<Animation>,
}

impl Measure for Gif {
    fn measure(&mut self, frame: &Frame<'_>) {
        self.encoder.measure(frame);
    }
}

impl Open for Gif {
    fn rehearse(&mut self) -> Result<(), Error> {
        Ok(Animation::create(&self.encoder.file().pattern.at(0), self.frames_per_second).map(drop)?)
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let pattern = self.encoder.file().pattern.clone();
        let create = || Animation::create(&pattern.at(frame.number), self.frames_per_second);
        let mut animation = self.animation.take().map_or_else(create, Ok)?;
        animation.push(&self.encoder.encode(frame).picture())?;
        if pattern.is_numbered() {
            return Ok(animation.finish()?);
        }
        self.animation = Some(animation);
        Ok(())
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        self.encoder.report(report);
        Ok(self.animation.map_or(Ok(()), Animation::finish)?)
    }
}

struct Film {
    encoder: Encoder,
    reel: Reel,
    sound: Sound,
    warnings: Vec<String>,
    video: Option<Video>,
}

impl Measure for Film {
    fn measure(&mut self, frame: &Frame<'_>) {
        self.encoder.measure(frame);
    }
}

impl Open for Film {
    fn rehearse(&mut self) -> Result<(), Error> {
        Ok(self.reel.rehearse()?)
    }

    fn write(&mut self, frame: &Frame<'_>) -> Result<(), Error> {
        let encoded = self.encoder.encode(frame);
        let create =
            || Video::create(self.reel.clone(), encoded.recorded(), self.sound.cut(&self.reel, &mut self.warnings));
        let mut video = self.video.take().map_or_else(create, Ok)?;
        match encoded {
            Encoded::Layers(layers) if self.reel.format == Format::Mov => video.push_wide(&Layer::pack(&layers))?,
            narrow => video.push(&narrow.picture())?,
        }
        self.video = Some(video);
        Ok(())
    }

    fn finish(self: Box<Self>, report: &mut Report) -> Result<(), Error> {
        self.encoder.report(report);
        report.warnings.extend(self.warnings);
        Ok(self.video.map_or(Ok(()), Video::finish)?)
    }
}
