//! The 3D view: moving it, the cameras, and its lines in depth.

use eddyline_compile::{Encoding, Graft, Preview, Step, Target, Wanted};
use eddyline_graph::{Document, Input, Source};
use eddyline_render::{Effect, built_in};
use egui::{ColorImage, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, vec2};

use crate::user::User;

/// A ball of smoke that thickens by the frame, off the middle of its box, and a second camera.
const BALL: &str = r#"(format: 2, nodes: {
    "growth": simulation(state: {"age": (initial: grid(field: 1, size: (8, 8, 8)), next: Formula("growth.age + 0.1"))}),
    "side": free_camera(position: (3, 1, 1), roll: 20, shift: (0.1, -0.05)),
    "picture": ray_march(density: Formula("growth.age * sphere((0.7, 0.5, 0.3), 0.2)"), size: (48, 48), shadow: 0),
}, outputs: {"image": (value: From("picture"))})"#;

/// Points at (0, 0, 0) and (1, 1, 1).
const PAIR: &str = r#"(format: 2, nodes: {"number": points(count: 2, axes: 3), "pair": Record(position: Formula("number * (1, 1, 1)"))},
    outputs: {"points": (value: From("pair"))})"#;

/// The middle of what is opaque in part of a picture, in its widths from its own middle.
fn centroid(picture: &ColorImage, is_counted: impl Fn(Vec2) -> bool) -> Vec2 {
    let [width, height] = picture.size;
    let (mut sum, mut weight) = (Vec2::ZERO, 0.0);
    for (index, pixel) in picture.pixels.iter().enumerate() {
        let at =
            vec2((index % width) as f32, (index / width) as f32) + 0.5 * vec2(1.0 - width as f32, 1.0 - height as f32);
        let alpha = if is_counted(at) { f32::from(pixel.a()) } else { 0.0 };
        (sum, weight) = (sum + alpha * at / width as f32, weight + alpha);
    }
    sum / weight
}

fn scroll(user: &mut User, at: Pos2, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) {
    user.point_at(at);
    user.screen.event(Event::MouseWheel { unit, delta, modifiers, phase: TouchPhase::Move });
    user.screen.run_steps(2);
}

