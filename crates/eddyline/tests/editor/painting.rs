//! Strokes and curves, drawn with the pointer.

use std::time::{Duration, UNIX_EPOCH};

use eddyline_graph::{Brush, Input, Stroke, Value};
use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::user::User;

const BLANK: &str = r#"(format: 1, parameters: {"size": (type: Size, default: (32, 32))},
    nodes: {"paint": paint_flow(size: Param("size"))}, outputs: {"flow": (value: From("paint"))})"#;

fn value(user: &User, node: &str, input: &str) -> Option<Value> {
    let Input::Value(value) = &user.graph().nodes[node].inputs.get(input)?.item else { return None };
    Some(value.clone())
}

fn strokes(user: &User) -> Vec<Stroke> {
    if let Some(Value::Strokes(strokes)) = value(user, "paint", "strokes") { strokes } else { Vec::new() }
}

fn points(user: &User, node: &str, input: &str) -> Vec<[f64; 3]> {
    let Some(Value::Curve(curve)) = value(user, node, input) else { panic!("`{input}` is no curve") };
    curve.points
}

/// The vector that the viewer has at a place, once it has caught up.
fn flow_at(user: &mut User, x: f32, y: f32) -> [f32; 2] {
    user.picture();
    user.editor().value_at([x, y]).unwrap().try_into().unwrap()
}

