//! Reads video, a frame at a time, through ffprobe and ffmpeg.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::ffmpeg::{self, Process};
use crate::picture::check_shape;
use crate::{Error, Header, Recorded, Source};

const EXTENSIONS: [&str; 8] = ["avi", "gif", "m4v", "mkv", "mov", "mp4", "mxf", "webm"];

/// A video file's first stream of pictures.
#[derive(Clone, Debug, PartialEq)]
pub struct Footage {
    /// How many frames it has.
    pub frames: u64,
    /// Frames a second, on average.
    pub rate: f64,
    /// What ffprobe found wrong in a file that it could still read, such as one that is cut short.
    pub damage: Option<String>,
    path: PathBuf,
    /// Width and height, once it is turned upright.
    size: [usize; 2],
    is_deep: bool,
    /// ffmpeg's own decoders for VP8 and VP9 drop alpha.
    decoder: Option<&'static str>,
    matrix: &'static str,
}

impl Footage {
    /// Whether the extension is a video's.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    /// Finds its size, rate and length, decoding no pictures.
    pub fn probe(path: &Path) -> Result<Self, Error> {
        Source::File(path).open()?;
        let ask = |question: &str| {
            let options: Vec<_> = ["-select_streams", "v:0"].into_iter().chain(question.split(' ')).collect();
            Process::output(&mut reading("ffprobe", path, &options), path)
        };
        let (streams, _) = ask("-show_streams -of json")?;
        let report: Value = serde_json::from_str(&streams).map_err(|error| Error::damaged(path, error))?;
        // A clip that was trimmed without encoding keeps the packets back to a key frame, flagged D for discard.
        let (packets, damage) = ask("-show_entries packet=flags -of default=noprint_wrappers=1")?;
        let frames = packets.lines().filter(|line| line.starts_with("flags=") && !line.contains('D')).count();
        let footage = Self::described(path, &report["streams"][0], frames as u64, damage).filter(|_| frames > 0);
        let footage = footage.ok_or_else(|| Error::unsupported(path, "has no pictures", "a video"))?;
        check_shape(path, footage.size[0], footage.size[1]).map(|_| footage)
    }

    fn described(path: &Path, stream: &Value, frames: u64, damage: Option<String>) -> Option<Self> {
        let text = |key: &str| stream[key].as_str().unwrap_or_default();
        let ratio = |key| {
            let (over, under) = text(key).split_once('/')?;
            Some(over.parse::<f64>().ok()? / under.parse::<f64>().ok()?).filter(|rate| rate.is_normal())
        };
        let [width, height] = [stream["width"].as_u64()? as usize, stream["height"].as_u64()? as usize];
        let mut sides = stream["side_data_list"].as_array().into_iter().flatten();
        let is_turned = sides.any(|side| side["rotation"].as_i64().is_some_and(|degrees| degrees.abs() % 180 == 90));
        let has_alpha =
            stream["tags"].as_object().into_iter().flatten().any(|(tag, _)| tag.eq_ignore_ascii_case("alpha_mode"));
        Some(Self {
            frames,
            damage,
            rate: ratio("avg_frame_rate").or(ratio("r_frame_rate"))?,
            path: path.into(),
            size: if is_turned { [height, width] } else { [width, height] },
            // Only formats of more than a byte a sample have a byte order.
            is_deep: text("pix_fmt").ends_with("le") || text("pix_fmt").ends_with("be"),
            decoder: [("vp8", "libvpx"), ("vp9", "libvpx-vp9")]
                .into_iter()
                .find_map(|(codec, decoder)| (has_alpha && text("codec_name") == codec).then_some(decoder)),
            // Players take untagged HD as BT.709, where ffmpeg would take it as BT.601.
            matrix: if ["", "unknown"].contains(&text("color_space")) && height >= 720 { "bt709" } else { "auto" },
        })
    }

    /// What each frame holds.
    pub fn header(&self) -> Header {
        let [width, height] = self.size;
        let picture_bits = Some(if self.is_deep { 16 } else { 8 });
        Header { shape: vec![height, width, 4], picture_bits, is_grey: false, recorded: Recorded::default() }
    }

    /// Something to read its frames with. Nothing is started until one is asked for.
    pub fn player(self) -> Player {
        Player { footage: self, decoding: None }
    }

    fn decode(&self) -> Result<Process, Error> {
        let decoder = self.decoder.map(|decoder| ["-c:v", decoder]);
        let mut ffmpeg = reading("ffmpeg", &self.path, decoder.as_ref().map_or(&[], |flags| flags));
        let [width, height] = self.size;
        let flags = "flags=bicubic+accurate_rnd+full_chroma_int";
        let filters = format!("scale={width}:{height}:in_color_matrix={}:{flags},vflip", self.matrix);
        ffmpeg.args(["-map", "0:v:0", "-fps_mode", "passthrough", "-vf", &filters, "-f", "rawvideo", "-pix_fmt"]);
        ffmpeg.args([if self.is_deep { "rgba64le" } else { "rgba" }, "-nostdin", "-"]);
        Process::start(&mut ffmpeg, &self.path)
    }
}

/// The path is only ever a local file's, whatever it looks like or holds.
fn reading(program: &str, path: &Path, options: &[&str]) -> Command {
    let mut command = ffmpeg::command(program);
    command.args(["-protocol_whitelist", "file"]).args(options).arg("-i").arg(ffmpeg::file(path));
    command
}

/// Decodes a video from its start, since seeking isn't exact in every format.
#[derive(Debug)]
pub struct Player {
    footage: Footage,
    /// ffmpeg, and the frame that it will give next.
    decoding: Option<(Process, u64)>,
}

impl Player {
    /// A frame as a picture is read: straight RGBA from 0 to 1, bottom row first.
    pub fn frame(&mut self, number: u64) -> Result<Vec<f32>, Error> {
        self.decoding.take_if(|(_, next)| *next > number);
        let Footage { size: [width, height], is_deep, .. } = &self.footage;
        let (ffmpeg, next) = match &mut self.decoding {
            Some(decoding) => decoding,
            none => none.insert((self.footage.decode()?, 0)),
        };
        let mut bytes = vec![0; width * height * if *is_deep { 8 } else { 4 }];
        while *next <= number {
            ffmpeg.stdout().read_exact(&mut bytes).map_err(|cause| ffmpeg.explain(&cause))?;
            *next += 1;
        }
        Ok(if *is_deep {
            bytes.as_chunks().0.iter().map(|&sample| f32::from(u16::from_le_bytes(sample)) / 65535.0).collect()
        } else {
            bytes.into_iter().map(|sample| f32::from(sample) / 255.0).collect()
        })
    }
}