#[test]
fn a_drag_orbits_in_drafts_and_neither_plans_nor_compiles_nor_edits() {
    let gpu = eddyline_render::device::open(None).unwrap();
    let mut user = User::editing_on(gpu.clone(), BALL);
    user.set("frame", "3");
    let (rendered, document, middle) = (user.picture(), user.document().clone(), user.in_picture(0.5, 0.5));
    assert!(user.has("Through the camera") && centroid(&rendered, |_| true).x > 0.1);
    // Half a turn.
    user.drag(middle, middle + vec2(450.0, 0.0));
    let behind = user.picture();
    assert!(user.has("Back, perspective") && centroid(&behind, |_| true).x < -0.1);

    let costs = (user.editor().plans(), gpu.pipeline_count());
    user.hold(middle);
    let mut step = 0.0;
    while user.editor().picture().unwrap().size == behind.size {
        assert!(step < 1e4, "no draft came");
        step += 1.0;
        user.screen.hover_at(middle + vec2(20.0 + step % 50.0, 0.0));
        user.screen.step();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(user.editor().picture().unwrap().size[0], behind.size[0] / 3);
    user.let_go(middle);
    // Half a turn may now be rounded to the other side.
    let refined = user.picture();
    let differences = refined.pixels.iter().zip(&behind.pixels).map(|(a, b)| a.a().abs_diff(b.a())).max();
    assert!(refined.size == behind.size && differences <= Some(2), "{:?} {differences:?}", refined.size);
    assert_eq!((user.editor().plans(), gpu.pipeline_count()), costs);

    user.press(Key::Num0);
    assert!(user.picture() == rendered && user.document().is_same(&document));
    assert_eq!(user.number("frame"), 3.0);
}

#[test]
fn any_camera_is_looked_through_and_one_is_set_from_the_view() {
    let mut user = User::editing(BALL);
    user.picture();
    user.choose("Views", "Look through Side");
    let through = user.picture();
    user.wire("side.camera", "picture.camera");
    user.choose("Views", "Through the camera, or not 0");
    user.click("Look through the camera (0)");
    let wired = user.picture();
    let differences = through.pixels.iter().zip(&wired.pixels).map(|(a, b)| a.a().abs_diff(b.a()));
    assert!(user.has("Through the camera") && differences.max() <= Some(2));

    user.control(Key::Z);
    user.picture();
    let middle = user.in_picture(0.5, 0.5);
    user.drag(middle, middle + vec2(-100.0, 60.0));
    let (seen, panel) = (centroid(&user.picture(), |_| true), user.screen_rect("The viewer's picture").size());
    user.click("Set the camera from the view");
    assert_eq!(user.input("picture", "camera").unwrap(), r#"From("free_camera")"#);
    let filmed = centroid(&user.picture(), |_| true) * panel.min_elem() / panel.x;
    assert!((filmed - seen).length() < 0.01, "{filmed:?} {seen:?}");
    user.control(Key::Z);
    assert_eq!(user.input("picture", "camera"), None);
}

#[test]
fn a_line_behind_smoke_is_dimmed_by_beers_law_and_one_behind_a_solid_is_a_ghost() {
    // The far face's edges are a quarter of the picture from its middle, and the near face's a third.
    let text = |smoke: &str| {
        format!(
            r#"(format: 2, nodes: {{"picture": ray_march(density: grid(field: 1, size: (8, 8, 8)), {smoke}, scattering: 0, shadow: 0,
                size: (64, 64), camera: free_camera(position: (0.5, 0.5, 4), lens: 72))}}, outputs: {{"image": (value: From("picture"))}})"#
        )
    };
    let edges = |smoke: &str| {
        let mut user = User::editing(&text(smoke));
        user.picture();
        let lines = user.editor().scenery().unwrap();
        let ([width, height], side) = (lines.size, lines.size[0].min(lines.size[1]) as f32);
        [1.0 / 3.0, 0.25].map(|out: f32| {
            let column = (0.5 * width as f32 + out * side) as usize;
            (column - 3..=column + 3).map(|x| f32::from(lines[(x, height / 2)].r())).sum::<f32>()
        })
    };
    let ([near, far], [near_smoke, behind_smoke]) = (edges("absorption: 0"), edges("absorption: 1"));
    assert!(near > 40.0 && far > 40.0 && near_smoke > 0.95 * near, "{near} {far} {near_smoke}");
    let expected = 0.12 + 0.88 * (-1_f32.hypot(0.125)).exp();
    assert!((behind_smoke / far - expected).abs() < 0.04, "{}", behind_smoke / far);
    let [_, behind_solid] = edges(r#"absorption: 0, solid: Formula("length(position - (0.9, 0.5, 0.5)) < 0.2")"#);
    assert!((behind_solid / far - 0.12).abs() < 0.04, "{}", behind_solid / far);
}

