//! The manual's pictures of the editor. `cargo xtask screenshots [NAMES]` renews them all, or those that are named.
//!
//! To add one, list a function here that does what a user would and ends by shooting.

mod camera;

use egui::{Event, Key, Modifiers, Rect, vec2};

use camera::sitting;

const WINDOW: [f32; 2] = [1600.0, 860.0];
const EMPTY: &str = r#"(format: 2, fps: 30, outputs: {"image": (value: 0)})"#;

#[test]
#[ignore = "it writes into the manual"]
fn overview() {
    let (mut user, camera) = sitting("fireworks", [1728.0, 800.0]);
    user.set("frame", "6");
    camera.shoot(&mut user, "editor.png");
}

#[test]
#[ignore = "it writes into the manual"]
fn search() {
    let (mut user, camera) = sitting(EMPTY, WINDOW);
    let at = user.place_of("node image__output") - vec2(260.0, 160.0);
    user.point_at(at);
    user.press(Key::Tab);
    user.screen.event(Event::Text("fire".into()));
    camera.shoot_part(&mut user, "editor-search.png", Rect::from_min_size(at - vec2(90.0, 50.0), vec2(450.0, 430.0)));
}

#[test]
#[ignore = "it writes into the manual"]
fn fire() {
    let graph = r#"(format: 2, fps: 30, pre_roll: 2, nodes: {
        "emitter": emitter(smoke: 0, fuel: 1), "fire_2d": fire_2d(emitters: From("emitter.emitter")),
    }, outputs: {"image": (value: From("fire_2d"))})"#;
    let (mut user, camera) = sitting(graph, WINDOW);
    user.click("node emitter");
    camera.shoot(&mut user, "editor-fire.png");
}

#[test]
#[ignore = "it writes into the manual"]
fn viewport() {
    let graph = r#"(format: 2, fps: 30, pre_roll: 1.5, nodes: {
        "torch": emitter(position: (0.5, 0.15, 0.5), shape: sphere(centre: (0, 0, 0), radius: 0.17), smoke: 0, fuel: 1, noise: 0.9),
        "lid": collider(position: (0.62, 0.85, 0.5), shape: sphere(centre: (0, 0, 0), radius: 0.16)),
        "fire": fire_3d(size: (32, 48, 32), soot: 0.5, emitters: From("torch"), colliders: From("lid")),
    }, outputs: {"image": (value: From("fire"))})"#;
    let (mut user, camera) = sitting(graph, [1600.0, 720.0]);
    user.picture();
    let aside = user.in_picture(0.1, 0.5);
    user.drag(aside, aside + vec2(-70.0, 25.0));
    user.click("node torch");
    camera.shoot(&mut user, "editor-viewport.jpg");
}

#[test]
#[ignore = "it writes into the manual"]
fn points() {
    let graph = r#"(format: 2, fps: 30, pre_roll: 1.5, nodes: {
        "drops": particles(emitters: [point_emitter(rate: 10000, speed: 4, life: 1.3)], ground: true),
    }, outputs: {"points": (value: From("drops"))})"#;
    let (mut user, camera) = sitting(graph, [1600.0, 640.0]);
    user.picture();
    user.click("List their values");
    camera.shoot(&mut user, "editor-points.png");
}

#[test]
#[ignore = "it writes into the manual"]
fn paint() {
    let (mut user, camera) = sitting("lava", WINDOW);
    user.picture();
    user.point_at(user.in_picture(0.68, 0.32));
    user.press(Key::Num1);
    camera.shoot(&mut user, "editor-paint.jpg");
}

#[test]
#[ignore = "it writes into the manual"]
fn export() {
    let graph = r#"(format: 2, fps: 30, pre_roll: 2, nodes: {"fire": fire_2d(transparent: true)},
        outputs: {"image": (value: From("fire")), "motion": (value: From("fire.velocity"), role: Motion)},
        export: (frames: "0-63", sheet: "8x8", sheet_size: "2048x4096", crop: true, pivot: (0.5, 0), loop: 0.5,
            files: {"image": "fire.png", "motion": "fire_motion.png"}))"#;
    let (mut user, camera) = sitting(graph, [1280.0, 760.0]);
    user.picture();
    user.control(Key::E);
    let dialog = user.screen.ctx.memory(|memory| memory.area_rect(memory.top_modal_layer()?.id)).unwrap();
    // It starts below the folder, which is wherever this runs.
    camera.shoot_part(&mut user, "editor-export.png", dialog.with_min_y(dialog.top() + 94.0));

    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    user.click("Play the sheet");
    user.set("cell", "3.6");
    user.click("Vectors");
    user.press_with(Modifiers::SHIFT, Key::Space);
    camera.shoot(&mut user, "editor-sheet.jpg");
    ["fire.png", "fire_motion.png", "fire.json"].into_iter().for_each(|file| std::fs::remove_file(file).unwrap());
}

