//! Video, streamed through ffmpeg.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::ffmpeg::{self, Process};
use crate::raster::rgba;
use crate::{Draft, Error, Format, Gamut, Picture, Raster, Recorded, Soundtrack};

const H264: &str = "-c:v libx264 -crf 16 -pix_fmt yuv420p";
const PRORES: &str = "-c:v prores_ks -profile:v 4444 -vendor apl0 -pix_fmt yuva444p10le";
const VP9: &str = "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 2 -row-mt 1 -pix_fmt yuva420p";
/// WebM counts time in milliseconds.
const FASTEST_WEBM: f64 = 1000.0;

/// A standard's way from RGB to luma and chroma. Colours shift unless they are both converted by it and tagged with it.
struct Standard {
    /// ffmpeg's name for its primaries, and its scaler's for the matrix.
    name: &'static str,
    /// ffmpeg's name for the matrix in a tag.
    matrix: &'static str,
    /// The shares of red and of blue in luma.
    weights: [f32; 2],
}

const BT_709: Standard = Standard { name: "bt709", matrix: "bt709", weights: [0.2126, 0.0722] };
const BT_2020: Standard = Standard { name: "bt2020", matrix: "bt2020nc", weights: [0.2627, 0.0593] };

impl Standard {
    /// A filter from 8-bit RGB.
    fn conversion(&self) -> String {
        format!("scale=out_color_matrix={}:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,", self.name)
    }

    /// A filter and options, since ProRes takes its tags from each frame and the others from the stream. The two
    /// standards have one curve, which players know best as BT.709's.
    fn tags(&self) -> String {
        let Self { name, matrix, .. } = self;
        format!(
            "setparams=range=tv:colorspace={matrix}:color_primaries={name}:color_trc=bt709 \
            -colorspace {matrix} -color_primaries {name} -color_trc bt709 -color_range tv"
        )
    }

    /// Y, Cb, Cr and alpha. ffmpeg's own conversion from 16 bits would put white at 943, and not at 940.
    fn ten_bit_planes(&self, stored: &Raster) -> Vec<u8> {
        let [red_share, blue_share] = self.weights;
        let codes = stored.map(|pixel| {
            let [red, green, blue, alpha] = rgba(pixel).map(|value| value.clamp(0.0, 1.0));
            let luma = red_share * red + (1.0 - red_share - blue_share) * green + blue_share * blue;
            let chroma = |primary: f32, share: f32| 512.0 + 448.0 * (primary - luma) / (1.0 - share);
            [64.0 + 876.0 * luma, chroma(blue, blue_share), chroma(red, red_share), 1023.0 * alpha]
        });
        let planes = (0..4).flat_map(|plane| codes.downwards().map(move |pixel| pixel[plane]));
        planes.flat_map(|code| (code.round() as u16).to_le_bytes()).collect()
    }
}

/// What a video will be.
#[derive(Clone, Debug)]
pub struct Reel {
    /// Where it goes.
    pub path: PathBuf,
    /// MP4, MOV or WebM.
    pub format: Format,
    /// Its frames' width and height.
    pub size: [u32; 2],
    /// How many of them play in a second.
    pub frames_per_second: f64,
    /// The primaries of their colours.
    pub gamut: Gamut,
}

impl Reel {
    /// Proves that ffmpeg is there and can make it, by encoding one frame to nowhere.
    pub fn rehearse(&self) -> Result<(), Error> {
        if self.format == Format::Webm && self.frames_per_second > FASTEST_WEBM {
            let detail = format!("WebM cannot play more than {FASTEST_WEBM} frames a second");
            return Err(Error::unencodable(&self.path, detail));
        }
        let mut process = Process::start(self.command(None).args(["-f", "null", "-"]), &self.path)?;
        let [width, height] = self.size.map(|side| side as usize);
        self.send(&vec![0; width * height * self.pixel_bytes()], &mut process)?;
        process.finish()
    }

    fn standard(&self) -> Standard {
        if self.gamut == Gamut::Rec2020 { BT_2020 } else { BT_709 }
    }