#[test]
fn the_wheel_a_trackpad_the_keys_and_the_axes_move_the_view() {
    let mut user = User::editing(PAIR);
    user.picture();
    user.click("View from the front");
    let panel = user.screen_rect("The viewer's picture");
    // Where the point at the top right is.
    let dot =
        |user: &mut User| panel.center() + panel.width() * centroid(&user.picture(), |at| at.x > 0.0 && at.y < 0.0);
    let first = dot(&mut user);
    assert!(user.has("Front, orthographic") && ((first - panel.center()).angle().to_degrees() + 45.0).abs() < 0.5);
    scroll(&mut user, first, MouseWheelUnit::Line, vec2(0.0, -2.0), Modifiers::NONE);
    assert!(dot(&mut user).distance(first) < 1.5);
    scroll(&mut user, first, MouseWheelUnit::Point, vec2(30.0, 20.0), Modifiers::SHIFT);
    assert!(dot(&mut user).distance(first + vec2(30.0, 20.0)) < 1.5);
    user.press(Key::F);
    assert!(dot(&mut user).distance(first) < 1.5);

    for (key, name) in [(Key::Num3, "Right"), (Key::Num9, "Left"), (Key::Num7, "Top"), (Key::Num1, "Front")] {
        user.press(key);
        assert!(user.has(&format!("{name}, orthographic")));
    }
    scroll(&mut user, first, MouseWheelUnit::Point, vec2(-225.0, 0.0), Modifiers::NONE);
    assert!(user.has("Right, perspective"));
    user.drag_with(PointerButton::Middle, first, first + vec2(225.0, 0.0));
    assert!(user.has("Front, perspective"));

    let before = dot(&mut user);
    user.point_at(first);
    user.press_with(Modifiers::SHIFT, Key::F);
    user.screen.key_down(Key::W);
    user.screen.step();
    user.screen.key_up(Key::W);
    user.press(Key::Escape);
    let [before, after] = [before, dot(&mut user)].map(|at| at - panel.center());
    assert!(
        after.length() > 1.02 * before.length() && (after.angle() - before.angle()).abs() < 0.01,
        "{before:?} {after:?}"
    );
}

#[test]
fn a_view_that_moves_marches_again_but_neither_refines_nor_shades_the_smoke() {
    let text = r#"(format: 2, nodes: {"fire": fire_3d(detail: 2)}, outputs: {"image": (value: From("fire"))})"#;
    let effect = Effect::new(Source::embedded("fire", text), &built_in::library().unwrap()).unwrap();
    let nodes = r#"(format: 2, nodes: {"inputs": stage(camera: free_camera(position: Param("eye")))})"#;
    let inputs = Document::parse(&Source::embedded("graft", nodes)).unwrap().graph.nodes["inputs"].item.clone();
    let graft = Graft { path: "fire/picture".into(), inputs, node: eddyline_graph::Node::new("position", "") };
    let preview = Preview { follows: true, graft: Some(graft), ..Preview::default() };
    let wanted = [Wanted { name: "fire/picture".into(), encoding: Encoding::Floats }];
    let plan = effect.preview(&wanted, &preview, &Target::default()).unwrap();
    let makes_volumes = |program: &[Step]| {
        let passes = program
            .iter()
            .flat_map(Step::flattened)
            .filter_map(|step| if let Step::Pass(it) = step { Some(*it) } else { None });
        passes
            .flat_map(|pass| plan.passes[pass].writes())
            .any(|id| plan.resources[id].is_3d && plan.resources[id].entries() > 64)
    };
    assert!(makes_volumes(&plan.programs.check));
    assert!(!plan.programs.present.is_empty() && !makes_volumes(&plan.programs.present));
}

#[test]
fn a_click_selects_and_a_gizmos_drag_neither_plans_nor_compiles() {
    let gpu = eddyline_render::device::open(None).unwrap();
    let mut user = User::editing_on(
        gpu.clone(),
        r#"(format: 2, nodes: {
            "rock": collider(position: (0.5, 0.5, 0.5), shape: box(centre: (0, 0, 0), extent: (0.4, 0.4, 0.4))),
            "smoke": grid(field: From("rock.mask"), size: (8, 8, 8)),
            "picture": ray_march(density: From("smoke"), size: (32, 32), shadow: 0,
                camera: free_camera(projection: "orthographic", width: 2)),
        }, outputs: {"image": (value: From("picture"))})"#,
    );
    user.picture();
    let is_lit = |user: &User| user.editor().scenery().unwrap().pixels.iter().any(|it| it.r() > 200 && it.b() < 90);
    assert!(!is_lit(&user) && !user.has("Move along x"));
    let edge = user.in_picture(0.4, 0.45);
    user.drag(edge, edge);
    assert!(is_lit(&user));
    user.drag(user.in_picture(0.1, 0.1), user.in_picture(0.1, 0.1));
    assert!(!is_lit(&user));

    user.click("node rock");
    let (arrow, side) = (user.place_of("Move along x"), user.screen_rect("The viewer's picture").size().min_elem());
    user.hold(arrow);
    user.point_at(arrow + vec2(10.0, 0.0));
    user.picture();
    let costs = (user.editor().plans(), gpu.pipeline_count());
    user.point_at(arrow + vec2(side / 8.0, 0.0));
    let moved = centroid(&user.picture(), |_| true).x;
    assert!((moved - 0.125).abs() < 0.03, "{moved}");
    assert_eq!((user.editor().plans(), gpu.pipeline_count()), costs);
}

