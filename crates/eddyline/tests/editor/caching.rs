//! Cached frames, and takes.

use std::path::Path;
use std::time::{Duration, SystemTime};

use egui::{ColorImage, Key, vec2};

use crate::user::{User, open};

/// Its grey is a hundredth of the frame, times `rate` and `gain`. A picture has 20 bytes for each of its cells.
fn counter(side: u32) -> String {
    format!(
        r#"(format: 2, fps: 100, parameters: {{"rate": (type: Scalar, default: 1), "gain": (type: Scalar, default: 1)}}, nodes: {{
        "count": simulation(state: {{"sum": (initial: grid(size: (4, 4)), next: Formula("count.sum + rate * dt"))}}),
        "grey": ramp(field: Formula("grid(gain * count.sum, ({side}, {side}))")),
    }}, outputs: {{"image": (value: From("grey"))}}, export: (frames: "0-19"))"#
    )
}

fn hundredths(picture: ColorImage) -> f32 {
    (100.0 * egui::Rgba::from(picture.pixels[0]).r()).round()
}

fn visit(user: &mut User, frames: impl IntoIterator<Item = u64>) {
    for frame in frames {
        user.set("frame", &frame.to_string());
        user.wait_until(|user| user.editor().pictured().is_some_and(|(pictured, _)| pictured == frame));
    }
}

#[track_caller]
fn assert_cached(user: &mut User, frames: &str) {
    user.wait_until(|user| user.editor().is_settled());
    user.click("The cache");
    assert!(user.has(&format!("It has {frames}")));
    user.press(Key::Escape);
}

#[test]
fn a_loop_plays_from_the_cache_until_it_is_edited() {
    let mut user = User::editing(&counter(4));
    user.press(Key::Space);
    user.wait_until(|user| user.editor().pictured().is_some_and(|(frame, is_behind)| is_behind && frame > 1));
    user.press(Key::Space);
    visit(&mut user, [7]);
    assert_eq!(user.value(), 0.07);
    assert_eq!(user.editor().pictured(), Some((7, false)));

    // One edit changes only the look, and the other the simulation.
    user.set("gain", "3");
    assert_cached(&mut user, "frame 7");
    visit(&mut user, [6, 7]);
    assert_eq!(hundredths(user.picture()), 21.0);
    user.set("rate", "2");
    visit(&mut user, [6]);
    assert_eq!(hundredths(user.picture()), 36.0);

    user.click("node count__end");
    user.press(Key::V);
    assert_eq!(user.value(), 0.12);
    assert_cached(&mut user, "frame 6");
}

/// Replaces a file at once with a picture of one grey, in fifths, whose size and length never differ.
fn paint(folder: &Path, name: &str, fifths: u8) {
    let draft = folder.join("draft.png");
    image::GrayImage::from_pixel(2, 2, [51 * fifths].into()).save(&draft).unwrap();
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 10 * u64::from(fifths));
    std::fs::File::options().write(true).open(&draft).unwrap().set_modified(time).unwrap();
    std::fs::rename(draft, folder.join(name)).unwrap();
}

fn steps_since(user: &User, before: u64) -> u64 {
    user.editor().frames_simulated() - before
}

