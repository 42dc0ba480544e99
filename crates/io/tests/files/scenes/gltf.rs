//! Expected values follow from the glTF 2.0 specification.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use eddyline_io::Source;
use eddyline_io::scene::{Scene, read_scene};
use glam::{EulerRot, Mat4, Quat, Vec3};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{assert_near, positions, read};
use crate::{assert_refused, seeded};

const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

/// Node 0 is the root, and mesh 0 a triangle with a corner at 1 along each axis.
struct Gltf(Value);

impl Gltf {
    fn new(nodes: Value) -> Self {
        let mut gltf = Self(json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        }));
        gltf.list(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn list<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(elements.as_flattened());
        let uri = format!("data:application/octet-stream;base64,{}", base64::encode(bytes));
        let buffer = self.push("buffers", json!({"byteLength": bytes.len(), "uri": uri}));
        let view = self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        let (low, high) = (vec![0; N], vec![1; N]);
        let accessor = json!({"bufferView": view, "componentType": 5126, "count": elements.len(), "type": shape, "min": low, "max": high});
        self.push("accessors", accessor)
    }

    fn key<const N: usize>(mut self, node: usize, path: &str, how: &str, times: &[f32], values: &[[f32; N]]) -> Self {
        let (input, output) = (self.list::<1>(times.as_chunks().0), self.list(values));
        let (sampler, target) =
            (json!({"input": input, "output": output, "interpolation": how}), json!({"node": node, "path": path}));
        self.push("animations", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}));
        self
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn scene(&self) -> Scene {
        read("a.gltf", self.0.to_string()).unwrap()
    }
}

fn triangle() -> Gltf {
    Gltf::new(json!([{"mesh": 0, "name": "Sail"}]))
}

#[test]
fn steps_hold_and_lines_blend_and_both_stop_at_their_ends() {
    let values = [[0.0; 3], [0.0, 4.0, 0.0], [0.0, 1.0, 0.0]];
    for (how, heights) in [("STEP", [0.0, 0.0, 4.0, 4.0, 1.0]), ("LINEAR", [0.0, 1.0, 4.0, 2.5, 1.0])] {
        let scene = triangle().key(0, "translation", how, &[1.0, 2.0, 4.0], &values).scene();
        assert_eq!([0.0, 1.25, 2.0, 3.0, 9.0].map(|time| positions(&scene, time)[0].y), heights);
    }
}

#[test]
fn a_step_on_each_frame_is_never_a_frame_late() {
    let times = Vec::from_iter((1..500).map(|frame| (f64::from(frame) / 24.0) as f32));
    let values = Vec::from_iter((0..499_u16).map(|step| [0.0, step.into(), 0.0]));
    let scene = triangle().key(0, "translation", "STEP", &times, &values).scene();
    for frame in 0..499_u16 {
        assert_eq!(positions(&scene, f64::from(times[0]) + f64::from(frame) / 24.0)[0].y, f32::from(frame));
    }
}

#[test]
fn a_spline_with_a_cubics_slopes_is_that_cubic() {
    let times = [1.0_f32, 3.0, 3.5];
    let values = times.map(|t| [3.0 * t * t, t * t * t, 3.0 * t * t].map(|y| [0.0, y, 0.0]));
    let scene = triangle().key(0, "translation", "CUBICSPLINE", &times, values.as_flattened()).scene();
    for t in [1.0_f32, 1.3, 2.0, 3.2, 3.5] {
        assert_near(positions(&scene, t.into())[0], [1.0, t * t * t, 0.0], 1e-4);
    }
}

#[test]
fn a_rotation_turns_evenly_and_the_short_way() {
    for end in [QUARTER_TURN, QUARTER_TURN.map(|part| -part)] {
        let scene = triangle().key(0, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], end]).scene();
        assert_near(positions(&scene, 0.25)[0], [(PI / 8.0).cos(), (PI / 8.0).sin(), 0.0], 1e-5);
    }
}

#[test]
fn morph_targets_add_up_by_their_weights() {
    let mut gltf = triangle();
    let targets =
        [[2.0, 0.0, 0.0], [0.0, 0.0, 4.0]].map(|offset| json!({"POSITION": gltf.list(&[offset, [0.0; 3], [0.0; 3]])}));
    gltf.primitive()["targets"] = json!(targets);
    gltf.0["meshes"][0]["weights"] = json!([0.5, 0.25]);
    assert_near(positions(&gltf.scene(), 0.0)[0], [2.0, 0.0, 1.0], 0.0);
    let scene = gltf.key(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [-1.0]]).scene();
    assert_eq!(positions(&scene, 0.25), [Vec3::new(1.5, 0.0, 2.0), Vec3::Y, Vec3::Z]);
}

