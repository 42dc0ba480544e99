//! Files as other programs write them. `tests/blender/fixtures.py` made those in `blender`.

use eddyline_io::scene::{Scene, read_scene};
use eddyline_io::{Source, read_mesh};
use glam::Vec3;
use serde_json::Value;

use super::{assert_near, fixture, positions, read};
use crate::assert_refused;

fn open(name: &str) -> Scene {
    read_scene(Source::File(&fixture(name))).unwrap()
}

fn points(list: &Value) -> Vec<Vec3> {
    serde_json::from_value::<Vec<[f32; 3]>>(list.clone()).unwrap().into_iter().map(Vec3::from).collect()
}

/// The Hausdorff distance.
fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3, to: &[Vec3]| to.iter().map(|other| other.distance(*point)).fold(f32::MAX, f32::min);
    a.iter().map(|point| nearest(point, b)).chain(b.iter().map(|point| nearest(point, a))).fold(0.0, f32::max)
}

#[test]
fn sheared_skinned_and_morphed_meshes_and_bones_are_where_blender_has_them() {
    let expected: Value = serde_json::from_slice(&std::fs::read(fixture("blender/expected.json")).unwrap()).unwrap();
    for file in ["shot.glb", "shot.fbx", "z_up_metres.fbx"] {
        let scene = open(&format!("blender/{file}"));
        assert_eq!(scene.objects_under("Rig"), scene.objects_under("Arm"), "{file}");
        let animation = scene.joined(0..scene.animation_names().count());
        for (frame, pose) in [0.0, 10.0, 24.0].into_iter().zip(expected["poses"].as_array().unwrap()) {
            let time = animation.span().unwrap()[0] + frame / 24.0;
            for name in ["Caisse à thé", "Arm", "Bud"] {
                let found = scene.shape(&scene.objects_under(name), &animation, time).positions;
                let gap = gap(&found, &points(&pose["objects"][name]));
                assert!(gap < 1e-3, "{name} in {file} is {gap} out at frame {frame}");
            }
            let bone = scene.matrix_of(scene.node("Forearm").unwrap(), &animation, time);
            let (head, ends) = (bone.w_axis.truncate(), points(&pose["Forearm"]));
            assert_near(head, ends[0], 1e-3);
            assert_near(head + bone.y_axis.truncate().normalize(), ends[1], 1e-3);
        }
    }
}

#[test]
fn an_action_is_found_with_or_without_its_object_and_moves_only_its_owner() {
    let scene = open("blender/shot.fbx");
    let named =
        |name| Vec::from_iter(scene.animations_named(name).into_iter().flat_map(|it| scene.animation_names().nth(it)));
    assert_eq!(
        [named("swing"), named("Camera|Swing"), named("wing")],
        [vec!["Crane|Swing"], vec!["Camera|Swing"], vec![]]
    );
}

#[test]
fn an_fbx_in_inches_with_z_up_follows_its_pivot_and_each_kind_of_key() {
    let text = std::fs::read_to_string(fixture("scenes/tile.fbx")).unwrap();
    for text in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text] {
        let scene = read("Tile.FBX", text).unwrap();
        assert!(scene.object_names().eq(["Tile"]));
        for share in [0.0_f32, 0.13, 0.5, 0.99, 1.0] {
            let moved = 100.0 * Vec3::new(share.floor(), share, share * share * (3.0 - 2.0 * share));
            let corner = 0.0254 * (Vec3::new(10.0, -10.0, 5.0) + moved);
            assert_near(positions(&scene, 2.0 * f64::from(share))[0], [corner.x, corner.z, -corner.y], 1e-4);
        }
    }
}

#[test]
fn an_fbx_is_a_plain_mesh_if_it_has_uvs() {
    assert_refused(read_mesh(Source::File(&fixture("scenes/tile.fbx"))), &["tile.fbx", "no UVs", "`Tile`"]);
    assert_refused(read_mesh(Source::File(&fixture("blender/shot.fbx"))), &["no UVs", "`Arm`"]);
}

#[test]
fn an_objs_objects_and_groups_are_found_by_name_in_any_case() {
    let text = "\u{feff}v 0 0 0 0.5 0 1\r\nv 1 0 0\r\nv 0 1 0\r\no Vieille Église\r\nf 1 2 3\r\ng door\r\nf 3 2 1\r\no DOOR\r\nf 1 2 3";
    let scene = read("a.obj", text).unwrap();
    let found = ["vieille église", "door", "DOOR", "Door", "porch"].map(|name| scene.objects_under(name));
    assert_eq!(found, [vec![0, 1], vec![1], vec![2], vec![1], vec![]]);
    assert_near(scene.objects[0].colours[0].truncate(), [0.214_041, 0.0, 1.0], 1e-5);
}

#[test]
fn alembic_and_usd_are_refused_with_what_to_export() {
    for name in ["a.abc", "a.usd", "a.USDZ", "a.usda", "a.usdc"] {
        assert_refused(read(name, "Ogawa"), &[name, "glTF or FBX", "sequence of OBJ"]);
    }
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("huge.fbx");
    std::fs::File::create(&path).unwrap().set_len((2 << 30) + 1).unwrap();
    assert_refused(read_scene(Source::File(&path)), &["huge.fbx", "2 GiB"]);
}