#[track_caller]
fn assert_near<T: Into<f64> + Copy + std::fmt::Debug>(found: &[T], expected: &[f64], within: f64) {
    let is_near = found.iter().zip(expected).all(|(&found, expected)| (found.into() - expected).abs() <= within);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn a_stroke_shows_as_it_is_drawn_is_one_step_to_undo_and_renders_at_another_size() {
    let mut user = User::editing(BLANK);
    user.click("node paint");
    user.set("Radius", "20");
    user.set("Strength", "100");
    user.picture();

    // Along (4, 3), which has the direction (0.8, 0.6).
    user.hold(user.in_picture(0.1, 0.2));
    (1..=10).for_each(|step| user.point_at(user.in_picture(0.1 + 0.04 * step as f32, 0.2 + 0.03 * step as f32)));
    assert_near(&flow_at(&mut user, 0.3, 0.35), &[0.8, 0.6], 0.02);
    assert_eq!(flow_at(&mut user, 0.8, 0.725), [0.0; 2]);
    user.let_go(user.in_picture(0.9, 0.8));
    assert_near(&flow_at(&mut user, 0.8, 0.725), &[0.8, 0.6], 0.02);
    assert_eq!(flow_at(&mut user, 0.1, 0.9), [0.0; 2]);
    let comb = Stroke { brush: Brush::Comb, radius: 0.2, strength: 1.0, points: vec![[0.1, 0.2], [0.9, 0.8]] };
    assert_eq!(strokes(&user), [comb]);

    user.press(Key::Num5);
    user.drag(user.in_picture(0.3, 0.1), user.in_picture(0.3, 0.6));
    assert_near(&flow_at(&mut user, 0.3, 0.35), &[0.0, 0.0], 0.02);
    user.control(Key::Z);
    assert_near(&flow_at(&mut user, 0.3, 0.35), &[0.8, 0.6], 0.02);
    user.control(Key::Z);
    assert_eq!(flow_at(&mut user, 0.3, 0.35), [0.0; 2]);
    user.control(Key::Y);

    user.control(Key::S);
    user.render(&["graph.ron", "--set", "size=50,50", "-o", "flow.npy"]);
    let written = user.array("flow.npy");
    assert_eq!(written.shape, [50, 50, 2]);
    user.picture();
    for (index, cell) in written.values.chunks_exact(2).enumerate() {
        let place = [index % 50, index / 50].map(|cell| (cell as f32 + 0.5) / 50.0);
        let shown: Vec<_> = user.editor().value_at(place).unwrap().into_iter().map(f64::from).collect();
        // The viewer's 32 cells are blended, which rounds off the brush's profile by up to h²/8 of its curvature.
        assert_near(cell, &shown, 0.05);
    }
}

#[test]
fn keys_choose_the_brush_and_control_reverses_it() {
    let mut user = User::editing(BLANK);
    user.press(Key::Num2);
    assert!(user.sees("To paint, select"));
    user.click("node paint");
    [Key::Num2, Key::CloseBracket, Key::Minus].into_iter().for_each(|key| user.press(key));
    user.picture();
    let middle = user.in_picture(0.5, 0.5);
    user.drag(middle, middle);
    // Right of the middle, anticlockwise is up.
    assert!(flow_at(&mut user, 0.54, 0.5)[1] > 0.3);
    user.click("Clear all strokes");
    user.screen.event(Event::ModifiersChanged(Modifiers::COMMAND));
    user.drag(middle, middle);
    assert!(flow_at(&mut user, 0.54, 0.5)[1] < -0.3);
    assert_eq!(strokes(&user), [Stroke { brush: Brush::Swirl, radius: 0.1, strength: -0.7, points: vec![[0.5; 2]] }]);

    user.screen.event(Event::ModifiersChanged(Modifiers::NONE));
    user.press(Key::Num0);
    user.drag(middle, middle + vec2(90.0, 0.0));
    assert_eq!(strokes(&user).len(), 1);
}

#[test]
fn a_texture_runs_along_the_flow_unless_the_picture_is_the_graphs_own() {
    let text = BLANK.replace("(size: Param(\"size\"))", "(flow: grid(field: (0.5, 0), size: (8, 8)))");
    let mut user = User::editing(&text);
    user.click("node paint");
    user.set("frame", "29");
    let before = user.picture();
    user.set("frame", "31");
    let after = user.picture();
    let difference = |shift: isize| -> u32 {
        let middle = (100..400).flat_map(|y| (100..400).map(move |x: usize| (x, y)));
        middle.map(|(x, y)| u32::from(before[(x, y)].g().abs_diff(after[(x.strict_add_signed(shift), y)].g()))).sum()
    };
    assert_eq!((-3..=3).min_by_key(|&shift| difference(shift)).map(isize::signum), Some(1));

    let mut user = User::editing(&text.replace("From(\"paint\")", "colour(r: length(field: From(\"paint\")))"));
    user.click("node paint");
    assert_eq!(user.picture().size, [8, 8]);
}

#[test]
fn strokes_go_to_the_parameter_that_holds_them_even_from_inside_a_group() {
    let text = r#"(format: 1, parameters: {"marks": (type: Strokes, default: Strokes([]))},
        groups: {"mine": (
            parameters: {"inner": (type: Strokes)},
            nodes: {"paint": paint_flow(flow: grid(field: (0, 0), size: (16, 16), width: 200), strokes: Param("inner"))},
            outputs: {"flow": (value: From("paint"))},
        )},
        nodes: {"outer": mine(inner: Param("marks"))}, outputs: {"flow": (value: From("outer"))})"#;
    let mut user = User::editing(text);
    let before = user.document().clone();
    user.picture();
    user.drag(user.in_picture(0.25, 0.25), user.in_picture(0.75, 0.25));
    user.click("node outer");
    user.press(Key::I);
    user.click("node paint");
    user.picture();
    user.drag(user.in_picture(0.25, 0.75), user.in_picture(0.75, 0.75));
    let Some(Input::Value(Value::Strokes(marks))) = user.graph().parameters["marks"].default.as_deref() else {
        panic!("the parameter holds no strokes");
    };
    let marks: Vec<_> = marks.iter().map(|mark| (mark.radius, mark.points.concat())).collect();
    assert_eq!(marks, [(16.0, vec![50.0, 50.0, 150.0, 50.0]), (16.0, vec![50.0, 150.0, 150.0, 150.0])]);
    assert_eq!((&user.document().groups, &user.graph().nodes), (&before.groups, &before.graph.nodes));
}

#[test]
fn painting_over_a_loaded_map_does_not_read_it_again() {
    let mut user = User::editing(&BLANK.replace("(size: Param(\"size\"))", "(flow: flow_map(file: \"map.npy\"))"));
    // Both versions have one time and one length, so only reading it again would show the second.
    let write = |user: &User, y: f32| {
        let array = eddyline_io::Array { shape: vec![32, 32, 2], values: [0.0, y].repeat(32 * 32) };
        let (draft, time) = (user.path("draft.npy"), UNIX_EPOCH + Duration::from_secs(1_000_000_000));
        eddyline_io::write_npy(&draft, &array).unwrap();
        std::fs::File::options().write(true).open(&draft).unwrap().set_modified(time).unwrap();
        std::fs::rename(draft, user.path("map.npy")).unwrap();
    };
    write(&user, 0.5);
    user.wait_until(|user| user.sees("Reloaded"));
    user.click("node paint");
    user.set("Strength", "100");
    user.set("speed", "2");
    assert_eq!(flow_at(&mut user, 0.5, 0.9), [0.0, 0.5]);

    write(&user, -0.5);
    user.hold(user.in_picture(0.1, 0.5));
    // So many corners in one frame that they outgrow their texture.
    for corner in 0..1100 {
        let at = user.in_picture(if corner % 2 == 0 { 0.9 } else { 0.1 }, 0.5);
        user.screen.input_mut().events.push(Event::PointerMoved(at));
    }
    user.let_go(user.in_picture(0.1, 0.5));
    assert_eq!(strokes(&user)[0].points.len(), 1101);
    assert_eq!(flow_at(&mut user, 0.5, 0.9), [0.0, 0.5]);
}

