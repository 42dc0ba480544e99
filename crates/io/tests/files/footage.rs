//! Video and animations, as ffmpeg makes them.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use eddyline_io::{Footage, Format, Raster, Reading, Reel, Timing, Video};
use image::codecs::webp::WebPEncoder;
use tempfile::TempDir;

use crate::colours::RED_OF_2020;
use crate::{assert_close, assert_refused};

/// Frame n has the grey code 20 n.
const COUNTING: &str = "-f lavfi -i nullsrc=s=32x16:r=25,format=gbrp,geq=r=20*N:g=20*N:b=20*N -frames:v 6";

struct Clip(PathBuf, #[expect(dead_code, reason = "dropping it removes the file")] TempDir);

impl Clip {
    fn named(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(folder.path().join(name), folder)
    }

    fn made(name: &str, arguments: &str, input: &[u8]) -> Self {
        let (clip, mut ffmpeg) = (Self::named(name), Command::new("ffmpeg"));
        ffmpeg.args(["-v", "error"]).args(arguments.split_whitespace()).arg(&clip.0).stdin(Stdio::piped());
        let mut ffmpeg = ffmpeg.spawn().expect("ffmpeg is installed");
        ffmpeg.stdin.take().unwrap().write_all(input).unwrap();
        assert!(ffmpeg.wait().unwrap().success(), "{arguments}");
        clip
    }

    /// One frame, in which each plane is filled with one code. `tags` are those of the filter `setparams`.
    fn flat(format: &str, [width, height]: [usize; 2], codes: &[u16], tags: &str) -> Self {
        let bytes = if format.ends_with("le") { 2 } else { 1 };
        let planes: Vec<_> = codes.iter().flat_map(|code| code.to_le_bytes()[..bytes].repeat(width * height)).collect();
        let input = format!("-f rawvideo -pix_fmt {format} -s {width}x{height} -i -");
        Self::made("a.mkv", &format!("{input} -vf setparams={tags} -c:v ffv1"), &planes)
    }

    fn footage(&self) -> Footage {
        assert!(Footage::holds(&self.0).unwrap());
        Footage::probe(&self.0).unwrap()
    }

    fn pixel(&self, frame: u64, reading: Reading) -> Vec<f32> {
        self.footage().player(reading).unwrap().frame(frame).unwrap()[..4].into()
    }
}

fn uneven(rate: f64, starts: &[f64]) -> Timing {
    Timing { frames: starts.len() as u64 - 1, rate, starts: Some(starts.into()) }
}

#[test]
fn any_container_plays_whatever_its_name() {
    for (name, codec) in [("a.mts", "-bf 2"), ("a.mpg", ""), ("a.wmv", ""), ("a", "-f avi -c:v mpeg4 -bf 2")] {
        let clip = Clip::made(name, &format!("{COUNTING} -q:v 1 {codec}"), &[]);
        let footage = clip.footage();
        assert_eq!(footage.timing, Timing { frames: 6, rate: 25.0, starts: None }, "{name}");
        assert_close(&footage.player(Reading::Numbers).unwrap().frame(5).unwrap()[..1], &[100.0 / 255.0], 0.02);
    }
}

#[test]
fn a_jump_gives_the_frame_that_playing_from_the_start_does() {
    for (name, codec) in [
        ("a.mp4", "-pix_fmt yuv420p -g 12 -x264-params open-gop=1:b-adapt=0:scenecut=0"),
        ("a.mkv", "-pix_fmt yuv420p -g 12 -bf 3 -output_ts_offset 7"),
        ("a.mov", "-c:v prores -vf setpts=N+9*gt(N\\,30) -fps_mode passthrough"),
    ] {
        let clip = Clip::made(name, &format!("-f lavfi -i testsrc=s=32x32:r=29.97 -frames:v 72 {codec}"), &[]);
        let mut player = clip.footage().player(Reading::Numbers).unwrap();
        let played: Vec<_> = (0..72).map(|frame| player.frame(frame).unwrap()).collect();
        for frame in [59, 60, 48, 71] {
            assert!(player.frame(frame).unwrap() == played[frame as usize], "{name}, frame {frame}");
        }
    }
}

#[test]
fn frames_keep_their_timestamps() {
    for name in ["a.mkv", "a.mp4", "a.gif"] {
        let clip = Clip::made(name, &format!("{COUNTING} -vf setpts=N+9*gt(N\\,1) -fps_mode passthrough"), &[]);
        assert_eq!(clip.footage().timing, uneven(25.0, &[0.0, 1.0, 11.0, 12.0, 13.0, 14.0, 15.0]), "{name}");
    }
}

#[test]
fn timestamps_that_are_only_rounded_are_even() {
    for (name, given, codec) in [("a.mkv", 59.94, "ffv1"), ("a.gif", 30.0, "gif"), ("a.gif", 24.0, "gif")] {
        let clip = Clip::made(name, &format!("-f lavfi -i testsrc=s=8x8:r={given} -frames:v 200 -c:v {codec}"), &[]);
        let Timing { frames, rate, starts } = clip.footage().timing;
        assert!((frames, starts) == (200, None) && (rate - given).abs() < 0.01, "{name}: {rate}");
    }
}

#[test]
fn an_animated_png_plays_by_its_delays_and_its_gamma() {
    let (clip, mut file) = (Clip::named("a.png"), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_source_gamma(png::ScaledFloat::new(0.5));
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (tenths, code) in [(1, 0), (5, 51), (2, 102)] {
        writer.set_frame_delay(tenths, 10).and_then(|()| writer.write_image_data(&[code])).unwrap();
    }
    writer.finish().unwrap();
    std::fs::write(&clip.0, file).unwrap();
    assert_eq!(clip.footage().timing, uneven(10.0, &[0.0, 1.0, 6.0, 8.0]));
    assert_close(&clip.pixel(2, Reading::Light), &[0.16, 0.16, 0.16, 1.0], 1e-6);
}

#[test]
fn an_animated_webp_plays_by_its_delays() {
    let chunk = |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let frame = |milliseconds: u8, red: u8| {
        let mut still = Vec::new();
        let pixels = [0, 255, 0, 255, red, 0, 0, 102];
        WebPEncoder::new_lossless(&mut still).encode(&pixels, 1, 2, image::ExtendedColorType::Rgba8).unwrap();
        chunk(b"ANMF", &[&[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, milliseconds, 0, 0, 2], &still[12..]].concat())
    };
    let head = [&b"WEBP"[..], &chunk(b"VP8X", &[0x12, 0, 0, 0, 0, 0, 0, 1, 0, 0]), &chunk(b"ANIM", &[0; 6])].concat();
    let clip = Clip::named("a.webp");
    std::fs::write(&clip.0, chunk(b"RIFF", &[head, frame(200, 51), frame(50, 102), frame(50, 255)].concat())).unwrap();
    assert_eq!(clip.footage().timing, uneven(20.0, &[0.0, 4.0, 5.0, 6.0]));
    let mut player = clip.footage().player(Reading::Numbers).unwrap();
    for (frame, red) in [(2, 1.0), (0, 0.2), (1, 0.4)] {
        assert_close(&player.frame(frame).unwrap(), &[red, 0.0, 0.0, 0.4, 0.0, 1.0, 0.0, 1.0], 1e-7);
    }
}

/// The codes are those of the standards' colour bars.
#[test]
fn deep_video_has_its_own_matrix_and_range() {
    for (format, codes, tags, expected) in [
        ("yuv444p10le", &[940, 512, 512][..], "range=tv", [1.0; 4]),
        ("yuva444p10le", &[250, 409, 960, 341], "range=tv:colorspace=bt709", [1.0, 0.0, 0.0, 1.0 / 3.0]),
        ("yuv444p12le", &[2457, 2048, 2048], "range=pc", [0.6, 0.6, 0.6, 1.0]),
        ("gray10le", &[1023], "range=pc", [1.0; 4]),
    ] {
        assert_close(&Clip::flat(format, [2, 2], codes, tags).pixel(0, Reading::Numbers), &expected, 6e-4);
    }
}

#[test]
fn untagged_video_is_bt_709_if_it_is_hd_in_either_direction() {
    for (size, red) in [([1280, 2], [63, 102, 240]), ([2, 578], [63, 102, 240]), ([720, 2], [81, 90, 240])] {
        assert_close(
            &Clip::flat("yuv444p", size, &red, "range=tv").pixel(0, Reading::Numbers),
            &[1.0, 0.0, 0.0, 1.0],
            0.005,
        );
    }
}

#[test]
fn video_has_its_own_primaries_and_transfer() {
    let tagged = |codes, transfer: &str| {
        let tags = format!("range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}");
        Clip::flat("yuv444p10le", [2, 2], codes, &tags)
    };
    assert_close(&tagged(&[294, 387, 960], "bt2020-10").pixel(0, Reading::Light), &RED_OF_2020, 3e-3);
    assert_close(&tagged(&[573, 512, 512], "smpte2084").pixel(0, Reading::Light), &[1.0; 4], 5e-3);
    assert_close(&tagged(&[721, 512, 512], "arib-std-b67").pixel(0, Reading::Light), &[1.0; 4], 5e-3);
    assert_refused(tagged(&[64, 512, 512], "log100").footage().player(Reading::Light), &["a.mkv", "log100"]);
    assert_refused(Footage::probe(&Clip::flat("yuv444p", [2, 2], &[0; 3], "colorspace=ycgco").0), &["matrix ycgco"]);
}

#[test]
fn anamorphic_video_gets_square_pixels() {
    assert_eq!(Clip::made("a.mp4", &format!("{COUNTING} -vf setsar=3/2"), &[]).footage().header().shape, [16, 48, 4]);
}

#[test]
fn what_ffmpeg_opens_but_is_no_video_is_refused() {
    assert_refused(
        Footage::probe(&Clip::made("a.dpx", "-f lavfi -i color=s=2x2 -frames:v 1", &[]).0),
        &["a.dpx", "PNG"],
    );
    let notes = Clip::named("notes.txt");
    std::fs::write(&notes.0, "Some notes on the shot.\n".repeat(200)).unwrap();
    assert_refused(Footage::probe(&notes.0), &["notes.txt", "PNG"]);
}

#[test]
fn white_is_written_to_prores_as_the_code_940() {
    let clip = Clip::named("a.mov");
    let reel = Reel {
        path: clip.0.clone(),
        format: Format::Mov,
        size: [16, 16],
        frames_per_second: 25.0,
        gamut: Default::default(),
    };
    let mut video = Video::create(reel, Default::default(), None).unwrap();
    video.push_wide(&Raster { width: 16, height: 16, channels: 1, values: vec![1.0; 256] }).unwrap();
    video.finish().unwrap();
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(&clip.0).args(["-f", "rawvideo", "-pix_fmt", "yuva444p12le", "-"]);
    let planes = ffmpeg.output().unwrap().stdout;
    assert!(u16::from_le_bytes([planes[0], planes[1]]).abs_diff(4 * 940) <= 2, "{:?}", &planes[..2]);
}
