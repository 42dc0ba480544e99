//! Seamless loops, against the plain run of the same graph, and against the cross-fade that they are meant to beat.

use std::path::Path;

use eddyline_flipbook::mix;
use eddyline_graph::FrameRange;
use eddyline_io::Source;
use eddyline_render::{Destination, Effect, Error, Job, Progress, load_flipbook};

use crate::harness::{Folder, GPU, LIBRARY, OrShow, Run, effect, graph_with, largest_difference};

/// A wave with a period of 16 frames, that comes in at the left of 32 cells and moves one cell each frame.
fn conveyor() -> Effect {
    let nodes = r#""belt": simulation(
        state: {"dye": (initial: grid(size: (32, 1)), next: From("fed"))},
        nodes: {"fed": mix(
            a: advect(field: From("belt.dye"), velocity: (1, 0)),
            b: remap(field: sine(turns: Expr("2 * time")), start: -1),
            amount: box(centre: (0, 0), extent: (0.0625, 1), softness: 0),
        )},
    )"#;
    effect(&graph_with("fps: 32, pre_roll: 1,", nodes, &["belt.dye"]))
}

/// The first output in each frame of a loop, and the warnings.
fn try_looped(effect: &Effect, frames: &str, overlap: f64) -> Result<(Vec<Vec<f32>>, Vec<String>), Error> {
    let (folder, frames, mut warnings) = (Folder::new(), frames.parse::<FrameRange>().or_show(), Vec::new());
    let mut options = effect.document.export.options.clone();
    options.loop_overlap = Some(overlap);
    let destinations = [Destination { outputs: Vec::new(), path: folder.path().join("####.npy") }];
    Job::with_options(effect, &destinations, Some(frames), options)?.run(&GPU, &GPU.target(), |progress| {
        if let Progress::Warning(warning) = progress {
            warnings.push(warning);
        }
    })?;
    let read = |frame| eddyline_io::read(Source::File(&folder.path().join(format!("{frame:04}.npy")))).or_show();
    Ok((frames.iter().map(|frame| read(frame).array.values).collect(), warnings))
}

#[track_caller]
fn looped(effect: &Effect, frames: &str, overlap: f64) -> (Vec<Vec<f32>>, Vec<String>) {
    try_looped(effect, frames, overlap).or_show()
}

fn plain(effect: &Effect, count: u64) -> Vec<Vec<f32>> {
    let mut run = Run::new(effect);
    (0..count).map(|frame| run.first(frame).values).collect()
}

fn spread(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max) - values.iter().copied().fold(f32::MAX, f32::min)
}

#[test]
fn the_seam_is_a_true_step_and_the_frames_after_the_overlap_are_untouched() {
    let ((frames, warnings), plain) = (looped(&conveyor(), "3-42", 0.5), plain(&conveyor(), 44));
    assert_eq!(frames[0], plain[43]);
    assert_eq!(frames[20..], plain[23..43]);
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn a_wave_that_a_cross_fade_would_cancel_keeps_its_height_and_never_jumps() {
    // After six and a half periods, each crest lies where a trough was.
    let ((frames, _), plain) = (looped(&conveyor(), "0-103", 0.5), plain(&conveyor(), 131));
    assert!(spread(&mix(&plain[130], &plain[26], 0.5)) < 0.01);
    let steepest = f64::from(std::f32::consts::PI / 16.0);
    for (index, frame) in frames.iter().enumerate() {
        assert!(spread(frame) > 0.9, "frame {index} has a height of {}", spread(frame));
        let step = largest_difference(frame, &frames[(index + 1) % frames.len()]);
        assert!(step < 1.2 * steepest, "frame {index} steps by {step}");
    }
}

#[test]
fn every_other_frame_of_a_loop_is_the_same_loop() {
    let (all, some) = (looped(&conveyor(), "0-39", 0.5).0, looped(&conveyor(), "0-38x2", 0.5).0);
    assert!(all.iter().step_by(2).eq(&some));
}

#[test]
fn sparks_keep_to_their_own_paths() {
    let nodes = r#""sparks": sparks(count: (64, 1), life: 0.3, throw: 2),
        "picture": grid(field: From("sparks.image"), size: (32, 32))"#;
    let sparks = effect(&graph_with("fps: 30, pre_roll: 1,", nodes, &["picture"]));
    let ((frames, _), plain) = (looped(&sparks, "0-15", 1.0), plain(&sparks, 17));
    assert_eq!(frames[0], plain[16]);
    assert_eq!(frames[8..], plain[8..16]);
}

#[test]
fn a_sheet_of_fire_hides_its_seam_keeps_its_contrast_and_gains_from_vectors() {
    let fire = effect(
        r#"(format: 1, fps: 60, pre_roll: 1,
            nodes: {"fire": fire_2d(size: (20, 26), detail: 2, picture: (60, 78), transparent: true)},
            outputs: {"image": (value: From("fire")), "motion": (value: From("fire.motion"), role: Motion)},
            export: (frames: "0-92x4", sheet: "6x4", loop: 0.5))"#,
    );
    let folder = Folder::new();
    let file = |name: &str| Destination { outputs: vec![name.into()], path: folder.path().join(format!("{name}.png")) };
    let job = Job::with_options(&fire, &[file("image"), file("motion")], None, fire.document.export.options.clone());
    let report = job.or_show().run(&GPU, &GPU.target(), drop).or_show();
    let manifest = load_flipbook(&report.sheets[0]).or_show().manifest;
    let checks = &manifest.checks;
    let (replay, seam, overlap) = (checks.replay.unwrap(), checks.seam.unwrap(), checks.overlap.unwrap());
    assert!(manifest.is_loop && seam.step <= seam.largest_step, "{checks}");
    assert!(replay.with_motion.unwrap() < replay.without_motion * 2.0 / 3.0, "{checks}");
    // So small a fire swells and shrinks by itself, but that leaves its edges as steep for its brightness.
    assert!((overlap.contrast / overlap.brightness - 1.0).abs() < 0.1, "{checks}");
}

