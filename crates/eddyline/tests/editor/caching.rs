//! Cached frames, and takes.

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
