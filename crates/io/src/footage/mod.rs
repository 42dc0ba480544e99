//! Reads video and animated pictures, a frame at a time.

mod listing;
mod pixels;
mod probe;
mod sound;
mod timing;

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use image::ImageFormat;
pub use listing::Listing;
pub use sound::{Soundtrack, Stretch};
pub use timing::Timing;

use self::listing::Cue;
use self::pixels::Pixels;
use crate::colour::{self, Converter, Tagged};
use crate::decode::{self, StoredPicture, WebPFrames};
use crate::ffmpeg::{self, Process};
use crate::source::is_still;
use crate::{Error, Header, Reading, Recorded, Source};

/// Fewer frames than this are decoded in passing, which is quicker than starting ffmpeg again.
const SHORTEST_JUMP: u64 = 24;

/// A video file's first stream of pictures, or an animated GIF, PNG or WebP.
#[derive(Clone)]
pub struct Footage {
    /// When its frames show.
    pub timing: Timing,
    /// What ffprobe found wrong in a file that it could still read, such as one that is cut short.
    pub damage: Option<String>,
    /// Its first frame's timestamp, in seconds.
    start: f64,
    listing: Option<Arc<Listing>>,
    /// Empty if it can only be played from its start.
    cues: Arc<[Cue]>,
    path: PathBuf,
    /// Width and height, once it is turned upright and its pixels are square.
    size: [usize; 2],
    pixels: Pixels,
    space: Tagged,
    decoder: Decoder,
    is_revised: bool,
}

#[derive(Clone)]
enum Decoder {
    /// With the name of one, where ffmpeg's own choice won't do.
    Ffmpeg(Option<&'static str>),
    WebP,
}

impl Footage {
    /// Whether a file is to be read as footage: an animation, or anything that is no still, since ffmpeg may know it.
    pub fn holds(path: &Path) -> Result<bool, Error> {
        let (_, mut bytes) = Source::File(path).open()?;
        let start = bytes.fill_buf().map_err(|cause| Error::read(path, cause))?;
        Ok(match image::guess_format(start) {
            Ok(ImageFormat::Gif) => true,
            Ok(ImageFormat::Png | ImageFormat::WebP) => animation(path)?.is_some(),
            _ => !start.is_empty() && !is_still(path, start),
        })
    }

    /// Finds its size, its colours and the times of its frames.
    pub fn probe(path: &Path) -> Result<Self, Error> {
        Self::probe_with(path, None)
    }

    /// The same, given the listing from an earlier probe of the same file, if there is one.
    pub fn probe_with(path: &Path, listing: Option<Listing>) -> Result<Self, Error> {
        let Some((picture, is_webp)) = animation(path)? else { return probe::probe(path, listing) };
        if picture.is_turned() {
            return Err(Error::unsupported(path, "is an animation with an Exif orientation", "an upright one"));
        }
        let footage = if is_webp { Self::of_webp(path, &picture.header())? } else { probe::probe(path, listing)? };
        Ok(Self { space: picture.space, is_revised: true, ..footage })
    }

    fn of_webp(path: &Path, Header { shape, .. }: &Header) -> Result<Self, Error> {
        let timing = Timing::of_durations(&WebPFrames::durations(path)?);
        Ok(Self {
            timing: timing.ok_or_else(|| Error::damaged(path, "it has no frames"))?,
            damage: None,
            start: 0.0,
            listing: None,
            cues: Arc::default(),
            path: path.into(),
            size: [shape[1], shape[0]],
            pixels: Pixels::RGBA8,
            space: Ok(colour::ColourSpace::srgb()),
            decoder: Decoder::WebP,
            is_revised: true,
        })
    }

    /// What ffprobe listed of its frames, if it was asked.
    pub fn listing(&self) -> Option<&Listing> {
        self.listing.as_deref()
    }

    /// What each frame holds.
    pub fn header(&self) -> Header {
        let ([width, height], bits) = (self.size, self.pixels.picture_bits());
        Header {
            shape: vec![height, width, 4],
            picture_bits: Some(bits),
            is_grey: false,
            is_tagged: colour::is_unusual(&self.path, &self.space, bits),
            recorded: Recorded::default(),
            is_revised: self.is_revised,
        }
    }

    /// Something to read its frames with. Nothing is started until one is asked for.
    pub fn player(self, reading: Reading) -> Result<Player, Error> {
        let converter = (reading == Reading::Light).then(|| Converter::new(&self.path, &self.space)).transpose()?;
        Ok(Player { footage: self, converter, decoding: None })
    }

