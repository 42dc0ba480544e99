//! The vectors in a file have one scale, which is large enough for them all.

use std::fs;
use std::process::Command;

use eddyline_io::Source;

use crate::farms::run_farm;
use crate::resuming::assert_same;
use crate::shell::{Shell, assert_mentions};

/// A simulated flow of (3, −1) times the frame number, in a box that is 1 unit and 8 cells wide.
const RISING: &str = r#"(
    format: 1,
    fps: 8,
    nodes: {
        "count": simulation(state: {"count": (initial: grid(size: (8, 8)), next: add(a: From("count"), b: 1))}),
        "flow": multiply(a: From("count"), b: (3, -1)),
    },
    outputs: {
        "flow": (value: From("flow")),
        "motion": (value: From("flow"), role: Motion),
        "slow": (value: multiply(a: From("flow"), b: 0.0625)),
        "height": (value: From("count")),
    },
)"#;

fn rising() -> Shell {
    let shell = Shell::new();
    shell.write("dye.ron", RISING);
    shell
}

fn scale(shell: &Shell, name: &str) -> f32 {
    let recorded = eddyline_io::read_header(Source::File(&shell.path(name))).unwrap().recorded;
    recorded.flow_scale.or(recorded.motion_scale).unwrap()
}

/// The first vector of a picture, over its scale.
#[track_caller]
fn assert_holds(shell: &Shell, name: &str, expected: [f32; 2]) {
    let found = [0, 1].map(|axis| 2.0 * shell.read(name).values[axis] - 1.0);
    assert!((0..2).all(|axis| (found[axis] - expected[axis]).abs() < 0.02), "{name} has {found:?}");
}

#[test]
fn the_scale_is_one_or_the_largest_component_and_auto_is_the_largest() {
    let shell = rising();
    for (option, slow) in [("", 1.0), ("--flow-scale auto", 0.1875)] {
        let said = shell.exits(0, &format!("render dye.ron --frames 1 {option} -o flow=a.png -o slow=b.png")).stderr;
        assert_eq!([scale(&shell, "a.png"), scale(&shell, "b.png")], [3.0, slow]);
        assert_holds(&shell, "a.png", [1.0, -1.0 / 3.0]);
        assert!(said.contains("`flow` has a scale of 3 in a.png") && !said.contains("warning"), "{said}");
    }
}

#[test]
fn every_kind_of_file_has_the_scale_of_its_fastest_frame() {
    let shell = rising();
    shell.run("render dye.ron --frames 1-4 -o flow=a#.png -o motion=b#.png -o flow=c.mov -o height,flow=d#.gltf");
    shell.run("render dye.ron --frames 1-4 -o flow=e#.tga -o motion=f#.jpg");
    for frame in 1..=4 {
        for name in ["a#.png", "b#.png", "e#.tga", "f#.jpg"].map(|name| name.replace('#', &frame.to_string())) {
            assert_eq!(scale(&shell, &name), 12.0);
            assert_holds(&shell, &name, [3.0, -1.0].map(|part| part * frame as f32 / 12.0));
        }
        assert_mentions(&fs::read_to_string(shell.path(&format!("d{frame}.gltf"))).unwrap(), &[r#"scale": 12.0"#]);
    }
    let mut ffmpeg = Command::new("ffmpeg");
    let said = ffmpeg.args(["-i", "c.mov", "c%d.png"]).current_dir(shell.path(".")).output().unwrap().stderr;
    assert_mentions(&String::from_utf8_lossy(&said), &["eddyline:flow_scale=12 "]);
    assert_holds(&shell, "c2.png", [0.5, -0.5 / 3.0]);

    shell.run("render dye.ron --frames 1-4 --sheet 4x1 -o flow=sheet.png");
    assert_eq!(scale(&shell, "sheet.png"), 12.0);
    assert_holds(&shell, "sheet.png", [0.25, -0.25 / 3.0]);
}

#[test]
fn a_percentile_is_of_all_the_frames_and_shortens_the_rest_without_turning_them() {
    let shell = rising();
    let said = shell.exits(0, "render dye.ron --frames 1-4 --flow-scale 50% -o flow=#.png").stderr;
    assert!((scale(&shell, "1.png") / 40_f32.sqrt() - 1.0).abs() < 1e-3 && !said.contains("warning"), "{said}");
    assert_holds(&shell, "4.png", [1.0, -1.0 / 3.0]);
}

#[test]
fn a_farm_and_a_longer_range_that_is_resumed_come_to_the_same_scale() {
    let (shell, files) = (rising(), "-o flow=TO/#.png");
    shell.run(&format!("render dye.ron --frames 0-5 {}", files.replace("TO", "local")));
    assert_mentions(&run_farm(&shell, &format!("{files} --frames 0-5 --chunk 3")), &["finished already: 6"]);
    assert_same(&shell, "farmed", "local");

    let resume =
        |frames| format!("render dye.ron --frames {frames} -o flow=resumed/#.png --checkpoints saved --resume");
    shell.run(&resume("0-2"));
    assert_mentions(&shell.exits(0, &resume("0-5")).stderr, &["finished already: 3"]);
    assert_same(&shell, "resumed", "local");
}