#[test]
#[ignore = "it writes into the manual"]
fn animation() {
    let graph = r#"(format: 2, fps: 30, nodes: {
        "dust": emitter(position: (0.5, 0.08), heat: 0.2, scale: (1.3, 0.3),
            amount: Modulated(1, Burst(amount: 1, start: 0.1, attack: 0.1, hold: 0.2, decay: 0.6, scales: true))),
        "flash": emitter(smoke: 0, fuel: 1, heat: 2, amount: Keys([(0.3, 0, "auto"), (0.4, 1, "auto"), (0.6, 0, "auto")])),
        "fireball": emitter(smoke: 0, fuel: 1,
            position: Keys([(0.5, 0.5, "auto"), (1, 0.35, "auto"), (1.5, 0.6, "auto")], "ping_pong",
                [(0.5, 0.15, "auto"), (0.9, 0.4, "auto"), (1.8, 0.7, "auto")], 0.5),
            amount: Keys([(0.5, 0, "auto"), (0.7, 0.9, "auto"), (1.3, 0.7, (slope: -0.6, weight: (0.4, 0.5))), (2.2, 0, "auto")],
                Noise(amount: 0.3, frequency: 8, scales: true))),
        "fire": fire_2d(size: (56, 72), emitters: [From("dust.emitter"), From("flash.emitter"), From("fireball.emitter")]),
    }, outputs: {"image": (value: From("fire"))}, export: (frames: "0-74"))"#;
    let (mut user, camera) = sitting(graph, [1600.0, 640.0]);
    user.click("Dope sheet");
    user.click("Row of Dust");
    user.set("frame", "27");
    camera.shoot(&mut user, "editor-dope-sheet.png");
    user.click("Curve editor");
    user.click("Row of Fireball Amount");
    camera.shoot(&mut user, "editor-curves.png");
}

#[test]
#[ignore = "it writes into the manual"]
fn gizmos() {
    let graph = r#"(format: 2, fps: 30, pre_roll: 1, nodes: {
        "logs": emitter(shape: cylinder(centre: (0, 0, 0), radius: 0.22, height: 0.1, softness: 0.1), position: (0.5, 0.05, 0.5),
            smoke: 0, fuel: 1, velocity: (0, 0.7, 0), grain: 0.2),
        "lid": collider(shape: box(centre: (0, 0, 0), extent: (0.5, 0.08, 0.4)), position: (0.62, 0.75, 0.5), angle: 25),
        "draught": vortex(centre: (0.5, 1.3, 0.5), radius: 0.15),
        "lamp": light(kind: "spot", position: (-0.3, 1.3, 0.9), direction: (1, -0.7, -0.4), colour: (0.5, 0.7, 1)),
        "figure": scene(file: "builtin:runner.glb", size: 0.9, position: (1.4, 0, 0.5), angle: -60),
        "fire": fire_3d(emitters: [From("logs")], colliders: [From("lid")], forces: [From("draught")], lights: [From("lamp")],
            size: (28, 42, 28)),
    }, outputs: {"image": (value: From("fire"))})"#;
    let (mut user, camera) = sitting(graph, WINDOW);
    user.picture();
    user.click("Outline");
    user.click("object Lid");
    let corner = user.in_picture(0.1, 0.1);
    user.drag(corner, corner + vec2(-70.0, 30.0));
    camera.shoot(&mut user, "editor-gizmos.jpg");
}

#[test]
#[ignore = "it writes into the manual"]
fn path() {
    let graph = r#"(format: 2, fps: 30, nodes: {"smoke": smoke_3d(size: (32, 48, 32), picture: (560, 560))},
        outputs: {"image": (value: From("smoke"))})"#;
    let (mut user, camera) = sitting(graph, WINDOW);
    user.cast_spell();
    user.set("frame", "16");
    camera.shoot(&mut user, "editor-path.png");
}