    fn command(&self, sound: Option<&Soundtrack>) -> Command {
        let standard = self.standard();
        let (pixels, conversion, codec) = match self.format {
            Format::Mov => ("yuva444p10le", String::new(), PRORES),
            Format::Webm => ("rgba", standard.conversion(), VP9),
            _ => ("rgba", standard.conversion(), H264),
        };
        let [width, height] = self.stored_size();
        let mut command = ffmpeg::command("ffmpeg");
        command.args(["-f", "rawvideo", "-pixel_format", pixels, "-video_size", &format!("{width}x{height}")]);
        command.args(["-framerate", &rate(self.frames_per_second), "-i", "pipe:0"]);
        if let Some(sound) = sound {
            command.arg("-i").arg(ffmpeg::file(sound.path())).args(["-map", "0:v", "-map", "1:a", "-c:a", "copy"]);
        }
        command.args(format!("-vf {conversion}{}", standard.tags()).split_whitespace()).args(codec.split_whitespace());
        command
    }

    fn pixel_bytes(&self) -> usize {
        if self.format == Format::Mov { 8 } else { 4 }
    }

    /// H.264 needs even sides.
    fn stored_size(&self) -> [usize; 2] {
        self.size.map(|side| (side as usize).next_multiple_of(if self.format == Format::Mp4 { 2 } else { 1 }))
    }

    /// A side that has to grow repeats its last pixels.
    fn send(&self, frame: &[u8], process: &mut Process) -> Result<(), Error> {
        let ([width, height], pixel) = (self.size.map(|side| side as usize), self.pixel_bytes());
        if frame.len() != width * height * pixel {
            return Err(Error::unencodable(&self.path, format!("a frame is not {width}x{height}")));
        }
        let [stored_width, stored_height] = self.stored_size();
        let mut grown = Vec::with_capacity(stored_width * stored_height * pixel);
        for y in 0..stored_height {
            let row = &frame[y.min(height - 1) * width * pixel..][..width * pixel];
            grown.extend_from_slice(row);
            grown.extend_from_slice(&row[row.len() - (stored_width - width) * pixel..]);
        }
        process.stdin().write_all(&grown).map_err(|cause| process.explain(&cause))
    }
}

/// A video being written. Dropping an unfinished one leaves no file.
#[derive(Debug)]
pub struct Video {
    reel: Reel,
    /// Dropped before the files, so that ffmpeg has stopped when they are removed.
    process: Process,
    draft: Draft,
    _sound: Option<Soundtrack>,
}

impl Video {
    /// Starts ffmpeg.
    pub fn create(reel: Reel, recorded: Recorded, sound: Option<Soundtrack>) -> Result<Self, Error> {
        let draft = Draft::create(&reel.path)?;
        let container: &[&str] = match reel.format {
            Format::Mov => &["-f", "mov"],
            Format::Webm => &["-f", "webm"],
            _ => &["-f", "mp4", "-movflags", "+faststart"],
        };
        let mut command = reel.command(sound.as_ref());
        if let Some(comment) = recorded.comment() {
            command.args(["-metadata", &format!("comment={comment}")]);
        }
        command.args(container).args(["-xerror", "-y"]).arg(ffmpeg::file(draft.hidden_path()));
        Ok(Self { process: Process::start(&mut command, &reel.path)?, reel, draft, _sound: sound })
    }

    /// Adds a frame to an MP4 or a WebM.
    pub fn push(&mut self, picture: &Picture) -> Result<(), Error> {
        self.reel.send(&picture.rgba, &mut self.process)
    }

    /// Adds a frame of stored values to a MOV, which takes 16 bits.
    pub fn push_wide(&mut self, stored: &Raster) -> Result<(), Error> {
        self.reel.send(&self.reel.standard().ten_bit_planes(stored), &mut self.process)
    }

    /// Waits for ffmpeg, and gives the file its name.
    pub fn finish(self) -> Result<(), Error> {
        self.process.finish()?;
        self.draft.publish()
    }
}

/// Rates such as 23.976 and 29.97 stand for a whole number over 1.001.
fn rate(frames_per_second: f64) -> String {
    let nominal = (frames_per_second * 1.001).round();
    if (nominal / 1.001 / frames_per_second - 1.0).abs() < 1e-5 && frames_per_second.fract() != 0.0 {
        format!("{}/1001", nominal * 1000.0)
    } else {
        frames_per_second.to_string()
    }
}
