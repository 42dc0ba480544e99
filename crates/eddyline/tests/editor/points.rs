//! Points in the viewer, in the table and on the canvas.

use egui::{Key, PointerButton, vec2};

use crate::user::User;

/// Three points in a row along x, at 4, 5 and 6, far outside the unit box.
const ROW: &str = r#"(format: 2, nodes: {
    "number": points(count: 3, axes: 2),
    "row": Record(position: Formula("(4 + number, 7)"), age: Formula("10 * number - 3"), velocity: Formula("(3 * number, -4)")),
}, outputs: {"points": (value: From("row"))})"#;

/// Each frame adds `rate` points, so that their textures must grow. A point's `age` is in frames.
const SWARM: &str = r#"(format: 2, parameters: {"rate": (type: Scalar, default: 3000)}, nodes: {
    "swarm": simulation(
        state: {"all": (initial: Record(position: Formula("(none, 0)", (none: points(count: 0, axes: 2))), age: 0), next: From("joined"))},
        nodes: {
            "born": Record(position: Formula("(new, 200 * frame)", (new: points(count: Param("rate"), axes: 2)))),
            "older": Record(base: From("swarm.all"), age: Formula("swarm.all.age + 1")),
            "joined": join_points(first: From("older"), second: From("born")),
        },
    ),
    "ages": Formula("swarm.all.age * 2"),
}, outputs: {"points": (value: From("swarm.all"))})"#;

/// The columns of the picture that have dots in them, as the middle of each run.
fn dots_across(user: &mut User) -> Vec<f32> {
    user.picture();
    let picture = user.picture();
    let [width, height] = picture.size;
    let dotted: Vec<_> = (0..width).filter(|&x| (0..height).any(|y| picture[(x, y)].a() > 128)).collect();
    dotted
        .chunk_by(|a, b| b - a == 1)
        .map(|run| (run[0] + run[run.len() - 1] + 1) as f32 / (2 * width) as f32)
        .collect()
}

#[test]
fn points_are_found_wherever_they_are_and_coloured_by_any_attribute() {
    let mut user = User::editing(ROW);
    let dots = dots_across(&mut user);
    assert!(dots.len() == 3 && (dots[1] - 0.5).abs() < 0.005 && (dots[0] + dots[2] - 1.0).abs() < 0.005, "{dots:?}");
    assert_eq!(user.value(), 7.0);
    user.wait_until(|user| user.sees("Colours from -17 to 17") && user.sees("Scalar on 3 points"));
    user.choose("Colour by", "Velocity");
    assert_eq!(user.value(), 5.0);

    let middle = user.in_picture(0.5, 0.5);
    user.drag_with(PointerButton::Middle, middle, middle + vec2(40.0, 0.0));
    let slid = (dots_across(&mut user)[1] - 0.5) * user.screen_rect("The viewer's picture").width();
    assert!((slid - 40.0).abs() < 2.0, "{slid}");
    user.click("Fit the picture (double click)");
    assert_eq!(dots_across(&mut user), dots);
}

#[test]
fn a_drag_orbits_points_in_space_and_one_that_is_not_finite_is_magenta() {
    let along_z = ROW.replace("axes: 2", "axes: 3").replace("(4 + number, 7)", "(4, 7, number)");
    let mut user = User::editing(&along_z.replace("10 * number - 3", "exp(200 * (number == 1))"));
    user.picture();
    user.point_at(user.in_picture(0.5, 0.5));
    user.press(Key::Num5);
    let (before, middle) = (dots_across(&mut user), user.in_picture(0.5, 0.5));
    let picture = user.picture();
    let [r, g, b, _] = picture[(picture.size[0] / 2, picture.size[1] / 2)].to_array();
    assert!(r > 240 && g == 0 && b > 240);
    assert!(user.sees("Colours from 0 to 1"));
    // From an azimuth of 20° to one of 90°.
    user.drag(middle, middle - vec2(175.0, 0.0));
    let after = dots_across(&mut user);
    let foreshortening = (before[2] - before[0]) / (after[2] - after[0]);
    assert!((foreshortening - 20_f32.to_radians().sin()).abs() < 0.01, "{foreshortening}");
}