    /// The last two key frames up to a frame. Decoding starts at the first, since a container may land late and a
    /// picture may be refreshed by degrees, and frames are taken from the second on.
    fn run_up(&self, frame: u64) -> Option<&[Cue; 2]> {
        self.cues[..self.cues.partition_point(|cue| cue.frame <= frame)].last_chunk()
    }

    /// A decoder that will come to this frame, and the first that it gives.
    fn decode(&self, frame: u64) -> Result<(Decoding, u64), Error> {
        let Decoder::Ffmpeg(decoder) = self.decoder else {
            return Ok((Decoding::WebP(Box::new(WebPFrames::open(&self.path)?)), 0));
        };
        let (seek, select, first) = match self.run_up(frame).filter(|[start, _]| start.frame >= SHORTEST_JUMP) {
            Some([start, Cue { frame, ticks, .. }]) => (
                format!("-copyts -noaccurate_seek -seek_timestamp 1 -ss {:.6}", start.seconds),
                format!("select='gte(pts,{ticks})',"),
                *frame,
            ),
            None => Default::default(),
        };
        let decoder = decoder.into_iter().flat_map(|decoder| ["-c:v", decoder]);
        let mut ffmpeg = reading("ffmpeg", &self.path, &seek.split_whitespace().chain(decoder).collect::<Vec<_>>());
        let ([width, height], (format, options)) = (self.size, self.pixels.request());
        let filters =
            format!("{select}scale={width}:{height}:{options}:flags=bicubic+accurate_rnd+full_chroma_int,vflip");
        ffmpeg.args(["-map", "0:V:0", "-fps_mode", "passthrough", "-vf", &filters]);
        ffmpeg.args(["-f", "rawvideo", "-pix_fmt", &format, "-nostdin", "-"]);
        Process::start(&mut ffmpeg, &self.path).map(|ffmpeg| (Decoding::Ffmpeg(ffmpeg), first))
    }
}

/// The header of a PNG or a WebP that is animated, and whether it is the second.
fn animation(path: &Path) -> Result<Option<(StoredPicture<'_>, bool)>, Error> {
    let (_, mut bytes) = Source::File(path).open()?;
    let start = bytes.fill_buf().map_err(|cause| Error::read(path, cause))?;
    let (Ok(format @ (ImageFormat::Png | ImageFormat::WebP)), Some(open)) =
        (image::guess_format(start), decode::opener(path, start))
    else {
        return Ok(None);
    };
    Ok(Some((open(path, bytes)?, format == ImageFormat::WebP)).filter(|(picture, _)| picture.is_animated))
}

/// The path is only ever a local file's, whatever it looks like or holds.
fn reading(program: &str, path: &Path, options: &[&str]) -> Command {
    let mut command = ffmpeg::command(program);
    command.args(["-protocol_whitelist", "file"]).args(options).arg("-i").arg(ffmpeg::file(path));
    command
}

enum Decoding {
    Ffmpeg(Process),
    WebP(Box<WebPFrames>),
}

impl Decoding {
    fn read(&mut self, frame: &mut [u8]) -> Result<(), Error> {
        match self {
            Self::Ffmpeg(ffmpeg) => ffmpeg.stdout().read_exact(frame).map_err(|cause| ffmpeg.explain(&cause)),
            Self::WebP(frames) => frames.read(frame),
        }
    }
}

/// Decodes footage from a key frame, or from its start in a format where seeking isn't exact.
pub struct Player {
    footage: Footage,
    converter: Option<Converter>,
    /// The decoder, and the frame that it will give next.
    decoding: Option<(Decoding, u64)>,
}

impl Player {
    /// A frame as a picture is read: RGBA, bottom row first.
    pub fn frame(&mut self, number: u64) -> Result<Vec<f32>, Error> {
        let start = self.footage.run_up(number).map_or(0, |[start, _]| start.frame);
        self.decoding.take_if(|(_, next)| *next > number || *next + SHORTEST_JUMP <= start);
        let Footage { size: [width, height], pixels, .. } = &self.footage;
        let (decoding, next) = match &mut self.decoding {
            Some(decoding) => decoding,
            none => none.insert(self.footage.decode(number)?),
        };
        let mut bytes = vec![0; width * height * pixels.bytes()];
        while *next <= number {
            decoding.read(&mut bytes)?;
            *next += 1;
        }
        let mut values = pixels.rgba(&bytes);
        self.converter.iter().for_each(|converter| converter.convert(values.as_chunks_mut().0));
        Ok(values)
    }
}
