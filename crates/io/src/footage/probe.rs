//! Asks ffprobe what a video says of itself.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::listing::Entry;
use super::pixels::{Pixels, Planes};
use super::{Decoder, Footage, Listing, Timing, reading};
use crate::Error;
use crate::colour::{ColourSpace, Tagged};
use crate::decode::check_shape;
use crate::ffmpeg::Process;
use crate::source::READABLE;

/// The containers in which a packet is a frame. Others may start between key frames or leave timestamps out.
const INDEXED: [&str; 7] = ["apng", "avi", "gif", "matroska", "mov", "mxf", "yuv4mpegpipe"];
/// The containers and the codecs in which a seek is exact, and gives the pixels that playing from the start does.
const SEEKABLE: [&str; 2] = ["matroska", "mov"];
const SEEKABLE_CODECS: [&str; 10] =
    ["av1", "dnxhd", "ffv1", "h264", "hevc", "mjpeg", "png", "prores", "rawvideo", "vp9"];
/// What ffmpeg opens that is no video: lists of other files, and text that it would draw.
const NOT_VIDEO: [&str; 9] = ["adf", "bin", "concat", "dash", "hls", "idf", "imf", "tty", "xbin"];

/// ffprobe's names for the code points of ITU-T H.273, in order from 1.
const PRIMARIES: &str = "bt709 unknown - bt470m bt470bg smpte170m smpte240m film bt2020 smpte428 smpte431 smpte432 \
    - - - - - - - - - ebu3213";
const TRANSFERS: &str = "bt709 unknown - bt470m bt470bg smpte170m smpte240m linear - - iec61966-2-4 bt1361e \
    iec61966-2-1 bt2020-10 bt2020-12 smpte2084 smpte428 arib-std-b67";

pub(super) fn probe(path: &Path, listing: Option<Listing>) -> Result<Footage, Error> {
    let (report, _) =
        ask(path, "-show_streams -show_format -show_pixel_formats -of json").map_err(|error| match error {
            Error::Ffmpeg { words, .. } => {
                Error::unsupported(path, format!("is in no known format ({words})"), READABLE)
            }
            other => other,
        })?;
    let report: Value = serde_json::from_str(&report).map_err(|error| Error::damaged(path, error))?;
    let container = check_container(path, &report["format"])?;
    let stream = Stream(&report["streams"][0]);
    let no_pictures = || Error::unsupported(path, "has no pictures", "a video");
    let stored = stream.stored_size().ok_or_else(no_pictures)?;
    // Browsers, which GIFs and PNGs are made for, take their pixels to be square.
    let aspect = stream.ratio("sample_aspect_ratio").filter(|_| !["gif", "apng"].contains(&container)).unwrap_or(1.0);
    let wide = [((stored[0] as f64 * aspect).round() as usize).max(1), stored[1]];
    let size = if stream.is_on_its_side() { [wide[1], wide[0]] } else { wide };
    check_shape(path, size[0], size[1])?;

    let mut formats = report["pixel_formats"].as_array().into_iter().flatten();
    let format = formats.find(|format| format["name"] == stream.text("pix_fmt")).unwrap_or(&Value::Null);
    let pixels = stream.pixels(format, stored).map_err(|matrix| {
        Error::unsupported(path, format!("has the colour matrix {matrix}"), "a copy in BT.709 or BT.2020")
    })?;
    // Each field of interlaced H.264 or HEVC may be a packet of its own.
    let has_fields = ["h264", "hevc"].contains(&stream.text("codec_name"))
        && ["tt", "bb", "tb", "bt"].contains(&stream.text("field_order"));
    let is_indexed = INDEXED.contains(&container) && !has_fields;
    let listing = listing.map_or_else(|| list(path, is_indexed), Ok)?;
    let (timing, start) = timing(&listing.frames(), stream, is_indexed).ok_or_else(no_pictures)?;
    let seeks = is_indexed && SEEKABLE.contains(&container) && SEEKABLE_CODECS.contains(&stream.text("codec_name"));
    let cues = stream.ratio("time_base").filter(|_| seeks).and_then(|tick| listing.cues(tick)).unwrap_or_default();

    let is_wide_hd = stream.text("color_space") == "unknown" && is_hd(stored) && stored[1] < 720;
    let is_revised = matches!(pixels, Pixels::Planes(_)) || wide != stored || timing.starts.is_some();
    let is_revised = is_revised || is_wide_hd && format["flags"]["rgb"] == 0;
    let (space, decoder) = (stream.space(), Decoder::Ffmpeg(stream.decoder()));
    let (damage, listing, cues) = (listing.damage.clone(), Some(Arc::new(listing)), cues.into());
    Ok(Footage { timing, damage, start, listing, cues, path: path.into(), size, pixels, space, decoder, is_revised })
}

