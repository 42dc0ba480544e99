//! Which objects show, where and when. In `cart.gltf` the cart is a cube 0.2 wide, keyed from 0.5 s to 1.5 s:
//! `Roll` takes it 1 along x, and `Lift Off` 2 up y with a quarter turn about that.

use eddyline_compile::Target;
use eddyline_io::scene::read_scene;
use glam::Vec3;
use serde_json::Value;

use crate::harness::{Folder, OrShow, Run, largest_difference};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("cart.gltf", include_str!("../fixtures/scenes/cart.gltf"));
    folder
}

/// At 10 frames a second.
fn graph(settings: &str, nodes: &str, formulas: &[&str]) -> String {
    let output = |(index, formula)| format!(r#""out{index}": (value: Formula("grid({formula}, (1, 1, 1))")),"#);
    let outputs: String = formulas.iter().enumerate().map(output).collect();
    format!("(format: 2, fps: 10, {settings} nodes: {{{nodes}}}, outputs: {{{outputs}}})")
}

/// Gives the position of the corner that is highest along every axis, and its velocity.
fn corner(folder: &Folder, settings: &str, inputs: &str) -> Run {
    let nodes =
        format!(r#""it": scene({inputs}), "hit": nearest_on_mesh(scene: From("it"), reach: 100, position: (9, 9, 9))"#);
    folder.run(&graph(
        settings,
        &nodes,
        &["mesh_attribute(it, hit, 'position')", "mesh_attribute(it, hit, 'velocity')"],
    ))
}

fn cart(inputs: &str) -> Run {
    corner(&folder(), "", &format!(r#"file: "cart.gltf", objects: "CHARIOT À FOIN", {inputs}"#))
}

#[track_caller]
fn assert_gives(run: &mut Run, frame: u64, expected: &[[f32; 3]]) {
    let found = Vec::from_iter(run.frame(frame).iter().flat_map(|output| output.values[..3].to_vec()));
    assert!(largest_difference(&found, expected.as_flattened()) < 1e-3, "frame {frame}: {found:?} is not {expected:?}");
}

/// For each frame, the corner's x and its speed along x.
#[track_caller]
fn assert_rolls(mut run: Run, frames: &[(u64, f32, f32)]) {
    frames.iter().for_each(|&(frame, x, speed)| assert_gives(&mut run, frame, &[[x, 0.1, 0.1], [speed, 0.0, 0.0]]));
}

#[test]
fn an_animation_runs_from_its_first_key_and_holds_its_last_in_any_order_of_frames() {
    assert_rolls(
        cart(""),
        &[(7, 0.8, 1.0), (0, 0.1, 0.0), (30, 1.1, 0.0), (10, 1.1, 1.0), (7, 0.8, 1.0), (3, 0.4, 1.0)],
    );
}

#[test]
fn with_file_numbers_time_is_the_files_own() {
    let run = corner(&folder(), "file_numbers: true,", r#"file: "cart.gltf", objects: "chariot à foin""#);
    assert_rolls(run, &[(3, 0.1, 0.0), (7, 0.3, 1.0)]);
}

#[test]
fn it_has_a_start_and_a_speed() {
    assert_rolls(cart("start: -0.2, speed: 2"), &[(1, 0.1, 0.0), (4, 0.7, 2.0)]);
    assert_rolls(cart("start: 1, speed: -0.5"), &[(4, 0.9, -0.5)]);
    assert_rolls(cart("speed: 0, start: Keys([(0, 0.25), (1, 0.25)])"), &[(4, 0.35, 0.0)]);
}

#[test]
fn a_loop_starts_again_with_no_jolt() {
    assert_rolls(cart(r#"ends: "loop""#), &[(9, 1.0, 1.0), (10, 0.1, 1.0), (11, 0.2, 1.0), (1003, 0.4, 1.0)]);
    assert_rolls(cart(r#"ends: "loop", start: 0.05, speed: -1"#), &[(1, 1.05, -1.0), (2, 0.95, -1.0)]);
}

#[test]
fn objects_are_chosen_by_name_and_fitted_and_placed() {
    let post = |inputs: &str| corner(&folder(), "", &format!(r#"file: "cart.gltf", objects: " post, left", {inputs}"#));
    assert_gives(&mut post(""), 5, &[[-0.9, 0.4, 0.1], [0.0; 3]]);
    assert_gives(&mut post("size: 2, position: (0, 1, 0)"), 5, &[[0.25, 3.0, 0.25], [0.0; 3]]);
    let mut carried = post(r#"angle: 90, scale: 2, position: Expr("(3 * time, 0, 0)")"#);
    assert_gives(&mut carried, 5, &[[1.7, 0.8, 2.2], [3.0, 0.0, 0.0]]);
}

#[test]
fn a_node_follows_the_animations_that_are_named() {
    let nodes = r#""it": scene(file: "cart.gltf", animation: "lift off, Crane", position: (0, 0, 1)),
        "hook": scene_node(scene: From("it"), name: "hook", offset: (0.25, 0, 0)), "eye": scene_node(scene: From("it"), name: "Eye")"#;
    let mut run =
        folder().run(&graph("", nodes, &["hook.position", "hook.x", "hook.axis * hook.angle", "eye.position"]));
    let along = Vec3::new(1.0, 0.0, -1.0).normalize();
    let hook = Vec3::new(0.0, 1.0, 1.0) + 0.75 * along;
    assert_gives(&mut run, 5, &[hook.into(), along.into(), [0.0, 45.0, 0.0], [0.0, 0.5, 4.0]]);
}

#[test]
fn substeps_follow_the_mesh_between_frames() {
    let nodes = |substeps| {
        format!(
            r#""it": scene(file: "cart.gltf", objects: "Chariot à foin", ends: "loop"),
            "trip": simulation(substeps: {substeps}, state: {{"gone": (initial: grid(field: (0, 0, 0, 0), size: (1, 1, 1)), next: From("more"))}},
                nodes: {{"more": Formula("trip.gone + dt * mesh_attribute(it, nearest_on_mesh(it, 100), 'velocity')")}})"#
        )
    };
    for substeps in [1, 3] {
        assert_gives(&mut folder().run(&graph("", &nodes(substeps), &["trip.gone"])), 14, &[[1.4, 0.0, 0.0]]);
    }
}

/// A triangle with its highest corner at this x, and as many more as asked, lower down.
fn write_frame(folder: &Folder, number: u32, x: f32, more: usize) {
    let text = format!(
        "o Frame{number}\nv {x} 0.1 0.1\nv -1 0 0\nv -1 -1 0\nv -1 0 -1\nf 1 2 3\n{}",
        "f 2 3 4\n".repeat(more)
    );
    folder.write(&format!("ma mer.{number:04}.obj"), &text);
}

#[test]
fn a_sequence_moves_evenly_from_file_to_file() {
    let folder = Folder::new();
    [(1001, 0.0), (1003, 0.2), (1005, 0.8)].into_iter().for_each(|(number, x)| write_frame(&folder, number, x, 0));
    let play = |settings, inputs| corner(&folder, settings, &format!(r#"file: "ma mer.####.obj", {inputs}"#));
    assert_rolls(
        play("", ""),
        &[(3, 0.5, 3.0), (0, 0.0, 0.0), (1, 0.1, 1.0), (2, 0.2, 1.0), (4, 0.8, 3.0), (9, 0.8, 0.0)],
    );
    assert_rolls(play("", "rate: 20"), &[(1, 0.2, 2.0), (2, 0.8, 6.0)]);
    assert_rolls(play("", r#"ends: "loop""#), &[(6, 0.0, 1.0), (9, 0.5, 3.0)]);
    assert_rolls(play("file_numbers: true,", ""), &[(4, 0.0, 0.0), (1003, 0.2, 1.0)]);
}

#[test]
fn a_sequence_whose_faces_change_shows_each_file_as_it_is() {
    let folder = Folder::new();
    [(0, 0.0, 0), (1, 0.5, 40)].into_iter().for_each(|(number, x, more)| write_frame(&folder, number, x, more));
    let run = corner(&folder, "", r#"file: "ma mer.####.obj", speed: 0.5"#);
    assert_rolls(run, &[(1, 0.0, 0.0), (2, 0.5, 0.0)]);
}

#[test]
fn cameras_see_a_point_where_blender_does() {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/blender/expected.json")).or_show();
    let [x, y, z]: [f64; 3] = serde_json::from_value(expected["mark"].clone()).or_show();
    for (file, camera) in expected["cameras"].as_object().unwrap() {
        let [width, height]: [f32; 2] = serde_json::from_value(camera["size"].clone()).or_show();
        let seen: [[f32; 2]; 3] = serde_json::from_value(camera["seen"].clone()).or_show();
        let (folder, path) = (Folder::new(), format!("fixtures/blender/{file}"));
        std::fs::copy(&path, folder.path().join(file)).or_show();
        assert_eq!(read_scene(eddyline_io::Source::File(path.as_ref())).or_show().cameras.len(), 1);
        let nodes = format!(
            r#""it": to_picture(point: ({x}, {y}, {z}), camera: scene_camera(scene: "{file}"), aspect: {})"#,
            width / height
        );
        let mut run = folder.run(&graph("", &nodes, &["it"]).replace("fps: 10", "fps: 24"));
        for (frame, [across, up]) in [0, 10, 24].into_iter().zip(seen) {
            let found = Vec::from_iter(run.first(frame).values[..2].iter().map(|share| share * width));
            let pixels = largest_difference(&found, &[across * width, up * height]);
            assert!(pixels < 0.05, "{file} is {pixels} pixels out at frame {frame}");
        }
    }
}

#[test]
fn what_is_missing_is_refused_with_what_there_is() {
    let folder = folder();
    folder.write("notes.obj", "nothing here");
    let mesh = |inputs: &str| format!("nearest_on_mesh(scene: scene({inputs}))");
    for (node, message) in [
        (
            mesh(r#"file: "cart.gltf", objects: "Chariot à foin, Horse""#),
            "no object `Horse`; it has `Chariot à foin`, `Post, left`",
        ),
        (mesh(r#"file: "cart.gltf", objects: "Eye""#), "no object `Eye`"),
        (mesh(r#"file: "cart.gltf", animation: "Run""#), "no animation `Run`; it has `Roll`, `Lift Off`, `Crane`"),
        (mesh(r#"file: "builtin:ring.obj", animation: "Run""#), "no animation `Run`, nor any other"),
        (r#"mesh_volume(scene: "notes.obj")"#.into(), "notes.obj has no faces"),
        (mesh(r#"file: "gone.####.obj""#), "no file fits"),
        (
            r#"scene_node(scene: "cart.gltf", name: "Hoof")"#.into(),
            "no node `Hoof`; it has `Chariot à foin`, `Post, left`, `Eye`, `Hook`",
        ),
        (
            r#"to_picture(point: (0, 0, 0), camera: scene_camera(scene: "cart.gltf", name: "Hook"))"#.into(),
            "no camera `Hook`; it has `Eye`",
        ),
        (r#"to_picture(point: (0, 0, 0), camera: scene_camera(scene: "notes.obj"))"#.into(), "notes.obj has no camera"),
    ] {
        let effect = folder.effect(&graph("", &format!(r#""it": {node}"#), &["it"]));
        let refusal = effect.check(&Target::default()).expect_err(message).to_string();
        assert_eq!(refusal.matches(message).count(), 1, "{refusal}");
    }
}
