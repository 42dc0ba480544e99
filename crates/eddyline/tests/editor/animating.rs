//! Keys, modulators, the dope sheet and the curve editor.

use eddyline_graph::{Animation, Input, Tangents};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::user::User;

/// Ten frames to the second, and one cell that shows `a` + `b`.
fn editing(a: &str, b: &str) -> User {
    let nodes = format!(r#""sum": add(a: {a}, b: {b}), "cell": grid(field: From("sum"), size: (1, 1))"#);
    let outputs = r#""out": (value: From("cell"))"#;
    User::editing(&format!(
        r#"(format: 2, fps: 10, nodes: {{{nodes}}}, outputs: {{{outputs}}}, export: (frames: "0-40"))"#
    ))
}

impl User {
    #[track_caller]
    fn key(&self, row: &str, frame: u32) -> Pos2 {
        self.place_of(&format!("Key of {row} at frame {frame}"))
    }

    /// Presses G or S over the panel, and types how far.
    fn retime(&mut self, key: Key, amount: &str) {
        self.point_at(self.place_of("The keys' ruler") + vec2(0.0, 600.0));
        self.press(key);
        self.screen.event(Event::Text(amount.into()));
        self.screen.run_steps(2);
        self.press(Key::Enter);
    }

    fn choose_for_keys(&mut self, menu: &str, entry: &str) {
        self.click("Key");
        self.choose_under(menu, entry);
    }

    fn choose_under(&mut self, menu: &str, entry: &str) {
        let at = self.place_of_text(menu);
        self.drag(at, at);
        self.click(entry);
    }

    fn send(&mut self, event: Event) {
        self.screen.event(event);
        self.screen.run_steps(3);
    }

    #[track_caller]
    fn animation(&self, node: &str, input: &str) -> Animation {
        let Input::Keys(animation) = &self.graph().node(node).unwrap().inputs[input].item else { panic!("no keys") };
        animation.clone()
    }

    #[track_caller]
    fn assert_a(&self, expected: &str) {
        assert_eq!(self.input("sum", "a").unwrap(), expected);
    }
}

#[test]
fn a_three_stage_explosion_is_timed_on_the_dope_sheet() {
    let mut user = User::editing(r#"(format: 2, fps: 20, outputs: {"image": (value: 0)})"#);
    let add = |user: &mut User, name: &str, row: f32, gives: [&str; 3]| {
        user.add("emitter", User::spot(0.0, 1.5 * row));
        user.fill("A name", name);
        ["smoke", "heat", "fuel"].into_iter().zip(gives).for_each(|(input, value)| user.set(input, value));
    };
    add(&mut user, "dust", 0.0, ["1", "0", "0"]);
    // The viewer stays on this, so that only the render has to compile the fire.
    user.press(Key::V);
    user.click("Show thumbnails");
    user.click("Menu of amount");
    user.choose_under("Modulate", "Add burst");
    user.set("amount burst decay", "0.1");

    add(&mut user, "flash", 1.0, ["0", "2", "0"]);
    user.click("Automatic keying");
    for (frame, amount) in [("0", "0"), ("1", "1"), ("3", "0")] {
        user.set("frame", frame);
        user.set("amount", amount);
    }
    user.click("Automatic keying");

    add(&mut user, "fireball", 2.0, ["0", "1", "1"]);
    user.set("frame", "10");
    user.choose("Menu of amount", "Set a keyframe");

    // The fireball takes the flash's keys at the playhead, and lasts twice as long.
    user.click("Dope sheet");
    user.click("Row of Flash Amount");
    user.send(Event::Copy);
    user.click("Row of Fireball Amount");
    user.send(Event::Paste("keys".into()));
    user.retime(Key::S, "2");
    // The flash is dragged to frame 6, and the dust to frame 2.
    let frame = (user.key("Flash", 1) - user.key("Flash", 0)).x;
    let corners = [user.key("Flash Amount", 3) + vec2(30.0, 5.0), user.key("Flash Amount", 0) - vec2(30.0, 5.0)];
    user.drag(corners[0], corners[1]);
    user.drag(user.key("Flash", 1), user.key("Flash", 1) + vec2(6.2 * frame, 0.0));
    user.click("Row of Dust");
    user.retime(Key::G, "2");

    let amount = |node| user.input(node, "amount").unwrap();
    assert_eq!(
        amount("dust"),
        "Modulated(1, Burst(amount: 1, start: 0.1, attack: 0.05, hold: 0.1, decay: 0.1, scales: true))"
    );
    assert_eq!(amount("flash"), r#"Keys([(0.3, 0, "auto"), (0.35, 1, "auto"), (0.45, 0, "auto")])"#);
    assert_eq!(amount("fireball"), r#"Keys([(0.5, 0, "auto"), (0.6, 1, "auto"), (0.8, 0, "auto")])"#);

    user.drag(user.place_of("Graph"), user.place_of("Graph"));
    user.add("fire 2d", User::spot(2.0, 0.0));
    user.fill("A name", "fire");
    [("size x", "16"), ("size y", "16"), ("detail", "1")].into_iter().for_each(|(name, value)| user.set(name, value));
    ["dust", "flash", "fireball"].into_iter().for_each(|name| user.wire(&format!("{name}.emitter"), "fire.emitters"));
    user.control(Key::S);
    let files = ["smoke", "heat", "flame"].map(|field| format!("--output=fire.{field}={field}.##.npy"));
    user.render(&["graph.ron", "--frames", "0-14", &files[0], &files[1], &files[2]]);
    let onset = |field: &str| {
        (0..15).find(|frame| user.array(&format!("{field}.{frame:02}.npy")).values.iter().any(|cell| *cell > 1e-4))
    };
    assert_eq!(["smoke", "heat", "flame"].map(onset), [Some(3), Some(7), Some(11)]);
}

#[test]
fn each_gesture_on_the_dope_sheet_is_one_step_and_a_key_that_is_passed_over_comes_back() {
    let start = "Keys([(0, 0), (1, 4), (2, 8)])";
    let mut user = editing(start, "0");
    user.click("Dope sheet");
    let [first, second, third] = [0, 10, 20].map(|frame| user.key("Sum A", frame));
    let beyond = third + (second - first);
    user.hold(second);
    user.point_at(third);
    user.assert_a("Keys([(0, 0), (2, 4)])");
    user.let_go(beyond);
    user.assert_a("Keys([(0, 0), (2, 8), (3, 4)])");
    user.set("frame", "25");
    assert_eq!(user.value(), 6.0);

    user.point_at(beyond);
    user.press_with(Modifiers::SHIFT, Key::D);
    user.point_at(third);
    user.point_at(second);
    user.drag(second, second);
    user.assert_a("Keys([(0, 0), (1, 4), (2, 8), (3, 4)])");
    user.press(Key::G);
    user.point_at(first);
    user.press(Key::Escape);
    user.press(Key::X);
    for expected in
        ["Keys([(0, 0), (2, 8), (3, 4)])", "Keys([(0, 0), (1, 4), (2, 8), (3, 4)])", "Keys([(0, 0), (2, 8), (3, 4)])"]
    {
        user.assert_a(expected);
        user.control(Key::Z);
    }
    user.assert_a(start);

    // With no keys left it keeps the value that it had, and the ruler scrubs.
    let on_ruler = egui::pos2(first.lerp(second, 0.5).x, user.place_of("The keys' ruler").y);
    user.drag(on_ruler, on_ruler);
    user.control(Key::A);
    user.press(Key::Delete);
    user.assert_a("2");
}

#[test]
fn the_curve_editor_bends_a_key_and_sets_its_ends() {
    let mut user = editing(r#"Keys([(0, 0, "flat"), (2, 1, "auto"), (4, 0, "flat")])"#, "0");
    user.click("Curve editor");
    let [low, high] = [0, 20].map(|frame| user.key("Sum A", frame));
    let (second, unit) = (vec2(0.5 * (high.x - low.x), 0.0), vec2(0.0, high.y - low.y));
    user.drag(high, high);
    user.drag(high + second * 2.0 / 3.0, high + second - 0.5 * unit);
    let tangents = |user: &User| user.animation("sum", "a").channels()[0].keys()[1].tangents;
    let Tangents::Aligned(slope, weights) = tangents(&user) else { panic!("{:?}", tangents(&user)) };
    assert!((slope + 0.5).abs() < 0.01 && weights == [1.0 / 3.0, 0.5], "{slope} {weights:?}");
    user.choose_for_keys("Tangents", "Broken");
    user.drag(high + second - 0.5 * unit, high + second);
    let Tangents::Broken([before, after]) = tangents(&user) else { panic!("{:?}", tangents(&user)) };
    assert!(before.slope == slope && after.slope.abs() < 0.01);

    user.drag_with(PointerButton::Secondary, high, high);
    user.choose_under("Tangents", "Automatic");
    user.drag(high, high - 0.5 * second - 0.5 * unit);
    user.choose_for_keys("After the last key", "Ping-pong");
    user.assert_a(r#"Keys([(0, 0, "flat"), (1.5, 0.5, "auto"), (4, 0, "flat")], "hold", "ping_pong")"#);
    user.set("frame", "65");
    assert_eq!(user.value(), 0.5);
}

#[test]
fn a_component_is_timed_by_itself_and_then_keyed_by_itself() {
    let mut user = editing("Keys([(0, (0, 0)), (1, (4, 8))])", "0");
    user.click("Dope sheet");
    let [from, to] = [0, 10].map(|frame| user.key("Sum A Y", frame));
    user.drag(to, to + (to - from));
    user.assert_a("Keys([(0, 0), (1, 4)], [(0, 0), (2, 8)])");
    user.click("Row of Sum");
    user.set("frame", "5");
    user.set("a y", "7");
    user.assert_a(r#"Keys([(0, 0), (1, 4)], [(0, 0), (0.5, 7, "auto"), (2, 8)])"#);
    user.click("Key of a");
    user.assert_a("Keys([(0, 0), (1, 4)], [(0, 0), (2, 8)])");
    for (key, frame) in [(Key::ArrowUp, 10.0), (Key::ArrowUp, 20.0), (Key::ArrowUp, 20.0), (Key::ArrowDown, 10.0)] {
        user.press(key);
        user.wait_until(|user| user.editor().is_settled());
        assert_eq!(user.number("frame"), frame);
    }
}

#[test]
fn a_wave_is_added_tuned_and_removed_with_no_typing_of_expressions() {
    let mut user = editing("Keys([(0, 2)])", "0");
    user.click("Dope sheet");
    user.click("Row of Sum");
    user.click("Menu of a");
    user.choose_under("Modulate", "Add wave");
    user.set("a wave amount", "3");
    user.choose("a wave shape", "Square");
    user.set("frame", "7");
    assert_eq!(user.value(), -1.0);
    user.click("Key of a");
    user.assert_a(r#"Keys([(0, 2), (0.7, 2, "auto")], Wave(amount: 3, frequency: 1, shape: "square"))"#);
    user.click("Remove a wave");
    assert_eq!(user.value(), 2.0);
}

#[test]
fn a_drag_during_play_is_recorded_as_one_step() {
    let mut user = editing("0", "Keys([(0, 0)])");
    user.click("Dope sheet");
    user.click("Row of Sum");
    user.click("Automatic keying");
    user.click("Loop");
    user.press(Key::Space);
    let at = user.screen.get_by_role_and_label(egui::accesskit::Role::SpinButton, "a").rect().center();
    user.hold(at);
    let mut passed = Vec::new();
    for reach in [20.0, 200.0, 100.0] {
        user.point_at(at + vec2(reach, 0.0));
        let frame = user.number("frame");
        user.wait_until(|user| user.number("frame") >= frame + 3.0);
        passed.push((user.number("frame"), user.number("a")));
        user.wait_until(|user| user.number("frame") >= passed[passed.len() - 1].0 + 2.0);
    }
    user.let_go(at + vec2(100.0, 0.0));
    user.press(Key::Space);
    let recorded = user.animation("sum", "a");
    assert!(passed[0].1 < passed[2].1 && passed[2].1 < passed[1].1, "{passed:?}");
    for &(frame, value) in &passed {
        assert!(
            (recorded.keyed_at(frame / 10.0)[0] - value).abs() <= 0.011 * passed[1].1,
            "{recorded:?} misses {passed:?}"
        );
    }
    assert!(recorded.channels()[0].keys().len() <= 8, "{recorded:?}");
    user.control(Key::Z);
    user.assert_a("0");
}

#[test]
fn a_gizmo_sets_keys_under_a_modulator_and_is_recorded_during_play() {
    let nodes = r#""post": box(centre: Modulated((0.25, 0.5), Wave(amount: (0, 0.1), frequency: 0, shape: "square"))),
        "canvas": grid(field: From("post"), size: (8, 8))"#;
    let outputs = r#"outputs: {"image": (value: From("canvas"))}, export: (frames: "0-9999")"#;
    let mut user = User::editing(&format!("(format: 2, fps: 10, nodes: {{{nodes}}}, {outputs})"));
    user.click("node post");
    user.click("Automatic keying");
    user.set("frame", "5");
    user.wait_until(|user| user.editor().is_settled() && user.has("Move along x"));
    let (arrow, across) = (user.place_of("Move along x"), user.in_picture(0.5, 0.0) - user.in_picture(0.0, 0.0));
    user.drag(arrow, arrow + across);
    let keyed = user.animation("post", "centre");
    assert!(keyed.has_key_at(0.5) && keyed.modulators().len() == 1, "{keyed:?}");
    assert!((keyed.keyed_at(0.5)[0] - 0.75).abs() < 2e-3 && keyed.keyed_at(0.5)[1] == 0.5, "{keyed:?}");

    user.wait_until(|user| user.editor().is_settled());
    user.press(Key::Space);
    let arrow = user.place_of("Move along x");
    user.hold(arrow);
    for share in [0.2, 1.0] {
        user.point_at(arrow - share * across);
        let frame = user.number("frame");
        user.wait_until(|user| user.number("frame") >= frame + 3.0);
    }
    user.let_go(arrow - across);
    let recorded = user.animation("post", "centre");
    let passes = |x: f64| recorded.channels()[0].keys().iter().any(|key| (key.value - x).abs() < 2e-3);
    assert!(passes(0.65) && passes(0.25) && recorded.channels()[1] == keyed.channels()[1], "{recorded:?}");
    user.control(Key::Z);
    assert_eq!(user.animation("post", "centre"), keyed);
}
