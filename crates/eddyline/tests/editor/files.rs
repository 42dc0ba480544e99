//! Work is never lost, and files change only where they were edited.

use std::path::Path;

use eddyline_editor::Player;
use eddyline_render::built_in;
use egui::Key;
use egui_kittest::Harness;

use crate::user::{User, open, setting};

const GREY: &str = r#"// Mine.
(format: 1, nodes: {"canvas": grid(field: (0.25, 0.25, 0.25, 1), size: (4, 4))}, outputs: {"image": (value: From("canvas"))})"#;

/// Writes a file so that its time is sure to differ, however coarse the clock is.
fn rewrite(path: &Path, text: &str) {
    let before = path.metadata().unwrap().modified().unwrap();
    std::fs::write(path, text).unwrap();
    std::fs::File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(before + std::time::Duration::from_secs(2))
        .unwrap();
}

#[test]
fn opening_and_saving_a_gallery_graph_changes_no_byte() {
    for (name, source) in built_in::graphs().into_iter().filter(|(name, _)| !name.contains('/')) {
        // With no kinds to be had, it isn't simulated until it is saved.
        let effect = eddyline_render::Effect::new(source.clone(), &Default::default()).unwrap();
        let mut user = User::with(tempfile::TempDir::new().unwrap().into(), Some(effect));
        user.save_as("copy.ron");
        assert_eq!(user.read("copy.ron"), source.text, "{name}");
    }
}

#[test]
fn a_save_changes_only_what_was_edited_and_undo_brings_the_rest_back() {
    let text = GREY.replace("(4, 4))", "(4.0, 4.0) /* small */, width: 1.0)").replace('\n', "\r\n");
    let text = format!("\u{feff}{text}");
    let mut user = User::editing(&text);
    user.click("node canvas");
    user.set("width", "2");
    user.control(Key::S);
    assert_eq!(user.read("graph.ron"), text.replace("width: 1.0", "width: 2"));

    user.click("node canvas");
    user.press(Key::Delete);
    user.control(Key::S);
    assert!(!user.read("graph.ron").contains("small"));
    user.control(Key::Z);
    user.save_as("copy.ron");
    assert_eq!(user.read("copy.ron"), text.replace("width: 1.0", "width: 2"));
}

#[test]
fn a_save_in_the_same_folder_leaves_paths_as_they_were_typed_and_can_be_undone() {
    let mut user =
        User::editing(&GREY.replace("nodes: {", "nodes: {\"shot\": image(file: \"./plates/../shot.####.exr\"), "));
    user.add("noise", User::spot(0.0, 2.0));
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("./plates/../shot.####.exr"));
    user.control(Key::Z);
    assert!(!user.graph().nodes.contains_key("noise"));
}

#[test]
fn the_gallery_is_searched_in_any_letter_case() {
    let mut user = User::at_start();
    assert!(user.has("Campfire") && user.has("Vortex street"));
    user.fill("Search", "EDDIES vortex");
    assert!(!user.has("Campfire") && user.has("Vortex street"));
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let mut user = User::editing(GREY);
    user.add("noise", User::spot(0.0, 0.0));
    user.control(Key::W);
    user.click("Cancel");
    assert!(user.graph().nodes.contains_key("noise"));
    assert_eq!(user.read("graph.ron"), GREY);
    user.control(Key::W);
    user.click("Save");
    assert!(user.editor().document().is_none());
    assert!(user.read("graph.ron").contains("noise()"));
    // It is now a recent file.
    user.click("graph");
    assert!(user.graph().nodes.contains_key("noise"));
}

#[test]
fn unsaved_work_is_recovered_after_a_crash_and_not_before() {
    let mut user = User::editing(GREY);
    user.add("noise", User::spot(0.0, 0.0));
    let has_autosave = |user: &User| {
        std::fs::read_dir(user.path("home/unsaved"))
            .into_iter()
            .flatten()
            .flatten()
            .any(|file| file.path().extension().unwrap() == "ron")
    };
    user.wait_until(has_autosave);
    let (folder, edited) = (user.folder.clone(), user.document().clone());
    assert!(!User::with(folder.clone(), None).sees("Recover"));
    drop(user);

    let mut user = User::with(folder, None);
    user.click("Recover");
    assert_eq!(*user.document(), edited);
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("noise()") && user.read("graph.ron").starts_with("// Mine.\n(format"));
    assert!(!has_autosave(&user));
}

#[test]
fn a_changed_file_is_reloaded_unless_that_would_lose_edits() {
    let mut user = User::editing(GREY);
    rewrite(&user.path("graph.ron"), &GREY.replace("(4, 4)", "(6, 4)"));
    user.wait_until(|user| user.sees("Reloaded"));
    assert_eq!(user.picture().size, [6, 4]);

    user.add("noise", User::spot(0.0, 0.0));
    rewrite(&user.path("graph.ron"), GREY);
    user.wait_until(|user| user.sees("has changed on disk"));
    assert!(user.graph().nodes.contains_key("noise"));
    user.click("Take the file's");
    assert_eq!(user.picture().size, [4, 4]);
    user.control(Key::Z);
    assert!(user.graph().nodes.contains_key("noise"));
}