/// `V` passes over cover pictures.
fn ask(path: &Path, question: &str) -> Result<(String, Option<String>), Error> {
    let options: Vec<_> = ["-select_streams", "V:0"].into_iter().chain(question.split(' ')).collect();
    Process::output(&mut reading("ffprobe", path, &options), path)
}

/// Its name. ffmpeg opens many stills too, but would lose their profiles, their alpha or all but one of their tiles.
fn check_container<'a>(path: &Path, format: &'a Value) -> Result<&'a str, Error> {
    let name = format["format_name"].as_str().unwrap_or_default().split(',').next().unwrap_or_default();
    let brand = format["tags"]["major_brand"].as_str().unwrap_or_default();
    let found = match name.strip_suffix("_pipe") {
        Some(still) => format!("is in the {} format", still.to_uppercase()),
        None if ["avif", "avis", "heic", "heix", "mif1"].contains(&brand) => "is in the HEIF or AVIF format".into(),
        None if name == "image2" || NOT_VIDEO.contains(&name) => "is in no format that is read".into(),
        None => return Ok(name),
    };
    Err(Error::unsupported(path, found, READABLE))
}

/// If the packets won't do, it decodes the frames.
fn list(path: &Path, is_indexed: bool) -> Result<Listing, Error> {
    let entries = match is_indexed {
        true => "-show_entries packet=pts,dts,duration,flags",
        false => "-threads 0 -skip_loop_filter all -show_entries frame=best_effort_timestamp,duration,pkt_duration",
    };
    ask(path, &format!("{entries} -of compact")).map(|(text, damage)| Listing { text, damage })
}

/// With the first frame's timestamp.
fn timing(frames: &[Entry<'_>], stream: Stream<'_>, is_indexed: bool) -> Option<(Timing, f64)> {
    let seconds = |line: &Entry<'_>, key| Some(line.field(key)?.parse::<f64>().ok()? * stream.ratio("time_base")?);
    let duration = |line| seconds(line, "duration").or(seconds(line, "pkt_duration")).filter(|&lasts| lasts > 0.0);
    let stamped =
        |key| frames.iter().map(|line| Some((seconds(line, key)?, duration(line)))).collect::<Option<Vec<_>>>();
    let stamps = match is_indexed {
        true => stamped("pts").or_else(|| stamped("dts")).map(|mut stamps| {
            stamps.sort_by(|a, b| a.0.total_cmp(&b.0));
            stamps
        }),
        // Recordings that were joined end to end start their clocks again.
        false => stamped("best_effort_timestamp").filter(|stamps| stamps.is_sorted_by_key(|stamp| stamp.0)),
    };
    let stated: Vec<_> = ["avg_frame_rate", "r_frame_rate"].into_iter().filter_map(|key| stream.ratio(key)).collect();
    let start = stamps.as_ref().and_then(|stamps| Some(stamps.first()?.0)).or(stream.text("start_time").parse().ok());
    let timed = stamps.and_then(|stamps| {
        let times: Vec<_> = stamps.iter().map(|stamp| stamp.0).collect();
        Timing::of_times(&times, stamps.last()?.1, &stated)
    });
    let even = stated.first().filter(|_| !frames.is_empty()).map(|&rate| Timing::even(frames.len(), rate));
    Some((timed.or(even)?, start.unwrap_or_default()))
}

/// Players take untagged video of this size as BT.709, where ffmpeg would take it as BT.601.
fn is_hd([width, height]: [usize; 2]) -> bool {
    width >= 1280 || height > 576
}

#[derive(Clone, Copy)]
struct Stream<'a>(&'a Value);

