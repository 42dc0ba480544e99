//! What the viewer shows as a graph is edited and scrubbed.

use egui::{Key, pos2, vec2};

use crate::user::User;

/// Its grey is a hundredth of the frame, times `rate`.
const COUNTER: &str = r#"(format: 1, fps: 100, parameters: {"rate": (type: Scalar, default: 1)}, nodes: {
    "count": simulation(
        state: {"sum": (initial: grid(size: (4, 4)), next: From("more"))},
        nodes: {"more": add(a: From("count.sum"), b: Expr("rate * dt"))},
    ),
    "grey": ramp(field: From("count.sum")),
}, outputs: {"image": (value: From("grey"))})"#;

/// The light of the picture's first pixel, in hundredths.
fn hundredths(user: &mut User) -> f32 {
    (100.0 * egui::Rgba::from(user.picture().pixels[0]).r()).round()
}

#[test]
fn scrubbing_either_way_gives_each_frame_as_a_render_would() {
    let mut user = User::editing(COUNTER);
    for frame in [30, 7, 8, 0, 41, 29] {
        user.set("frame", &frame.to_string());
        assert_eq!(hundredths(&mut user), frame as f32);
    }
    // While paused, an edit simulates again from the start, and no checkpoint of the old run is used.
    user.set("rate", "2");
    assert_eq!(hundredths(&mut user), 58.0);
    user.set("frame", "9");
    assert_eq!(hundredths(&mut user), 18.0);
}

#[test]
fn an_unwired_node_stops_nothing_and_a_broken_graph_keeps_its_last_picture() {
    let mut user = User::editing(COUNTER);
    user.add("advect", User::spot(0.0, 0.0));
    user.set("frame", "20");
    assert_eq!(hundredths(&mut user), 20.0);
    assert!(user.sees("needs the input ‘field’"));

    user.wire("advect.", "grey.field");
    user.set("frame", "25");
    assert_eq!(hundredths(&mut user), 25.0);
}

#[test]
fn any_kind_of_value_can_be_viewed_inside_a_group() {
    let text = r#"(format: 1, nodes: {"solver": gas(air: air(size: (6, 8, 6)), detail: 1, source: sphere())},
        outputs: {"image": (value: From("solver"))})"#;
    let mut user = User::editing(text);
    // A volume, in the viewport and then as a slice.
    assert!(user.picture().size[0] > 400 && user.has("Perspective"));
    user.click("Show a slice");
    assert_eq!(user.picture().size, [6, 8]);
    user.click("x");
    user.click("node solver");
    user.click("View velocity");
    assert_eq!(user.picture().size, [6, 8]);
    user.press(Key::I);
    user.press(Key::F);
    user.click("node show");
    user.press(Key::V);
    assert_eq!(user.picture().size, [6, 8]);
    user.click("y");
    assert_eq!(user.picture().size, [6, 6]);
}

#[test]
fn a_plot_has_the_value_of_each_frame() {
    let mut user = User::editing(COUNTER);
    user.click("node count");
    user.press(Key::P);
    user.set("frame", "25");
    user.picture();
    assert!(user.sees("total 0.25"));
}

#[test]
fn a_fault_in_a_code_node_is_shown_on_its_line() {
    let text = r#"(format: 1, nodes: {"mine": code(wgsl: "fn value(cell: Cell, in: Inputs) -> f32 {\n    return 1.0;\n}")},
        outputs: {"image": (value: From("mine"))})"#;
    let mut user = User::editing(&text.replace("1.0", "wrong"));
    user.click("node mine");
    user.wait_until(|user| user.editor().is_settled());
    assert!(user.sees("Line 2: no definition in scope for identifier: ‘wrong’"));
}

#[test]
fn a_handle_drags_a_shape_to_the_pointer() {
    let text = r#"(format: 1, nodes: {"ball": sphere(), "canvas": grid(field: From("ball"), size: (16, 16))},
        outputs: {"image": (value: From("canvas"))})"#;
    let mut user = User::editing(text);
    user.click("node ball");
    let brightest = |user: &mut User| {
        let pixels = user.editor().picture().unwrap().pixels;
        (0..256).rev().max_by_key(|&pixel| pixels[pixel].g()).unwrap()
    };
    user.picture();
    let (handle, before) = (user.place_of("Move freely"), brightest(&mut user));
    user.drag(handle, handle + vec2(300.0, -300.0));
    user.picture();
    let after = brightest(&mut user);
    assert!(after % 16 > before % 16 + 2 && after / 16 + 2 < before / 16, "from {before} to {after}");
}

#[test]
fn the_pointer_stirs_a_running_simulation() {
    let text = r#"(format: 1, nodes: {
        "still": grid(field: (0, 0), size: (8, 8)),
        "pushed": simulation(state: {"sum": (initial: From("still"), next: add(a: From("pushed.sum"), b: stir(like: From("still"), radius: 9)))}),
        "red": colour(r: component(field: From("pushed.sum"))),
    }, outputs: {"image": (value: From("red"))})"#;
    let mut user = User::editing(text);
    assert_eq!(user.picture().pixels[0].r(), 0);
    user.press(Key::Space);
    user.screen.hover_at(pos2(100.0, 700.0));
    user.screen.drag_at(pos2(100.0, 700.0));
    let is_stirred = (100..1100).any(|x| {
        user.screen.hover_at(pos2(x as f32, 700.0));
        user.screen.step();
        std::thread::sleep(std::time::Duration::from_millis(10));
        user.editor().picture().unwrap().pixels[0].r() > 0
    });
    assert!(is_stirred);
    user.wait_until(|user| user.sees("Live"));
}

#[test]
fn a_plate_plays_behind_the_picture_and_one_that_is_missing_is_named() {
    let mut user = User::editing(
        r#"(format: 2, outputs: {"image": (value: grid(field: (0.1, 0, 0, 0.5), size: (4, 4), width: 3, origin: (5, 5)))})"#,
    );
    // Twice as wide as the picture, so that its white ends are cut off.
    for (name, red) in [("shot.1.npy", 0.2), ("shot.2.npy", 0.6)] {
        let pixel = |column| if (1..7).contains(&column) { [red, 0.0, 0.0, 1.0] } else { [1.0; 4] };
        let values = (0..32).flat_map(|index| pixel(index % 8)).collect();
        eddyline_io::write_npy(&user.path(name), &eddyline_io::Array { shape: vec![4, 8, 4], values }).unwrap();
    }
    let alone = user.picture();
    user.click("Show a plate behind");
    user.fill("A picture, a video or shot.####.exr", "shot.#.npy");
    assert_eq!(hundredths(&mut user), 20.0);
    user.set("frame", "1");
    assert_eq!(hundredths(&mut user), 40.0);
    user.click("Show a plate behind");
    assert_eq!(user.picture(), alone);

    user.click("Show a plate behind");
    user.fill("A picture, a video or shot.####.exr", "lost.png");
    assert_eq!(user.picture(), alone);
    assert!(user.sees("lost.png"));
    user.click("Choose a plate");
    user.screen.run_steps(4);
    assert!(user.sees("shot.2.npy"));
}

#[test]
fn a_rough_repeat_is_refined_to_its_end_while_paused() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {"runs": repeat(count: 41, rough: 1, state: {
            "count": (initial: grid(field: Expr("frame"), size: (4, 4)), next: Formula("runs.count + 1")),
        })}, outputs: {"count": (value: From("runs"))})"#,
    );
    user.set("frame", "3");
    assert_eq!(user.value(), 44.0);
}