#[test]
fn an_effect_that_already_repeats_is_left_as_it_is() {
    let mut fire = Effect::open(Path::new("fire"), &LIBRARY).or_show();
    for (name, value) in [("size", "24,32"), ("period", "1"), ("fps", "6")] {
        fire.set(name, value).map_err(|error| error.message).or_show();
    }
    assert_eq!(looped(&fire, "0-5", 0.5), (plain(&fire, 6), Vec::new()));
}

#[test]
fn one_with_no_simulation_that_does_not_repeat_is_faded_with_a_warning() {
    let clock =
        effect(&graph_with("fps: 4,", r#""clock": grid(field: Expr("4 * time - 20"), size: (2, 2))"#, &["clock"]));
    let (frames, warnings) = looped(&clock, "0-7", 0.5);
    let found: Vec<_> = frames.iter().map(|frame| frame[0] + 20.0).collect();
    assert_eq!(found, [8.0, 7.0, 6.0, 5.0, 4.0, 5.0, 6.0, 7.0]);
    assert!(warnings.len() == 1 && warnings[0].contains("a period of 2 s"), "{warnings:?}");
}

#[test]
fn a_simulation_that_is_still_filling_up_is_warned_of() {
    let mut filling = conveyor();
    filling.set("pre_roll", "0.1").map_err(|error| error.message).or_show();
    let warnings = looped(&filling, "0-31", 0.25).1;
    assert!(warnings.len() == 1 && warnings[0].contains("dye` more than doubles"), "{warnings:?}");
}

#[test]
fn an_overlap_of_less_than_two_frames_is_refused() {
    let error = try_looped(&conveyor(), "0-9", 0.1).unwrap_err().to_string();
    assert!(error.contains("overlaps 1 of the 10 frames"), "{error}");
}

#[test]
fn a_loop_of_particles_has_a_true_seam_and_keeps_their_light() {
    let effect = effect(
        r#"(format: 2, fps: 30, pre_roll: 1, nodes: {
            "p": particles(emitters: point_emitter(rate: 900, speed: 0.6, life: 0.4, radius_variation: 0), gravity: 0),
            "dots": discs(points: From("p"), opacity: 0, emission: (1, 1, 1)),
        }, outputs: {"image": (value: draw_points(points: From("dots"), size: (48, 48)))})"#,
    );
    let ((frames, warnings), plain) = (looped(&effect, "0-15", 1.0), plain(&effect, 17));
    assert_eq!((&frames[0], &frames[8..], warnings), (&plain[16], &plain[8..16], vec![]));
    // 360 discs, each of radius 0.005 and in three channels.
    let expected = 360.0 * 3.0 * std::f32::consts::PI * (0.005_f32 * 48.0).powi(2);
    for (frame, light) in frames.iter().map(|frame| frame.iter().sum::<f32>()).enumerate() {
        assert!((light / expected - 1.0).abs() < 0.05, "frame {frame} has {light}, not {expected}");
    }
}
