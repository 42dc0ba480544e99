//! The sound of footage, in a video that is made of it.

use std::process::Command;

use crate::farms::run_farm;
use crate::shell::{Shell, assert_mentions};
use crate::video::run_on;

const PLATE: &str = r#"(
    format: 2,
    parameters: {"file": (type: File, default: "plate.mkv")},
    nodes: {"plate": image(file: Param("file"))},
    promote: {"plate": (inputs: ["start", "rate", "ends"])},
    outputs: {"image": (value: From("plate")), "other": (value: grid(size: (16, 16)))},
    fps: 10,
)"#;

/// Two seconds of pictures at 10 a second.
const PICTURES: &str = "-f lavfi -i color=s=16x16:r=10:d=2";
/// Three seconds of sound that tells the time: 0.1 + t / 4.
const CLOCK: &str = "-f lavfi -i aevalsrc=0.1+t/4:s=44100:d=3";

fn make(shell: &Shell, call: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    assert!(
        ffmpeg.args(["-v", "error"]).args(call.split(' ')).current_dir(shell.path(".")).status().unwrap().success()
    );
}

/// The pictures start half a second after the sound, so 0.225 is heard with the first.
fn plate() -> Shell {
    let shell = Shell::new();
    shell.write("dye.ron", PLATE);
    make(
        &shell,
        &format!("-itsoffset 0.5 {PICTURES} {CLOCK} -fps_mode passthrough -c:v ffv1 -c:a pcm_f32le plate.mkv"),
    );
    shell
}

/// Samples at 48 kHz.
fn heard(shell: &Shell, name: &str) -> Vec<f32> {
    let bytes = run_on(shell, name, "ffmpeg -v error", "-vn -f f32le -");
    bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect()
}

fn has_sound(shell: &Shell, name: &str) -> bool {
    !run_on(shell, name, "ffprobe -v error -select_streams a -show_streams", "").is_empty()
}

#[test]
fn a_video_has_the_sound_that_goes_with_its_frames() {
    let shell = plate();
    // At some seconds into the video, the seconds into the plate, or else silence.
    for (call, seconds, expected) in [
        ("", 2.0, [(0.01, Some(0.01)), (1.99, Some(1.99))]),
        ("--frames 4-8x2", 0.6, [(0.01, Some(0.41)), (0.59, Some(0.99))]),
        ("--frames 0-9 --set start=1.5", 1.0, [(0.49, Some(1.99)), (0.51, None)]),
        ("--frames 1-9 --set start=-0.5", 0.9, [(0.39, None), (0.41, Some(0.01))]),
        ("--frames 2-6 --set rate=20", 0.5, [(0.01, Some(0.42)), (0.49, Some(1.38))]),
        ("--frames 35-64 --set ends=loop", 3.0, [(0.49, Some(1.99)), (2.51, Some(0.01))]),
    ] {
        let warnings = shell.exits(0, &format!("render dye.ron {call} -o out/a.mov")).stderr;
        let samples = heard(&shell, "out/a.mov");
        assert_eq!(samples.len(), (seconds * 48e3_f64).round() as usize, "{call}: {warnings}");
        for (at, into_plate) in expected {
            let (found, expected) = (samples[(at * 48e3) as usize], into_plate.map_or(0.0, |time| 0.225 + time / 4.0));
            assert!((found - expected).abs() < 0.001 / 4.0, "{call}: {found} at {at} s should be {expected}");
        }
    }
    assert_eq!(shell.list("out"), ["a.mov"]);
}

#[test]
fn a_click_stays_on_its_frame_in_the_lossy_formats() {
    let shell = plate();
    make(&shell, &format!("{PICTURES} -f lavfi -i aevalsrc=0.9*exp(-abs(t-1.2)*4000):s=48000:d=2 click.mp4"));
    shell.run("render dye.ron --set file=click.mp4 --frames 5-19 -o a.mp4 -o a.webm");
    for name in ["a.mp4", "a.webm"] {
        let samples = heard(&shell, name);
        let loudest = (0..samples.len()).max_by(|&a, &b| samples[a].total_cmp(&samples[b])).unwrap();
        assert!((loudest as f64 / 48e3 - 0.7).abs() < 0.002, "{name} has it at sample {loudest}");
    }
}

#[test]
fn a_farm_and_a_resumed_render_have_the_same_sound() {
    let (shell, call) = (plate(), "--frames 3-10 -o TO/a.mov");
    shell.run(&format!("render dye.ron {call} --checkpoints saved").replace("TO", "local"));
    let resumed = shell.exits(0, &format!("render dye.ron {call} --checkpoints saved --resume").replace("TO", "again"));
    assert_mentions(&resumed.stderr, &["finished already: 8"]);
    run_farm(&shell, &format!("{call} --chunk 6"));
    let local = heard(&shell, "local/a.mov");
    assert!(local.len() == 38_400 && local == heard(&shell, "again/a.mov") && local == heard(&shell, "farmed/a.mov"));
}

#[test]
fn there_is_no_sound_if_it_is_muted_or_the_output_shows_no_footage() {
    let shell = plate();
    shell.run("render dye.ron --frames 0-1 --mute -o muted.mov");
    shell.run("render dye.ron --frames 0-1 -o image=plate.mov -o other=other.mov");
    assert_eq!(["muted.mov", "plate.mov", "other.mov"].map(|name| has_sound(&shell, name)), [false, true, false]);
}

#[test]
fn sound_that_cannot_be_kept_is_warned_of() {
    let shell = plate();
    make(&shell, "-i plate.mkv -map 0:v -map 0:a -map 0:a -c copy two.mkv");
    make(&shell, "-i plate.mkv -vf select=lt(mod(n\\,5)\\,3) -fps_mode passthrough -c:v ffv1 -c:a copy uneven.mkv");
    for (call, warning, is_heard) in [
        ("--set rate=200", "no sound, since plate.mkv plays at 20.000 times", false),
        ("--set file=uneven.mkv --set rate=10", "no sound, since `rate` plays the uneven frames", false),
        ("--set file=two.mkv", "only the first of the 2 tracks", true),
    ] {
        assert_mentions(&shell.exits(0, &format!("render dye.ron --frames 0 {call} -o a.mov")).stderr, &[warning]);
        assert_eq!(has_sound(&shell, "a.mov"), is_heard, "{call}");
    }
}
