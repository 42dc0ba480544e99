//! Moving the scene's objects by their gizmos, and managing them in the outline.

use eddyline_graph::{Input, Value};
use egui::{Event, Key, Modifiers, vec2};

use crate::user::User;

/// A flat picture of a post and a torch.
const FLAT: &str = r#"(format: 2, nodes: {
    "post": box(centre: (0.25, 0.25), extent: (0.2, 0.1)),
    "torch": emitter(shape: sphere(centre: (0.15, 0), radius: 0.1), position: (0.5, 0.5), scale: (2, 2), noise: 0),
    "canvas": grid(field: Formula("post + torch.mask"), size: (16, 16)),
}, outputs: {"image": (value: From("canvas"))})"#;

/// Lists of each sort, read by a group that only adds up the fuel and the light. `nodes` go before it.
fn lists(nodes: &str, wires: &str) -> String {
    format!(
        r#"(format: 2, nodes: {{{nodes} "fire": reader({wires})}}, outputs: {{"image": (value: From("fire"))}}, groups: {{"reader": (
            parameters: {{
                "emitters": (type: List("source"), default: []), "lights": (type: List("light"), default: []),
                "meshes": (type: List("prop"), default: []), "fuel": (type: Scalar, default: 3),
            }},
            outputs: {{"sum": (value: grid(field: Formula("sum(emitters.fuel) + sum(lights.strength)"), size: (2, 2)))}},
        )}})"#
    )
}

impl User {
    #[track_caller]
    fn numbers(&self, node: &str, input: &str) -> Vec<f64> {
        let Input::Value(Value::Numbers(numbers)) = &self.graph().node(node).unwrap().inputs[input].item else {
            panic!()
        };
        numbers.to_vec()
    }

    #[track_caller]
    fn assert_near(&self, node: &str, input: &str, expected: &[f64]) {
        let found = self.numbers(node, input);
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3),
            "{found:?}"
        );
    }

    pub fn select(&mut self, node: &str) {
        self.click(&format!("node {node}"));
        self.wait_until(|user| user.editor().is_settled());
    }

    /// Presses some keys over the viewer, types a number, and confirms.
    fn transform(&mut self, keys: &[Key], amount: &str) {
        self.point_at(self.in_picture(0.9, 0.9));
        keys.iter().for_each(|key| self.press(*key));
        self.screen.event(Event::Text(amount.into()));
        self.screen.step();
        self.press(Key::Enter);
    }

    pub fn open_outline(&mut self) {
        self.wait_until(|user| user.editor().is_settled());
        self.click("Outline");
    }

    pub fn pick(&mut self, entries: &[&str]) {
        for entry in entries {
            let labels = [(*entry).into(), format!("{entry} ⏵")];
            self.tap(labels.iter().rfind(|label: &&String| self.has(label)).unwrap_or(&labels[0]));
        }
        self.wait_until(|user| user.editor().is_settled());
    }
}

#[test]
fn a_drag_shows_at_once_and_is_written_as_one_step_when_it_ends() {
    let mut user = User::editing(FLAT);
    user.select("post");
    let (before, shade) = (user.document().clone(), |user: &User| user.editor().value_at([0.72, 0.22]).unwrap()[0]);
    assert_eq!(shade(&user), 0.0);
    let (arrow, across) = (user.place_of("Move along x"), user.in_picture(0.5, 0.0).x - user.in_picture(0.0, 0.0).x);
    user.hold(arrow);
    let plans = [0.2, 0.6, 1.0].map(|share| {
        user.point_at(arrow + share * vec2(across, -170.0));
        user.wait_until(|user| user.editor().is_settled());
        user.editor().plans()
    });
    assert_eq!(plans, [plans[0]; 3], "only its start is planned");
    assert!(shade(&user) > 0.5);
    assert_eq!(*user.document(), before);
    user.let_go(arrow + vec2(across, -170.0));
    user.assert_near("post", "centre", &[0.75, 0.25]);
    user.screen.run_steps(2);
    user.control(Key::Z);
    assert_eq!(*user.document(), before);
}

#[test]
fn keys_move_turn_and_scale_and_escape_cancels() {
    let mut user = User::editing(FLAT);
    user.select("torch");
    user.transform(&[Key::G, Key::Y], "-0.25");
    user.transform(&[Key::R], "400");
    user.transform(&[Key::S, Key::X], "1.5");
    assert_eq!(user.numbers("torch", "position"), [0.5, 0.25]);
    assert_eq!((user.numbers("torch", "angle"), user.numbers("torch", "scale")), (vec![400.0], vec![3.0, 2.0]));
    let (sin, cos) = 40_f64.to_radians().sin_cos();
    user.assert_near("torch", "velocity", &[-sin, cos, 0.0]);

    let before = user.document().clone();
    user.press(Key::G);
    user.point_at(user.in_picture(0.6, 0.6));
    user.press(Key::Escape);
    assert_eq!(*user.document(), before);

    user.press(Key::G);
    user.screen.event(Event::ModifiersChanged(Modifiers::COMMAND));
    user.point_at(user.in_picture(0.8032, 0.6));
    user.press_with(Modifiers::COMMAND, Key::Enter);
    assert_eq!(user.numbers("torch", "position"), [0.7, 0.25]);
}