#[test]
fn a_skin_blends_its_bones_and_ignores_its_own_node() {
    let skinned = json!({"mesh": 0, "skin": 0, "translation": [9, 9, 9]});
    let mut gltf = Gltf::new(json!([{"children": [1, 2]}, {"translation": [0, 2, 0]}, skinned]));
    let bindings = gltf.list(&[Mat4::IDENTITY, Mat4::from_translation(-2.0 * Vec3::Y)].map(|it| it.to_cols_array()));
    gltf.0["skins"] = json!([{"joints": [0, 1], "inverseBindMatrices": bindings}]);
    // The second bone is in a second set of four.
    let sets = [(0.0, [0.0, 0.75, 1.0]), (1.0, [1.0, 0.25, 0.0])];
    for (set, (joint, weights)) in sets.into_iter().enumerate() {
        gltf.primitive()["attributes"][format!("JOINTS_{set}")] = gltf.list(&[[joint; 4]; 3]).into();
        gltf.primitive()["attributes"][format!("WEIGHTS_{set}")] =
            gltf.list(&weights.map(|it| [it, 0.0, 0.0, 0.0])).into();
    }
    let scene = gltf.key(1, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN]).scene();
    for (found, expected) in
        positions(&scene, 1.0).into_iter().zip([[2.0, 3.0, 0.0], [0.25, 1.25, 0.0], [0.0, 0.0, 1.0]])
    {
        assert_near(found, expected, 1e-5);
    }
}

#[test]
fn animations_play_together_unless_they_move_the_same_node() {
    let slide = |gltf: Gltf, node, to| gltf.key(node, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], to]);
    let gltf = Gltf::new(json!([{"children": [1]}, {"mesh": 0}]));
    let gltf = slide(slide(gltf, 0, [1.0, 0.0, 0.0]).key(0, "scale", "STEP", &[0.0], &[[5.0; 3]]), 1, [0.0, 0.0, 3.0]);
    assert_near(positions(&gltf.scene(), 1.0)[0], [2.0, 0.0, 3.0], 0.0);
}

#[test]
fn a_buffer_is_found_beside_its_file_whatever_its_name() {
    let (folder, mut gltf) = (tempfile::TempDir::new().unwrap(), triangle());
    let path = folder.path().join("Ma scène.GLTF");
    let mut open = |uri: &str| {
        gltf.0["buffers"][0]["uri"] = uri.into();
        std::fs::write(&path, format!("\u{feff}{:#}", gltf.0).replace('\n', "\r\n")).unwrap();
        read_scene(Source::File(&path))
    };
    std::fs::write(folder.path().join("é 100%.bin"), bytemuck::cast_slice(&[7.0_f32; 9])).unwrap();
    std::fs::write(folder.path().join("short.bin"), [0; 35]).unwrap();
    for uri in ["%C3%A9%20100%25.bin", "é 100%.bin"] {
        assert_eq!(positions(&open(uri).unwrap(), 0.0), [Vec3::splat(7.0); 3]);
    }
    for (uri, cause) in [("gone.bin", "gone.bin"), ("%FF", "buffers"), (".", "not a file"), ("short.bin", "cut short")]
    {
        assert_refused(open(uri), &["Ma scène.GLTF", cause]);
    }
}

#[test]
fn faults_and_excess_are_refused_by_their_cause() {
    let keyed = |times: &[f32], y| triangle().key(0, "translation", "LINEAR", times, &[[0.0; 3], [0.0, y, 0.0]]);
    let with = |pointer: &str, value: Value| {
        let mut gltf = triangle();
        *gltf.0.pointer_mut(pointer).unwrap() = value;
        gltf
    };
    let mut crowd = with("/accessors/0/count", json!(300_000));
    crowd.0["nodes"] = vec![json!({"mesh": 0}); 1000].into();
    for (gltf, cause) in [
        (keyed(&[1.0, 0.0], 1.0), "keys of `animation 1`"),
        (keyed(&[0.0, 1.0, 2.0], 1.0), "keys of `animation 1`"),
        (keyed(&[0.0, 1.0], f32::NAN), "`Sail` has a number that is not finite"),
        (with("/nodes/0", json!({"name": "Far", "scale": [1e39, 1, 1]})), "`Far` has a number that is not finite"),
        (with("/nodes/0", json!({"children": [0]})), "not a tree"),
        (with("/accessors/0/count", json!(4)), "vertices of `Sail`"),
        (with("/accessors/0/count", json!(u64::MAX)), "lighter scene"),
        (with("/buffers/0/byteLength", json!(3_u64 << 30)), "2 GiB"),
        (crowd, "lighter scene"),
    ] {
        assert_refused(read("a.gltf", gltf.0.to_string()), &["a.gltf", cause]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_hierarchy_applies_each_scale_rotation_and_translation_in_turn(
        chain in prop::collection::vec((prop::array::uniform3(prop::array::uniform3(-1.5_f32..1.5)), any::<bool>()), 1..5),
    ) {
        let (mut nodes, mut expected) = (vec![json!({"mesh": 0})], Vec3::X);
        for &([scale, [a, b, c], translation], is_matrix) in &chain {
            let rotation = Quat::from_euler(EulerRot::XYZ, a, b, c);
            let matrix = Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into()).to_cols_array();
            let mut node = json!({"scale": scale, "rotation": rotation.to_array(), "translation": translation});
            node = if is_matrix { json!({"matrix": matrix}) } else { node };
            node["children"] = json!([nodes.len() - 1]);
            nodes.push(node);
            expected = rotation * (expected * Vec3::from(scale)) + Vec3::from(translation);
        }
        let mut gltf = Gltf::new(nodes.into());
        gltf.0["scenes"][0]["nodes"][0] = chain.len().into();
        assert_near(positions(&gltf.scene(), 0.0)[0], expected, 1e-4);
    }
}