#[test]
fn painting_over_a_simulation_leaves_it_running_as_a_render_would() {
    let text = r#"(format: 1, nodes: {
        "wind": simulation(state: {"sum": (
            initial: grid(field: (0, 0), size: (32, 32)), next: add(a: From("wind.sum"), b: (0, 0.001)),
        )}),
        "paint": paint_flow(flow: From("wind.sum")),
    }, outputs: {"flow": (value: From("paint"))})"#;
    let mut user = User::editing(text);
    user.click("node paint");
    user.picture();
    user.press(Key::Space);
    user.drag(user.in_picture(0.2, 0.5), user.in_picture(0.8, 0.5));
    user.wait_until(|user| user.editor().value_at([0.5, 0.5]).unwrap()[0] > 0.7);
    user.wait_until(|user| user.editor().value_at([0.5, 0.9]).unwrap()[1] > 0.0);
    assert!(!user.sees("Live"));
}

#[test]
fn a_courses_points_are_dragged_added_and_removed_in_the_viewer() {
    let text = r#"(format: 1, nodes: {
        "course": nearest_on_curve(curve: Curve([(2, 5, 1), (8, 5, 2)])),
        "canvas": grid(field: component(field: From("course")), size: (16, 16), width: 10),
    }, outputs: {"image": (value: From("canvas"))})"#;
    let mut user = User::editing(text);
    user.click("node course");
    user.picture();
    user.drag(user.in_picture(0.5, 0.5), user.in_picture(0.5, 0.5));
    user.drag(user.place_of("Point 2 of curve"), user.in_picture(0.4, 0.8));
    user.screen.event(Event::ModifiersChanged(Modifiers::COMMAND));
    user.drag(user.in_picture(0.1, 0.1), user.in_picture(0.1, 0.1));
    user.screen.event(Event::ModifiersChanged(Modifiers::NONE));
    let expected = [[1.0, 1.0, 1.0], [2.0, 5.0, 1.0], [4.0, 8.0, 1.5], [8.0, 5.0, 2.0]];
    assert_near(points(&user, "course", "curve").as_flattened(), expected.as_flattened(), 0.011);

    for _ in 0..3 {
        let first = user.place_of("Point 1 of curve");
        user.drag_with(PointerButton::Secondary, first, first);
    }
    assert_near(points(&user, "course", "curve").as_flattened(), expected[2..].as_flattened(), 0.011);
}

#[test]
fn a_tone_curves_points_stay_in_order_and_in_range() {
    let text = r#"(format: 1, nodes: {"graded": curves(image: grid(field: (0.2, 0.2, 0.2, 1), size: (2, 2)))},
        outputs: {"image": (value: From("graded"))})"#;
    let mut user = User::editing(text);
    user.click("node graded");
    let before = user.picture().pixels[0];
    let (black, white) = (user.place_of("Point 1 of red"), user.place_of("Point 2 of red"));
    let middle = black.lerp(white, 0.5);
    user.drag(middle, middle);
    user.drag(middle, egui::pos2(middle.x, black.lerp(white, 0.75).y));
    assert_near(&points(&user, "graded", "red")[1], &[0.5, 0.75, 1.0], 0.006);
    let after = user.picture().pixels[0];
    assert!(after.r() > before.r() + 20 && after.g() == before.g(), "from {before:?} to {after:?}");

    user.drag(user.place_of("Point 2 of red"), white + vec2(30.0, -30.0));
    assert_eq!(points(&user, "graded", "red")[1..], [[0.995, 1.0, 1.0], [1.0; 3]]);
}

