//! OBJ and glTF files, as the programs that artists use write them.

use eddyline_io::{Baked, Error, Mesh, Source, read_mesh, write_gltf};
use serde_json::{Value, json};

use crate::assert_refused;

/// The corners of a square, in eight lines.
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh, Error> {
    read_mesh(Source::Embedded { name, bytes: bytes.as_ref() })
}

fn square() -> Mesh {
    read("a.obj", [SQUARE, FACE].concat()).unwrap()
}

#[test]
fn a_square_is_the_same_however_its_obj_is_written() {
    let square = square();
    let corners = square.vertices.iter().map(|vertex| (vertex.position.to_array(), vertex.uv.to_array()));
    assert!(corners.eq([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[x, y]| ([x, y, 0.0], [x, y]))));
    assert!(square.triangles().eq([[0, 1, 2], [0, 2, 3]]));

    let plain = [SQUARE, FACE].concat();
    let texts = [
        format!("{SQUARE}f 1/1 2/2 3/3 4/4 # the face"),
        format!("{SQUARE}f 1/1 2/2 \\\n3/3\\\r\n  4/4"),
        format!("# From C:\\models\\\n{plain}"),
        format!("g\n{SQUARE}usemtl \nusemtl\ns off\n{FACE}"),
        format!("{SQUARE}f -4/-4 -3/-3 -2/-2 -1/-1\nv 9 9 9"),
        format!("{SQUARE}f\t1/1/1 2/2/2 3/3/3 4/4/4"),
        format!("{plain}l 1 2 3 4\np 1\nf 1 2"),
        [FACE, SQUARE].concat(),
        plain.replace("v 1 1 0", "v 1 1 0 0.5 0.5 0.5 1 # white").replace("vt 1 0", "vt 1"),
        plain.replace('\n', "\r"),
    ];
    for text in texts {
        assert_eq!(read("a.obj", &text).unwrap(), square, "{text}");
    }
    let wide: Vec<_> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.obj", wide).unwrap(), square);
}

#[test]
fn an_objs_faces_are_grouped_by_material_or_else_by_object() {
    let text = format!(
        "o Rock\n{SQUARE}{FACE}usemtl Stone # grey\n{FACE}usemtl Material #25\n{FACE}o Pebble\nusemtl Stone\n{FACE}"
    );
    let parts = read("a.obj", text).unwrap().parts;
    let parts: Vec<_> = parts.iter().map(|part| (part.name.as_str(), part.triangles.len())).collect();
    assert_eq!(parts, [("Rock", 2), ("Stone", 4), ("Material #25", 2)]);
}

#[test]
fn a_bad_obj_is_refused_with_its_line() {
    for (last, cause) in [
        ("v 1 2", "too few numbers"),
        ("vt 0,5 1", "`0,5` is not a number"),
        ("f 1/1 2/2 \\\n5/3", "no position `5`"),
        ("f 1/1 2/2 3/0", "no UV `0`"),
        ("f -5/1 2/2 3/3", "no position `-5`"),
        ("f 1 2 3", "no UVs"),
        ("f 1/1 2/2 5/3\nv nan 0 0", "not finite"),
        (&format!("f {}", "1/1 ".repeat(1025)), "over 1024 corners"),
    ] {
        assert_refused(read("a.obj", format!("{SQUARE}f 1/1 \\\n2/2 3/3\n{last}")), &["a.obj", "line 11", cause]);
    }
}

fn as_gltf(mesh: &Mesh) -> Value {
    let folder = tempfile::TempDir::new().unwrap();
    write_gltf(&folder.path().join("a.gltf"), mesh, &Baked::default()).unwrap();
    serde_json::from_slice(&std::fs::read(folder.path().join("a.gltf")).unwrap()).unwrap()
}

#[test]
fn a_gltf_is_read_whatever_its_materials_lights_and_animations_require() {
    let mut gltf = as_gltf(&square());
    gltf["extensionsRequired"] = json!([
        "KHR_texture_transform",
        "EXT_texture_webp",
        "KHR_materials_unlit",
        "KHR_lights_punctual",
        "KHR_animation_pointer",
    ]);
    gltf["images"] = json!([{"uri": "missing.webp"}]);
    gltf["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    gltf["materials"][0]["emissiveTexture"] = json!({"index": 0, "extensions": {"KHR_texture_transform": {}}});
    gltf["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    gltf["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    assert_eq!(read("a.gltf", format!("\u{feff}{gltf}")).unwrap(), square());
}

#[test]
fn a_gltf_that_needs_an_extension_for_its_geometry_is_refused_by_that_name() {
    let mut gltf = as_gltf(&square());
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization", "ACME_new"] {
        gltf["extensionsRequired"] = json!(["KHR_texture_transform", name]);
        assert_refused(read("a.gltf", gltf.to_string()), &["requires", name]);
    }
    gltf["extensionsRequired"] = json!([]);
    gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(99);
    assert_refused(read("a.gltf", gltf.to_string()), &["no accessor 99"]);
}

#[test]
fn dropping_unused_vertices_keeps_every_triangle() {
    let halves = read("a.obj", format!("{SQUARE}usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4")).unwrap();
    let corners = |mesh: &Mesh| Vec::from_iter(mesh.triangles().flatten().map(|index| mesh.vertices[index as usize]));
    let mut mesh = read("a.gltf", as_gltf(&halves).to_string()).unwrap();
    mesh.drop_unused_vertices();
    assert_eq!((mesh.vertices.len(), corners(&mesh)), (6, corners(&halves)));
}