#[test]
fn a_shapes_handles_lie_in_its_emitters_frame() {
    let mut user = User::editing(FLAT);
    user.select("torch");
    // The ball's middle is at 0.5 + 2 × 0.15, and its left side 2 × 0.1 from there.
    let handle = user.place_of("Handle of radius");
    assert!(handle.distance(user.in_picture(0.6, 0.5)) < 1.0);
    user.select("torch__shape");
    user.drag(handle, user.in_picture(0.5, 0.3));
    user.assert_near("torch__shape", "radius", &[0.15]);
}

#[test]
fn a_face_of_the_box_moves_by_whole_cells_and_the_other_stays() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {"room": air(size: (8, 8), width: 0.5, base: (0.5, 0)), "canvas": grid(field: sphere(), size: (8, 8))},
        outputs: {"image": (value: From("canvas"))})"#,
    );
    user.select("room");
    user.drag(user.in_picture(0.25, 0.25), user.in_picture(0.12, 0.3));
    assert_eq!(
        ["size", "width", "base"].map(|input| user.numbers("room", input)),
        [vec![10.0, 8.0], vec![0.625], vec![0.4375, 0.0]]
    );
}

#[test]
fn a_collider_that_is_dragged_during_play_sweeps_out_the_length_of_the_drag() {
    let mut user = User::editing(
        r#"(format: 2, export: (frames: "0-99999"), nodes: {
            "rock": collider(position: (0.25, 0.5)),
            "zone": simulation(state: {"way": (initial: grid(size: (2, 2)), next: Formula("zone.way + rock.velocity.x * dt"))}),
        }, outputs: {"image": (value: From("zone"))})"#,
    );
    user.select("rock");
    user.press(Key::Space);
    let play_on = |user: &mut User| {
        let frame = user.number("frame");
        user.wait_until(|user| user.number("frame") > frame + 4.0);
    };
    user.hold(user.in_picture(0.25, 0.5));
    user.point_at(user.in_picture(0.35, 0.5));
    user.wait_until(|user| user.sees("Live"));
    play_on(&mut user);
    user.point_at(user.in_picture(0.75, 0.5));
    play_on(&mut user);
    let way = user.editor().value_at([0.5; 2]).unwrap()[0];
    assert!((way - 0.4).abs() < 2e-3, "{way}");
}

#[test]
fn in_3d_a_plane_lock_keeps_the_height_and_a_camera_turns_about_itself() {
    let nodes = r#""lamp": light(kind: "spot", position: (0.5, 0.5, 0.5)), "eye": free_camera(position: (0, 0, 2), aim: (0, 0, 0)),
        "smoke": grid(size: (2, 2, 2)),"#;
    let mut user = User::editing(&lists(nodes, ""));
    user.select("smoke");
    user.press(Key::V);
    user.select("lamp");
    user.picture();
    let patch = user.place_of("Move across z");
    user.drag(patch, patch + vec2(40.0, -40.0));
    let place = user.numbers("lamp", "position");
    assert!(place[0] > 0.5 && place[1] > 0.5 && place[2] == 0.5, "{place:?}");
    assert!(user.has("Handle of cone"));

    user.select("eye");
    user.transform(&[Key::R, Key::Y], "90");
    assert_eq!(user.numbers("eye", "aim"), [-2.0, 0.0, 2.0]);
}

