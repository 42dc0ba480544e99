//! Flows projected onto meshes, and baked into their vertices.

use std::f32::consts::TAU;

use eddyline_compile::Target;
use gltf::mesh::util::ReadColors;

use super::baking::export;
use super::{assert_near, at};
use crate::harness::{Folder, GPU, OrShow, Run, graph, plan, run};

/// A wall of 4 by 2 that faces +x, as one pentagon. Its UVs fill the left half of the map, with u running up it.
const WALL: &str = "\u{feff}v 0 0 0\r\nv 0 2 0\r\nv 0 2 4\r\nv 0 1 4\r\nv 0 0 4\r\n\
    vt 0 0\r\nvt 0.5 0\r\nvt 0.5 1\r\nvt 0.25 1\r\nvt 0 1\r\nf 1/1 2/2 3/3 4/4 5/5\r\n";

fn with_wall() -> Folder {
    let folder = Folder::new();
    folder.write("Wäll 1.OBJ", WALL);
    folder
}

/// What another reader finds in the first primitive of a glTF file.
struct Found {
    positions: Vec<[f32; 3]>,
    uv_sets: Vec<Vec<[f32; 2]>>,
    colours: Vec<[f32; 4]>,
    triangles: usize,
    extras: String,
}

fn read_back(folder: &Folder, name: &str) -> Found {
    let (document, buffers, _) = gltf::import(folder.path().join(name)).or_show();
    let primitive = document.meshes().flat_map(|mesh| mesh.primitives()).next().unwrap();
    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    Found {
        positions: reader.read_positions().unwrap().collect(),
        uv_sets: (0..).map_while(|set| Some(reader.read_tex_coords(set)?.into_f32().collect())).collect(),
        colours: reader.read_colors(0).into_iter().flat_map(ReadColors::into_rgba_f32).collect(),
        triangles: reader.read_indices().unwrap().into_u32().count() / 3,
        extras: document.nodes().next().unwrap().extras().as_ref().unwrap().to_string(),
    }
}

#[test]
fn a_volumes_flow_becomes_uvs_a_second_with_padding() {
    let nodes = r#"
        "wind": grid(field: multiply_add(a: position(), b: (0, 0, 1), c: (7, 1, 0)), size: (4, 4, 12), width: 4, origin: (-2, -1, -1)),
        "map": flow_on_mesh(velocity: From("wind"), mesh: "Wäll 1.OBJ", size: (20, 20), padding: 3)"#;
    let outputs = with_wall().run(&graph(nodes, &["map", "map.covered"])).frame(0);
    // Through the wall is dropped, 1 up it is a quarter in u, and z along it is z / 4 = v.
    assert_near(at(&outputs[0], [0.2, 0.33]), &[0.25, 0.325], 0.01);
    assert_near(at(&outputs[0], [0.62, 0.33]), &[0.25, 0.325], 0.01);
    assert_eq!(at(&outputs[0], [0.72, 0.33]), [0.0, 0.0]);
    assert_eq!(outputs[1].values.iter().sum::<f32>(), 200.0);
}

#[test]
fn a_spin_about_a_torus_runs_evenly_along_u() {
    let nodes = r#""map": flow_on_mesh(velocity: cross(spin: (0, 1, 0), offset: position()), size: (32, 32))"#;
    for flow in run(&graph(nodes, &["map"])).first(0).values.chunks(2) {
        // At a seam a vertex has faces on one side only, which lean by half of their 9°.
        assert_near(flow, &[1.0 / TAU, 0.0], 0.1 / f64::from(TAU));
    }
}

#[test]
fn a_camera_sees_the_nearest_face_the_right_way_round() {
    let nodes = r#""seen": mesh_surface(hits: mesh_view(size: (41, 41), azimuth: 0, elevation: 0))"#;
    let seen = run(&graph(nodes, &["seen"])).first(0);
    assert_near(at(&seen, [0.5, 0.5]), &[0.0, 0.0, 1.45, 1.0], 0.01);
    assert!(matches!(at(&seen, [0.7, 0.55]), &[x, y, z, 1.0] if x > 0.4 && y > 0.1 && z > 0.0));
    assert_eq!(at(&seen, [0.5, 0.9]), [0.0; 4]);
}

#[test]
fn a_mesh_too_long_for_a_narrow_texture_is_read_from_a_wide_one() {
    // Rows of 1024 would hold a million, and one square in 70 000 objects has 1 260 000.
    let folder = Folder::new();
    let faces = "o\nf 1/1 2/2 3/3 4/4\n".repeat(70_000);
    let corners = "v 0 0 0\nv 1 0 0\nv 0 0 0\nv 0 0 0\nvt 0 0\nvt 0 0\nvt 0 0\nvt 0 0\n";
    let last = "o\nv 0 0 3\nv 4 0 3\nv 0 4 3\nvt 1 0\nvt 0 1\nf -3/1 -2/-2 -1/-1\n";
    folder.write("many.obj", &[corners, &faces, last].concat());
    let nodes = r#""seen": mesh_surface(mesh: "many.obj", hits: mesh_layout(mesh: "many.obj", size: (4, 4)))"#;
    let target = Target { longest_side: [1200, 256], ..GPU.target() };
    let seen = Run::on(&folder.effect(&graph(nodes, &["seen"])), &target).first(0);
    assert_near(at(&seen, [0.375, 0.125]), &[1.5, 0.5, 3.0, 1.0], 1e-4);
}

