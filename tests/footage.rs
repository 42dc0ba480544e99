//! Sequences and videos play at their own rate, and come out as they went in.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use eddyline_io::{Array, Coding, Depth, Draft, Format, Layer, Raster};
use eddyline_render::{Effect, Job};

use crate::harness::{Folder, GPU, OrShow, graph, graph_with, plan};

/// A folder with `shot.0007.npy` and onwards, each of which holds its place in the sequence.
fn sequence(frames: u8) -> Folder {
    let folder = Folder::new();
    for frame in 0..frames {
        let array = Array { shape: vec![2, 2], values: vec![frame.into(); 4] };
        folder.write_array(&format!("shot.{:04}.npy", frame + 7), &array);
    }
    folder
}

fn shown(folder: &Folder, inputs: &str, frames: &[u64]) -> Vec<f32> {
    let nodes = format!(r#""clip": array(file: "shot.####.npy", {inputs})"#);
    let mut run = folder.run(&graph_with("fps: 10,", &nodes, &["clip"]));
    frames.iter().map(|&frame| run.numbers(frame)[0]).collect()
}

fn refusal(folder: &Folder, nodes: &str) -> String {
    let effect = folder.effect(&graph(nodes, &["clip"]));
    effect.check(&GPU.target()).expect_err("it should be refused").to_string()
}

#[test]
fn a_sequence_plays_from_its_start_at_its_rate_and_in_any_order() {
    let folder = sequence(5);
    assert_eq!(shown(&folder, "", &[0, 1, 4, 9, 2]), [0.0, 1.0, 4.0, 4.0, 2.0]);
    assert_eq!(shown(&folder, "rate: 5, start: 0.2", &[0, 1, 2, 3, 4]), [1.0, 1.0, 2.0, 2.0, 3.0]);
    assert_eq!(shown(&folder, r#"start: -0.1, ends: "loop""#, &[0, 1, 6]), [4.0, 0.0, 0.0]);
}

#[test]
fn a_simulation_that_looks_ahead_has_met_the_frame_that_is_shown() {
    let nodes = r#""clip": array(file: "shot.####.npy"),
        "seen": simulation(state: {"last": (initial: grid(size: (2, 2)), next: ahead(field: From("clip")))})"#;
    let folder = sequence(5);
    let mut run = folder.run(&graph_with("fps: 10,", nodes, &["clip", "seen"]));
    assert_eq!([1, 2, 3].map(|frame| run.numbers(frame)), [[1.0; 2], [2.0; 2], [3.0; 2]]);
}

#[test]
fn a_sequence_on_twos_holds_each_file_and_may_go_by_its_numbers() {
    let folder = Folder::new();
    for number in [-1, 1, 3_i8] {
        folder.write_array(
            &format!("shot.{number:04}.npy"),
            &Array { shape: vec![2, 2], values: vec![number.into(); 4] },
        );
    }
    assert_eq!(shown(&folder, r#"ends: "loop""#, &[0, 1, 2, 5, 6]), [-1.0, -1.0, 1.0, 3.0, -1.0]);
    let mut run = folder.run(&graph_with("file_numbers: true,", r#""clip": array(file: "shot.####.npy")"#, &["clip"]));
    assert_eq!([0, 1, 2, 3].map(|frame| run.numbers(frame)[0]), [-1.0, 1.0, 1.0, 3.0]);
}

/// The frames of a render to a table, or why it is refused.
fn job_frames(effect: &Effect, frames: Option<&str>) -> Result<String, String> {
    let job = Job::new(effect, &["log.csv".parse().unwrap()], frames.map(|text| text.parse().unwrap())).or_show();
    let refusal = |error| eddyline_graph::Diagnostics::from(error).to_string();
    job.check(&GPU.target()).map(|()| job.frames().to_string()).map_err(refusal)
}

#[test]
fn frames_that_miss_the_footage_are_refused_unless_the_graph_means_them() {
    let folder = sequence(3);
    let frames = |fields: &str, inputs: &str, frames| {
        let nodes = format!(r#""clip": array(file: "shot.####.npy", {inputs})"#);
        job_frames(&folder.effect(&graph_with(fields, &nodes, &["clip"])), frames)
    };
    for fields in ["", r#"export: (frames: "7-9"),"#] {
        let refusal = frames(fields, "", Some("7-9")).unwrap_err();
        assert!(["shot.####.npy plays in frames 0-2", "file_numbers=true"].iter().all(|part| refusal.contains(part)));
    }
    assert!(frames("file_numbers: true,", "", Some("0-2")).unwrap_err().contains("plays in frames 7-9"));
    assert_eq!(frames("file_numbers: true,", "", None).unwrap(), "7-9");
    assert_eq!(frames("", "", Some("2-9")).unwrap(), "2-9");
    assert_eq!(frames("", r#"ends: "hold""#, Some("7-9")).unwrap(), "7-9");
    assert_eq!(frames(r#"export: (frames: "0-20"),"#, "", Some("7-9")).unwrap(), "7-9");
}

#[test]
fn a_graph_takes_its_footages_rate_and_length_unless_it_or_the_command_says_otherwise() {
    let folder = sequence(40);
    film(&folder.path().join("clip.mov"), &["-c:v", "qtrle"]);
    let film = 24000.0 / 1001.0;
    let effect = |fields, nodes: &str| folder.effect(&graph_with(fields, &format!(r#""clip": {nodes}"#), &["clip"]));
    let pacing = |effect: &Effect| (effect.settings().fps, job_frames(effect, None).unwrap());
    let (video, yielding) = (r#"image(file: "clip.mov")"#, r#"fps: Footage(12), export: (frames: Footage("0-8")),"#);
    for (fields, nodes, fps, frames) in [
        ("", video, film, "0-5"),
        ("fps: 60,", video, 60.0, "0-14"),
        (r#"export: (frames: "1-2"),"#, video, film, "1-2"),
        (yielding, video, film, "0-5"),
        (yielding, r#"array(file: "shot.0007.npy")"#, 12.0, "0-8"),
        (yielding, r#"array(file: "shot.####.npy", start: 1)"#, 12.0, "0-27"),
        ("", r#"add(a: array(file: "shot.####.npy", rate: 5, ends: "loop"), b: image(file: "clip.mov"))"#, film, "0-5"),
    ] {
        assert_eq!(pacing(&effect(fields, nodes)), (fps, frames.into()), "{fields} {nodes}");
    }
    let mut told = effect(yielding, video);
    assert_eq!(told.settings().fps, film);
    told.set("fps", "12").unwrap();
    assert_eq!(pacing(&told), (12.0, "0-2".into()));
}

#[test]
fn tags_colour_a_picture_but_leave_its_data_alone() {
    let folder = Folder::new();
    let write = |name: &str, header: &str| {
        let file = [format!("#?RADIANCE\n{header}\n\n-Y 1 +X 1\n").as_bytes(), &[128, 128, 128, 131]].concat();
        std::fs::write(folder.path().join(name), file).unwrap();
    };
    write("a.0.hdr", "EXPOSURE=8");
    write("a.1.hdr", "EXPOSURE=1");
    write("b.hdr", "PRIMARIES=1 1 1 1 1 1 1 1");
    let nodes = r#""light": image(file: "a.#.hdr"), "data": image(file: "b.hdr", space: "data")"#;
    let mut run = folder.run(&graph(nodes, &["light", "data"]));
    assert_eq!([0, 1].map(|frame| run.numbers(frame)), [[0.5, 4.0], [4.0, 4.0]]);
    assert!(refusal(&folder, r#""clip": image(file: "b.hdr")"#).contains("b.hdr: it has PRIMARIES"));
}

#[test]
fn an_image_reads_the_layer_that_it_names_from_each_file() {
    let folder = sequence(1);
    for frame in 0..2_u8 {
        let layer = |name: &str, value: u8| {
            let plain = Raster { width: 1, height: 1, channels: 1, values: vec![(value + frame).into()] };
            Layer::encode(name, &plain, Coding::Linear, Depth::Float)
        };
        let path = folder.path().join(format!("shot.{frame}.exr"));
        Draft::of_layers(&path, Format::Exr, &[layer("", 1), layer("mist", 5)]).unwrap().publish().unwrap();
    }
    let nodes = r#""main": component(field: image(file: "shot.#.exr")),
        "mist": component(field: image(file: "shot.#.exr", layer: "mist")),
        "still": component(field: image(file: "shot.0.exr", layer: "mist"))"#;
    let mut run = folder.run(&graph(nodes, &["main", "mist", "still"]));
    assert_eq!([0, 1].map(|frame| run.numbers(frame)), [[1.0, 5.0, 5.0], [2.0, 6.0, 5.0]]);
    let refusal = |file: &str| refusal(&folder, &format!(r#""clip": image(file: "{file}", layer: "fog")"#));
    assert!(refusal("shot.#.exr").contains("shot.0.exr: it has no layer `fog`; choose from `mist`"));
    assert!(refusal("shot.0007.npy").contains("it has no layer `fog`; use an EXR"));
}

#[test]
fn a_simulation_starts_from_a_clip_and_reads_each_frame_of_it() {
    let nodes = r#"
        "clip": array(file: "shot.####.npy", start: 0.1),
        "sum": simulation(substeps: 2, state: {
            "total": (initial: From("clip"), next: add(a: From("sum.total"), b: From("clip"))),
        })"#;
    let folder = sequence(6);
    let mut run = folder.run(&graph_with("fps: 10,", nodes, &["sum", "clip"]));
    assert_eq!(run.numbers(3), [1.0 + 2.0 * (1.0 + 2.0 + 3.0), 4.0]);
    assert_eq!(run.numbers(0), [1.0, 1.0]);
}

#[test]
fn a_gap_or_an_odd_size_in_a_sequence_is_named() {
    let folder = sequence(4);
    folder.write_array("shot.0009.npy", &Array { shape: vec![3, 2], values: vec![0.0; 6] });
    let effect = folder.effect(&graph(r#""clip": array(file: "shot.####.npy")"#, &["clip"]));
    let (mut runtime, _) = eddyline_render::start(&GPU, Arc::new(plan(&effect, &GPU.target()))).or_show();
    assert!(runtime.render(2).unwrap_err().to_string().contains("shot.0009.npy has another size"));

    std::fs::remove_file(folder.path().join("shot.0008.npy")).unwrap();
    assert!(refusal(&folder, r#""clip": array(file: "shot.####.npy")"#).contains("shot.0008.npy is missing"));
    assert!(refusal(&folder, r#""clip": array(file: "take.####.npy")"#).contains("no file fits"));
}

/// Six frames of 4×2 pixels from ffmpeg, in which red counts the frames and the top row is green.
fn film(path: &Path, codec: &[&str]) {
    let source = "nullsrc=s=4x2:r=24000/1001,format=gbrap,geq=r=40*N:g=200*(1-Y):b=10:a=255-20*N";
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", source, "-frames:v", "6"]).args(codec).arg(path);
    assert!(ffmpeg.status().expect("ffmpeg is installed").success());
}

#[test]
fn a_lossless_video_gives_its_own_codes_upright_and_at_its_own_rate() {
    let folder = Folder::new();
    film(&folder.path().join("-pläte: one.MOV"), &["-c:v", "qtrle", "-f", "mov"]);
    let nodes = r#""clip": image(file: "-pläte: one.MOV", space: "data")"#;
    for (fps, frames) in [(23.976, [(0, 0), (5, 5), (2, 2)]), (60.0, [(2, 0), (3, 1), (100, 5)])] {
        let mut run = folder.run(&graph_with(&format!("fps: {fps},"), nodes, &["clip"]));
        for (frame, own) in frames {
            let codes: Vec<_> = run.first(frame).values.iter().map(|value| (value * 255.0).round() as i32).collect();
            assert_eq!(codes[..4], [40 * own, 0, 10, 255 - 20 * own], "the bottom of frame {frame} at {fps}");
            assert_eq!(codes[16..20], [40 * own, 200, 10, 255 - 20 * own], "its top");
        }
    }
}

#[test]
fn vp9_and_prores_keep_their_alpha() {
    let folder = Folder::new();
    for (name, codec) in [
        ("a.webm", ["-c:v", "libvpx-vp9", "-lossless", "1", "-pix_fmt", "yuva420p"]),
        ("a.mov", ["-c:v", "prores_ks", "-profile:v", "4444", "-pix_fmt", "yuva444p10le"]),
    ] {
        film(&folder.path().join(name), &codec);
        let nodes = format!(r#""clip": image(file: "{name}", space: "data")"#);
        let alpha = folder.run(&graph_with("fps: 23.976,", &nodes, &["clip"])).first(5).values[3];
        assert!((255.0 * alpha - 155.0).abs() < 2.0, "{name} has an alpha of {alpha}");
    }
}

#[test]
fn a_video_that_was_trimmed_without_encoding_has_only_the_frames_that_show() {
    let folder = Folder::new();
    let [whole, trimmed] = ["whole.mov", "trimmed.mov"].map(|name| folder.path().join(name));
    film(&whole, &["-c:v", "qtrle"]);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-ss", "0.125", "-i"]).arg(whole).args(["-c", "copy"]).arg(trimmed);
    assert!(ffmpeg.status().unwrap().success());
    let nodes = r#""clip": image(file: "trimmed.mov", space: "data", rate: 60, ends: "loop")"#;
    let mut run = folder.run(&graph(nodes, &["clip"]));
    assert_eq!([0, 1, 2, 3].map(|frame| (run.first(frame).values[0] * 255.0 / 40.0).round()), [3.0, 4.0, 5.0, 3.0]);
}

#[test]
fn a_video_that_is_cut_short_plays_with_a_warning() {
    let folder = Folder::new();
    let path = folder.path().join("clip.mkv");
    film(&path, &["-c:v", "ffv1", "-live", "1"]);
    let warnings = || {
        let effect = folder.effect(&graph(r#""clip": image(file: "clip.mkv")"#, &["clip"]));
        let (mut runtime, _) = eddyline_render::start(&GPU, Arc::new(plan(&effect, &GPU.target()))).or_show();
        runtime.render(0).or_show();
        runtime.take_warnings().concat()
    };
    assert_eq!(warnings(), "");
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() - 10]).unwrap();
    assert!(warnings().contains("clip.mkv is damaged or cut short, and 5 frames"));
}

#[test]
fn a_file_that_is_no_video_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("notes.mp4", "not a video");
    assert!(refusal(&folder, r#""clip": image(file: "notes.mp4")"#).contains("notes.mp4"));
}