#[test]
fn a_file_that_is_spoilt_on_disk_is_saved_whole_again() {
    let mut user = User::editing(GREY);
    rewrite(&user.path("graph.ron"), "broken(");
    user.wait_until(|user| user.sees("graph.ron:1"));
    user.control(Key::S);
    assert!(user.read("graph.ron").contains("canvas"));
}

#[test]
fn a_name_that_is_still_being_typed_is_saved() {
    let mut user = User::editing(GREY);
    user.click("node canvas");
    let name =
        egui_kittest::kittest::Queryable::get_all_by_value(&user.screen, "canvas").last().unwrap().rect().center();
    user.drag(name, name);
    user.control(Key::A);
    user.screen.event(egui::Event::Text("sheet".into()));
    user.control(Key::S);
    assert!(user.read("graph.ron").contains(r#""sheet": grid"#));
}

#[test]
fn a_nodes_wgsl_is_reloaded_when_it_is_saved() {
    let folder = tempfile::TempDir::new().unwrap();
    let shader =
        |red: f32| format!("fn value(cell: Cell, in: Inputs) -> vec4f {{ return vec4f({red:?}, 0.0, 0.0, 1.0); }}");
    let graph = r#"(format: 1, imports: ["red.ron"], nodes: {"a": grid(field: red(), size: (2, 2))}, outputs: {"image": (value: From("a"))})"#;
    let manifest = r#"(format: 1, name: "red", help: "Is red.", inputs: {}, output: (element: Colour))"#;
    for (name, text) in [("graph.ron", graph), ("red.ron", manifest), ("red.wgsl", &shader(0.0))] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let effect = open(&folder.path().join("graph.ron"));
    let mut user = User::with(folder.into(), Some(effect));
    user.pause();
    assert_eq!(user.picture().pixels[0].r(), 0);
    rewrite(&user.path("red.wgsl"), &shader(1.0));
    user.wait_until(|user| user.sees("Reloaded"));
    assert_eq!(user.picture().pixels[0].r(), 255);
}

#[test]
fn so_is_that_of_a_node_which_an_imported_group_imports() {
    let folder = tempfile::TempDir::new().unwrap();
    let shader = |level: f32| format!("fn value(cell: Cell, in: Inputs) -> f32 {{ return {level:?}; }}");
    for (name, text) in [
        (
            "graph.ron",
            r#"(format: 2, imports: ["outer.ron"], nodes: {"a": outer()}, outputs: {"a": (value: From("a"))})"#,
        ),
        (
            "outer.ron",
            r#"(format: 2, imports: ["level.ron"], outputs: {"a": (value: grid(field: level(), size: (2, 2)))})"#,
        ),
        ("level.ron", r#"(format: 2, name: "level", help: "Is level.", output: (element: Scalar))"#),
        ("level.wgsl", &shader(0.25)),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let effect = open(&folder.path().join("graph.ron"));
    let mut user = User::with(folder.into(), Some(effect));
    user.pause();
    assert_eq!(user.value(), 0.25);
    rewrite(&user.path("level.wgsl"), &shader(0.75));
    user.wait_until(|user| user.sees("Reloaded"));
    assert_eq!(user.value(), 0.75);
}

#[test]
fn a_dropped_file_becomes_the_node_that_loads_it_with_a_path_from_the_graph() {
    let mut user = User::editing(GREY);
    let path = user.path("my fumée.PNG");
    image::RgbaImage::from_pixel(3, 1, [255; 4].into()).save(path).unwrap();
    user.drop_file("my fumée.PNG");
    assert_eq!(user.input("image", "file").unwrap(), r#""my fumée.PNG""#);
    user.press(Key::V);
    assert_eq!(user.picture().size, [3, 1]);

    user.render(&["reference/flow_map", "-o", "flow.exr"]);
    user.render(&["graph.ron", "-o", "grey.exr"]);
    std::fs::write(user.path("flat.OBJ"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
        .unwrap();
    std::fs::copy("../../tests/fixtures/blender/shot.fbx", user.path("shot.fbx")).unwrap();
    for (file, node, input) in [
        ("flow.exr", "flow_map", "file"),
        ("grey.exr", "image_2", "file"),
        ("flat.OBJ", "show_on_mesh", "mesh"),
        ("shot.fbx", "show_on_mesh_2", "mesh"),
        ("shot.mp4", "image_3", "file"),
    ] {
        user.drop_file(file);
        assert_eq!(user.input(node, input).unwrap(), format!("{file:?}"));
    }
}

#[test]
fn the_player_follows_its_file() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("graph.ron");
    std::fs::write(&path, GREY).unwrap();
    let (setting, effect) = (setting(folder.path()), open(&path));
    let show = move |ui: &mut egui::Ui, player: &mut Option<Player>| {
        player.get_or_insert_with(|| Player::new(ui.ctx(), setting.clone(), effect.clone())).show(ui);
    };
    let mut screen = Harness::builder().build_ui_state(show, None);
    for width in [4, 6] {
        let shows_it = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            screen.step();
            screen.state().as_ref().and_then(Player::picture).is_some_and(|picture| picture.size == [width, 4])
        });
        assert!(shows_it);
        rewrite(&path, &GREY.replace("(4, 4)", "(6, 4)"));
    }
}