#[test]
fn a_drag_turns_the_camera_on_a_mesh_in_one_step_to_undo() {
    let text = r#"(format: 1, parameters: {"turn": (type: Scalar, default: 30)},
        nodes: {"model": show_on_mesh(size: (24, 24), azimuth: Param("turn"))}, outputs: {"image": (value: From("model"))})"#;
    let mut user = User::editing(text);
    let (before, middle) = (user.picture(), user.in_picture(0.5, 0.5));
    user.drag(middle, middle + vec2(100.0, 150.0));
    assert_eq!(user.graph().parameters["turn"].default.as_deref(), Some(&Input::number(-10.0)));
    assert_eq!(user.input("model", "elevation").unwrap(), "80");
    assert!(user.picture() != before);
    user.control(Key::Z);
    assert!(user.picture() == before);
}

#[test]
fn a_newcomer_paints_a_map_in_the_whole_window_and_exports_it() {
    let mut user = User::at_start();
    user.click("Paint a flow map");
    user.pause();
    user.set("size x", "32");
    user.set("size y", "32");
    user.point_at(user.in_picture(0.5, 0.5));
    user.press_with(Modifiers::SHIFT, Key::Space);
    assert!(!user.has("node painted"));
    user.picture();
    user.drag(user.in_picture(0.1, 16.5 / 32.0), user.in_picture(0.9, 16.5 / 32.0));
    user.press(Key::Tab);
    assert!(user.has("node painted"), "the palette needs the graph in sight");
    user.press(Key::Escape);
    user.click("Show all panels");

    user.control(Key::E);
    user.fill("Folder", &user.path("maps").display().to_string());
    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    // A flow of (0.8, 0) is stored as a half plus half of that.
    assert_near(&user.array("maps/untitled.png").values[4 * (16 * 32 + 16)..][..2], &[0.9, 0.5], 0.01);
}

#[test]
fn a_course_that_is_seen_through_a_camera_is_edited_over_its_own_grid() {
    let text = r#"(format: 1, parameters: {"course": (type: Curve, default: Curve([(0.2, 0.5), (0.8, 0.5)]))}, nodes: {
        "near": nearest_on_curve(curve: Param("course")),
        "bed": grid(field: component(field: From("near")), size: (16, 16)),
        "model": show_on_mesh(image: From("bed"), size: (24, 24)),
    }, outputs: {"image": (value: From("model"))})"#;
    let mut user = User::editing(text);
    assert_eq!(user.picture().size, [24, 24]);
    assert!(!user.has("Point 1 of course"));
    user.click("Edit the course");
    let before = user.picture();
    assert_eq!(before.size, [16, 16]);
    assert!(user.place_of("Point 1 of course").distance(user.in_picture(0.2, 0.5)) < 1.0);
    user.drag(user.in_picture(0.2, 0.5), user.in_picture(0.2, 0.9));
    assert!(user.picture() != before);
    user.click("Back to the output");
    assert_eq!(user.picture().size, [24, 24]);
}

#[test]
fn a_drag_turns_a_camera_unasked_only_if_there_is_nothing_to_stir() {
    for (shade, turns) in [("0.5", true), ("Expr(\"pointer.x\")", false)] {
        let mut user = User::editing(&format!(
            r#"(format: 1, nodes: {{"model": show_on_mesh(image: {shade}, size: (8, 8))}},
                outputs: {{"image": (value: From("model"))}})"#
        ));
        user.picture();
        user.drag(user.in_picture(0.5, 0.5), user.in_picture(0.6, 0.5));
        assert_eq!(user.input("model", "azimuth").is_some(), turns, "{shade}");
    }
}

#[test]
fn a_drag_turns_the_camera_that_is_wired_in_and_not_the_angles_that_it_overrides() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {"eye": orbit(azimuth: 30), "flat": grid(size: (4, 4)),
            "land": terrain_view(height: From("flat"), ground: From("flat"), lowest: 0, highest: 1, camera: From("eye"), size: (8, 8))},
            outputs: {"image": (value: ramp(field: Formula("land.z")))})"#,
    );
    user.picture();
    let middle = user.in_picture(0.5, 0.5);
    user.drag(middle, middle + vec2(100.0, 0.0));
    assert_eq!((user.input("eye", "azimuth").unwrap().as_str(), user.input("land", "azimuth")), ("-10", None));
}
