//! Colour in other primaries than Rec. 709's: its numbers, its tags, and the way back.

use std::fs;

use crate::shell::{Shell, assert_mentions};
use crate::video::run_on;

/// ITU-R BT.2087, from linear Rec. 709.
const TO_REC_2020: [[f32; 3]; 3] = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]];
/// From OpenColorIO, with Bradford's adaptation.
const TO_ACESCG: [[f32; 3]; 3] =
    [[0.613097, 0.339523, 0.047379], [0.070194, 0.916354, 0.013452], [0.020616, 0.109570, 0.869815]];

/// A green that Rec. 2020 has and Rec. 709 hasn't.
const GREEN: [f32; 3] = [-0.1, 0.6, 0.05];
/// Light that neither has.
const LASER: [f32; 3] = [-30.0, 40.0, 0.001];

const SWATCHES: &str = r#"(
    format: 2,
    outputs: {
        "green": (value: grid(field: (-0.1, 0.6, 0.05, 1), size: (16, 16))),
        "laser": (value: grid(field: (-30, 40, 0.001, 0), size: (16, 16))),
        "data": (value: grid(field: (0.2, 0.4, 0.6, 1), size: (16, 16)), role: Data),
        "flow": (value: grid(field: (0.5, -0.25), size: (16, 16))),
        "normal": (value: grid(field: (0.6, 0), size: (16, 16)), role: Normal),
    },
)"#;

fn swatches() -> Shell {
    let shell = Shell::new();
    shell.write("swatches.ron", SWATCHES);
    shell
}

fn times(matrix: [[f32; 3]; 3], light: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row.iter().zip(light).map(|(weight, light)| weight * light).sum())
}

#[track_caller]
fn assert_starts(found: &[f32], expected: [f32; 3], within: f32) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(is_near, "{:?} should be {expected:?}", &found[..3]);
}

fn has(shell: &Shell, name: &str, part: &[u8]) -> bool {
    fs::read(shell.path(name)).unwrap().windows(part.len()).any(|window| window == part)
}

fn read_back(shell: &Shell, name: &str) -> Vec<f32> {
    shell.run(&format!("render reference/image --set image={name} -o back.npy"));
    shell.read("back.npy").values
}

#[test]
fn an_exr_is_converted_and_tagged_and_keeps_colours_that_are_out_of_gamut() {
    let shell = swatches();
    for (space, id, expected, green) in [
        ("rec709", "lin_rec709_scene", LASER, [0.3_f32, 0.6]),
        ("rec2020", "lin_rec2020_scene", times(TO_REC_2020, LASER), [0.170, 0.797]),
        ("acescg", "lin_ap1_scene", times(TO_ACESCG, LASER), [0.165, 0.830]),
    ] {
        shell.run(&format!("render swatches.ron --colour-space {space} --bits 32 -o laser=a.exr"));
        assert_starts(&shell.read("a.exr").values, expected, 3e-3);
        let chromaticity = green.map(f32::to_le_bytes);
        assert!(has(&shell, "a.exr", id.as_bytes()) && has(&shell, "a.exr", chromaticity.as_flattened()), "{space}");
        assert_starts(&read_back(&shell, "a.exr"), LASER, 3e-5);
    }
}

#[test]
fn codes_in_rec_2020_are_tagged_as_ffmpeg_reads_them_and_come_back() {
    let shell = swatches();
    shell.run("render swatches.ron --colour-space rec2020 -o a.png -o a.jpg -o a.mp4 -o a.mov -o a.webm");
    let codes = times(TO_REC_2020, GREEN).map(|light| 255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055));
    let video = ["color_primaries=bt2020", "color_space=bt2020nc", "color_transfer=bt709"].as_slice();
    let still = ["ICC profile"].as_slice();
    for (name, tags) in [("a.png", still), ("a.jpg", still), ("a.mp4", video), ("a.mov", video), ("a.webm", video)] {
        assert_mentions(&String::from_utf8(run_on(&shell, name, "ffprobe -v error -show_frames", "")).unwrap(), tags);
        let found = run_on(&shell, name, "ffmpeg -v error", "-f rawvideo -pix_fmt rgb24 -");
        assert_starts(&found.into_iter().map(f32::from).collect::<Vec<_>>(), codes, 3.0);
        assert_starts(&read_back(&shell, name), GREEN, 0.012);
    }
    assert!(has(&shell, "a.png", b"cICP\x09\x0d\x00\x01"));
}

#[test]
fn what_is_not_colour_is_never_converted_or_tagged_as_colour() {
    let shell = swatches();
    for space in ["rec709", "rec2020"] {
        let files = "-o data=TO/a.png -o flow=TO/b.png -o normal=TO/c.mov -o data,flow,normal=TO/d.exr";
        shell.run(&format!("render swatches.ron --colour-space TO {files} -o green,data=TO.exr").replace("TO", space));
    }
    assert!(shell.contents("rec709") == shell.contents("rec2020"));
    assert!(!has(&shell, "rec709/a.png", b"sRGB") && !has(&shell, "rec709/d.exr", b"chromaticities"));
    let layer = eddyline_io::read(eddyline_io::Source::File(&shell.path("rec2020.exr")).layer(Some("data"))).unwrap();
    assert_eq!(layer.array.values[..4], [0.2, 0.4, 0.6, 1.0]);
}

#[test]
fn a_file_that_cannot_be_in_the_graphs_space_is_in_rec_709_and_says_so() {
    let shell = swatches();
    shell.write("swatches.ron", &SWATCHES.replace("outputs:", r#"export: (colour_space: "acescg"), outputs:"#));
    shell.run("render swatches.ron -o a.exr -o a.png");
    assert_starts(&shell.read("a.exr").values, times(TO_ACESCG, GREEN), 1e-3);
    assert_starts(&shell.read("a.png").values, [0.0, 203.0 / 255.0, 63.0 / 255.0], 1e-6);
    assert!(has(&shell, "a.png", b"sRGB"));
}