impl<'a> Stream<'a> {
    fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().filter(|&text| text != "reserved").unwrap_or("unknown")
    }

    fn ratio(self, key: &str) -> Option<f64> {
        let (over, under) = self.text(key).split_once(['/', ':'])?;
        Some(over.parse::<f64>().ok()? / under.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal())
    }

    fn sides(self) -> impl Iterator<Item = &'a Value> {
        self.0["side_data_list"].as_array().into_iter().flatten()
    }

    /// Less what the container crops, which ffmpeg takes off itself.
    fn stored_size(self) -> Option<[usize; 2]> {
        let side = |whole: &str, crops: [&str; 2]| {
            let cropped = crops.iter().filter_map(|crop| self.sides().find_map(|side| side[crop].as_u64())).sum();
            Some(self.0[whole].as_u64()?.checked_sub(cropped)? as usize).filter(|&side| side > 0)
        };
        Some([side("width", ["crop_left", "crop_right"])?, side("height", ["crop_top", "crop_bottom"])?])
    }

    fn is_on_its_side(self) -> bool {
        self.sides().any(|side| side["rotation"].as_i64().is_some_and(|degrees| degrees.abs() % 180 == 90))
    }

    /// ffmpeg's own decoders for VP8 and VP9 drop alpha.
    fn decoder(self) -> Option<&'static str> {
        let mut tags = self.0["tags"].as_object().into_iter().flatten();
        let has_alpha = tags.any(|(tag, _)| tag.eq_ignore_ascii_case("alpha_mode"));
        let mut decoders = [("vp8", "libvpx"), ("vp9", "libvpx-vp9")].into_iter();
        decoders.find_map(|(codec, decoder)| (has_alpha && self.text("codec_name") == codec).then_some(decoder))
    }

    /// `format` describes its pixels. The error is the name of a matrix that isn't read.
    fn pixels(self, format: &Value, size: [usize; 2]) -> Result<Pixels, &'a str> {
        let is = |flag: &str| format["flags"][flag] == 1;
        let bits = format["components"][0]["bit_depth"].as_u64().unwrap_or(8) as u8;
        // Only formats of more than a byte a pixel have a byte order.
        let is_deep = self.text("pix_fmt").ends_with("le") || self.text("pix_fmt").ends_with("be");
        if is("rgb") || is("palette") || self.text("pix_fmt").starts_with("xyz") {
            return Ok(Pixels::Rgba { is_deep, matrix: "auto" });
        }
        let is_grey = format["nb_components"].as_u64().is_some_and(|count| count < 3);
        let (matrix, weights) = match self.text("color_space") {
            "unknown" if is_hd(size) => ("bt709", [0.2126, 0.0722]),
            "bt709" => ("bt709", [0.2126, 0.0722]),
            "bt2020nc" => ("bt2020", [0.2627, 0.0593]),
            "smpte240m" => ("smpte240m", [0.212, 0.087]),
            "fcc" => ("fcc", [0.30, 0.11]),
            // What is made from RGB pictures may keep their tag.
            "unknown" | "bt470bg" | "smpte170m" | "gbr" => ("bt601", [0.299, 0.114]),
            other => return Err(other),
        };
        if !(9..=16).contains(&bits) || is_grey && is("alpha") {
            return Ok(Pixels::Rgba { is_deep, matrix });
        }
        let is_full_range = self.text("color_range") == "pc" || is_grey && self.text("color_range") != "tv";
        Ok(Pixels::Planes(Planes {
            bits,
            weights: (!is_grey).then_some(weights),
            has_alpha: is("alpha"),
            is_full_range,
        }))
    }

    fn space(self) -> Tagged {
        if self.sides().any(|side| side["dv_profile"] == 5) {
            return Err("Dolby Vision of profile 5".into());
        }
        let (primaries, transfer) = (self.text("color_primaries"), self.text("color_transfer"));
        if transfer == "unknown" && self.sides().any(|side| side["side_data_type"] == "ICC profile") {
            return Err("an ICC profile in place of a video's colour tags".into());
        }
        let primaries =
            if primaries == "unknown" && self.text("color_space") == "bt2020nc" { "bt2020" } else { primaries };
        let code = |names: &str, tag: &str, name: &str| {
            (1..)
                .zip(names.split(' '))
                .find_map(|(code, known)| (known == name).then_some(code))
                .ok_or(format!("the {tag} {name}"))
        };
        ColourSpace::of_code_points(code(PRIMARIES, "primaries", primaries)?, code(TRANSFERS, "transfer", transfer)?)
    }
}
