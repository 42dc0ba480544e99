//! Paths, against circles and straight lines: following them, measuring from them, and reading them from scenes.

use std::f32::consts::{PI, TAU};

use eddyline_compile::Target;
use glam::{Vec2, Vec3};

use crate::harness::Folder;
use crate::points::{assert_near, at_time, effect_of};

/// A circle of radius 1 about the origin. It starts on x, and goes on towards y or z.
fn ring(towards: Vec3) -> String {
    let point = |index: u8| {
        let Vec2 { x, y } = Vec2::from_angle(TAU * f32::from(index) / 64.0);
        let [x, y, z] = (x * Vec3::X + y * towards).to_array();
        format!("({x:.7}, {y:.7}, {z:.7}),")
    };
    format!(r#""ring": path(spline: Spline(points: [{}], closed: true)),"#, String::from_iter((0..64).map(point)))
}

const LINE: &str = r#""line": path(spline: Spline(points: [(0, 0.5, 0.5), (0.1, 0.5, 0.5), (1, 0.5, 0.5)])),"#;

#[test]
fn a_follower_has_its_speed_and_its_spin_as_it_starts_another_lap() {
    let nodes =
        ring(Vec3::Y) + r#""it": follow_path(path: From("ring"), duration: 0.995, ends: "loop", offset: (0, -1, 0))"#;
    let formulas = [
        "it.position",
        "length(it.position - previous(it.position)) / dt",
        "(it.angle - previous(it.angle)) / dt * it.axis.z",
    ];
    let [place, speed, spin] = at_time(&nodes, formulas, 100, 1.0);
    assert_near(&place[..2], &(2.0 * Vec2::from_angle(TAU / 0.995)).to_array(), 1e-3);
    assert_near(&speed, &[2.0 * TAU / 0.995], 0.02);
    assert_near(&spin, &[360.0 / 0.995], 1.0);
}

#[test]
fn the_nearest_place_on_a_stretch_may_lie_past_a_closed_paths_seam() {
    let near = |at| format!("along_path(ring, 0.9, 1.25, at: {at})");
    let (inside, beyond) = (near("(2, 1, 2)"), near("(-3, 0, 1)"));
    let both = format!("grid(({inside}.share, {inside}.distance, {beyond}.share, {beyond}.distance), (1, 1, 1))");
    let [found] = at_time(&ring(Vec3::Z), [&both], 10, 0.0);
    assert_near(&found, &[0.125, (8_f32.sqrt() - 1.0).hypot(1.0), 0.25, 3.0], 1e-3);
}

#[test]
fn an_emitter_fills_the_stretch_that_has_been_revealed() {
    let nodes = format!(
        r#"{LINE} "it": path_emitter(path: From("line"), start: 0.25, end: Expr("time"), radius: 0.15, noise: 0)"#
    );
    let volume = |time| at_time(&nodes, ["integral(grid(it.mask, (40, 40, 40)))"], 20, time)[0][0];
    assert_eq!(volume(0.2), 0.0);
    let capsule = PI * 0.15 * 0.15 * (0.5 + 4.0 / 3.0 * 0.15);
    assert_near(&[volume(0.75) / capsule], &[1.0], 0.02);
}

#[test]
fn a_force_pushes_along_pulls_in_and_winds_round() {
    let nodes = format!(r#"{LINE} "it": path_force(path: From("line"), strength: 3, pull: 20, spin: 10)"#);
    let at = |place| format!("grid(sample(it.on_gas, {place}), (1, 1, 1))");
    let [near, far] = at_time(&nodes, [&at("(0.5, 0.6, 0.5)"), &at("(0.5, 1.1, 0.5)")], 10, 0.0);
    assert_near(&near, &[3.0, -2.0, 1.0], 1e-4);
    assert_near(&far, &[0.0; 3], 0.0);
}

#[test]
fn points_that_are_born_on_a_path_are_carried_round_it() {
    let nodes = ring(Vec3::Z)
        + r#""born": points_on_path(path: From("ring"), end: 0.25, thickness: 0.2, rate: 0, burst: 2000, life: 9),
        "it": particles(emitters: [From("born")], flow: path_flow(path: From("ring"), speed: 1, pull: 8), rides: true)"#;
    let [places, shares] = at_time(&nodes, ["it.position", "it.along"], 30, 2.0);
    assert_near(&[shares.len() as f32, 1000.0 * shares.iter().sum::<f32>() / 2000.0], &[2000.0, 125.0], 5.0);
    for (place, share) in places.chunks(3).zip(shares) {
        let Vec2 { x, y } = Vec2::from_angle(TAU * share + 2.0);
        assert_near(place, &[x, 0.0, y], 0.02);
    }
}

/// Where a follower is at a share of a scene's path, and that path's length; or the error.
fn on_scene(file: &str, text: &str, inputs: &str, share: f32) -> Result<Vec<f32>, String> {
    let folder = Folder::new();
    folder.write(file, text);
    let graph = format!(
        r#"(format: 2, nodes: {{"it": follow_path(progress: {share}, path: scene_path(scene: scene(file: "{file}", scale: 2), {inputs}))}},
        outputs: {{"out": (value: Formula("(it.position, it.length)"))}})"#
    );
    let effect = folder.effect(&graph);
    effect.compile(&effect.all_outputs(), &Target::default()).map_err(|error| error.to_string())?;
    Ok(folder.run(&graph).first(0).values)
}

#[test]
fn the_loose_edges_of_an_obj_are_joined() {
    let square = "\u{feff}o Rail\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 0 1\r\nv 0 0 1\r\nl 1 2\r\nl 4 3\r\nl -1 1\r\nl 2 3\r\no Torn\r\nl 1 9\r\n";
    let found = on_scene("it.obj", square, r#"name: "rail", corners: "sharp""#, 0.375).unwrap();
    assert_near(&found, &[2.0, 0.0, 1.0, 8.0], 0.02);
    for (name, fault) in [("Torn", "line 11: there is no position `9`"), ("Road", "it has `Rail`, `Torn`")] {
        let error = on_scene("it.obj", square, &format!(r#"name: "{name}""#), 0.0).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_gltf_gives_its_lines_and_the_travel_of_its_nodes() {
    // (0, 0, 0), (1, 0, 0) and (1, 1, 0).
    let strip = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": [0, 0, 3]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 3}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAACAPwAAgD8AAAAA"}]}"#;
    assert_near(&on_scene("it.gltf", strip, r#"corners: "sharp""#, 0.75).unwrap(), &[2.0, 1.0, 6.0, 4.0], 0.02);
    // The cart rolls 1 along x.
    let [start, end] = [0.0, 1.0].map(|share| {
        on_scene("it.gltf", include_str!("fixtures/scenes/cart.gltf"), r#"name: "Chariot à foin""#, share).unwrap()
    });
    assert_near(&[end[0] - start[0], end[1] - start[1], end[3]], &[2.0, 0.0, 2.0], 1e-4);
}

#[test]
fn an_fbx_gives_its_lines_and_its_nurbs_curves() {
    // The curve is a quarter of a circle of radius 100 cm.
    let text = r#"; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
Objects: {
    Geometry: 1, "Geometry::", "NurbsCurve" {
        Order: 3
        Dimension: 3
        Form: "Open"
        Points: *12 { a: 100,0,0,1, 100,100,0,0.70710678, 0,100,0,1 }
        KnotVector: *6 { a: 0,0,0,1,1,1 }
    }
    Geometry: 2, "Geometry::", "Line" {
        Points: *6 { a: 0,0,0, 0,0,300 }
        PointsIndex: *2 { a: 0,-2 }
    }
    Model: 3, "Model::Arc", "NurbsCurve" { }
    Model: 4, "Model::Rod", "Line" { }
}
Connections: {
    C: "OO",3,0
    C: "OO",4,0
    C: "OO",1,3
    C: "OO",2,4
}
"#;
    assert_near(
        &on_scene("it.fbx", text, r#"name: "Arc""#, 0.5).unwrap(),
        &[2_f32.sqrt(), 2_f32.sqrt(), 0.0, PI],
        2e-3,
    );
    assert_near(&on_scene("it.fbx", text, r#"name: "Rod""#, 0.5).unwrap(), &[0.0, 0.0, 3.0, 6.0], 1e-4);
}

#[test]
fn what_cannot_be_followed_is_refused() {
    for (node, fault) in [
        ("follow_path(path: Spline(points: [(1, 1, 1), (1, 1, 1)]))", "in one place"),
        ("follow_path(path: Spline(points: [(0, 0, 0), (1, 1, 1, -1)]))", "point 2 is below zero"),
        ("follow_path(path: Spline(points: [(0, 0, 0), (1, 1, 1e300)]))", "finite"),
        ("follow_path(path: Curve([(0, 0), (1, 1)]))", "not a curve"),
        ("follow_path(progress: noise())", "`path_point`"),
        (r#"follow_path(path: scene_path(scene: "builtin:ring.obj"))"#, "has no line"),
    ] {
        let effect = effect_of(&format!(r#""it": {node}"#), &["it"]);
        let error = effect.compile(&effect.all_outputs(), &Target::default()).unwrap_err().to_string();
        assert!(error.contains(fault), "{node}: {error}");
    }
}