#[test]
fn a_file_that_changes_is_read_again_and_simulated_again_only_if_a_step_reads_it() {
    let folder = tempfile::TempDir::new().unwrap();
    ["rate.png", "gain.0.png", "gain.1.png"].iter().for_each(|name| paint(folder.path(), name, 1));
    let graph = r##"(format: 2, nodes: {
        "rate": component(field: image(file: "rate.png", space: "data")),
        "gain": component(field: image(file: "gain.#.png", space: "data", ends: "hold")),
        "count": simulation(state: {"sum": (initial: grid(size: (2, 2)), next: Formula("count.sum + rate"))}),
        "shown": Formula("gain * count.sum"),
    }, outputs: {"shown": (value: From("shown"))}, export: (frames: "0-19"))"##;
    std::fs::write(folder.path().join("graph.ron"), graph).unwrap();
    let effect = open(&folder.path().join("graph.ron"));
    let mut user = User::with(folder.into(), Some(effect));
    user.pause();
    visit(&mut user, [5, 10]);
    assert_eq!(user.value(), 0.4);

    let before = user.editor().frames_simulated();
    paint(user.folder.path(), "gain.1.png", 5);
    user.wait_until(|user| user.sees("gain.#.png") && user.sees("Reloaded"));
    assert_eq!((user.value(), steps_since(&user, before)), (2.0, 0));
    paint(user.folder.path(), "rate.png", 2);
    user.wait_until(|user| user.sees(&format!("Reloaded {}", user.path("rate.png").display())));
    assert_eq!((user.value(), steps_since(&user, before)), (4.0, 10));
    visit(&mut user, [5]);
    assert_eq!(user.value(), 2.0);
}

#[test]
fn a_camera_that_is_set_while_paused_simulates_nothing_again() {
    // The ball is drawn once for all frames, beside the simulation's own constants.
    let mut user = User::editing(
        r#"(format: 2, nodes: {
        "growth": simulation(state: {"age": (initial: grid(field: 1, size: (8, 8, 8)), next: Formula("growth.age + 0.1"))}),
        "eye": free_camera(),
        "ball": ray_march(density: grid(field: sphere(), size: (8, 8, 8)), camera: From("eye.camera"), size: (16, 16), shadow: 0),
        "smoke": ray_march(density: From("growth.age"), camera: From("eye.camera"), size: (16, 16), shadow: 0),
        "both": Formula("smoke + ball"),
    }, outputs: {"image": (value: From("both"))})"#,
    );
    visit(&mut user, [6]);
    let (first, before, middle) = (user.picture(), user.editor().frames_simulated(), user.in_picture(0.5, 0.5));
    user.drag(middle, middle + vec2(-100.0, 60.0));
    user.picture();
    user.click("Set the camera from the view");
    assert!(user.picture() != first && user.input("eye", "position").is_some());
    assert_eq!(steps_since(&user, before), 0);
}

#[test]
fn the_cache_keeps_the_nearest_frames_that_fit_its_budget_which_is_remembered() {
    let first = User::editing(&counter(256));
    eddyline_io::write_text(&first.path("home/cache-bytes.txt"), &format!("\u{feff}{}\r\n", 3 * 20 * 256 * 256), true)
        .unwrap();
    let mut user = User::with(first.folder.clone(), Some(open(&first.path("graph.ron"))));
    user.pause();
    visit(&mut user, [12, 13, 11, 0, 9, 10, 11]);
    assert_cached(&mut user, "frames 9–11");
    user.choose("The cache", "Keep no pictures");
    assert_cached(&mut user, "no frames");
    assert_eq!(user.read("home/cache-bytes.txt"), "0\n");
}

#[test]
fn a_take_is_wiped_against_the_graph_frame_by_frame_and_can_be_gone_back_to() {
    let mut user = User::editing(&counter(4));
    user.picture();
    user.set("rate", "2");
    visit(&mut user, [5, 8]);
    user.click("Keep a take, to compare with");
    user.set("rate", "5");
    for frame in [5, 8] {
        visit(&mut user, [frame]);
        assert_eq!(hundredths(user.picture()), 5.0 * frame as f32);
        assert_eq!(hundredths(user.editor().take_picture().unwrap()), 2.0 * frame as f32);
    }
    let grip = user.place_of("The wipe");
    user.drag(grip, grip + vec2(200.0, 0.0));
    assert!((user.place_of("The wipe").x - grip.x - 200.0).abs() < 0.5);
    visit(&mut user, [9]);
    assert!(user.has("The take has no frame 9"));
    user.choose("The take", "Go back to its graph");
    assert_eq!(hundredths(user.picture()), 18.0);
}