#[test]
fn counts_plots_and_the_table_follow_points_that_grow_in_number_as_they_are_scrubbed() {
    let mut user = User::editing(SWARM);
    user.wait_until(|user| user.has("0 points from ages."));
    for (frame, count) in [("13", "39,000"), ("5", "15,000"), ("14", "42,000")] {
        user.set("frame", frame);
        user.wait_until(|user| {
            user.has(&format!("{count} points from ages.")) && user.sees(&format!("on {count} points"))
        });
    }
    user.click("node ages");
    user.press(Key::P);
    user.wait_until(|user| user.has("mean 13"));

    user.click("List their values");
    user.wait_until(|user| user.has("0 to 99 of 42,000 points"));
    user.set("first point", "41990");
    user.wait_until(|user| user.has("41,990 to 41,999 of 42,000 points"));
    assert!(user.has("41,999") && user.has("2999") && !user.has("42,000") && !user.has("2989"));
}

#[test]
fn a_wire_has_no_count_while_its_state_is_not_simulated() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {
            "both": simulation(state: {
                "used": (initial: points(count: 2), next: From("both.used")),
                "spare": (initial: points(count: 5), next: From("both.spare")),
            }),
            "shown": Formula("both.used + 1"),
            "aside": Formula("both.spare + 1"),
        }, outputs: {"numbers": (value: From("shown"))})"#,
    );
    user.wait_until(|user| user.has("2 points from shown."));
    assert!(!user.sees("points from aside."));
    user.click("node aside");
    user.press(Key::V);
    user.wait_until(|user| user.has("5 points from aside."));
}

#[test]
fn an_edit_in_play_keeps_the_points_that_are_alive() {
    let mut user = User::editing(&SWARM.replace("format: 2,", r#"format: 2, fps: 0.01, export: (frames: "0-99"),"#));
    user.set("frame", "6");
    user.wait_until(|user| user.sees("on 18,000 points"));
    // Play takes one step at once, and the next in 100 seconds.
    user.press(Key::Space);
    user.wait_until(|user| user.sees("on 21,000 points"));
    user.click("node older");
    user.press(Key::B);
    user.wait_until(|user| user.sees("Live") && user.editor().is_settled());
    assert!(user.sees("on 21,000 points"));
    user.wait_until(|user| user.sees("Colours from 0 to 6"));
}

#[test]
fn an_edit_in_play_that_would_leave_points_without_values_starts_again() {
    let mut user = User::editing(
        r#"(format: 2, fps: 0.01, export: (frames: "0-99"), parameters: {"many": (type: Scalar, default: 3)}, nodes: {"drift": simulation(
            state: {"position": (initial: Formula("(1 + n, 0)", (n: points(count: Param("many"), axes: 2))), next: Formula("drift + (0, 1)", (drift: From("drift.position"))))},
        )}, outputs: {"position": (value: From("drift"))})"#,
    );
    user.set("frame", "6");
    user.picture();
    user.press(Key::Space);
    user.wait_until(|user| user.number("frame") == 7.0);
    user.set("many", "5");
    user.wait_until(|user| user.sees("on 5 points") && user.editor().is_settled());
    assert!(user.number("frame") <= 1.0 && !user.sees("Live"));
}

#[test]
fn points_with_no_positions_are_listed_and_go_to_an_output_as_they_are() {
    let mut user = User::editing(ROW);
    user.wait_until(|user| user.editor().is_settled());
    user.wire("number.", "points__output.points");
    assert_eq!(user.graph().outputs["points"].value.to_string(), r#"From("number")"#);
    user.click("List their values");
    user.wait_until(|user| user.has("0 to 2 of 3 points"));
    assert!(user.has("Value") && !user.has("Position"));
}

#[test]
fn a_record_of_points_is_exported_whole() {
    let mut user = User::editing(&ROW.replace("format: 2,", r#"format: 2, export: (frames: "0-1"),"#));
    user.picture();
    user.control(Key::E);
    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    let ply = std::fs::read(user.path("graph/graph.0000.ply")).unwrap();
    assert!(String::from_utf8_lossy(&ply).contains("element vertex 3"));
}

#[test]
fn an_animation_of_points_is_one_file_for_all_frames() {
    let mut user = User::editing(&ROW.replace("format: 2,", r#"format: 2, export: (frames: "0-1"),"#));
    user.picture();
    user.control(Key::E);
    user.fill("Frames", "0-1");
    user.choose("Format 1", "glTF");
    assert!(user.has("Bits") && !user.has("Bake into"));
    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    assert!(user.path("graph/graph.glb").exists());
}
