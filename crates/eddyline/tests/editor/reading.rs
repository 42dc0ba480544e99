//! What the canvas shows of a graph: its layout, its pins and its faults.

use eddyline_graph::{Input, Value};
use egui::{Key, Rect, pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::user::User;

/// Where a box that is no frame starts, or the whole of a frame.
fn rect(user: &User, key: &str) -> Rect {
    let (x, y) = user.graph().layout[key];
    let extent = user.graph().node(key).and_then(|node| node.inputs.get("extent")).map(|extent| &extent.item);
    let size = if let Some(Input::Value(Value::Numbers(size))) = extent { [size[0], size[1]] } else { [168.0, 26.0] };
    Rect::from_min_size(pos2(x as f32, y as f32), vec2(size[0] as f32, size[1] as f32))
}

#[test]
fn arranging_keeps_each_frame_round_its_own_nodes_and_each_zone_between_its_ends() {
    let mut user = User::editing(
        r#"(format: 1, nodes: {
            "ball": sphere(), "stray": noise(), "twice": multiply(a: From("ball"), b: 2),
            "zone": repeat(state: {"x": (initial: From("twice"), next: From("last"))}, nodes: {
                "first": add(a: From("zone.x"), b: From("stray")), "last": absolute(field: From("first")),
            }),
            "outer": annotation(note: "The source.", extent: (500, 600)), "inner": annotation(extent: (300, 200)),
        }, outputs: {"image": (value: 0)}, layout: {
            "outer": (0, 0), "ball": (250, 300), "twice": (20, 60), "stray": (600, 0), "zone": (900, 900),
            "zone__end": (600, 900), "inner": (1000, 0), "last": (1020, 50), "first": (700, 400),
        })"#,
    );
    user.press(Key::L);
    let held = |frame: &str| {
        let nodes = ["ball", "twice", "stray", "zone", "first", "last", "zone__end"];
        Vec::from_iter(nodes.into_iter().filter(|node| rect(&user, frame).intersects(rect(&user, node))))
    };
    assert_eq!((held("outer"), held("inner")), (vec!["ball", "twice"], vec!["last"]));
    assert!(rect(&user, "outer").contains_rect(rect(&user, "ball").union(rect(&user, "twice"))));
    let chain = ["ball", "twice", "zone", "first", "last", "zone__end"].map(|key| rect(&user, key));
    assert!(chain.windows(2).all(|pair| pair[0].right() < pair[1].left()), "{chain:?}");
}

#[test]
fn a_long_chain_is_wrapped_until_it_can_be_read() {
    let nodes: String = (1..60).map(|node| format!(r#""n{node}": absolute(field: From("n{}")),"#, node - 1)).collect();
    let mut user = User::editing(&format!(r#"(format: 1, nodes: {{"n0": noise(), {nodes}}})"#));
    user.press(Key::L);
    // In one row, they would be shown at a seventh of their size.
    let (zoom, canvas) = (user.screen_rect("node n0").width() / 168.0, User::spot(-0.3, -0.3)..User::spot(8.2, 6.0));
    assert!(zoom >= 0.5, "{zoom}");
    assert!(
        (0..60)
            .all(|node| Rect::from_min_max(canvas.start, canvas.end).contains(user.place_of(&format!("node n{node}"))))
    );
}

#[test]
fn every_faulty_node_is_marked_and_so_is_each_group_that_has_one_inside() {
    let mut user = User::editing(
        r#"(format: 1, groups: {"bad": (nodes: {"slope": gradient(field: position())}, outputs: {"value": (value: From("slope"))})},
        nodes: {"whole": noise(), "one": bad(), "other": bad(), "unknown": nonesuch()}, outputs: {"image": (value: 0)})"#,
    );
    user.add("advect", User::spot(0.0, 0.0));
    user.add("advect", User::spot(2.0, 0.0));
    user.wait_until(|user| user.editor().is_settled());
    for node in ["one", "other", "unknown", "advect", "advect_2"] {
        assert!(user.has(&format!("fault in {node}")), "{node}");
    }
    assert!(!user.has("fault in whole"));
    user.click("5 faulty nodes");
    assert!(user.has("5 selected"));
    user.click("node whole");
    user.click("node other");
    assert!(user.sees("in ‘slope’"));
}

#[test]
fn a_nodes_further_pins_are_shown_on_request() {
    let mut user = User::editing(r#"(format: 1, nodes: {"ball": sphere(), "size": noise()})"#);
    assert!(!user.has("into ball.radius"));
    user.click("pins of ball");
    user.wire("size.", "ball.radius");
    user.click("node ball");
    user.press(Key::H);
    assert!(user.has("into ball.radius") && !user.has("into ball.softness"));
}

#[test]
fn a_record_or_a_list_has_a_pin_however_many_others_come_first() {
    let mut user = User::editing(r#"(format: 2, nodes: {"picture": stage()})"#);
    assert!(
        ["camera", "lights", "liquid", "meshes", "points"]
            .iter()
            .all(|input| user.has(&format!("into picture.{input}")))
    );
    assert!(!user.has("into picture.previous_camera"));
    user.click("node picture");
    assert_eq!(user.screen.query_all_by_label("Not wired").count(), 5);
}

#[test]
fn a_parameter_has_a_box_only_once_it_is_placed() {
    let mut user = User::editing(
        r#"(format: 1, parameters: {"gain": (type: Scalar, default: 2)}, nodes: {"product": multiply(a: Param("gain"))})"#,
    );
    assert!(!user.has("node gain__parameter"));
    user.add("gain", User::spot(0.0, 0.0));
    user.wire("gain__parameter.gain", "product.b");
    assert_eq!(user.input("product", "b").unwrap(), r#"Param("gain")"#);
}