#[test]
fn each_mesh_is_uploaded_once_however_many_nodes_read_it() {
    let nodes = r#""ring": flow_on_mesh(), "wall": flow_on_mesh(mesh: "Wäll 1.OBJ"), "shown": show_on_mesh()"#;
    let folder = with_wall();
    assert_eq!(plan(&folder.effect(&graph(nodes, &["ring", "wall", "shown"])), &Target::default()).uploads.len(), 2);
}

#[test]
fn a_baked_mesh_holds_the_vectors_in_its_colours_or_spare_uvs() {
    let folder = with_wall();
    let mesh = folder.path().join("Wäll 1.OBJ").display().to_string();
    let text = graph(
        r#""flow": grid(field: subtract(a: position(), b: 0.5), size: (256, 256)), "foam": grid(field: 0.3)"#,
        &["flow", "foam"],
    );
    export(&folder, &text, "out0,out1=a.glb", &[("mesh", &mesh), ("flow_scale", "0.5")]).or_show();
    export(&folder, &text, "out0,out1=b.gltf", &[("mesh", &mesh), ("bake", "uv"), ("green", "down")]).or_show();

    let (coloured, mapped) = (read_back(&folder, "a.glb"), read_back(&folder, "b.gltf"));
    assert_eq!((coloured.positions.len(), coloured.triangles), (5, 3));
    assert!(coloured.extras.contains(r#""flow_scale":0.5"#), "{}", coloured.extras);
    for (vertex, &[_, y, z]) in coloured.positions.iter().enumerate() {
        let (u, v) = (y / 4.0, z / 4.0);
        assert_eq!(coloured.uv_sets[0][vertex], [u, 1.0 - v]);
        assert_near(&coloured.colours[vertex], &[u, v, 0.3, 1.0], 3e-3);
        assert_near(&mapped.uv_sets[1][vertex], &[u - 0.5, 0.5 - v], 3e-3);
        assert_near(&mapped.uv_sets[2][vertex], &[0.3, 0.0], 1e-6);
    }

    let again = r#""map": flow_on_mesh(velocity: (0, 1, 2), mesh: "b.gltf", size: (8, 8))"#;
    assert_near(at(&folder.run(&graph(again, &["map"])).first(0), [0.2, 0.6]), &[0.25, 0.5], 1e-5);
}

#[test]
fn a_baked_flow_is_the_same_on_any_tile() {
    let folder = Folder::new();
    let nodes =
        r#""map": flow_on_mesh(mesh: "quad.obj", velocity: subtract(a: position(), b: (0.5, 0.5, 0)), size: (32, 32))"#;
    for (u, v) in [(0, 0), (1, 0), (0, -1), (-3, 7)] {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| format!("v {x} {y} 0\nvt {} {}\n", x + u, y + v));
        folder.write("quad.obj", &(corners.concat() + "f 1/1 2/2 3/3 4/4\n"));
        export(&folder, &graph(nodes, &["map"]), "a.glb", &[]).or_show();
        let found = read_back(&folder, "a.glb");
        for (colour, [x, y, _]) in found.colours.iter().zip(found.positions) {
            assert_near(&colour[..2], &[0.25 + x / 2.0, 0.25 + y / 2.0], 0.01);
        }
    }
}

#[test]
fn vertex_colours_for_unreal_are_right_once_it_has_given_them_the_srgb_curve() {
    let folder = Folder::new();
    let nodes = r#""flow": grid(field: (0, -2), size: (2, 2)), "foam": grid(field: 0.2, size: (2, 2))"#;
    let (text, options) = (graph(nodes, &["flow", "foam"]), [("target", "unreal"), ("flow_scale", "4")]);
    export(&folder, &text, "out1,out0,out1,out1=a.glb", &options).or_show();
    let [red, green, blue, alpha] = read_back(&folder, "a.glb").colours[0];
    let [red, green, blue] = [red, green, blue].map(|light| 1.055 * light.powf(1.0 / 2.4) - 0.055);
    assert_near(&[red, green, blue, alpha], &[0.5, 0.75, 0.2, 0.2], 1e-5);
}

#[test]
fn a_height_becomes_a_mesh_of_the_cells_that_its_mask_keeps() {
    let folder = Folder::new();
    let nodes = r#"
        "surface": grid(field: pack(x: component(field: position(), axis: "y"), y: subtract(a: 6, b: component(field: position())), channels: 2), size: (5, 3), width: 10),
        "flow": resample(field: (1, -1), like: From("surface"))"#;
    export(&folder, &graph(nodes, &["surface", "flow"]), "out0,out1=water.glb", &[]).or_show();
    let found = read_back(&folder, "water.glb");
    assert_eq!((found.positions.len(), found.triangles), (9, 8));
    assert!(found.positions.iter().all(|&[x, y, z]| x < 6.0 && (y + z).abs() < 1e-5 && y > 0.9));
    assert!(found.colours.iter().all(|colour| *colour == [1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn what_cannot_be_baked_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("bare.obj", "o rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("cut.glb", "glTF");
    for (name, words) in
        [("bare.obj", "no UVs, in `rock`"), ("cut.glb", "damaged"), ("graph.ron", "not named as a mesh")]
    {
        let effect = folder.effect(&graph(&format!(r#""map": flow_on_mesh(mesh: "{name}")"#), &["map"]));
        let refusal = effect.check(&GPU.target()).unwrap_err().to_string();
        assert!(refusal.contains(name) && refusal.contains(words), "{refusal}");
    }
    let flow = graph(r#""flow": grid(field: (1, 0), size: (4, 4))"#, &["flow"]);
    assert!(export(&folder, &flow, "a.glb", &[]).unwrap_err().contains("needs a mesh"));
    assert!(!folder.path().join("a.glb").exists());
}