#[test]
fn a_torch_is_put_in_a_runners_hand_and_filmed_by_a_moving_camera() {
    let mut user = User::editing(
        r#"(format: 2, fps: 30, nodes: {"fire": fire_3d(size: (16, 24, 16), detail: 1, picture: (48, 48), bloom: 0)},
            outputs: {"image": (value: 0)})"#,
    );
    std::fs::copy("../../graphs/assets/runner.glb", user.path("runner.glb")).unwrap();
    user.drop_file("runner.glb");
    user.open_outline();
    user.pick(&["Add an object", "Emitter", "Add emitter"]);
    user.pick(&["More for Emitter", "Attach to"]);
    user.screen.event(Event::Text("hand".into()));
    user.screen.run_steps(3);
    user.pick(&["RightHand"]);
    user.click("Graph");
    user.wire("fire.image", "image__output.image");
    user.open_outline();
    user.click("Automatic keying");

    let middle = user.in_picture(0.5, 0.5);
    for (frame, turn) in [("4", 60.0), ("14", -150.0)] {
        user.set("frame", frame);
        user.click("object Emitter");
        user.picture();
        user.point_at(middle);
        user.press(Key::F);
        scroll(&mut user, middle, MouseWheelUnit::Line, vec2(0.0, -3.0), Modifiers::NONE);
        user.drag_with(PointerButton::Middle, middle, middle + vec2(turn, 0.0));
        user.click("Set the camera from the view");
    }
    user.save_as("torch.ron");

    let camera = |input: &str, frame: f64| match &user.graph().nodes["free_camera"].inputs[input].item {
        Input::Keys(keys) => keys.keyed_at(frame / 30.0).to_vec(),
        other => panic!("{other}"),
    };
    let travel =
        |input| Iterator::zip(camera(input, 4.0).iter(), &camera(input, 14.0)).map(|(a, b)| (a - b).abs()).sum::<f64>();
    assert!(travel("aim") > 0.1 && travel("position") > 0.5, "{} {}", travel("aim"), travel("position"));
    // The camera was aimed at the hand's outline, and the fire has to be there.
    for frame in ["4", "14"] {
        user.set("frame", frame);
        let mut flames = user.picture();
        flames.pixels.iter_mut().filter(|it| it.r() < 70).for_each(|it| *it = egui::Color32::TRANSPARENT);
        let off = centroid(&flames, |_| true);
        assert!(user.has("Through the camera") && off.length() < 0.2, "{off:?} at frame {frame}");
    }
}

#[test]
fn a_sparse_grids_live_tiles_can_be_shown() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {
            "tiles": Formula("sparse(blank(grid(0, (32, 32, 32))), sphere(radius: 0.3))"),
            "ink": simulation(state: {"ink": (initial: Formula("resample(sphere(), tiles)"), next: From("ink.ink"))}),
        }, outputs: {"ink": (value: From("ink"))})"#,
    );
    let bluish = |user: &mut User| {
        user.picture();
        user.editor().scenery().unwrap().pixels.iter().filter(|pixel| pixel.b() / 2 > pixel.r()).count()
    };
    let before = bluish(&mut user);
    user.click("Show the live tiles");
    assert!(bluish(&mut user) > before + 500);
}