#[test]
fn the_outline_adds_copies_renames_and_deletes_within_the_list() {
    let mut user = User::editing(&lists("", ""));
    user.open_outline();
    user.pick(&["Add an object", "Emitter", "Add emitter"]);
    assert_eq!(user.value(), 3.0, "it burns its reader's fuel");
    user.pick(&["More for Emitter", "Duplicate"]);
    assert_eq!(user.value(), 6.0);
    user.pick(&["More for Emitter 2", "Rename"]);
    user.enter("pilot light");
    user.wait_until(|user| user.has("object Pilot light"));
    user.pick(&["More for Emitter", "Delete"]);
    assert_eq!(user.value(), 3.0);
    let mut document = user.document().clone();
    document.fold();
    assert_eq!(document.graph.nodes["fire"].inputs["emitters"].item.to_string(), r#"[From("pilot_light")]"#);
}

#[test]
fn hiding_and_soloing_are_no_edits_and_are_undone_exactly() {
    let nodes = r#""a": light(strength: 1), "b": light(strength: 10), "c": light(strength: 100),"#;
    let mut user = User::editing(&lists(nodes, r#"lights: [From("a"), From("b"), From("c")]"#));
    let before = user.document().clone();
    user.open_outline();
    for (button, light) in
        [("Hide B", 101.0), ("Solo C", 100.0), ("Solo B", 10.0), ("Solo B", 101.0), ("Show B", 111.0)]
    {
        user.click(button);
        assert_eq!(user.value(), light, "after {button}");
    }
    assert_eq!(*user.document(), before);
}

#[test]
fn the_first_light_keeps_the_stages_own_and_the_first_emitter_takes_the_fires_place() {
    let mut user = User::editing(r#"(format: 2, nodes: {"fire": fire_3d(base: (2, 0, 0))})"#);
    user.open_outline();
    assert!(user.has("object Fire › Emitter"));
    user.pick(&["Add an object", "Light", "Add light"]);
    assert_eq!(user.numbers("studio", "key"), [0.3, 0.4, 0.6]);
    assert_eq!(user.graph().node("fire__lights").unwrap().inputs.len(), 2);
    user.pick(&["Add an object", "Emitter", "Add emitter"]);
    assert_eq!(
        (user.numbers("emitter", "position"), user.numbers("emitter", "fuel")),
        (vec![2.0, 0.05, 0.0], vec![1.0])
    );
    assert!(!user.has("object Fire › Emitter"));
}

#[test]
fn a_torch_is_attached_to_a_dropped_figures_hand_by_its_name() {
    let mut user = User::editing(&lists(r#""torch": emitter(),"#, r#"emitters: [From("torch")]"#));
    std::fs::copy("../../graphs/assets/runner.glb", user.path("runner.glb")).unwrap();
    user.drop_file("runner.glb");
    assert_eq!(user.input("fire", "meshes").unwrap(), r#"From("scene")"#);
    user.open_outline();
    user.pick(&["More for Torch", "Attach to"]);
    user.screen.event(Event::Text("hand".into()));
    user.screen.run_steps(3);
    user.pick(&["RightHand"]);
    assert_eq!(user.input("scene_node", "name").unwrap(), r#""RightHand""#);
    assert_eq!(user.input("torch", "position").unwrap(), r#"From("scene_node.position")"#);
    user.pick(&["More for Torch", "Detach"]);
    // The figure is half a unit tall, and stands in the middle of the floor.
    let hand = user.numbers("torch", "position");
    assert!((0.15..0.45).contains(&hand[1]) && user.graph().node("scene_node").is_none(), "{hand:?}");
}

#[test]
fn a_dropped_volume_gets_a_stage_and_a_dropped_clip_is_its_plate() {
    let mut user = User::editing(r#"(format: 2, outputs: {"image": (value: 0)})"#);
    ["smoke.vdb", "shot.mp4", "other.mp4"].into_iter().for_each(|file| user.drop_file(file));
    assert_eq!(user.graph().outputs["image"].value.item.to_string(), r#"From("stage")"#);
    let wires = ["density", "plate"].map(|input| user.input("stage", input).unwrap());
    assert_eq!(wires, [r#"From("volume")"#, r#"From("image")"#]);
    assert_eq!(user.input("image_2", "file").unwrap(), r#""other.mp4""#);
}

#[test]
fn an_object_in_a_group_is_moved_at_the_parameter_that_it_is_promoted_to() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {"rig": rig(), "canvas": grid(field: From("rig"), size: (4, 4))}, promote: {"rig": (inputs: ["spot as home"])},
        outputs: {"image": (value: From("canvas"))}, groups: {"rig": (
            nodes: {"ball": sphere(centre: (0.5, 0.5))}, promote: {"ball": (inputs: ["centre as spot"], outputs: ["value"])},
        )})"#,
    );
    let group = user.document().groups["rig"].clone();
    user.select("rig");
    user.transform(&[Key::G, Key::X], "0.25");
    assert_eq!((user.numbers("rig", "spot"), &user.document().groups["rig"]), (vec![0.75, 0.5], &group));
}

#[test]
fn a_keyed_object_is_dragged_from_where_it_is_and_gets_a_key_there() {
    let mut user =
        User::editing(&FLAT.replace("centre: (0.25, 0.25)", "centre: Keys([(0, (0.2, 0.2)), (1, (0.6, 0.2))])"));
    user.set("frame", "30");
    user.select("post");
    assert!(user.place_of("Move freely").distance(user.in_picture(0.4, 0.2)) < 1.0);
    user.transform(&[Key::G, Key::Y], "0.5");
    let Input::Keys(keys) = &user.graph().nodes["post"].inputs["centre"].item else { panic!("its keys are gone") };
    assert_eq!([0.0, 0.5, 1.0].map(|time| keys.keyed_at(time)[1]), [0.2, 0.7, 0.2]);
}

#[test]
fn handles_lie_over_a_picture_that_is_not_placed_as_its_box_is() {
    let mut user = User::editing(
        r#"(format: 2, nodes: {
            "spot": sphere(centre: (1, 3)),
            "ink": simulation(state: {"ink": (initial: grid(size: (16, 16), width: 4), next: From("spot"))}),
        }, outputs: {"image": (value: grid(field: From("ink"), size: (16, 16)))})"#,
    );
    user.select("spot");
    assert!(user.place_of("Move freely").distance(user.in_picture(0.25, 0.75)) < 1.0);
}
